package chart

import (
	"fmt"
	"math"
)

// A Plot is where the bottom axis lies in a drawn chart.
type Plot struct {
	Width                    float64 // of the whole picture, in its own pixels
	Left, Top, Right, Bottom float64 // the plot area, in the same pixels
	Min, Max                 float64 // the values at Left and Right
	Log                      bool
	Elapsed                  bool    // the values are the records' time_s, so a drag can filter by time
	Origin                   float64 // the time of day at which they are zero, or 0
}

func (p *picture) geometry() Plot {
	a := p.bottom
	origin := 0.0
	if a.Origin != nil {
		origin = math.Mod(*a.Origin, day)
	}
	return Plot{p.width, p.left, p.top, p.right, p.ground, a.value(p.left), a.value(p.right), a.Log, a.Elapsed, origin}
}

func (p Plot) encode() string {
	return fmt.Sprint(p.Width, p.Left, p.Top, p.Right, p.Bottom, p.Min, p.Max, p.Log, p.Elapsed, p.Origin)
}

// ParsePlot reads a data-plot attribute.
func ParsePlot(attribute string) (Plot, bool) {
	var p Plot
	_, err := fmt.Sscan(attribute, &p.Width, &p.Left, &p.Top, &p.Right, &p.Bottom, &p.Min, &p.Max, &p.Log, &p.Elapsed, &p.Origin)
	return p, err == nil && p.Right > p.Left
}

// X returns the value on the bottom axis under a pointer that is offset CSS pixels from the left edge
// of the <svg>, which is shown shownWidth pixels wide. Beyond the plot area it returns the nearer end.
func (p Plot) X(offset, shownWidth float64) float64 {
	if shownWidth > 0 {
		offset *= p.Width / shownWidth
	}
	t := min(max((offset-p.Left)/(p.Right-p.Left), 0), 1)
	if p.Log {
		return p.Min * math.Pow(p.Max/p.Min, t)
	}
	return p.Min + t*(p.Max-p.Min)
}
