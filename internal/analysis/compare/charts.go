package compare

import (
	"fmt"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	maxPanels = 12
	maxLines  = 8  // the palette's colours
	maxBars   = 40 // in one panel
	maxDots   = 6000
)

// A panel is the settings that differ only in the swept size.
type panel struct {
	title    string
	settings []setting
}

// charts draws each side against the swept size, or the sides next to each other where there is none.
func (s *comparison) charts() doc.Section {
	size := s.sizeIndex()
	panels := s.panels(size)
	var section doc.Section
	var remarks []string
	if len(panels) > maxPanels {
		remarks = append(remarks, fmt.Sprintf("The charts show the first %d of %s panels; filter to see the others.", maxPanels, human.Count(len(panels))))
		panels = panels[:maxPanels]
	}
	if s.runs.Len() > maxDots {
		remarks = append(remarks, fmt.Sprintf("The dots are a sample of the %s; the medians count them all.", human.Plural(s.runs.Len(), s.noun())))
	}
	limit := maxBars
	if size >= 0 {
		limit = maxLines
	}
	if len(s.sides) > limit {
		remarks = append(remarks, fmt.Sprintf("The charts show %d of the %d sides.", limit, len(s.sides)))
	}
	section.Text = strings.Join(remarks, " ")
	for _, p := range panels {
		var c doc.Chart
		switch {
		case size >= 0 && len(p.settings) > 1:
			c = s.sweepChart(p, size)
		case size >= 0:
			c, p.title = s.sidesChart(p.settings[0]), s.settingLabel(p.settings[0].key)
		default:
			c = s.sidesChart(p.settings[0])
		}
		c.Title, c.Y = p.title, dataset.Axis(s.value)
		section.Charts = append(section.Charts, c)
	}
	dataset.ArrangePanels(section.Charts)
	if s.design.Traffic && len(panels) == 1 && len(s.settings) == 1 && s.depthsDiffer() {
		section.Charts = append(section.Charts, s.depthChart())
	}
	if len(section.Charts) == 1 && (size >= 0 || len(s.sides) > maxLines) {
		section.Charts[0].Size = doc.Full
	}
	return section
}

// sizeIndex returns the place in match of the setting for the x axis, or -1.
func (s *comparison) sizeIndex() int {
	swept, _ := s.design.Setting(s.design.Size)
	best, most := -1, 1
	for i, name := range s.match {
		levels := map[record.Value]bool{}
		for _, c := range s.settings {
			levels[c.key[i]] = true
		}
		if slices.ContainsFunc(s.settings, func(c setting) bool { return c.key[i].Type() != record.Number }) {
			continue
		}
		if swept.Is(name) && len(levels) > 1 {
			return i
		}
		if len(levels) > max(most, 2) {
			best, most = i, len(levels)
		}
	}
	return best
}

// panels leaves out those in which the baseline meets no other side.
func (s *comparison) panels(size int) []panel {
	var panels []panel
	place := map[string]int{}
	for _, c := range s.settings {
		key := slices.Clone(c.key)
		if size >= 0 {
			key[size] = record.Value{}
		}
		text := dataset.KeyText(key)
		if _, seen := place[text]; !seen {
			title := dataset.KeyLabel(s.match, key)
			if title == "" {
				title = dataset.Title(s.value) + " by " + dataset.Term(s.by)
			}
			place[text], panels = len(panels), append(panels, panel{title: title})
		}
		panels[place[text]].settings = append(panels[place[text]].settings, c)
	}
	return slices.DeleteFunc(panels, func(p panel) bool {
		return !slices.ContainsFunc(p.settings, func(c setting) bool { return c.pairs(s.base) > 0 })
	})
}

// drawn returns the first sides up to a limit, the baseline among them.
func (s *comparison) drawn(limit int) []int {
	var sides []int
	for i := range min(len(s.sides), limit) {
		sides = append(sides, i)
	}
	if s.base >= limit {
		sides[limit-1] = s.base
	}
	return sides
}

