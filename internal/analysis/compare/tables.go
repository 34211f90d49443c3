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

func (s *study) tables(duels []duel) []doc.Table {
	var tables []doc.Table
	several := slices.ContainsFunc(duels, func(d duel) bool { return len(d.bouts) > 1 })
	if len(duels) > 1 && several {
		tables = append(tables, s.overallTable(duels))
	}
	if !several || len(duels) > maxOwnTables {
		return append(tables, s.boutTable(duels))
	}
	for i := range duels {
		tables = append(tables, s.boutTable(duels[i:i+1]))
	}
	return tables
}

// overallTable puts prefill, decode and total side by side for each side.
func (s *study) overallTable(duels []duel) doc.Table {
	t := doc.Table{
		Title:   "Each side ÷ " + s.sides[s.base].label + ", over all matched settings",
		Note:    "Geometric means, with the range beside them. For a time, below 1 is faster.",
		Columns: []doc.Column{{Title: dataset.Title(s.by)}, {Title: "settings", Numeric: true}, {Title: dataset.Title(s.value), Numeric: true}},
	}
	fields := s.companionsOf(duels, func(o overall) bool { return o.settings > 0 })
	for _, f := range fields {
		t.Columns = append(t.Columns, doc.Column{Title: f.Title(), Numeric: true})
	}
	for _, d := range duels {
		chief := overallCell(d.overall)
		chief.Tone = doc.Strong
		cells := []doc.Cell{doc.TextCell(d.side.label), countCell(len(d.bouts)), chief}
		for _, f := range fields {
			cells = append(cells, overallCell(d.related[f]))
		}
		t.Rows = append(t.Rows, doc.Row{Cells: cells, At: doc.RefTo(d.side.runs.At(0))})
	}
	return t
}

// companionsOf returns the fields, other than the one compared, that some duel has in the form wanted.
func (s *study) companionsOf(duels []duel, wanted func(overall) bool) []record.Field {
	return slices.DeleteFunc(slices.Clone(companions), func(f record.Field) bool {
		return f.Name() == s.value || !slices.ContainsFunc(duels, func(d duel) bool { return wanted(d.related[f]) })
	})
}

func overallCell(o overall) doc.Cell {
	c := ratioCell(o.ratio)
	if o.settings > 1 {
		c.Aside = human.Ratio(o.least) + " to " + human.Ratio(o.most)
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

func countCell(n int) doc.Cell { return doc.NumberCell(human.Count(n), float64(n)) }

// boutTable has a row for each setting of each of the duels.
func (s *study) boutTable(duels []duel) doc.Table {
	base, rival, unit := s.sides[s.base].label, duels[0].side.label, dataset.UnitOf(s.value)
	var t doc.Table
	if len(duels) > 1 {
		rival = "each side"
		t.Columns = append(t.Columns, doc.Column{Title: dataset.Title(s.by)})
	}
	t.Title = fmt.Sprintf("%s: %s against %s", dataset.WithUnit(dataset.Title(s.value), unit), rival, base)
	for i, name := range s.match {
		t.Columns = append(t.Columns, doc.Column{Title: dataset.Term(name), Numeric: duels[0].bouts[0].Key[i].Type() == record.Number})
	}
	for _, title := range []string{dataset.Clip(base), dataset.Clip(rival), "ratio", "95% interval", "p", "runs"} {
		t.Columns = append(t.Columns, doc.Column{Title: title, Numeric: true})
	}
	t.Columns = append(t.Columns, doc.Column{Title: "verdict"})
	fields := s.companionsOf(duels, func(o overall) bool { return len(o.bySetting) > 0 })
	fields = fields[:min(len(fields), 2)]
	for _, f := range fields {
		t.Columns = append(t.Columns, doc.Column{Title: dataset.Term(f.Name()), Numeric: true})
	}
	total := 0
	for _, d := range duels {
		total += len(d.bouts)
		for _, b := range d.bouts[:min(len(d.bouts), maxTableRows-len(t.Rows))] {
			row := doc.Row{At: doc.RefTo(b.cell.runs[d.index].At(0))}
			if len(duels) > 1 {
				row.Cells = append(row.Cells, doc.TextCell(d.side.label))
			}
			row.Cells = append(row.Cells, s.boutCells(b)...)
			for _, f := range fields {
				row.Cells = append(row.Cells, ratioCell(d.related[f].bySetting[keyText(b.Key)]))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	t.Note = tableNote(duels[0], len(fields) > 0, total)
	return t
}

func tableNote(d duel, hasCompanions bool, rows int) string {
	var note string
	switch first := d.bouts[0]; {
	case first.side.sd > 0:
		note = "Means ± their standard deviation. "
	case first.N > 1 || first.BaseN > 1:
		note = "Medians ± their 95% interval, or with their range under 6 runs. "
	}
	if len(d.bouts) > 1 {
		note += "Verdicts allow for the number of settings; p does not. "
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

func (s *study) boutCells(b bout) []doc.Cell {
	var cells []doc.Cell
	for i, name := range s.match {
		c := dataset.Cell(name, b.Key[i])
		c.Text = dataset.Clip(c.Text)
		cells = append(cells, c)
	}
	value, _ := b.Ratio.Num()
	ratio := ratioCell(value)
	ratio.Tone, ratio.Ratio = doc.Strong, value
	runs := countCell(b.N)
	if b.N != b.BaseN {
		runs = doc.TextCell(human.Count(b.BaseN) + " / " + human.Count(b.N))
	}
	verdict := doc.Cell{Text: string(b.Verdict), Tone: tones[b.Verdict]}
	if b.Verdict == Unsure {
		verdict.Aside = "needs " + runsToTell(b.RunsNeeded, "run")
	}
	return append(cells, s.estimateCell(b.base), s.estimateCell(b.side), ratio, doc.TextCell(interval(b.Row)), pCell(b.P), runs, verdict)
}

func (s *study) estimateCell(e estimate) doc.Cell {
	c, unit := dataset.Cell(s.value, record.Num(e.Median)), dataset.UnitOf(s.value)
	if spread, ok := e.Spread(); ok {
		c.Aside = "±" + human.Percent(spread)
	} else if e.sd > 0 {
		c.Aside = "±" + human.Deviation(unit, e.sd)
	} else if e.N > 1 {
		c.Aside = "(" + human.Bare(unit, e.Min) + " to " + human.Bare(unit, e.Max) + ")"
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
