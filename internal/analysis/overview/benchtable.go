package overview

import (
	"math"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// tables puts the measures that have the same settings side by side, even where the log has a row for each.
func (b benchmark) tables(measures []measure) []doc.Table {
	var tables []doc.Table
	for rest := slices.Clone(measures); len(rest) > 0; {
		names := rest[0].names
		differs := func(m measure) bool { return !slices.Equal(m.names, names) }
		together := slices.DeleteFunc(slices.Clone(rest), differs)
		rest = slices.DeleteFunc(rest, func(m measure) bool { return !differs(m) })
		title := "Results by setting"
		if len(names) == 0 && len(together) == len(measures) {
			title = "Results"
		} else if len(together) < len(measures) {
			title = together[0].field.Title()
		}
		tables = append(tables, b.table(title, together)...)
	}
	return tables
}

// settingsOf returns the first cells of the measures, one for each setting, and how many settings there are.
func settingsOf(measures []measure) (groups []record.Group, total int) {
	for _, m := range measures {
		total = max(total, len(m.cells))
		for _, c := range m.cells[:min(len(m.cells), mostRows)] {
			if !slices.ContainsFunc(groups, func(g record.Group) bool { return slices.Equal(g.Key, c.Key) }) {
				groups = append(groups, c.Group)
			}
		}
	}
	dataset.SortGroups(groups)
	return groups, max(total, len(groups))
}

func (m measure) at(g record.Group) (cell, bool) {
	if i := slices.IndexFunc(m.cells[:min(len(m.cells), mostCells)], func(c cell) bool { return slices.Equal(c.Key, g.Key) }); i >= 0 {
		return m.cells[i], true
	}
	return cell{}, false
}

func (b benchmark) table(title string, measures []measure) []doc.Table {
	groups, total := settingsOf(measures)
	var columns []column[record.Group]
	for k, name := range measures[0].names {
		numeric := slices.ContainsFunc(groups, func(g record.Group) bool { return g.Key[k].Type() == record.Number })
		columns = append(columns, column[record.Group]{dataset.Title(name), numeric, func(g record.Group) doc.Cell { return dataset.Cell(name, g.Key[k]) }})
	}
	columns = append(columns, workColumns(measures)...)
	var shown []estimate
	for _, m := range measures {
		columns = append(columns, column[record.Group]{phrase(" ", shortTitle(m.field), human.Symbol(m.field.Unit())), true, func(g record.Group) doc.Cell {
			c, ok := m.at(g)
			if !ok {
				return doc.Cell{}
			}
			shown = append(shown, c.estimate)
			out := doc.NumberCell(human.Bare(m.field.Unit(), c.value), c.value)
			if out.Aside = c.spread; c.spread != "" && !strings.HasPrefix(c.spread, "±") {
				out.Aside = "(" + c.spread + ")"
			}
			return out
		}})
	}
	runs := func(g record.Group) (float64, bool) {
		if b.runs {
			return float64(g.Rows.Len()), true
		}
		return g.Rows.Sum(record.Runs), g.Rows.Any(record.Runs)
	}
	if slices.ContainsFunc(groups, func(g record.Group) bool { n, _ := runs(g); return n > 1 }) {
		columns = append(columns, numberColumn("Runs", record.Count, runs))
	}
	tables := tabulate(title, "setting", groups, total, func(g record.Group) doc.Ref { return doc.RefTo(g.Rows.At(0)) }, columns...)
	return noted(tables, spreadNote(shown))
}

// workColumns give the tokens behind each speed, unless they are a setting or the same throughout a long table.
func workColumns(measures []measure) []column[record.Group] {
	var columns []column[record.Group]
	for _, ph := range []phase{prefill, decode} {
		i := slices.IndexFunc(measures, func(m measure) bool { return m.field == ph.speed })
		if i < 0 {
			continue
		}
		m := measures[i]
		if _, isSetting := m.design.Setting(ph.tokens.Name()); isSetting || len(m.cells) > 1 && m.workload() != "" || len(m.cells) > mostRows {
			continue
		}
		columns = append(columns, numberColumn(ph.tokens.Title(), record.Tokens, func(g record.Group) (float64, bool) {
			c, _ := m.at(g)
			tokens, ok := median(c.Rows, ph.tokens)
			return math.Round(tokens), ok
		}))
	}
	return columns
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
