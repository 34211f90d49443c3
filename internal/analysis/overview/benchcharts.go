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
	maxCharted       = 4    // metrics
	maxPanelled      = 2    // metrics that are drawn in panels
	maxPanels        = 6    // for one metric
	maxResults       = 4000 // settings, in all the charts of one metric
	maxBars          = 30
	maxCompeting     = 4   // values of the competing setting that get a colour each
	maxUnpanelled    = 3   // lines that share a chart, whatever tells them apart
	minPointsPerLine = 1.5 // on average; with fewer, bars say more
)

// A palette gives each name one colour for all the charts of a group.
type palette map[string]int

func (p palette) of(name string) int {
	if _, ok := p[name]; !ok && name != "" {
		p[name] = len(p)
	}
	return p[name]
}

func (b benchmark) chartSections(metrics []metric, colours palette) []doc.Section {
	var lead doc.Section
	var panelled []doc.Section
	for i, m := range metrics[:min(len(metrics), maxCharted)] {
		if i > 0 && (m.field == record.TotalS || m.field == record.TPOTS || m.field == record.ITLS) {
			continue // they repeat the speeds
		}
		if len(m.results) > maxResults {
			lead.Charts = append(lead.Charts, m.firstChart(colours)...)
			continue
		}
		charts, note := m.charts(colours)
		if size, _ := m.design.Setting(m.design.Size); m.field == record.DecodeTPS && size.Is(record.ContextTokens.Name()) {
			charts = b.withUsualRange(charts)
		}
		switch {
		case len(charts) <= 1:
			lead.Charts = append(lead.Charts, charts...)
			if i < maxPanelled {
				lead.Text = human.Join(" ", lead.Text, m.trend())
			}
		case len(panelled) < maxPanelled:
			panelled = append(panelled, doc.Section{Title: m.title(), Text: human.Join(" ", m.trend(), note), Charts: charts})
		}
	}
	lead.Charts = append(lead.Charts, tradeOff(metrics, colours)...)
	if len(lead.Charts) == 0 && len(panelled) > 0 {
		lead.Charts = metrics[0].atOneSize(colours)
	}
	return append([]doc.Section{lead}, panelled...)
}

// firstChart is for a metric with too many settings to draw.
func (m metric) firstChart(colours palette) []doc.Chart {
	note := "Only the first of " + human.Count(len(m.results)) + " settings are drawn. Explore can draw them all."
	m.results = m.results[:maxResults]
	charts, _ := m.charts(colours)
	if len(charts) == 0 {
		return nil
	}
	charts[0].Size, charts[0].Note = doc.Half, note
	return charts[:1]
}

// panelsThatMatter returns the panels that matter where there are too many: the best two, and the worst.
func (m metric) panelsThatMatter(panels []panel) []panel {
	mean := func(p panel) float64 {
		var sum float64
		for _, r := range p.results {
			sum += r.value
		}
		return float64(m.field.Better()) * sum / float64(len(p.results))
	}
	slices.SortStableFunc(panels, func(a, b panel) int { return cmp.Compare(mean(b), mean(a)) })
	return []panel{panels[0], panels[1], panels[len(panels)-1]}
}

// label words a result's values of the settings that keep accepts.
func (m metric) label(c result, keep func(name string) bool) string {
	var parts []string
	for i, name := range m.names {
		if keep(name) && c.Key[i].Present() {
			parts = append(parts, dataset.Label(name, c.Key[i]))
		}
	}
	return strings.Join(parts, ", ")
}

func (m metric) size(c result) (float64, bool) {
	if i := slices.Index(m.names, m.design.Size); i >= 0 {
		return c.Key[i].Num()
	}
	return 0, false
}

func (m metric) sizeAxis() doc.Axis {
	s, _ := m.design.Setting(m.design.Size)
	a := doc.Axis{Title: dataset.Term(s.Name), Unit: dataset.UnitOf(s.Name)}
	if s.IsSize() {
		a.Title = dataset.Term(s.SizeField.Name())
	}
	return a
}

func (m metric) title() string { return m.field.Title() + " against " + m.sizeAxis().Title }

