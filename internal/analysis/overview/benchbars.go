package overview

import (
	"cmp"
	"slices"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// bars gives each setting a bar. Those that differ only in the competing setting stand together.
func (m metric) bars(title string, results []result, unnamed string, colours palette) []doc.Chart {
	if len(results) < 2 {
		return nil
	}
	series, _ := m.design.Setting(m.design.Series)
	inRow := func(name string) bool { return name != series.Name && name != unnamed }
	rows := m.grouped(results, inRow)
	if series.Levels > maxCompeting || len(rows) == 1 || len(rows) == len(results) {
		series.Name = ""
		rows = m.grouped(results, inRow)
	}
	c := doc.Chart{Title: title, Sideways: true, Y: axisOf(m.field)}
	if limit := maxBars * len(rows) / len(results); len(rows) > limit {
		rows, c.Note = rows[:limit], "The first "+human.Count(limit)+" of "+human.Count(len(rows))+" settings."
	}
	for i, row := range rows {
		c.X.Categories = append(c.X.Categories, cmp.Or(row.title, "not stated"))
		for _, result := range row.results {
			name := m.label(result, func(name string) bool { return name == series.Name })
			k := slices.IndexFunc(c.Series, func(s doc.Series) bool { return s.Name == name })
			if k < 0 {
				k = len(c.Series)
				c.Series = append(c.Series, doc.Series{Name: name, Shape: doc.Bars, Colour: colours.of(name)})
			}
			c.Series[k].Points = append(c.Series[k].Points, result.point(float64(i)))
		}
	}
	return ifEnough(c, 2)
}

// atOneSize sums up the panels: every setting at the least of the sizes that most of them share.
func (m metric) atOneSize(colours palette) []doc.Chart {
	counts := map[float64]int{}
	var best float64
	for _, c := range m.results {
		if size, ok := m.size(c); ok {
			counts[size]++
			if counts[size] > counts[best] || counts[size] == counts[best] && size < best {
				best = size
			}
		}
	}
	results := slices.DeleteFunc(slices.Clone(m.results), func(c result) bool { size, ok := m.size(c); return !ok || size != best })
	return m.bars(m.field.Title()+" at "+m.sizeWords(best), results, m.design.Size, colours)
}

// tradeOff shows what each user gives up for the server's throughput, where the number of users was swept.
func tradeOff(metrics []metric, colours palette) []doc.Chart {
	i := slices.IndexFunc(metrics, func(m metric) bool { return m.field == record.OutputThroughput })
	if i < 0 {
		return nil
	}
	m := metrics[i]
	users, swept := m.design.Setting(record.Concurrency.Name())
	if !swept || len(m.results) > maxResults {
		return nil
	}
	c := doc.Chart{
		Title: "Throughput against per-user speed", Note: "Each point is one level of load. Up and to the right is better.",
		X: doc.Axis{Title: "tok/s per user", Unit: record.TokensPerSecond}, Y: doc.Axis{Title: "output throughput, tok/s", Unit: record.TokensPerSecond},
	}
	lines := m.grouped(m.results, func(name string) bool { return name != users.Name })
	if rival := m.design.Series; len(lines) > maxSeries && rival != "" && rival != users.Name {
		first := m.grouped(m.results, func(name string) bool { return name != users.Name && name != rival })[0]
		lines = m.grouped(first.results, func(name string) bool { return name == rival })
		if first.title != "" {
			c.Note = "At " + first.title + ". " + c.Note
		}
	}
	for _, line := range lines[:min(len(lines), maxSeries)] {
		s := doc.Series{Name: line.title, Shape: doc.Line, Colour: colours.of(line.title)}
		for _, result := range line.results {
			n := result.Rows.At(0).Or(record.Concurrency, 0)
			each, _ := estimate(result.Rows, record.DecodeTPS)
			if each == 0 && n > 0 {
				each = result.value / n
			}
			s.Points = append(s.Points, doc.Point{X: each, Y: result.value, Label: "concurrency " + human.Count(n), At: result.at})
		}
		c.Series = append(c.Series, s)
	}
	if len(lines) > maxSeries {
		c.Note = "The first " + human.Count(maxSeries) + " of " + human.Count(len(lines)) + " settings. " + c.Note
	}
	return ifEnough(c, len(c.Series)+1)
}
