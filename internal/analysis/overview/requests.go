package overview

import (
	"math"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/analysis/trace"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// served is the requests of a server, or runs that follow no plan.
type served struct {
	all      record.Rows // warm-ups and discarded runs too
	requests record.Rows // the measured ones
	strands  []strand    // of requests, by source and model
	traces   []trace.Trace
	findings []doc.Finding
	noun     string // "request", or "run" where no server took it
	shared   bool   // some ran at the same time
}

func requestsPart(rows record.Rows, findings []doc.Finding) part {
	s := served{all: rows.OfKind(record.Request), findings: findings}
	s.requests = measured(s.all)
	if s.traces = trace.Join(s.followable(rows)); s.requests.Len() < s.all.Len() {
		s.traces = slices.DeleteFunc(s.traces, func(t trace.Trace) bool { return t.HasRequest() && t.Request.Role() != record.Measured })
	}
	if s.all.Len() == 0 && len(s.traces) == 0 {
		return part{}
	}
	s.strands = strands(s.requests, record.Model)
	s.noun = nounFor(rows)
	_, streams, _ := dataset.Peak(s.requests, record.Concurrency)
	s.shared = streams > 1
	p := part{subject: capital(s.noun) + "s", figures: s.figures(), seen: tally{s.requests.Len(), s.noun}}
	p.sections = []doc.Section{
		{Charts: s.charts()},
		{Tables: slices.Concat(s.strandTable(), s.requestTable())},
	}
	return p
}

func nounFor(rows record.Rows) string {
	if isTraffic(rows) || strings.HasSuffix(rows.At(0).Format(), "-server") {
		return "request"
	}
	return "run"
}

// A pace is the work of one phase over several requests.
type pace struct {
	tokens, seconds float64
	printed         float64   // the tokens as the log counts them, which may be one more a request
	rates           []float64 // of the requests that print a speed and no time
}

func paceOf(requests record.Rows, ph phase) pace {
	var p pace
	rates, seconds, tokens := dataset.VectorOf(requests, ph.speed), dataset.VectorOf(requests, ph.seconds), dataset.VectorOf(requests, ph.tokens)
	for i, rate := range rates {
		if s, ok := seconds.Or(i, 0), rates.Has(i); ok && s > 0 {
			// The rate times the time keeps the engine's own numerator, so one request gives the printed figure.
			p.tokens, p.seconds, p.printed = p.tokens+rate*s, p.seconds+s, p.printed+tokens.Or(i, rate*s)
		} else if ok {
			p.rates = append(p.rates, rate)
		}
	}
	return p
}

func (p pace) tps() (float64, bool) {
	if p.seconds > 0 {
		return p.tokens / p.seconds, true
	}
	return stats.Median(p.rates), len(p.rates) > 0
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

func (s served) figures() []doc.Figure {
	figures := slices.Concat(s.speedFigure(decode), s.speedFigure(prefill))
	if len(figures) == 0 {
		figures = s.medianFigure("Overall speed", record.OverallTPS)
	}
	figures = slices.Concat(figures, cacheFigure(s.requests), draftFigure(s.requests))
	for _, f := range []record.Field{record.TTFTS, record.TotalS, record.LoadS, record.MemoryBytes, record.OutputTokens} {
		if len(figures) < 4 || len(figures) < 5 && s.all.Len() == 1 && s.all.At(0).Status() == record.OK {
			figures = append(figures, s.medianFigure(f.Title(), f)...)
		}
	}
	if n := s.all.Len(); n > 1 || n == 1 && (len(figures) == 0 || s.all.At(0).Status() != record.OK) {
		figures = append(figures, countFigure(capital(s.noun)+"s", s.requests.Len(), phrase("; ", outcomes(s.requests), leftOut(s.all))))
	}
	return figures
}

func (s served) speedFigure(ph phase) []doc.Figure {
	label := shortTitle(ph.speed)
	var rates []float64
	if len(s.strands) > 1 {
		for _, st := range s.strands {
			if tps, ok := paceOf(st.rows, ph).tps(); ok {
				rates = append(rates, tps)
			}
		}
	}
	p := paceOf(s.requests, ph)
	mean, ok := p.tps()
	note := "median of " + human.Plural(len(p.rates), s.noun)
	switch {
	case p.seconds > 0 && s.shared:
		note = "for each stream; " + human.Plural(math.Round(p.printed), "token")
	case p.seconds > 0:
		note = human.Plural(math.Round(p.printed), "token") + " in " + human.Seconds(p.seconds)
	case len(p.rates) == 1:
		note = "as printed"
	case !ok:
		p = s.paceSoFar(ph)
		mean, ok = p.tps()
		note = "from progress lines: " + human.Plural(math.Round(p.tokens), "token")
	}
	f := figure(label, record.TokensPerSecond, mean, note)
	if len(rates) > 1 {
		f = rangeFigure(label, record.TokensPerSecond, slices.Min(rates), slices.Max(rates), "the means of "+human.Plural(len(rates), s.strandNoun()))
	}
	if drop, fell := s.chiefDrop(p.seconds); ph == decode && fell {
		f.Value, f.Note = whole(drop.Values["before_tps"])+" → "+whole(drop.Values["after_tps"]), "before and after it fell"
		if len(rates) <= 1 {
			f.Note += "; mean " + human.Number(mean)
		}
	}
	if !ok {
		return nil
	}
	return []doc.Figure{f}
}

func whole(tps float64) string {
	if tps >= 9.5 {
		return human.Count(tps)
	}
	return human.Number(tps)
}

// paceSoFar is for a log whose requests never reached their final figures.
func (s served) paceSoFar(ph phase) pace {
	var p pace
	for _, t := range s.traces {
		for _, step := range ph.steps(t) {
			p.tokens, p.seconds = p.tokens+step.Tokens, p.seconds+step.Seconds
		}
	}
	return p
}

// chiefDrop returns the costliest fall of decode speed, unless it is a speck in a long log.
func (s served) chiefDrop(decodeSeconds float64) (doc.Finding, bool) {
	const fewRequests, leastShare = 50, 0.02
	for _, f := range s.findings {
		if f.ID == decodeDrop && f.Severity == doc.Problem && f.Values["before_tps"] > 0 && s.cites(f) {
			return f, s.requests.Len() <= fewRequests || f.Values["lost_s"] >= leastShare*decodeSeconds
		}
	}
	return doc.Finding{}, false
}

func (s served) cites(f doc.Finding) bool {
	return slices.ContainsFunc(s.strands, func(st strand) bool { return st.rows.At(0).Source() == f.At.Source }) ||
		slices.ContainsFunc(s.traces, func(t trace.Trace) bool { return holds(t, f) })
}

func (s served) strandNoun() string {
	if len(bySource(s.requests)) == len(s.strands) {
		return "source"
	}
	return "model"
}

func (s served) medianFigure(label string, f record.Field) []doc.Figure {
	if !s.requests.MayHave(f) {
		return nil
	}
	values := s.requests.Where(func(r record.Row) bool { return r.Status() == record.OK }).Nums(f)
	switch len(values) {
	case 0:
		return nil
	case 1:
		return []doc.Figure{figure(label, f.Unit(), values[0], "")}
	}
	q := stats.Quantiles(values, 0.5, 0.95, 1)
	if f.Unit() == record.Tokens {
		q[0], q[1] = math.Round(q[0]), math.Round(q[1])
	}
	note := "median; at most " + human.In(f.Unit(), q[2])
	if len(values) >= 20 {
		note = "median; p95 " + human.In(f.Unit(), q[1])
	}
	return []doc.Figure{figure(label, f.Unit(), q[0], note)}
}

// outcomes words how the requests ended.
func outcomes(requests record.Rows) string {
	var counts [record.Unfinished + 1]int
	for r := range requests.All() {
		counts[r.Status()]++
	}
	var parts []string
	for status := record.Cancelled; status <= record.Unfinished; status++ {
		if counts[status] > 0 {
			parts = append(parts, human.Count(counts[status])+" "+status.String())
		}
	}
	switch {
	case len(parts) > 0 || requests.Len() == 0:
		return phrase(", ", parts...)
	case requests.Len() == 1:
		return "completed"
	}
	return "all completed"
}
