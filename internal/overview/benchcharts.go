package overview

import (
	"cmp"
	"slices"
	"strings"

	"tokscope/internal/analysis"
	"tokscope/internal/doc"
	"tokscope/internal/human"
	"tokscope/internal/record"
)

const (
	mostCharted = 4  // results
	mostPanels  = 12 // for one result
	mostBars    = 30
)

// A palette gives each name one colour for all the charts of a part.
type palette map[string]int

func (p palette) of(name string) int {
	if _, ok := p[name]; !ok && name != "" {
		p[name] = len(p)
	}
	return p[name]
}

func chartSections(measures []measure, colours palette) []doc.Section {
	var lead doc.Section
	var panelled []doc.Section
	for i, m := range measures[:min(len(measures), mostCharted)] {
		if i > 0 && (m.field == record.TotalS || m.field == record.TPOTS || m.field == record.ITLS) {
			continue // they repeat the speeds
		}
		charts, note := m.charts(colours)
		if len(charts) > 1 {
			panelled = append(panelled, doc.Section{Title: m.title(), Text: phrase(" ", m.verdict(), note), Charts: charts})
		} else if lead.Charts = append(lead.Charts, charts...); i == 0 {
			lead.Text = m.verdict()
		} else if i == 1 {
			lead.Text = phrase(" ", lead.Text, m.slope())
		}
	}
	lead.Charts = append(lead.Charts, tradeOff(measures, colours)...)
	if len(lead.Charts) == 0 && len(panelled) > 0 {
		lead.Charts = measures[0].atOneSize(colours)
	}
	arranged(lead.Charts, true)
	return append([]doc.Section{lead}, panelled...)
}

// label words a cell's values of the settings that keep accepts.
func (m measure) label(c cell, keep func(name string) bool) string {
	var parts []string
	for i, name := range m.names {
		if keep(name) && c.Key[i].Present() {
			parts = append(parts, analysis.Label(name, c.Key[i]))
		}
	}
	return strings.Join(parts, ", ")
}

func (m measure) size(c cell) (float64, bool) {
	if i := slices.Index(m.names, m.design.Size); i >= 0 {
		return c.Key[i].Num()
	}
	return 0, false
}

func (m measure) sizeAxis() doc.Axis {
	s, _ := m.design.Setting(m.design.Size)
	a := doc.Axis{Title: s.Title, Unit: analysis.UnitOf(s.Name)}
	if s.Title == analysis.Title(s.Name) {
		a.Title = analysis.Term(s.Name)
	} else {
		a.Title = strings.ToLower(s.Title)
	}
	return a
}

func (m measure) title() string { return m.field.Title() + " against " + m.sizeAxis().Title }

func (c cell) point(x float64) doc.Point {
	p := doc.Point{X: x, Y: c.value, Low: c.low, High: c.high, At: c.at}
	if c.n > 1 {
		p.Label = "median of " + human.Count(c.n)
	}
	return p
}

// A panel is the cells of one chart.
type panel struct {
	title string
	cells []cell
}

// grouped splits cells by a label, in order of appearance.
func grouped(cells []cell, label func(cell) string) []panel {
	var panels []panel
	index := map[string]int{}
	for _, c := range cells {
		title := label(c)
		i, ok := index[title]
		if !ok {
			i, index[title], panels = len(panels), len(panels), append(panels, panel{title: title})
		}
		panels[i].cells = append(panels[i].cells, c)
	}
	return panels
}

// lines splits cells into those that differ only in size.
func (m measure) lines() []panel {
	return grouped(m.cells, func(c cell) string { return m.label(c, func(name string) bool { return name != m.design.Size }) })
}

// charts draws the result against the swept size, or as bars where none was swept.
func (m measure) charts(colours palette) (charts []doc.Chart, note string) {
	if len(m.cells) < 2 {
		return nil, ""
	}
	lines := m.lines()
	if m.design.Size == "" || 2*len(m.cells) < 3*len(lines) {
		return m.bars(m.field.Title(), m.cells, "", colours), ""
	}
	inLegend := func(name string) bool { return name == m.design.Series || len(lines) <= 3 && name != m.design.Size }
	panels := grouped(m.cells, func(c cell) string {
		return m.label(c, func(name string) bool { return name != m.design.Size && !inLegend(name) })
	})
	if len(panels) > mostPanels {
		panels, note = panels[:mostPanels], "The first "+human.Count(mostPanels)+" of "+human.Count(len(panels))+" panels are drawn."
	}
	x, place := m.sizeScale()
	for _, p := range panels {
		c := doc.Chart{Title: m.title(), X: x, Y: axisOf(m.field)}
		if len(panels) > 1 {
			c.Title, c.Y.Title = cmp.Or(p.title, "Not stated"), phrase(" ", strings.ToLower(shortTitle(m.field)), human.Symbol(m.field.Unit()))
		}
		legend := grouped(p.cells, func(c cell) string { return m.label(c, inLegend) })
		if len(legend) > 2*mostSeries {
			legend, c.Note = legend[:2*mostSeries], "The first "+human.Count(2*mostSeries)+" of "+human.Count(len(legend))+" lines."
		}
		for _, line := range legend {
			s := doc.Series{Name: line.title, Shape: doc.Line, Colour: colours.of(line.title)}
			for _, cell := range line.cells {
				if size, ok := m.size(cell); ok {
					s.Points = append(s.Points, cell.point(place(size)))
				}
			}
			c.Series = append(c.Series, s)
		}
		if least, most := extent(c.Series); least == most && len(p.cells) > 1 {
			// Dots at one size would hide each other.
			size, _ := m.size(p.cells[0])
			c = legendBars(c, m.sizeWords(size))
		}
		charts = append(charts, drawn(c, 1)...)
	}
	return asPanels(charts), note
}

