package overview

import (
	"cmp"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	mostCharted = 4    // results
	mostPanels  = 12   // for one result
	mostCells   = 4000 // settings, in all the charts of one result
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
		if n := len(m.cells); n > mostCells {
			m.cells = m.cells[:mostCells]
			charts, _ := m.charts(colours)
			for _, c := range charts[:min(len(charts), 1)] {
				c.Size, c.Note = doc.Half, "Only the first of "+human.Count(n)+" settings are drawn. Explore can draw them all."
				lead.Charts = append(lead.Charts, c)
			}
			continue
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
	return append([]doc.Section{lead}, panelled...)
}

// label words a cell's values of the settings that keep accepts.
func (m measure) label(c cell, keep func(name string) bool) string {
	var parts []string
	for i, name := range m.names {
		if keep(name) && c.Key[i].Present() {
			parts = append(parts, dataset.Label(name, c.Key[i]))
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
	a := doc.Axis{Title: s.Title, Unit: dataset.UnitOf(s.Name)}
	if s.Title == dataset.Title(s.Name) {
		a.Title = dataset.Term(s.Name)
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

// grouped splits cells by the settings that keep accepts, in order of appearance.
func (m measure) grouped(cells []cell, keep func(name string) bool) []panel {
	var panels []panel
	index := map[string]int{}
	for _, c := range cells {
		title := m.label(c, keep)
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
	return m.grouped(m.cells, func(name string) bool { return name != m.design.Size })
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
	panels := m.grouped(m.cells, func(name string) bool { return name != m.design.Size && !inLegend(name) })
	if len(panels) > mostPanels {
		panels, note = panels[:mostPanels], "The first "+human.Count(mostPanels)+" of "+human.Count(len(panels))+" panels are drawn."
	}
	x, place := m.sizeScale()
	for _, p := range panels {
		c := doc.Chart{Title: m.title(), X: x, Y: axisOf(m.field)}
		if len(panels) > 1 {
			c.Title, c.Y.Title = cmp.Or(p.title, "Not stated"), phrase(" ", strings.ToLower(shortTitle(m.field)), human.Symbol(m.field.Unit()))
		}
		legend := m.grouped(p.cells, inLegend)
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
