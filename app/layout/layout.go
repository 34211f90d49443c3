// Package layout shares out the page's width, so that a chart can be drawn at its size before it is in the page.
package layout

import "tokscope/internal/model/doc"

// Columns is how many the grid has, and FindingsSpan how many the findings take beside a chart.
const (
	Columns      = 12
	FindingsSpan = 5
)

// The grid, as the stylesheet has it.
const (
	gap       = 14
	cardEdges = 2 * (16 + 1) // padding and border
)

// The widths from which two charts share a row, a list stands beside a chart, and three panels share a row.
const halvesFrom, wideFrom, thirdsFrom = 680, 860, 1000

// A Grid is so many pixels wide.
type Grid struct{ Width int }

// IsPhone reports whether there is room for only one column.
func (g Grid) IsPhone() bool { return g.Width < halvesFrom }

// IsWide reports whether a list can stand beside a chart.
func (g Grid) IsWide() bool { return g.Width >= wideFrom }

// BesideFindings returns how many of d's first charts stand beside the findings that are shown:
// about as many as are as tall. One of a row of panels does not stand apart, and a timeline needs the whole width.
func (g Grid) BesideFindings(d *doc.Document, shown []doc.Finding) int {
	const lineHeight, letterWidth = 19, 6
	if !g.IsWide() || len(shown) == 0 || len(d.Sections) == 0 || d.Sections[0].Folded {
		return 0
	}
	lines := 0
	for i, f := range shown {
		letters := len(f.Detail)
		if i == 0 || f.Severity == doc.Problem { // its lines and advice start open
			letters += len(f.Advice)
			lines += 2 * len(f.Evidence)
		}
		lines += 5 + letters*letterWidth/g.Inside(FindingsSpan)
	}
	charts, height := d.Sections[0].Charts, 0
	for n, c := range charts {
		if c.Size == doc.Third || len(c.Tracks) > 0 || n > 0 && height+cardHeight(c)/2 >= lines*lineHeight {
			return n
		}
		height += cardHeight(c)
	}
	return len(charts)
}

// cardHeight is roughly how tall a chart's card is.
func cardHeight(c doc.Chart) int {
	const frame, plot, row = 150, 230, 56
	if c.Sideways {
		return frame + min(row*len(c.X.Categories), plot)
	}
	return frame + plot
}

// Inside returns the width within a card that spans so many columns.
func (g Grid) Inside(span int) int { return (g.Width+gap)*span/Columns - gap - cardEdges }

func (g Grid) span(size doc.Size) int {
	switch {
	case size == doc.Full || g.IsPhone():
		return Columns
	case size == doc.Third && g.Width >= thirdsFrom:
		return Columns / 3
	}
	return Columns / 2
}

// Spans returns each chart's columns. The charts of a short row are widened to fill it, unless
// they are panels under a full row, which must keep its scale.
func (g Grid) Spans(charts []doc.Chart) []int {
	spans := make([]int, len(charts))
	for start := 0; start < len(charts); {
		end, used := start, 0
		for ; end < len(charts) && used+g.span(charts[end].Size) <= Columns; end++ {
			spans[end] = g.span(charts[end].Size)
			used += spans[end]
		}
		morePanels := start > 0 && charts[start].Size == doc.Third && charts[start-1].Size == doc.Third
		for i := start; i < end && used < Columns && !morePanels; i++ {
			spans[i] = Columns / (end - start)
		}
		start = end
	}
	return spans
}

// CardSpan returns the columns of each of so many cards of facts.
func (g Grid) CardSpan(cards int) int {
	if cards == 1 {
		return Columns
	}
	return g.span(doc.Half)
}