func (s *comparison) sweepChart(p panel, size int) doc.Chart {
	c := doc.Chart{X: dataset.Axis(s.match[size])}
	if setting, ok := s.design.Setting(s.match[size]); ok && setting.Name == s.match[size] {
		c.X.Title = setting.Title
	}
	settings := slices.SortedFunc(slices.Values(p.settings), func(a, b setting) int { return a.key[size].Compare(b.key[size]) })
	for colour, i := range s.drawn(maxLines) {
		line := doc.Series{Name: s.sides[i].label, Shape: doc.Line, Colour: colour}
		dots := doc.Series{Name: line.Name, Shape: doc.Dots, Colour: colour, Pale: true}
		for _, at := range settings {
			if x, _ := at.key[size].Num(); at.has(i) {
				line.Points = append(line.Points, s.centrePoint(at, i, x))
				dots.Points = append(dots.Points, s.dots(at.runs[i], x)...)
			}
		}
		c.Series = appendDrawn(c.Series, line, dots)
	}
	return c
}

func (s *comparison) sidesChart(at setting) doc.Chart {
	c := doc.Chart{Sideways: true}
	for colour, i := range s.drawn(maxBars) {
		if !at.has(i) {
			continue
		}
		if len(s.sides) > maxLines {
			colour = 0
			if i == s.base {
				colour = 1
			}
		}
		x := float64(len(c.X.Categories))
		c.X.Categories = append(c.X.Categories, s.sides[i].label)
		dots := s.dots(at.runs[i], x)
		c.Series = appendDrawn(c.Series,
			doc.Series{Shape: doc.Bars, Colour: colour, Pale: len(dots) > 0, Points: []doc.Point{s.centrePoint(at, i, x)}},
			doc.Series{Shape: doc.Dots, Colour: colour, Points: dots})
	}
	return c
}

// depthsDiffer reports whether there are enough requests, far enough apart in depth, for a depthChart.
func (s *comparison) depthsDiffer() bool {
	const fewest, leastTokens = 4, 256
	depths := s.sample.Nums(record.ContextTokens)
	return len(depths) >= fewest && slices.Max(depths)-slices.Min(depths) >= leastTokens
}

// depthChart lets the eye compare servers at equal depths.
func (s *comparison) depthChart() doc.Chart {
	c := doc.Chart{Title: "Each " + s.noun() + " by its depth", X: dataset.Axis(record.ContextTokens.Name()), Y: dataset.Axis(s.value)}
	col := record.Col(s.value)
	for colour, i := range s.drawn(maxLines) {
		dots := doc.Series{Name: s.sides[i].label, Shape: doc.Dots, Colour: colour}
		for r := range s.thinned(s.sides[i].runs).Having(record.ContextTokens).All() {
			y, _ := col.Num(r)
			dots.Points = append(dots.Points, doc.Point{X: r.Or(record.ContextTokens, 0), Y: y, At: doc.RefTo(r)})
		}
		c.Series = appendDrawn(c.Series, dots)
	}
	return c
}

func appendDrawn(list []doc.Series, more ...doc.Series) []doc.Series {
	return append(list, slices.DeleteFunc(more, func(s doc.Series) bool { return len(s.Points) == 0 })...)
}

func (s *comparison) centrePoint(c setting, side int, x float64) doc.Point {
	e := c.estimates[side]
	p := doc.Point{X: x, Y: e.Median, Low: e.Low, High: e.High, At: e.At}
	if printed := e.Printed; printed.N > 0 && record.Num(e.Median+printed.SD).Present() {
		p.Low, p.High = max(e.Median-printed.SD, 0), e.Median+printed.SD
		p.Label = "mean of " + human.Plural(printed.N, "run")
	} else if e.N > 1 {
		p.Label = "median of " + human.Plural(e.N, s.noun())
	}
	return p
}

// dots returns a point for each run, unless the only one is already drawn as the centre.
func (s *comparison) dots(runs record.Rows, x float64) []doc.Point {
	if runs.Len() < 2 {
		return nil
	}
	col := record.Col(s.value)
	shown := s.thinned(runs)
	points := make([]doc.Point, 0, shown.Len())
	for r := range shown.All() {
		y, _ := col.Num(r)
		points = append(points, doc.Point{X: x, Y: y, At: doc.RefTo(r)})
	}
	return points
}

// thinned returns a part's share of the dots that a comparison may draw.
func (s *comparison) thinned(runs record.Rows) record.Rows {
	return dataset.Sample(runs, max(1, int(float64(runs.Len())*maxDots/float64(s.runs.Len()))))
}