func (c result) point(x float64) doc.Point {
	p := doc.Point{X: x, Y: c.value, At: c.at}
	if c.spread != noSpread {
		p.Low, p.High = c.low, c.high
	}
	if c.n > 1 {
		p.Label = "median of " + human.Count(c.n)
	}
	return p
}

// A panel is the results of one chart.
type panel struct {
	title   string
	results []result
}

// grouped splits results by the settings that keep accepts, in order of appearance.
func (m metric) grouped(results []result, keep func(name string) bool) []panel {
	var panels []panel
	index := map[string]int{}
	for _, c := range results {
		title := m.label(c, keep)
		i, ok := index[title]
		if !ok {
			i = len(panels)
			index[title] = i
			panels = append(panels, panel{title: title})
		}
		panels[i].results = append(panels[i].results, c)
	}
	return panels
}

// lines splits results into those that differ only in size.
func (m metric) lines() []panel {
	return m.grouped(m.results, func(name string) bool { return name != m.design.Size })
}

// charts draws the metric against the swept size, or as bars where none was swept.
func (m metric) charts(colours palette) (charts []doc.Chart, note string) {
	if len(m.results) < 2 {
		return nil, ""
	}
	lines := m.lines()
	if m.design.Size == "" || float64(len(m.results)) < minPointsPerLine*float64(len(lines)) {
		return m.bars(m.field.Title(), m.results, "", colours), ""
	}
	inLegend := func(name string) bool {
		return name == m.design.Series || len(lines) <= maxUnpanelled && name != m.design.Size
	}
	panels := m.grouped(m.results, func(name string) bool { return name != m.design.Size && !inLegend(name) })
	if len(panels) > maxPanels {
		note = "These are the best two and the worst of " + human.Count(len(panels)) + " panels. Explore can draw the others."
		panels = m.panelsThatMatter(panels)
	}
	x, place := sizeAxisFor(m.sizeAxis(), m.sizes())
	for _, p := range panels {
		c := doc.Chart{Title: m.title(), X: x, Y: axisOf(m.field)}
		if len(panels) > 1 {
			c.Title, c.Y.Title = cmp.Or(p.title, "Not stated"), human.Join(" ", strings.ToLower(shortTitle(m.field)), human.Symbol(m.field.Unit()))
		}
		legend := m.grouped(p.results, inLegend)
		if len(legend) > 2*maxSeries {
			legend, c.Note = legend[:2*maxSeries], "The first "+human.Count(2*maxSeries)+" of "+human.Count(len(legend))+" lines."
		}
		for _, line := range legend {
			s := doc.Series{Name: line.title, Shape: doc.Line, Colour: colours.of(line.title)}
			for _, result := range line.results {
				if size, ok := m.size(result); ok {
					s.Points = append(s.Points, result.point(place(size)))
				}
			}
			c.Series = append(c.Series, s)
		}
		if least, most := extent(c.Series); least == most && len(p.results) > 1 {
			// Dots at one size would hide each other.
			size, _ := m.size(p.results[0])
			c = legendBars(c, m.sizeWords(size))
		}
		charts = append(charts, ifEnough(c, 1)...)
	}
	if size, _ := m.design.Setting(m.design.Size); size.Is(record.Concurrency.Name()) && m.field == record.DecodeTPS {
		charts = explaining(doc.IDConcurrency, charts)
	} else if id, ok := depthFindings[m.field]; ok {
		charts = explaining(id, charts)
	}
	return asPanels(charts), note
}

var depthFindings = map[record.Field]doc.FindingID{record.PrefillTPS: doc.IDPrefillDepth, record.DecodeTPS: doc.IDDecodeDepth}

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
func (m metric) sizeWords(size float64) string {
	title, n := m.sizeAxis().Title, human.Bare(record.Count, size)
	if m.sizeCountsTokens() {
		return n + " " + title
	}
	return title + " " + n
}

func (m metric) sizeCountsTokens() bool {
	size, _ := m.design.Setting(m.design.Size)
	return size.Is(record.PromptTokens.Name()) || size.Is(record.OutputTokens.Name())
}
