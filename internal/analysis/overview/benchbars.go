package overview

import (
	"cmp"
	"slices"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// bars gives each setting a bar. Those that differ only in the competing setting stand together.
func (m measure) bars(title string, cells []cell, unnamed string, colours palette) []doc.Chart {
	if len(cells) < 2 {
		return nil
	}
	series, _ := m.design.Setting(m.design.Series)
	inRow := func(name string) bool { return name != series.Name && name != unnamed }
	rows := m.grouped(cells, inRow)
	if series.Levels > 4 || len(rows) == 1 || len(rows) == len(cells) {
		series.Name = ""
		rows = m.grouped(cells, inRow)
	}
	c := doc.Chart{Title: title, Sideways: true, Y: axisOf(m.field)}
	if limit := mostBars * len(rows) / len(cells); len(rows) > limit {
		rows, c.Note = rows[:limit], "The first "+human.Count(limit)+" of "+human.Count(len(rows))+" settings."
	}
	for i, row := range rows {
		c.X.Categories = append(c.X.Categories, cmp.Or(row.title, "not stated"))
		for _, cell := range row.cells {
			name := m.label(cell, func(name string) bool { return name == series.Name })
			k := slices.IndexFunc(c.Series, func(s doc.Series) bool { return s.Name == name })
			if k < 0 {
				k, c.Series = len(c.Series), append(c.Series, doc.Series{Name: name, Shape: doc.Bars, Colour: colours.of(name)})
			}
			c.Series[k].Points = append(c.Series[k].Points, cell.point(float64(i)))
		}
	}
	return drawn(c, 2)
}

// atOneSize sums up the panels: every setting at the least of the sizes that most of them share.
func (m measure) atOneSize(colours palette) []doc.Chart {
	counts := map[float64]int{}
	var best float64
	for _, c := range m.cells {
		if size, ok := m.size(c); ok {
			if counts[size]++; counts[size] > counts[best] || counts[size] == counts[best] && size < best {
				best = size
			}
		}
	}
	cells := slices.DeleteFunc(slices.Clone(m.cells), func(c cell) bool { size, ok := m.size(c); return !ok || size != best })
	return m.bars(m.field.Title()+" at "+m.sizeWords(best), cells, m.design.Size, colours)
}

// tradeOff shows what each user gives up for the server's throughput, where the number of users was swept.
func tradeOff(measures []measure, colours palette) []doc.Chart {
	i := slices.IndexFunc(measures, func(m measure) bool { return m.field == record.OutputThroughput })
	if i < 0 {
		return nil
	}
	m := measures[i]
	users, swept := m.design.Setting(record.Concurrency.Name())
	if !swept || len(m.cells) > mostCells {
		return nil
	}
	c := tradeOffChart()
	lines := m.grouped(m.cells, func(name string) bool { return name != users.Name })
	if rival := m.design.Series; len(lines) > mostSeries && rival != "" && rival != users.Name {
		first := m.grouped(m.cells, func(name string) bool { return name != users.Name && name != rival })[0]
		lines = m.grouped(first.cells, func(name string) bool { return name == rival })
		if first.title != "" {
			c.Note = "At " + first.title + ". " + c.Note
		}
	}
	for _, line := range lines[:min(len(lines), mostSeries)] {
		s := doc.Series{Name: line.title, Shape: doc.Line, Colour: colours.of(line.title)}
		for _, cell := range line.cells {
			n := cell.Rows.At(0).Or(record.Concurrency, 0)
			each := estimateOf(cell.Rows, record.DecodeTPS).value
			if each == 0 && n > 0 {
				each = cell.value / n
			}
			s.Points = append(s.Points, doc.Point{X: each, Y: cell.value, Label: "concurrency " + human.Count(n), At: cell.at})
		}
		c.Series = append(c.Series, s)
	}
	if len(lines) > mostSeries {
		c.Note = "The first " + human.Count(mostSeries) + " of " + human.Count(len(lines)) + " settings. " + c.Note
	}
	return drawn(c, len(c.Series)+1)
}

func tradeOffChart() doc.Chart {
	return doc.Chart{
		Title: "Throughput against each user's speed", Note: "Each point is one level of load. Up and to the right is better.",
		X: doc.Axis{Title: "tok/s for each user", Unit: record.TokensPerSecond}, Y: doc.Axis{Title: "tok/s in all", Unit: record.TokensPerSecond},
	}
}
