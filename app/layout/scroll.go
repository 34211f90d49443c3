package layout

import "math"

// maxTrack is the tallest that a list's content is made, well under what browsers allow.
const maxTrack = 6_000_000

// A Scroller maps between a list's first row in view and its scroll position, by proportion.
type Scroller struct {
	Total, Visible int // rows in all, and those that fit
	RowHeight      int // in pixels
}

// Last returns the last row that can be the first in view.
func (s Scroller) Last() int { return max(0, s.Total-s.Visible) }

// Travel returns how far the list scrolls, in pixels.
func (s Scroller) Travel() float64 { return min(float64(s.Last()*s.RowHeight), maxTrack) }

// Squeezed reports whether a pixel of scrolling is more than a pixel of rows, so that the
// browser's own steps would skip some.
func (s Scroller) Squeezed() bool { return s.Last()*s.RowHeight > maxTrack }

// Top returns the scroll position that shows row first.
func (s Scroller) Top(first int) float64 {
	return float64(first) * s.Travel() / float64(max(s.Last(), 1))
}

// Row returns the row that a scroll position stands for.
func (s Scroller) Row(top float64) int {
	if top >= s.Travel()-1 {
		return s.Last()
	}
	return int(math.Round(top * float64(s.Last()) / s.Travel()))
}

// Shows reports whether a scroll position stands for row first, as nearly as it can say.
func (s Scroller) Shows(top float64, first int) bool {
	return s.Row(top) == first || math.Abs(top-s.Top(first)) <= 1
}
