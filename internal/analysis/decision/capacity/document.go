package capacity

import (
	"fmt"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const maxSeries, maxRows = 8, 100

// Document returns the answer, a chart of each latency against throughput, and the table of loads.
func (s Sweep) Document() doc.Document {
	section := doc.Section{Tables: []doc.Table{s.table()}}
	for _, l := range s.shownLatencies() {
		if s.rows.Any(s.fieldOf(l)) {
			section.Charts = append(section.Charts, s.chart(l))
		}
	}
	if len(section.Charts) == len(latencies) {
		for i := range section.Charts {
			section.Charts[i].Size = doc.Third
		}
	}
	if len(s.series) > maxSeries && len(section.Charts) > 0 {
		section.Text = fmt.Sprintf("The charts show the first %d of %d series.", maxSeries, len(s.series))
	}
	return doc.Document{Answer: s.answer(), Sections: []doc.Section{section}}
}

func (s Sweep) fieldOf(l latency) record.Field { return l.field.With(s.goals.statOf(l).stat) }
func (s Sweep) titleOf(l latency) string       { return s.goals.statOf(l).name + " " + l.name }

// shownLatencies returns those that were reported or have a limit.
func (s Sweep) shownLatencies() []latency {
	return slices.DeleteFunc(slices.Clone(latencies), func(l latency) bool {
		return !s.rows.Any(s.fieldOf(l)) && !slices.ContainsFunc(s.goals.limits, func(lim limit) bool { return lim.field == l.field })
	})
}

func (s Sweep) chart(l latency) doc.Chart {
	c := doc.Chart{
		Title: s.titleOf(l) + " against throughput",
		X:     dataset.Axis(record.OutputThroughput.Name()), Y: doc.Axis{Title: s.titleOf(l), Unit: record.Seconds, Log: true},
	}
	for _, lim := range s.goals.limits {
		if lim.field == l.field {
			c.Limits = append(c.Limits, doc.Limit{Y: lim.most, Label: "limit", ShadeAbove: true})
		}
	}
	for colour, sr := range s.series[:min(len(s.series), maxSeries)] {
		line := doc.Series{Name: sr.label, Shape: doc.Line, Colour: colour}
		dots := doc.Series{Name: sr.label, Shape: doc.Dots, Colour: colour}
		for _, t := range sr.tests {
			p := doc.Point{X: t.throughput, Y: t.Or(s.fieldOf(l), 0), Label: s.loadLabel(t), At: doc.RefTo(t.Row)}
			if p.Y <= 0 {
				continue
			}
			line.Points = append(line.Points, p)
			p.Tone = s.tone(t)
			if colour == 0 || !s.series[0].hasTwinOf(t, s.fieldOf(l)) {
				p.Text = p.Label
			}
			dots.Points = append(dots.Points, p)
		}
		if len(line.Points) > 0 {
			c.Series = append(c.Series, line, dots)
		}
	}
	return c
}

// hasTwinOf reports whether the series has the same load at nearly the same place on a chart, so that one label serves both.
func (sr series) hasTwinOf(t test, latency record.Field) bool {
	near := func(a, b, factor float64) bool { return max(a, b) <= factor*min(a, b) }
	return slices.ContainsFunc(sr.tests, func(other test) bool {
		return other.load == t.load && near(other.throughput, t.throughput, 1.1) && near(other.Or(latency, 0), t.Or(latency, 0), 1.5)
	})
}

func (s Sweep) tone(t test) doc.Tone {
	switch {
	case !t.meets():
		return doc.Bad
	case s.goals.areSet():
		return doc.Good
	}
	return ""
}

// A column is a heading of the table, and how to fill it.
type column struct {
	doc.Column
	cell func(test) doc.Cell
}

func (s Sweep) columns() []column {
	figure := func(title string, f record.Field) column {
		return column{doc.Column{Title: title, Numeric: true, Unit: f.Unit()}, func(t test) doc.Cell { return dataset.Cell(f.Name(), t.Value(f)) }}
	}
	columns := []column{
		{doc.Column{Title: "Load"}, func(t test) doc.Cell { return doc.TextCell(s.loadLabel(t)) }},
		figure("Output tok/s", record.OutputThroughput),
	}
	for _, l := range s.shownLatencies() {
		columns = append(columns, figure(s.titleOf(l), s.fieldOf(l)))
	}
	failures := s.rows.Sum(record.FailedRuns) > 0
	if failures {
		columns = append(columns, figure("Failed", record.FailedRuns))
	}
	if slices.ContainsFunc(s.series, func(sr series) bool { return sr.tests[0].goodput.Present() }) {
		columns = append(columns, column{doc.Column{Title: "Goodput (req/s)", Numeric: true}, func(t test) doc.Cell { return dataset.Cell(record.RequestRate.Name(), t.goodput) }})
	}
	if s.goals.price > 0 {
		columns = append(columns, column{doc.Column{Title: "$ per million", Numeric: true}, func(t test) doc.Cell {
			cost, _ := s.cost(t).Num()
			return doc.NumberCell(money(s.cost(t)), cost)
		}})
	}
	if s.goals.areSet() {
		columns = append(columns, column{doc.Column{Title: "Within limits"}, func(t test) doc.Cell {
			if t.meets() {
				return doc.Cell{Text: "yes", Tone: doc.Good}
			}
			return doc.Cell{Text: "no: " + strings.Join(t.missed, ", "), Tone: doc.Bad}
		}})
	}
	return columns
}

func (s Sweep) table() doc.Table {
	t := doc.Table{Title: "Each load"}
	if len(s.series) > 1 {
		t.Columns = append(t.Columns, doc.Column{Title: "Series"})
	}
	columns := s.columns()
	for _, c := range columns {
		t.Columns = append(t.Columns, c.Column)
	}
	for _, sr := range s.series {
		for i, test := range sr.tests[:min(len(sr.tests), maxRows-len(t.Rows))] {
			row := doc.Row{At: doc.RefTo(test.Row)}
			if len(s.series) > 1 {
				row.Cells = append(row.Cells, doc.TextCell(dataset.Clip(sr.label)))
			}
			for _, c := range columns {
				cell := c.cell(test)
				if i == sr.best && s.goals.areSet() && cell.Tone == "" {
					cell.Tone = doc.Strong
				}
				row.Cells = append(row.Cells, cell)
			}
			t.Rows = append(t.Rows, row)
		}
	}
	if s.rows.Len() > maxRows {
		t.Note = fmt.Sprintf("These are the first %d of %s tests.", maxRows, human.Count(s.rows.Len()))
	}
	return t
}
