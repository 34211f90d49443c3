package serving

import (
	"bytes"
	"maps"
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// metaFigures are the figures in the meta_info of a finished request.
var metaFigures = map[string]record.Field{
	"prompt_tokens": record.ContextTokens, "completion_tokens": record.OutputTokens, "cached_tokens": record.CachedTokens,
	"e2e_latency": record.TotalS, "queue_time": record.QueueS,
	"spec_accept_length": record.DraftLength, "spec_accept_token_num": record.DraftAccepted, "spec_draft_token_num": record.DraftTokens,
}

// request reads the "Receive: obj=..." and "Finish: obj=..., out={..., 'meta_info': {...}}" of --log-requests,
// and reports whether l was one. Both may quote a conversation, in which no phrase is the engine's.
func (r *sglang) request(l *text.Line, h sglangHeader) bool {
	const metaInfo = "'meta_info': {"
	if !scan.HasAnyPrefix(h.message, "Receive: obj=", "Finish: obj=", "Receive OpenAI: obj=") {
		return false
	}
	stamp := r.own(l, h.stamp)
	r.logsRequests = true
	at := bytes.LastIndex(h.message, []byte(metaInfo))
	if at < 0 || !scan.HasPrefix(h.message, "Finish: obj=GenerateReqInput") {
		return true
	}
	meta := map[string]record.Value{}
	for name, raw := range dialect.Arguments(h.message[at+len(metaInfo):]) {
		meta[name] = dialect.Literal(raw)
		if name != "finish_reason" || !scan.HasPrefix(raw, "{") {
			continue
		}
		for key, value := range dialect.Arguments(raw[1:]) {
			meta[name+"."+key] = dialect.Literal(value)
		}
	}
	r.addRequest(l, stamp, meta, dialect.Has(h.message[:at], " stream=True"))
	return true
}

// Object reads the same as --log-requests-format json prints it.
func (r *sglang) Object(o *format.JSON) bool {
	event := o.Get("event").Text()
	if event != "request.received" && event != "request.finished" || o.Get("rid") == nil {
		return false
	}
	l := &text.Line{Number: o.Line}
	stamp := r.own(l, dialect.Stamp(o.Get("timestamp").Text()))
	r.logsRequests = true
	meta := map[string]record.Value{"id": o.Get("rid").Value}
	o.Get("out").Get("meta_info").EachScalar("", func(name string, v record.Value) { meta[name] = v })
	if meta["completion_tokens"].Present() {
		r.addRequest(l, stamp, meta, o.Get("obj").Get("stream").Text() == "true")
	}
	return true
}

func (r *sglang) addRequest(l *text.Line, stamp clock.Stamp, meta map[string]record.Value, streamed bool) {
	if scan.HasPrefix(meta["id"].String(), "HEALTH_CHECK") {
		return
	}
	d := r.draft(record.Request, l, stamp)
	d.SetText(record.RequestID, meta["id"].String())
	for _, name := range slices.Sorted(maps.Keys(meta)) {
		d.Put(name, meta[name])
		if v, ok := meta[name].Num(); ok && metaFigures[name] != 0 {
			d.Set(metaFigures[name], v)
		}
	}
	// An unstreamed reply's clock starts at its 50th token, yet the server divides all its tokens by that time.
	if speed, ok := meta["decode_throughput"].Num(); ok && streamed {
		d.Set(record.DecodeTPS, speed)
	}
	// An abort with an HTTP status is the server's refusal. Without one, the client has left.
	switch aborted := meta["finish_reason.type"].String() == "abort"; {
	case aborted && (meta["finish_reason.status_code"].Present() || meta["finish_reason.err_type"].Present()):
		d.Status = record.Failed
	case aborted:
		d.Status = record.Cancelled
	}
	if r.warmingUp {
		d.Role = record.Warmup
	}
	completeRequest(d, meta)
	r.sink.Add(d)
}

// completeRequest works out what follows from a request's figures, and from the times that it has with --enable-metrics.
func completeRequest(d *record.Draft, meta map[string]record.Value) {
	if whole, ok := d.Num(record.ContextTokens); ok {
		cached, _ := d.Num(record.CachedTokens)
		d.Set(record.PromptTokens, whole-cached)
	}
	entered, _ := meta["forward_entry_time"].Num()
	if done, _ := meta["prefill_finished_time"].Num(); entered > 0 && done > entered {
		d.Set(record.PrefillS, done-entered)
	}
	dialect.SetStart(d)
}
