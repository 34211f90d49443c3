package overview

import (
	"slices"

	"tokscope/internal/analysis"
	"tokscope/internal/doc"
	"tokscope/internal/human"
	"tokscope/internal/record"
	"tokscope/internal/stats"
)

// A benchmark is runs that follow a plan, or a table of their results.
type benchmark struct {
	block   record.Rows // everything: warm-ups, discarded runs and the log's own summaries too
	rows    record.Rows // what the figures come from: measured runs, or else summaries
	runs    bool        // which of the two
	design  analysis.Design
	context record.Rows // the whole input, for the events between the runs
}

// results are the fields that a benchmark may report, the most asked about first.
var results = []record.Field{
	record.DecodeTPS, record.PrefillTPS, record.OutputThroughput, record.InputThroughput, record.OverallTPS, record.TTFTS,
	record.MemoryBytes, record.PowerW, record.TPOTS, record.ITLS, record.TotalS, record.EnergyJ, record.DraftRate, record.TempC,
}

// newBenchmark reports false for runs that have no settings, which are shown one by one instead.
func newBenchmark(block, context record.Rows) (benchmark, bool) {
	b := benchmark{block: block, rows: measured(block), runs: true, context: context}
	printed := printedResults(block)
	hasSpread := slices.ContainsFunc(speeds, func(f record.Field) bool { return printed.Any(f.With(record.SD)) })
	if printed.Len() > 0 && (hasSpread || b.rows.Len() < printed.Len()) {
		b.rows, b.runs = printed, false
	}
	b.design = analysis.Infer(b.rows)
	return b, !b.runs || len(b.design.Settings) > 0
}

func printedResults(block record.Rows) record.Rows {
	return block.Where(func(r record.Row) bool {
		return r.Kind() != record.Request && r.Kind() != record.Progress && r.Role() == record.Measured && isResult(r)
	})
}

// An estimate is one result at one setting.
type estimate struct {
	value, low, high float64
	spread           string // "±1.6%"
	n                int
	at               doc.Ref
}

// estimateOf is the median of the runs with its interval, or one summary's own figure with its deviation.
func estimateOf(rows record.Rows, f record.Field, scratch *[]float64) (e estimate) {
	values := (*scratch)[:0]
	var first record.Row
	for i := range rows.Len() {
		r := rows.At(i)
		v, ok := r.Num(f)
		if !ok && r.Kind() != record.Request {
			v, ok = r.Num(f.With(record.Median))
		}
		if ok {
			if values = append(values, v); len(values) == 1 {
				first = r
			}
		}
	}
	if *scratch = values; len(values) == 0 {
		return e
	}
	e = estimate{value: values[0], n: len(values), at: doc.RefTo(first)}
	if e.n == 1 {
		if sd := first.Or(f.With(record.SD), 0); sd > 0 {
			e.low, e.high, e.spread = max(e.value-sd, 0), e.value+sd, "± "+human.Bare(f.Unit(), sd)
		}
		return e
	}
	s := stats.Summarise(values)
	e.value, e.low, e.high = s.Median, s.Min, s.Max
	if share, ok := s.Spread(); ok {
		e.low, e.high = s.Low, s.High
		if share >= 0.0005 {
			e.spread = "±" + human.Percent(share)
		}
	} else if least, most := human.Bare(f.Unit(), s.Min), human.Bare(f.Unit(), s.Max); least != most {
		e.spread = least + "–" + most
	}
	return e
}

// A cell is the records that agree on every setting.
type cell struct {
	record.Group
	estimate
}

// A measure is one result across a design.
type measure struct {
	field  record.Field
	design analysis.Design
	names  []string // of the settings, as in each cell's Key
	cells  []cell   // those that have the result
}

func newMeasure(f record.Field, design analysis.Design, groups []record.Group) measure {
	m := measure{field: f, design: design, names: design.Names()}
	var scratch []float64
	for _, g := range groups {
		if e := estimateOf(g.Rows, f, &scratch); e.n > 0 {
			m.cells = append(m.cells, cell{g, e})
		}
	}
	return m
}

const mostMeasures = 6

// measures works out each result. Where rows measure either prefill or decode, each has a design of its own.
func (b benchmark) measures() (all []measure, apart bool) {
	sample := analysis.Sample(b.rows, 500)
	has := func(f record.Field) func(record.Row) bool {
		return func(r record.Row) bool { _, ok := centre(r, f); return ok }
	}
	reads := func(r record.Row) bool { return has(record.PrefillTPS)(r) || has(record.InputThroughput)(r) }
	writes := func(r record.Row) bool { return has(record.DecodeTPS)(r) || has(record.OutputThroughput)(r) }
	apart = anyOf(sample, reads) && anyOf(sample, writes) && !anyOf(sample, func(r record.Row) bool { return reads(r) && writes(r) })
	groups := b.design.Repeats(b.rows)
	for _, f := range results {
		if len(all) == mostMeasures || !mayHaveAny(b.rows, f) {
			continue
		}
		design := b.design
		if apart {
			rows := b.rows.Where(has(f))
			design = analysis.Infer(rows)
			groups = design.Repeats(rows)
		}
		if m := newMeasure(f, design, groups); len(m.cells) > 0 {
			all = append(all, m)
		}
	}
	return all, apart
}

