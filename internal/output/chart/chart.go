// Package chart draws a doc.Chart as SVG text, so that one picture serves the page, the
// script-free report and an exported file. The text has no script and no ids, and is safe to embed
// as it is: all log text in it is escaped. Its colours come from CSS, which the host includes once.
//
// The host draws the chart's Title and Note, and a legend from Legend, unless Options.Standalone is set.
//
// Unless Options.Static is set, the picture carries what one delegated handler needs:
//
//   - data-tip, on a point, bar or mark: its tooltip, as plain text with newlines.
//   - data-line, on the same element: the line that it leads to, if any.
//   - data-source, on that element or its closest ancestor that has one: the line's source.
//   - data-plot, on the <svg>, where the bottom axis is continuous: its geometry. ParsePlot reads it,
//     and Plot.X turns the two ends of a drag into a zoom.
package chart

import (
	"cmp"
	"slices"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

// Options say how a chart is drawn.
type Options struct {
	// Width is in CSS pixels; 0 chooses one that suits the chart's Size. The picture shrinks with a
	// narrower parent, but its text shrinks too, so pass the real width where it is known.
	Width int
	// State has the series that the legend has switched off, and the zoom of the axis along the bottom,
	// which is Y in a Sideways chart.
	State view.ChartState
	// Static leaves out the data attributes and the unseen targets, which are most of the bytes.
	Static bool
	// Standalone makes a file of its own, with title, legend, note, Caption, styles and background. It implies Static.
	Standalone bool
	// Caption ends a Standalone picture. It usually names the setup.
	Caption string
}

// isSet reports whether a span is a stretch of an axis, and not the zero value.
func isSet(s view.Span) bool { return s.To > s.From && finite(s.To-s.From) }

const minWidth = 240

// SVG draws c.
func SVG(c doc.Chart, o Options) string {
	p := &picture{chart: c, static: o.Static || o.Standalone, width: float64(max(o.Width, minWidth))}
	if o.Width == 0 {
		p.width = usualWidth(c.Size)
	}
	if o.Standalone {
		p.inset = 16
		p.heading(o.State.Hidden)
	}
	if len(c.Tracks) > 0 {
		p.tracks(o)
	} else {
		p.chart.Series = shown(c, o.State.Hidden)
		p.layOut(o.State.Zoom)
		p.axes()
		p.plot()
	}
	if o.Standalone {
		p.footing(o.Caption)
	}
	return p.wrapUp(o.Standalone)
}

func usualWidth(s doc.Size) float64 {
	switch s {
	case doc.Third:
		return 380
	case doc.Full:
		return 1100
	default:
		return 580
	}
}

// shown returns the series that are not hidden, without the points that the axes cannot place.
func shown(c doc.Chart, hidden []string) []doc.Series {
	unplaceable := func(p doc.Point) bool { return !places(c.X, p.X) || !finite(p.To+p.Y+p.Low+p.High+p.Min+p.Max) }
	var out []doc.Series
	for _, s := range c.Series {
		if slices.Contains(hidden, s.Name) {
			continue
		}
		skip := func(p doc.Point) bool { return unplaceable(p) || !isRange(s.Shape) && !places(c.Y, p.Y) }
		if slices.ContainsFunc(s.Points, skip) {
			s.Points = slices.DeleteFunc(slices.Clone(s.Points), skip)
		}
		out = append(out, s)
	}
	if c.Stacked {
		stack(out)
	}
	return out
}

// isRange reports whether a shape's points are Low and High alone, with no Y.
func isRange(s doc.Shape) bool { return s == doc.Spans || s == doc.Band || s == doc.Blocks }

// stack gives each bar the Low and High of its place in the stack.
func stack(series []doc.Series) {
	type column struct {
		x     float64
		below bool
	}
	heights := map[column]float64{}
	for i, s := range series {
		if s.Shape != doc.Bars {
			continue
		}
		series[i].Points = slices.Clone(s.Points)
		for j, p := range s.Points {
			at := column{p.X, p.Y < 0}
			from := heights[at]
			heights[at] += p.Y
			series[i].Points[j].Low, series[i].Points[j].High = min(from, heights[at]), max(from, heights[at])
		}
	}
}

// A picture is a chart while it is drawn, from the top down.
type picture struct {
	canvas
	chart         doc.Chart
	static        bool
	width, height float64 // height grows as parts are added
	inset         float64 // clear space at either side

	track trackPlace

	x, y                     *axis
	bottom, side             *axis // x and y, in the order that the picture has them
	left, top, right, ground float64
}

// at returns the pixel for places on the X and Y axes.
func (p *picture) at(x, y float64) (left, top float64) {
	if p.bottom == p.y {
		return y, x
	}
	return x, y
}

func (p *picture) wrapUp(standalone bool) string {
	var c canvas
	c.raw(`<svg xmlns="http://www.w3.org/2000/svg" class="tsc" role="img"`)
	c.attr("aria-label", describe(p.chart))
	c.nums("viewBox", 0, 0, p.width, p.height)
	c.nums("width", p.width)
	c.nums("height", p.height)
	if !p.static && !p.bottom.discrete() {
		c.attr("data-plot", p.geometry().encode())
	}
	c.raw(">")
	if standalone {
		c.raw("<style>" + lightCSS + `</style><rect width="100%" height="100%" fill="#fff"/>`)
	}
	return string(c.buf) + string(p.buf) + "</svg>"
}

// describe is what a screen reader says in place of the picture.
func describe(c doc.Chart) string {
	const mostSeries, mostMarks = 8, 3
	s := cmp.Or(c.Title, "Chart")
	if c.X.Title != "" && c.Y.Title != "" {
		s += ": " + c.Y.Title + " against " + c.X.Title
	}
	for i, e := range Legend(c) {
		if i == mostSeries {
			s += " and more"
			break
		}
		if i == 0 {
			s += ", for " + e.Name
		} else {
			s += ", " + e.Name
		}
	}
	for _, m := range c.Marks[:min(mostMarks, len(c.Marks))] {
		if m.Label != "" {
			s += ". Marked: " + m.Label
		}
	}
	return s
}
