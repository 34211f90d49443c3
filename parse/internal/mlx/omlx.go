package mlx

import (
	"bytes"
	"math"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

var omlxTroubles = dialect.Troubles{
	{Phrase: "Loaded model:", Topic: record.TopicLoad, Level: record.Info},
	{Phrase: "Evicting idle model", Topic: record.TopicUnload, Level: record.Info},
	{Phrase: "Prefill interrupted", Topic: record.TopicCancelled, Level: record.Info},
}

// omlx reads oMLX's server log.
type omlx struct {
	sink   *format.Sink
	models dialect.Models
	model  string // the last that was named
}

func newOMLX(sink *format.Sink) format.Reader { return &omlx{sink: sink} }

func (*omlx) Close() {}

func (r *omlx) Line(l *text.Line) bool {
	e, ok := readEntry(l.Text)
	if !ok || !scan.HasPrefix(e.logger, "omlx") {
		return false
	}
	if r.request(l, e.message) {
		return true
	}
	t := omlxTroubles.In(e.message)
	if t == nil && e.level == scan.Info {
		return true
	}
	d := dialect.Event(r.sink, omlxName, l, nil, e.level.String(), e.message)
	if name, ok := scan.Cut(e.message, "Loaded model:"); ok {
		name, _ = dialect.Word(name)
		r.model = string(name)
	}
	if r.model != "" {
		d.Scope = r.models.Scope(r.sink, record.EngineOMLX, r.model, l.Number)
	}
	d.Stamp(l.Time)
	if t != nil {
		t.Describe(d, l, e.message)
	}
	r.sink.Add(d)
	return true
}

// request reads "Chat completion: model=M, 430 tokens in 10.97s (42.8 tok/s), prompt: 68, ..., stream_model_ttft=0.91s",
// and reports whether the message was that.
func (r *omlx) request(l *text.Line, message []byte) bool {
	_, rest, _ := bytes.Cut(message, []byte(": model="))
	model, rest, _ := bytes.Cut(rest, []byte(", "))
	tokens, n := scan.Int(rest)
	rest, ok := scan.Cut(rest[n:], "tokens in")
	if n == 0 || !ok {
		return false
	}
	seconds, n := scan.Measure(rest)
	rest, _ = scan.Cut(rest[n:], "s (")
	rate, n := scan.Measure(rest)
	if n == 0 || !scan.HasPrefix(rest[n:], " tok/s") {
		dialect.Unread(r.sink, l, "A request's line of oMLX")
		return true
	}
	r.model = string(model)
	d := r.sink.Draft(omlxName, record.Request, l.Number)
	d.Scope = r.models.Scope(r.sink, record.EngineOMLX, r.model, l.Number)
	d.Stamp(l.Time)
	d.Set(record.OutputTokens, float64(tokens))
	d.Set(record.TotalS, seconds)
	dialect.SetStart(d)
	if prompt, ok := scan.IntAfter(rest, "prompt:"); ok && (!l.Unended || dialect.Has(rest, "finish_reason")) {
		d.Set(record.ContextTokens, float64(prompt))
	}
	first, streamed := scan.After(rest, "stream_model_ttft=")
	if v, n := scan.Duration(first); streamed && n > 0 {
		d.Set(record.TTFTS, v)
	}
	if streamed || !isOverall(float64(tokens), seconds, rate) {
		d.Set(record.DecodeTPS, rate)
	} else {
		d.Set(record.OverallTPS, rate)
	}
	r.sink.Add(d)
	return true
}

// isOverall reports whether a rate is the tokens over the whole time, as far as their rounding tells.
func isOverall(tokens, seconds, rate float64) bool {
	const rateRounding, timeRounding = 0.05, 0.005
	return math.Abs(rate*seconds-tokens) <= rateRounding*seconds+timeRounding*rate
}