func (b benchmark) part(findings []doc.Finding) part {
	measures, apart := b.measures()
	p := part{subject: b.rows.At(0).Format(), extent: human.Plural(b.rows.Len(), "result")}
	if b.runs {
		p.extent = human.Plural(b.rows.Len(), "run")
	}
	if len(bySource(b.rows)) == 1 && len(b.rows.Tables()) > 1 {
		p.subject = b.rows.At(0).Source()
	}
	if len(measures) == 0 {
		return p
	}
	table := b.table(measures, apart)
	p.figures = b.figures(measures)
	p.sections = append(b.chartSections(measures), doc.Section{Tables: table})
	if b.runs {
		p.sections = append(p.sections, b.steadiness(measures[0], findings))
	}
	return p
}

func (b benchmark) figures(measures []measure) []doc.Figure {
	var figures []doc.Figure
	for _, m := range measures[:min(len(measures), 4)] {
		figures = append(figures, m.figure(b.runs))
	}
	if b.runs {
		note := leftOut(b.block)
		if note == "" {
			note = "at " + human.Plural(len(measures[0].cells), "setting")
		}
		return append(figures, countFigure("Runs", b.rows.Len(), note))
	}
	note := ""
	if runs := b.rows.Nums(record.Runs); len(runs) == b.rows.Len() && slices.Min(runs) == slices.Max(runs) {
		note = "each of " + human.Plural(runs[0], "run")
	}
	return append(figures, countFigure("Results", b.rows.Len(), note))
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
	note := word + analysis.KeyLabel(m.names, best.Key)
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

// table has a row for each setting, with prefill and decode side by side even where the log has a row for each.
func (b benchmark) table(measures []measure, apart bool) []doc.Table {
	var names []string
	for _, m := range measures {
		for _, name := range m.names {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	groups, estimates := b.tableRows(names, measures, apart)
	var columns []column[int]
	for k, name := range names {
		numeric := slices.ContainsFunc(groups, func(g record.Group) bool { return g.Key[k].Type() == record.Number })
		columns = append(columns, column[int]{analysis.Title(name), numeric, func(i int) doc.Cell { return analysis.Cell(name, groups[i].Key[k]) }})
	}
	var shown []estimate
	for k, m := range measures {
		columns = append(columns, column[int]{phrase(" ", shortTitle(m.field), human.Symbol(m.field.Unit())), true, func(i int) doc.Cell {
			e := estimates(i, k)
			if e.n == 0 {
				return doc.Cell{}
			}
			shown = append(shown, e)
			c := doc.NumberCell(human.Bare(m.field.Unit(), e.value), e.value)
			c.Aside = e.spread
			return c
		}})
	}
	columns = append(columns, numberColumn("Runs", record.Count, func(i int) (float64, bool) {
		if n := groups[i].Rows.Len(); b.runs {
			return float64(n), !apart && b.rows.Len() > len(groups)
		}
		return groups[i].Rows.At(0).Num(record.Runs)
	}))
	positions := make([]int, min(len(groups), mostRows))
	for i := range positions {
		positions[i] = i
	}
	tables := tabulate("Results by setting", "setting", positions, len(groups), func(i int) doc.Ref { return doc.RefTo(groups[i].Rows.At(0)) }, columns...)
	return noted(tables, spreadNote(shown))
}

// tableRows returns the table's groups, and the estimate of a measure for one of them.
func (b benchmark) tableRows(names []string, measures []measure, apart bool) ([]record.Group, func(group, measure int) estimate) {
	var groups []record.Group
	if cells := measures[0].cells; !apart && countRows(cells) == b.rows.Len() {
		for _, c := range cells {
			groups = append(groups, c.Group)
		}
	} else {
		groups = b.rows.GroupBy(names...)
		analysis.SortGroups(groups)
	}
	var scratch []float64
	return groups, func(i, k int) estimate {
		if cells := measures[k].cells; !apart {
			if at := slices.IndexFunc(cells[:min(len(cells), i+1)], func(c cell) bool { return slices.Equal(c.Key, groups[i].Key) }); at >= 0 {
				return cells[at].estimate
			}
		}
		return estimateOf(groups[i].Rows, measures[k].field, &scratch)
	}
}

func countRows(cells []cell) int {
	n := 0
	for _, c := range cells {
		n += c.Rows.Len()
	}
	return n
}

// spreadNote says what the figures and their spreads are.
func spreadNote(shown []estimate) string {
	var notes []string
	explain := func(note string, applies func(estimate) bool) {
		if slices.ContainsFunc(shown, applies) {
			notes = append(notes, note)
		}
	}
	explain("Figures are medians.", func(e estimate) bool { return e.n > 1 })
	explain("±% is the 95% interval of the median.", func(e estimate) bool { return e.n >= stats.IntervalRuns && e.spread != "" })
	explain("With fewer than 6 runs, the least and the most are given.", func(e estimate) bool { return e.n > 1 && e.n < stats.IntervalRuns && e.spread != "" })
	explain("± is the standard deviation, as printed.", func(e estimate) bool { return e.n == 1 && e.spread != "" })
	return phrase(" ", notes...)
}
