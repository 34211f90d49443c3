package overview

import (
	"cmp"
	"slices"
	"strconv"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A result is one metric at one combination of the settings.
type result struct {
	record.Group
	field     record.Field
	value     float64
	n         int // the runs or summaries behind it
	at        doc.Ref
	spread    spread
	low, high float64 // equal to value where there is no spread
}

// A spread says what a result's low and high are.
type spread uint8

const (
	noSpread  spread = iota
	interval         // the 95% interval of the median
	extremes         // the least and the most of a few runs
	deviation        // one printed standard deviation on each side
)

func newResult(g record.Group, f record.Field) result {
	e := dataset.EstimateOf(g.Rows, f.Name())
	r := result{Group: g, field: f, value: e.Median, n: e.N, at: e.At, low: e.Median, high: e.Median}
	switch sds := g.Rows.Nums(f.With(record.SD)); {
	case e.HasInterval:
		r.spread, r.low, r.high = interval, e.Low, e.High
	case e.N > 1:
		r.spread, r.low, r.high = extremes, e.Min, e.Max
	case len(sds) == 1 && sds[0] > 0:
		r.spread, r.low, r.high = deviation, max(r.value-sds[0], 0), r.value+sds[0]
	}
	return r
}

// minShownSpread is the least share that does not read as 0.0%.
const minShownSpread = 0.0005

// spreadText is "±1.6%", "40.1–42.0" or "± 0.50".
func (r result) spreadText() string {
	unit := r.field.Unit()
	switch share := max(r.high-r.value, r.value-r.low) / r.value; {
	case r.spread == interval && r.value > 0 && share >= minShownSpread:
		return "±" + strconv.FormatFloat(share*100, 'f', 1, 64) + "%"
	case r.spread == extremes:
		return between(unit, r.low, r.high)
	case r.spread == deviation:
		return "± " + human.Deviation(unit, r.high-r.value)
	}
	return ""
}

// overlaps reports whether the spreads of two results leave open which is the greater.
func (r result) overlaps(other result) bool { return r.low <= other.high && other.low <= r.high }

func byValue(a, b result) int { return cmp.Compare(a.value, b.value) }

// A metric is one field, such as decode speed, across a benchmark's settings.
type metric struct {
	field   record.Field
	design  dataset.Design
	names   []string // of the settings, as in each result's Key
	results []result
}

func newMetric(f record.Field, g *dataset.Group) metric {
	m := metric{field: f, design: g.Design(), names: g.Design().Names()}
	for _, repeats := range g.Repeats() {
		if r := newResult(repeats, f); r.n > 0 {
			m.results = append(m.results, r)
		}
	}
	return m
}

// maxKeyLabel is the most bytes of settings that fit under a figure.
const maxKeyLabel = 72

// figure shows the metric at one setting, since a range or an average over unlike settings is true of nothing.
func (m metric) figure(ofRuns bool) figure {
	if len(m.results) == 1 {
		only := m.results[0]
		note := only.spreadText()
		if ofRuns && only.n > 1 {
			note = human.Join(", ", "median of "+human.Plural(only.n, "run"), note)
		}
		return fieldFigure(m.field, only.value, human.Join(" ", note, m.workload()))
	}
	word, shown := "highest", slices.MaxFunc(m.results, byValue)
	switch m.field.Unit() {
	case record.Seconds:
		word, shown = "fastest", slices.MinFunc(m.results, byValue)
	case record.TokensPerSecond:
		word = "fastest"
	default:
	}
	note := word + " of " + human.Plural(len(m.results), "setting")
	if label := dataset.KeyLabel(m.names, shown.Key); len(label) <= maxKeyLabel {
		note = human.Join(": ", note, label)
	}
	return fieldFigure(m.field, shown.value, note)
}

// workload words the size that every result of a speed shares: "over 512 tokens".
func (m metric) workload() string {
	for _, ph := range []phase{prefill, decode} {
		n := m.results[0].Rows.At(0).Or(ph.tokens, 0)
		differs := func(r result) bool { return r.Rows.At(0).Or(ph.tokens, 0) != n }
		if ph.speed == m.field && n > 0 && !slices.ContainsFunc(m.results, differs) {
			return "over " + human.Plural(n, "token")
		}
	}
	return ""
}

// duplicates reports whether m says nothing that an earlier metric has not, as the throughput of one stream does.
func (m metric) duplicates(earlier metric) bool {
	return m.field.Unit() == earlier.field.Unit() && slices.EqualFunc(m.results, earlier.results, func(a, b result) bool { return a.value == b.value })
}
