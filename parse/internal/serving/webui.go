package serving

import (
	"bytes"
	"math"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

var webUIFigures = []figure{
	{"", "seconds", "seconds", record.TotalS},
	{"(", "tokens/s", "tokens/s", record.OverallTPS},
	{"tokens/s,", "tokens", "tokens", record.OutputTokens},
	{"context", ",", "context", record.ContextTokens},
	{"context", ")", "context", record.ContextTokens},
}

// webUILine reads text-generation-webui, whose records have no setup: it runs any of several engines.
func (r *tabby) webUILine(l *text.Line) bool {
	if rest, ok := scan.After(l.Text, `Loaded "`); ok {
		return r.webUILoad(l, rest)
	}
	if l.Marks == 0 {
		return false
	}
	details, ok := scan.After(l.Text, "Output generated in")
	if !ok {
		return false
	}
	if next := l.Next(); next != nil && !dialect.Has(details, ")") && dialect.Has(next.Text, ")") && next.Marks == 0 {
		r.joined = append(append(append(r.joined[:0], details...), ' '), next.Text...)
		details, r.through = r.joined, next.Number
	}
	d := r.sink.Draft(tabbyName, record.Request, l.Number)
	for _, f := range webUIFigures {
		f.read(d, details)
	}
	if !d.Has(record.TotalS) {
		r.sink.Drop(d)
		return false
	}
	if r.timedAbove(d) {
		r.sink.Drop(d)
		return true
	}
	d.Scope = r.webUI
	d.Stamp(webUIStamp(l))
	dialect.CiteThrough(d, l, r.through)
	r.sink.Add(d)
	return true
}

// timedAbove reports whether llama.cpp, as the loader, has just printed its own timings of the same
// reply. The two count tokens apart, and differ by the first and the last.
func (r *tabby) timedAbove(d *record.Draft) bool {
	const lines, slack, slackShare = 8, 3, 0.02
	host := format.Shared[dialect.Host](r.sink)
	tokens, _ := d.Num(record.OutputTokens)
	timed := host.TimedLine > 0 && d.Line-host.TimedLine <= lines && math.Abs(tokens-float64(host.TimedTokens)) <= slack+tokens*slackShare
	host.TimedLine = 0
	return timed
}

// webUILoad reads the rest of `Loaded "model" in 4.52 seconds.`.
func (r *tabby) webUILoad(l *text.Line, b []byte) bool {
	model, rest, _ := bytes.Cut(b, []byte(`" in `))
	seconds, n := scan.Measure(rest)
	if n == 0 || !scan.HasPrefix(rest[n:], " seconds") {
		return false
	}
	r.webUI = r.sink.NewScope(nil)
	r.webUI.Set(record.Model, record.Str(dialect.ModelName(string(model))))
	d := dialect.Event(r.sink, tabbyName, l, r.webUI, record.Info, l.Text)
	d.Stamp(webUIStamp(l))
	d.SetText(record.Topic, record.TopicLoad)
	d.Set(record.LoadS, seconds)
	r.sink.Add(d)
	return true
}

// webUIStamp reads the "12:30:45-123456" that begins a line, else a prefix's time.
func webUIStamp(l *text.Line) clock.Stamp {
	if stamp, n := clock.Parse(l.Text); n > 0 {
		return stamp
	}
	return l.Time
}
