package overview

import (
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// tables puts the metrics that have the same settings side by side, even where the log has a row for each.
func (b benchmark) tables(metrics []metric) []doc.Table {
	var tables []doc.Table
	for rest := slices.Clone(metrics); len(rest) > 0; {
		names := rest[0].names
		differs := func(m metric) bool { return !slices.Equal(m.names, names) }
		together := slices.DeleteFunc(slices.Clone(rest), differs)
		rest = slices.DeleteFunc(rest, func(m metric) bool { return !differs(m) })
		title := "Results by setting"
		if len(names) == 0 && len(together) == len(metrics) {
			title = "Results"
		} else if len(together) < len(metrics) {
			title = together[0].field.Title()
		}
		tables = append(tables, b.table(title, together)...)
	}
	return tables
}

// settingsOf returns the first results of the metrics, one for each setting, and how many settings there are.
func settingsOf(metrics []metric) (groups []record.Group, total int) {
	for _, m := range metrics {
		total = max(total, len(m.results))
		for _, c := range m.results[:min(len(m.results), maxRows)] {
			if !slices.ContainsFunc(groups, func(g record.Group) bool { return slices.Equal(g.Key, c.Key) }) {
				groups = append(groups, c.Group)
			}
		}
	}
	dataset.SortGroups(groups)
	return groups, max(total, len(groups))
}

func (m metric) at(g record.Group) (result, bool) {
	if i := slices.IndexFunc(m.results[:min(len(m.results), maxResults)], func(c result) bool { return slices.Equal(c.Key, g.Key) }); i >= 0 {
		return m.results[i], true
	}
	return result{}, false
}

func (b benchmark) table(title string, metrics []metric) []doc.Table {
	groups, total := settingsOf(metrics)
	var columns []column[record.Group]
	for k, name := range metrics[0].names {
		numeric := slices.ContainsFunc(groups, func(g record.Group) bool { return g.Key[k].Type() == record.Number })
		heading := doc.Column{Title: dataset.Title(name), Numeric: numeric, Unit: dataset.UnitOf(name)}
		columns = append(columns, column[record.Group]{heading, func(g record.Group) doc.Cell { return dataset.Cell(name, g.Key[k]) }})
	}
	columns = append(columns, workColumns(metrics)...)
	var shown []result
	for _, m := range metrics {
		columns = append(columns, column[record.Group]{numberHeading(shortTitle(m.field), m.field.Unit()), func(g record.Group) doc.Cell {
			r, ok := m.at(g)
			if !ok {
				return doc.Cell{}
			}
			shown = append(shown, r)
			return r.cell()
		}})
		if m.field == record.DecodeTPS {
			shares := b.hardware.CeilingShares()
			columns = append(columns, numberColumn("% of ceiling", record.Fraction, func(g record.Group) (float64, bool) {
				r, _ := m.at(g)
				share, ok := shares[r.at]
				return share, ok
			}))
		}
	}
	runs := func(g record.Group) (float64, bool) {
		if b.listsRuns() {
			return float64(g.Rows.Len()), true
		}
		return g.Rows.Sum(record.Runs), g.Rows.Any(record.Runs)
	}
	if slices.ContainsFunc(groups, func(g record.Group) bool { n, _ := runs(g); return n > 1 }) {
		columns = append(columns, numberColumn("Runs", record.Count, runs))
	}
	tables := tableOf(title, "setting", groups, total, func(g record.Group) doc.Ref { return doc.RefTo(g.Rows.At(0)) }, columns...)
	return withNote(tables, spreadNote(shown))
}

// workColumns give the tokens behind each speed, unless they are a setting or the same throughout a long table.
func workColumns(metrics []metric) []column[record.Group] {
	var columns []column[record.Group]
	for _, ph := range []phase{prefill, decode} {
		i := slices.IndexFunc(metrics, func(m metric) bool { return m.field == ph.speed })
		if i < 0 {
			continue
		}
		m := metrics[i]
		if _, isSetting := m.design.Setting(ph.tokens.Name()); isSetting || len(m.results) > 1 && m.workload() != "" || len(m.results) > maxRows {
			continue
		}
		columns = append(columns, numberColumn(ph.tokens.Title(), record.Tokens, func(g record.Group) (float64, bool) {
			c, _ := m.at(g)
			tokens, ok := estimate(c.Rows, ph.tokens)
			return math.Round(tokens), ok
		}))
	}
	return columns
}

func (r result) cell() doc.Cell {
	c := doc.NumberCell(human.Bare(r.field.Unit(), r.value), r.value)
	c.Aside = r.spreadText()
	switch r.spread {
	case interval:
		return c.With("low", r.low).With("high", r.high)
	case extremes:
		if c.Aside != "" {
			c.Aside = "(" + c.Aside + ")"
		}
		return c.With("min", r.low).With("max", r.high)
	case deviation:
		return c.With("sd", r.Rows.Nums(r.field.With(record.SD))[0])
	default:
		return c
	}
}

var spreadNotes = [...]string{
	interval:  "±% is the 95% interval of the median.",
	extremes:  "With fewer than 6 runs, the least and the most are given.",
	deviation: "± is the standard deviation, as printed.",
}

// spreadNote says what the figures and their spreads are.
func spreadNote(shown []result) string {
	var notes []string
	if slices.ContainsFunc(shown, func(r result) bool { return r.n > 1 }) {
		notes = append(notes, "Figures are medians.")
	}
	for kind, note := range spreadNotes {
		if slices.ContainsFunc(shown, func(r result) bool { return r.spread == spread(kind) && r.spreadText() != "" }) {
			notes = append(notes, note)
		}
	}
	return human.Join(" ", notes...)
}
