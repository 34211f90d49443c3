package overview

import (
	"cmp"
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/analysis/trace"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A traffic is the requests of a server, or runs that follow no plan.
type traffic struct {
	input
	*dataset.Group
	all      record.Rows // every request, whatever its role and status
	requests record.Rows // those that give figures
	series   []subset    // of requests, by system and model
	traces   []trace.Trace
	noun     string // "request", or "run" where no server took it
	shared   bool   // some ran at the same time
}

func (in input) trafficContent(g *dataset.Group) content {
	s := traffic{input: in, Group: g, all: g.Rows.OfKind(record.Request), requests: g.Runs, noun: nounFor(g)}
	s.traces = slices.DeleteFunc(trace.Join(s.drawableRecords(g.Rows)), func(t trace.Trace) bool {
		return t.HasRequest() && t.Request.Role() != record.Measured
	})
	if s.all.Len() == 0 && len(s.traces) == 0 {
		return content{}
	}
	s.series = in.subsets(s.requests, record.Model)
	_, streams, _ := dataset.Peak(s.requests, record.Concurrency)
	s.shared = streams > 1
	leading, charts := s.charts()
	return content{
		subject: human.Capital(s.noun) + "s", figures: s.figures(), leading: leading,
		sections: []doc.Section{{Charts: charts}, {Tables: s.subsetTable()}, s.requestSection()},
	}
}

// maxOpenRequests is the most requests whose table is in view without a press. Of more, the slowest are.
const maxOpenRequests = 20

func (s traffic) requestSection() doc.Section {
	if s.all.Len() > maxOpenRequests {
		return doc.Section{Title: "Each " + s.noun, Tables: s.requestTable(), Folded: true}
	}
	return doc.Section{Tables: s.requestTable()}
}

func nounFor(g *dataset.Group) string {
	if g.IsServed() {
		return "request"
	}
	return "run"
}

// A phaseTotals is the work of one phase over several requests.
type phaseTotals struct {
	median          dataset.Estimate // of their speeds, where that is the figure to show
	tokens, seconds float64
	printed         float64 // the tokens as the log counts them, which may be one more a request

}

func totalsOf(requests record.Rows, ph phase) phaseTotals {
	var p phaseTotals
	if ph == decode {
		requests = dataset.DecodeRuns(requests)
	}
	rates, seconds, tokens := dataset.VectorOf(requests, ph.speed), dataset.VectorOf(requests, ph.seconds), dataset.VectorOf(requests, ph.tokens)
	for i, rate := range rates {
		if s := seconds.Or(i, 0); rates.Has(i) && s > 0 {
			// The rate times the time keeps the engine's own numerator, so one request gives the printed figure.
			p.tokens += rate * s
			p.seconds += s
			p.printed += tokens.Or(i, rate*s)
		}
	}
	// A prompt's speed depends mostly on its length, so prefill is all tokens over all time wherever the log gives times.
	if ph == decode || p.seconds == 0 {
		p.median = dataset.EstimateOf(requests, ph.speed.Name())
	}
	return p
}

func (p phaseTotals) tps() (float64, bool) {
	if p.median.N > 0 {
		return p.median.Median, true
	}
	return p.tokens / p.seconds, p.seconds > 0
}

// A phase is the fields of prefill or of decode.
type phase struct{ speed, seconds, tokens record.Field }

var (
	prefill = phase{record.PrefillTPS, record.PrefillS, record.PromptTokens}
	decode  = phase{record.DecodeTPS, record.DecodeS, record.OutputTokens}
)

func (ph phase) steps(t trace.Trace) []trace.Step {
	if ph == decode {
		return t.AppendDecodeSteps(nil)
	}
	return t.PrefillCurve()
}

func (s traffic) figures() []figure {
	figures := slices.Concat(s.speedFigures(decode), s.speedFigures(prefill))
	for _, f := range []record.Field{record.OverallTPS, record.OutputThroughput, record.InputThroughput} {
		if len(figures) == 0 {
			figures = s.medianFigure(f)
		}
	}
	figures = slices.Concat(figures, cacheFigure(s.requests), draftFigure(s.requests))
	room := maxFigures - 1 // one is for the count
	isSingle := s.all.Len() == 1 && s.requests.Len() == 1
	if isSingle {
		room++
	}
	for _, f := range []record.Field{record.TTFTS, record.TotalS, record.LoadS, record.MemoryBytes, record.OutputTokens} {
		figures = append(figures, s.medianFigure(f)...)
	}
	figures = figures[:min(len(figures), room)]
	if s.all.Len() == 0 || isSingle && len(figures) > 0 {
		return figures
	}
	note := "all completed"
	if s.requests.Len() < s.all.Len() {
		note = human.Count(s.requests.Len()) + " completed; " + s.LeftOut()
	}
	return append(figures, countFigure(human.Capital(s.noun)+"s", s.all.Len(), note))
}

// speedFigures gives the speed of one phase. Models and sources do not average, so of two each
// has its own figure, and of more the busiest stands for them.
func (s traffic) speedFigures(ph phase) []figure {
	type entry struct {
		subset
		phaseTotals
	}
	var entries []entry
	for _, sub := range s.series {
		if totals := totalsOf(sub.rows, ph); totals.seconds > 0 || totals.median.N > 0 {
			entries = append(entries, entry{sub, totals})
		}
	}
	if len(entries) == 0 {
		totals := s.totalsSoFar(ph)
		tps, ok := totals.tps()
		if !ok {
			return nil
		}
		f := fieldFigure(ph.speed, tps, "from progress lines: "+human.Plural(math.Round(totals.tokens), "token"))
		return []figure{s.withDrop(f, s.Rows, totals)}
	}
	remark := ""
	if len(entries) > 2 {
		busiest := slices.MaxFunc(entries, func(a, b entry) int { return a.rows.Len() - b.rows.Len() })
		remark = dataset.Clip(busiest.name) + ", the busiest of " + human.Plural(len(entries), s.subsetNoun())
		entries = []entry{busiest}
	}
	var figures []figure
	for _, e := range entries {
		tps, _ := e.tps()
		f := fieldFigure(ph.speed, tps, cmp.Or(remark, s.basis(e.phaseTotals)))
		f.Subject = e.name
		figures = append(figures, s.withDrop(f, e.rows, e.phaseTotals))
	}
	return figures
}

// basis says what a speed rests on.
func (s traffic) basis(p phaseTotals) string {
	switch tokens := human.Plural(math.Round(p.printed), "token"); {
	case p.median.N > 1 && s.shared:
		return "per request; median of " + human.Count(p.median.N)
	case p.median.N > 1:
		return "median of " + human.Plural(p.median.N, s.noun)
	case p.seconds == 0:
		return "as printed"
	case s.shared:
		return "per request; " + tokens
	default:
		return tokens + " in " + human.Seconds(p.seconds)
	}
}

// A drop heads a log of over maxShortLog requests only if it cost minDropShare of the decode time.
const (
	maxShortLog  = 50
	minDropShare = 0.02
)

// withDrop turns a decode figure into the speeds before and after the costliest drop among its records.
func (s traffic) withDrop(f figure, rows record.Rows, totals phaseTotals) figure {
	i := slices.IndexFunc(s.findings, func(drop doc.Finding) bool {
		return drop.ID == doc.IDDecodeDrop && drop.Severity == doc.Problem && drop.Values[doc.ValueBeforeTPS] > 0 && s.liesIn(drop, rows)
	})
	if f.Field != record.DecodeTPS || i < 0 {
		return f
	}
	values := s.findings[i].Values
	if s.requests.Len() > maxShortLog && values[doc.ValueLostS] <= minDropShare*totals.seconds {
		return f
	}
	f.Note = "before and after it fell"
	if totals.seconds > 0 {
		f.Note += "; mean " + human.Number(totals.tokens/totals.seconds)
	}
	f.Value = whole(values[doc.ValueBeforeTPS]) + " → " + whole(values[doc.ValueAfterTPS])
	return f
}

// liesIn reports whether a finding is at one of the rows, or inside one of those requests.
func (s traffic) liesIn(f doc.Finding, rows record.Rows) bool {
	if len(s.series) <= 1 {
		rows = s.Rows
	}
	for _, source := range dataset.BySource(rows) {
		if source.At(0).Source() != f.At.Source {
			continue
		}
		i := firstFrom(source, f.At.Line)
		return len(s.series) <= 1 || i < source.Len() && source.At(i).Line() == f.At.Line ||
			f.Request != "" && source.Matching(record.RequestID.Name(), func(id record.Value) bool { return id.String() == f.Request }).Len() > 0
	}
	return false
}

func whole(tps float64) string {
	if tps >= 9.5 {
		return human.Count(tps)
	}
	return human.Number(tps)
}

// totalsSoFar is for a log whose requests never reached their final figures.
func (s traffic) totalsSoFar(ph phase) phaseTotals {
	var p phaseTotals
	for _, t := range s.traces {
		for _, step := range ph.steps(t) {
			p.tokens, p.seconds = p.tokens+step.Tokens, p.seconds+step.Seconds
		}
	}
	if ph == decode && p.seconds > 0 {
		p.median = dataset.EstimateOf(s.Rows.OfKind(record.Progress), ph.speed.Name())
	}
	return p
}

func (s traffic) subsetNoun() string {
	switch {
	case len(s.data.BySystem(s.requests)) < len(s.series):
		return "model"
	case s.data.Relation() == dataset.Replicas:
		return "instance"
	}
	return "source"
}

const minForP95 = 20 // requests

func (s traffic) medianFigure(f record.Field) []figure {
	if !s.requests.MayHave(f) {
		return nil
	}
	values := s.requests.Nums(f)
	switch len(values) {
	case 0:
		return nil
	case 1:
		return []figure{fieldFigure(f, values[0], "")}
	}
	q := stats.Quantiles(values, 0.5, 0.95, 1)
	if f.Unit() == record.Tokens {
		q[0], q[1] = math.Round(q[0]), math.Round(q[1])
	}
	note := "median; at most " + human.In(f.Unit(), q[2])
	if len(values) >= minForP95 {
		note = "median; p95 " + human.In(f.Unit(), q[1])
	}
	return []figure{fieldFigure(f, q[0], note)}
}
