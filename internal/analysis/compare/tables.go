package compare

import (
	"fmt"
	"slices"
	"strconv"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	maxTableRows = 200
	// maxOwnTables is the most sides that each get a table.
	maxOwnTables = 4
)

func (s *comparison) tables() []doc.Table {
	results := s.results
	var tables []doc.Table
	several := slices.ContainsFunc(results, func(d sideResult) bool { return len(d.settings) > 1 })
	if len(results) > 1 && several {
		tables = append(tables, s.overallTable(results))
	}
	if !several || len(results) > maxOwnTables {
		return append(tables, s.settingTable(results))
	}
	for i := range results {
		tables = append(tables, s.settingTable(results[i:i+1]))
	}
	return tables
}

// overallTable puts prefill, decode and total side by side for each side.
func (s *comparison) overallTable(results []sideResult) doc.Table {
	t := doc.Table{
		Title:   "Each side ÷ " + s.baseline().label + ", over all matched settings",
		Note:    "Geometric means, with the range beside them. For a time, below 1 is faster.",
		Columns: []doc.Column{{Title: dataset.Title(s.by)}, {Title: "settings", Numeric: true}, {Title: dataset.Title(s.value), Numeric: true}, {Title: "verdict"}},
	}
	fields := s.companionsOf(results, func(o ratioRange) bool { return o.count > 0 })
	for _, f := range fields {
		t.Columns = append(t.Columns, doc.Column{Title: f.Title(), Numeric: true})
	}
	for _, d := range results {
		mean := overallCell(d.overall)
		mean.Tone = doc.Strong
		cells := []doc.Cell{doc.TextCell(d.side.label), doc.CountCell(len(d.settings)), mean, verdictCell(d.closing)}
		for _, f := range fields {
			cells = append(cells, overallCell(d.companions[f]))
		}
		t.Rows = append(t.Rows, doc.Row{Cells: cells, At: doc.RefTo(d.side.runs.At(0))})
	}
	return t
}

// companionsOf returns the fields, other than the one compared, that some side has in the form wanted.
func (s *comparison) companionsOf(results []sideResult, wanted func(ratioRange) bool) []record.Field {
	return slices.DeleteFunc(slices.Clone(companions), func(f record.Field) bool {
		return f.Name() == s.value || !slices.ContainsFunc(results, func(d sideResult) bool { return wanted(d.companions[f]) })
	})
}

func overallCell(o ratioRange) doc.Cell {
	c := ratioCell(o.ratio)
	if o.count > 1 {
		c.Aside = human.Ratio(o.least) + " to " + human.Ratio(o.most)
		c = c.With("min", o.least).With("max", o.most)
	}
	return c
}

// ratioCell takes 0 for no ratio.
func ratioCell(ratio float64) doc.Cell {
	if ratio == 0 {
		return doc.TextCell(human.Missing)
	}
	return doc.NumberCell(human.Ratio(ratio), ratio)
}

