package overview

import (
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// An estimate is one result at one setting.
type estimate struct {
	value, low, high float64
	spread           string // "±1.6%"
	n                int
	at               doc.Ref
}

// estimateOf is the median of the runs with its interval, or one summary's own figure with its deviation.
func estimateOf(rows record.Rows, f record.Field) (e estimate) {
	all, medians := dataset.VectorOf(rows, f), dataset.VectorOf(rows, f.With(record.Median))
	values := all[:0]
	var first record.Row
	for i := range max(len(all), len(medians)) {
		switch {
		case all.Has(i):
			values = append(values, all[i])
		case medians.Has(i) && rows.At(i).Kind() != record.Request:
			values = append(values, medians[i])
		default:
			continue
		}
		if len(values) == 1 {
			first = rows.At(i)
		}
	}
	if len(values) == 0 {
		return e
	}
	e = estimate{value: values[0], n: len(values), at: doc.RefTo(first)}
	if e.n == 1 {
		if sd := first.Or(f.With(record.SD), 0); sd > 0 {
			e.low, e.high, e.spread = max(e.value-sd, 0), e.value+sd, "± "+human.Deviation(f.Unit(), sd)
		}
		return e
	}
	s := stats.Summarise(values)
	e.value, e.low, e.high = s.Median, s.Min, s.Max
	if share, ok := s.Spread(); ok {
		e.low, e.high = s.Low, s.High
		if share >= 0.0005 {
			e.spread = "±" + strconv.FormatFloat(share*100, 'f', 1, 64) + "%"
		}
	} else if numbers, symbol := between(f.Unit(), s.Min, s.Max); strings.Contains(numbers, "–") {
		if e.spread = numbers; symbol != human.Symbol(f.Unit()) {
			e.spread = phrase(" ", numbers, symbol)
		}
	}
	return e
}

// overlaps reports whether the spreads of two estimates leave open which is the greater.
func (e estimate) overlaps(other estimate) bool {
	reach := func(e estimate) (low, high float64) {
		if e.high > e.low {
			return e.low, e.high
		}
		return e.value, e.value
	}
	low, high := reach(e)
	otherLow, otherHigh := reach(other)
	return low <= otherHigh && otherLow <= high
}

// A cell is the records that agree on every setting.
type cell struct {
	record.Group
	estimate
}

// A measure is one result across a design.
type measure struct {
	field  record.Field
	design dataset.Design
	names  []string // of the settings, as in each cell's Key
	cells  []cell   // those that have the result
}

func newMeasure(f record.Field, design dataset.Design, groups []record.Group) measure {
	m := measure{field: f, design: design, names: design.Names()}
	for _, g := range groups {
		if e := estimateOf(g.Rows, f); e.n > 0 {
			m.cells = append(m.cells, cell{g, e})
		}
	}
	return m
}

func (m measure) figure(runs bool) doc.Figure {
	label, unit := shortTitle(m.field), m.field.Unit()
	if m.field == record.TotalS {
		label = m.field.Title()
	}
	least, most := m.cells[0], m.cells[0]
	for _, c := range m.cells {
		if c.value < least.value {
			least = c
		} else if c.value > most.value {
			most = c
		}
	}
	if len(m.cells) == 1 {
		note := most.spread
		if runs && most.n > 1 {
			note = phrase(", ", "median of "+human.Plural(most.n, "run"), note)
		}
		return figure(label, unit, most.value, phrase(" ", note, m.workload()))
	}
	word, best := "fastest: ", most
	if unit == record.Seconds {
		best = least
	} else if unit != record.TokensPerSecond {
		word = "most: "
	}
	note := word + dataset.KeyLabel(m.names, best.Key)
	if len(note) > 60 || note == word {
		note = "over " + human.Plural(len(m.cells), "setting")
	}
	return rangeFigure(label, unit, least.value, most.value, note)
}

// workload words the size that every cell of a speed shares: "over 512 tokens".
func (m measure) workload() string {
	tokens := map[record.Field]record.Field{record.PrefillTPS: record.PromptTokens, record.DecodeTPS: record.OutputTokens}
	f, ok := tokens[m.field]
	if !ok {
		return ""
	}
	n := m.cells[0].Rows.At(0).Or(f, 0)
	if n == 0 || slices.ContainsFunc(m.cells, func(c cell) bool { return c.Rows.At(0).Or(f, 0) != n }) {
		return ""
	}
	return "over " + human.Plural(n, "token")
}

func countRows(cells []cell) int {
	n := 0
	for _, c := range cells {
		n += c.Rows.Len()
	}
	return n
}

// repeats reports whether m says nothing that an earlier measure has not, as the throughput of one stream does.
func (m measure) repeats(earlier measure) bool {
	return m.field.Unit() == earlier.field.Unit() && slices.EqualFunc(m.cells, earlier.cells, func(a, b cell) bool { return a.value == b.value })
}