func legendBars(c doc.Chart, category string) doc.Chart {
	c.X = doc.Axis{Title: "the only size that was run", Categories: []string{category}}
	for i, s := range c.Series {
		c.Series[i].Shape = doc.Bars
		for j := range s.Points {
			s.Points[j].X = 0
		}
	}
	return c
}

// sizeWords is "512 prompt tokens" or "concurrency 4".
func (m measure) sizeWords(size float64) string {
	title, n := m.sizeAxis().Title, human.Bare(record.Count, size)
	if strings.HasSuffix(title, "tokens") {
		return n + " " + title
	}
	return title + " " + n
}

// sizeScale spreads sizes that double: on a log axis, or evenly where one of them is 0.
func (m measure) sizeScale() (doc.Axis, func(size float64) float64) {
	var sizes []float64
	for _, c := range m.cells {
		if size, ok := m.size(c); ok {
			sizes = append(sizes, size)
		}
	}
	return spreadOut(m.sizeAxis(), sizes)
}

func spreadOut(a doc.Axis, sizes []float64) (doc.Axis, func(size float64) float64) {
	slices.Sort(sizes)
	sizes = slices.Compact(sizes)
	same := func(size float64) float64 { return size }
	n := len(sizes)
	if n < 4 || sizes[(n-1)/2] > sizes[n-1]/6 || sizes[0] < 0 || sizes[0] == 0 && n > 12 {
		return a, same
	}
	if a.Log = sizes[0] > 0; a.Log {
		return a, same
	}
	for _, size := range sizes {
		a.Categories = append(a.Categories, human.Bare(record.Count, size))
	}
	return a, func(size float64) float64 { return float64(slices.Index(sizes, size)) }
}

// asPanels gives the charts one X range, and one Y range too unless that would flatten some.
func asPanels(charts []doc.Chart) []doc.Chart {
	if len(charts) < 2 {
		return charts
	}
	var all []doc.Series
	tops := make([]float64, len(charts))
	for i, c := range charts {
		if c.X.Categories == nil {
			all = append(all, c.Series...)
		}
		for _, s := range c.Series {
			for _, p := range s.Points {
				tops[i] = max(tops[i], p.Y, p.High)
			}
		}
	}
	least, most := extent(all)
	if !slices.ContainsFunc(charts, func(c doc.Chart) bool { return c.X.Log }) && least < most/4 {
		least = min(least, 0)
	}
	for i := range charts {
		charts[i].X.Min, charts[i].X.Max = least, most
		if top := slices.Max(tops); slices.Min(tops) > top/5 {
			charts[i].Y.Max = top
		}
		if len(charts) != 2 && len(charts) != 4 {
			charts[i].Size = doc.Third
		}
	}
	return charts
}

// bars gives each setting a bar. Those that differ only in the competing setting stand together.
func (m measure) bars(title string, cells []cell, unnamed string, colours palette) []doc.Chart {
	if len(cells) < 2 {
		return nil
	}
	series, _ := m.design.Setting(m.design.Series)
	inRow := func(name string) bool { return name != series.Name && name != unnamed }
	rows := grouped(cells, func(c cell) string { return m.label(c, inRow) })
	if series.Levels > 4 || len(rows) == 1 || len(rows) == len(cells) {
		series.Name = ""
		rows = grouped(cells, func(c cell) string { return m.label(c, inRow) })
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
	if !swept {
		return nil
	}
	c := tradeOffChart()
	lines := grouped(m.cells, func(c cell) string { return m.label(c, func(name string) bool { return name != users.Name }) })
	var scratch []float64
	for _, line := range lines[:min(len(lines), mostSeries)] {
		s := doc.Series{Name: line.title, Shape: doc.Line, Colour: colours.of(line.title)}
		for _, cell := range line.cells {
			n := cell.Rows.At(0).Or(record.Concurrency, 0)
			each := estimateOf(cell.Rows, record.DecodeTPS, &scratch).value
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