// settingTable has a row for each setting of each of the results.
func (s *comparison) settingTable(results []sideResult) doc.Table {
	base, other, unit := s.baseline().label, results[0].side.label, dataset.UnitOf(s.value)
	var t doc.Table
	if len(results) > 1 {
		other = "each side"
		t.Columns = append(t.Columns, doc.Column{Title: dataset.Title(s.by)})
	}
	t.Title = fmt.Sprintf("%s: %s against %s", dataset.WithUnit(dataset.Title(s.value), unit), other, base)
	for i, name := range s.match {
		t.Columns = append(t.Columns, doc.Column{Title: dataset.Term(name), Numeric: results[0].settings[0].Key[i].Type() == record.Number})
	}
	for _, side := range []string{base, other} {
		t.Columns = append(t.Columns, doc.Column{Title: dataset.Clip(side), Numeric: true, Unit: unit})
	}
	for _, title := range []string{"ratio", "95% interval", "p", "runs"} {
		t.Columns = append(t.Columns, doc.Column{Title: title, Numeric: true})
	}
	t.Columns = append(t.Columns, doc.Column{Title: "verdict"})
	fields := s.companionsOf(results, func(o ratioRange) bool { return len(o.bySetting) > 0 })
	fields = fields[:min(len(fields), 2)]
	for _, f := range fields {
		t.Columns = append(t.Columns, doc.Column{Title: dataset.Term(f.Name()), Numeric: true})
	}
	total := 0
	for _, d := range results {
		total += len(d.settings)
		for _, b := range d.settings[:min(len(d.settings), maxTableRows-len(t.Rows))] {
			row := doc.Row{At: doc.RefTo(b.setting.runs[d.index].At(0))}
			if len(results) > 1 {
				row.Cells = append(row.Cells, doc.TextCell(d.side.label))
			}
			row.Cells = append(row.Cells, s.settingCells(b)...)
			for _, f := range fields {
				row.Cells = append(row.Cells, ratioCell(d.companions[f].bySetting[dataset.KeyText(b.Key)]))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	t.Note = s.tableNote(results[0], len(fields) > 0, total)
	return t
}

func (s *comparison) tableNote(d sideResult, hasCompanions bool, rows int) string {
	var note string
	switch first := d.settings[0]; {
	case len(first.equalised) > 0:
		note = "The baseline's median, and what the other side would give " + first.atEqual() + ". "
	case s.isSerial():
		note = "Medians. "
	case first.side.Printed.N > 0:
		note = "Means ± their standard deviation. "
	case first.N > 1 || first.BaseN > 1:
		note = "Medians ± their 95% interval, or with their range under 6 runs. "
	}
	if len(d.settings) > 1 {
		note += "Intervals and verdicts allow for the number of settings; p does not. "
	}
	if hasCompanions {
		note += "The columns after the verdict are ratios too. "
	}
	if rows > maxTableRows {
		note += fmt.Sprintf("These are the first %d of %s rows. ", maxTableRows, human.Count(rows))
	}
	return note + "Each ratio is the side ÷ the baseline."
}

var tones = map[Verdict]doc.Tone{Better: doc.Good, Worse: doc.Bad, Unsure: doc.Muted}

func verdictCell(r Row) doc.Cell {
	c := doc.Cell{Text: string(r.Verdict), Tone: tones[r.Verdict]}
	if r.RunsNeeded > 0 {
		c.Aside = "needs " + runsToTell(r.RunsNeeded, "run")
	}
	return c
}

func (s *comparison) settingCells(b settingResult) []doc.Cell {
	var cells []doc.Cell
	for i, name := range s.match {
		c := dataset.Cell(name, b.Key[i])
		c.Text = dataset.Clip(c.Text)
		cells = append(cells, c)
	}
	value, _ := b.Ratio.Num()
	ratio := ratioCell(value)
	ratio.Tone, ratio.Ratio = doc.Strong, value
	if low, ok := b.Low.Num(); ok {
		high, _ := b.High.Num()
		ratio = ratio.With("low", low).With("high", high)
	}
	runs := doc.CountCell(b.N)
	if b.N != b.BaseN {
		runs = doc.TextCell(human.Count(b.BaseN) + " / " + human.Count(b.N))
	}
	base, side := s.estimateCell(b.base), s.estimateCell(b.side)
	if s.isSerial() { // a median's own interval assumes independent runs
		base, side = dataset.Cell(s.value, record.Num(b.BaseMedian)), dataset.Cell(s.value, record.Num(b.Median))
	}
	return append(cells, base, side, ratio, doc.TextCell(interval(b.Row)), pCell(b.P), runs, verdictCell(b.Row))
}

func (s *comparison) estimateCell(e dataset.Estimate) doc.Cell {
	c, unit := dataset.Cell(s.value, record.Num(e.Median)), dataset.UnitOf(s.value)
	if e.Printed.N > 0 {
		c.Aside = "±" + human.Deviation(unit, e.Printed.SD)
		c = c.With("sd", e.Printed.SD)
	} else if spread, ok := e.Spread(); ok {
		c.Aside = "±" + human.Percent(spread)
		c = c.With("low", e.Low).With("high", e.High)
	} else if e.N > 1 {
		c.Aside = "(" + human.Bare(unit, e.Min) + " to " + human.Bare(unit, e.Max) + ")"
		c = c.With("min", e.Min).With("max", e.Max)
	}
	return c
}

func pCell(v record.Value) doc.Cell {
	switch p, ok := v.Num(); {
	case !ok:
		return doc.TextCell(human.Missing)
	case p < 0.001:
		return doc.NumberCell("<0.001", p)
	default:
		return doc.NumberCell(strconv.FormatFloat(p, 'f', 3, 64), p)
	}
}
