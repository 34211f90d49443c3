package serving

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// metaFigures are the figures in the meta_info of a finished request.
var metaFigures = map[string]record.Field{
	"prompt_tokens": record.ContextTokens, "completion_tokens": record.OutputTokens, "cached_tokens": record.CachedTokens,
	"e2e_latency": record.TotalS, "queue_time": record.QueueS, "decode_throughput": record.DecodeTPS,
	"spec_accept_length": record.DraftLength, "spec_accept_token_num": record.DraftAccepted, "spec_draft_token_num": record.DraftTokens,
}

// request reads the "Receive: obj=..." and "Finish: obj=..., out={..., 'meta_info': {...}}" of --log-requests,
// and reports whether l was one. Both may quote a conversation, in which no phrase is the engine's.
func (r *sglang) request(l *text.Line, h sglangHeader) bool {
	const metaInfo = "'meta_info': {"
	if !scan.HasPrefix(h.message, "Receive: obj=") && !scan.HasPrefix(h.message, "Finish: obj=") && !scan.HasPrefix(h.message, "Receive OpenAI: obj=") {
		return false
	}
	stamp := r.own(l, h.stamp)
	r.logsRequests = true
	at := bytes.LastIndex(h.message, []byte(metaInfo))
	if at < 0 || !scan.HasPrefix(h.message, "Finish: obj=GenerateReqInput") {
		return true
	}
	d := r.draft(record.Request, l, stamp)
	times := map[string]float64{}
	for name, raw := range dialect.Arguments(h.message[at+len(metaInfo):]) {
		v := dialect.Literal(raw)
		d.Put(name, v)
		n, isNumber := v.Num()
		switch f, isFigure := metaFigures[name]; {
		case name == "id" && scan.HasPrefix(v.String(), "HEALTH_CHECK"):
			r.sink.Drop(d)
			return true
		case name == "id":
			d.SetText(record.RequestID, v.String())
		case name == "finish_reason" && dialect.Has(raw, "'abort'"):
			d.Status = abortStatus(raw)
		case isNumber && isFigure:
			d.Set(f, n)
		case isNumber:
			times[name] = n
		}
	}
	completeRequest(d, times)
	if r.warmingUp {
		d.Role = record.Warmup
	}
	r.sink.Add(d)
	return true
}

// abortStatus tells a request that the server refused, which has an HTTP status, from one that its client left.
func abortStatus(reason []byte) record.Status {
	if dialect.Has(reason, "'status_code':") && !dialect.Has(reason, "'status_code': None") {
		return record.Failed
	}
	return record.Cancelled
}

// completeRequest works out what follows from a request's figures, and from the times that it has with --enable-metrics.
func completeRequest(d *record.Draft, times map[string]float64) {
	if whole, ok := d.Num(record.ContextTokens); ok {
		cached, _ := d.Num(record.CachedTokens)
		d.Set(record.PromptTokens, whole-cached)
	}
	if entered, done := times["forward_entry_time"], times["prefill_finished_time"]; entered > 0 && done > entered {
		d.Set(record.PrefillS, done-entered)
	}
	setStart(d)
}
