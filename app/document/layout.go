package document

import "tokscope/internal/doc"

// The grid, as the stylesheet has it.
const (
	columns      = 12
	gap          = 14
	cardEdges    = 2 * (16 + 1) // padding and border
	findingsSpan = 5
)

// A layout shares out a width, so that a chart can be drawn at its size before it is in the page.
type layout struct{ width int }

func (l layout) wide() bool { return l.width >= 860 }

// inside returns the width within a card that spans so many columns.
func (l layout) inside(span int) int { return (l.width+gap)*span/columns - gap - cardEdges }

func (l layout) span(size doc.Size) int {
	switch {
	case size == doc.Full || l.width < 680:
		return columns
	case size == doc.Third && l.width >= 1000:
		return columns / 3
	}
	return columns / 2
}

// spans returns each chart's columns. The charts of a short row are widened to fill it, unless
// they are panels under a full row, which must keep its scale.
func (l layout) spans(charts []doc.Chart) []int {
	spans := make([]int, len(charts))
	for start := 0; start < len(charts); {
		end, used := start, 0
		for ; end < len(charts) && used+l.span(charts[end].Size) <= columns; end++ {
			spans[end] = l.span(charts[end].Size)
			used += spans[end]
		}
		morePanels := start > 0 && charts[start].Size == doc.Third && charts[start-1].Size == doc.Third
		for i := start; i < end && used < columns && !morePanels; i++ {
			spans[i] = columns / (end - start)
		}
		start = end
	}
	return spans
}

func (l layout) cardSpan(cards int) int {
	if cards == 1 {
		return columns
	}
	return l.span(doc.Half)
}
