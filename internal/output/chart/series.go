package chart

import (
	"math"
	"slices"

	"tokscope/internal/model/doc"
)

const (
	fewPoints      = 16  // a line of no more points shows each as a dot
	manyDots       = 150 // more dots than this are drawn small and see-through
	tonedRadius    = 4.5
	shortestSpread = 4 // pixels; the dot would hide a shorter one
	overhang       = 5 // how far a dot may reach out of the plot area
)

// plot draws the marks and the series. An inner <svg> clips them, as a clipPath would need an id.
func (p *picture) plot() {
	x, y, w, h := p.left-overhang, p.top-overhang, p.right-p.left+2*overhang, p.ground-p.top+2*overhang
	p.raw("<svg")
	p.nums("x", x)
	p.nums("y", y)
	p.nums("width", w)
	p.nums("height", h)
	p.nums("viewBox", x, y, w, h)
	p.raw(">")
	p.marks()
	p.limits()
	l := p.lanes()
	for _, behind := range []bool{true, false} {
		for _, s := range p.chart.Series {
			if len(s.Points) > 0 && behind == (s.Shape == doc.Dashed || s.Shape == doc.Band || s.Pale) {
				pen{p, s, p.placer(s, l)}.draw()
			}
		}
	}
	p.raw("</svg>")
	if !p.track.inTimeline || p.track.flagged {
		p.flags()
	}
	p.labels()
}

// A pen draws one series.
type pen struct {
	*picture
	s     doc.Series
	place placer
}

func (p pen) draw() {
	p.raw(`<g class="` + classOf(p.s) + `"`)
	if source := p.s.Points[0].At.Source; source != "" && !p.static {
		p.attr("data-source", source)
	}
	p.raw(">")
	switch {
	case p.s.Shape == doc.Band:
		p.band()
	case p.s.Shape == doc.Blocks, p.s.Shape == doc.Levels:
		p.stretches()
	case solid(p.s):
		p.blocks()
		p.spreads()
	case p.s.Shape == doc.Dots:
		p.spreads()
		p.dots(true)
	default:
		p.line()
		p.spreads()
		p.dots(p.s.Shape != doc.Dashed && p.countInView() <= fewPoints)
	}
	p.raw("</g>")
}

func (p pen) countInView() int {
	n := 0
	for _, pt := range p.s.Points {
		if p.x.holds(pt.X) {
			n++
		}
	}
	return n
}

func (p pen) line() {
	var d, alone canvas
	joined := false
	for i, pt := range p.s.Points {
		if !p.inView(p.s, i) {
			joined = false
			continue
		}
		centre, _ := p.place(pt.X)
		x, y := p.at(centre, p.y.pixel(pt.Y))
		if joined && !pt.Gap {
			d.step(" ", x, y)
			continue
		}
		joined = true
		d.step("M", x, y)
		if i+1 == len(p.s.Points) || p.s.Points[i+1].Gap {
			alone.step("M", x, y)
			alone.raw("h0")
		}
	}
	p.path("t-stroke", d)
	p.path("t-specks", alone)
}

// dots draws each point, or only a target for the pointer where it is not to be seen.
func (p pen) dots(seen bool) {
	if p.static && !seen {
		return
	}
	group, stroke, radius := "", "t-spots", 3.0
	if !seen {
		group = "t-unseen"
	} else if p.countInView() > manyDots {
		group, stroke, radius = "t-dense", "t-specks", 1.8
	}
	var d canvas
	p.raw(`<g class="` + group + `">`)
	for i, pt := range p.s.Points {
		if !p.x.holds(pt.X) {
			continue
		}
		centre, width := p.place(pt.X)
		x, y := p.at(centre+p.jitter(i)*width, p.y.pixel(pt.Y))
		toned := pt.Tone == doc.Good || pt.Tone == doc.Bad
		if p.static && !toned {
			d.step("M", math.Round(x*2)/2, math.Round(y*2)/2)
			d.raw("h0")
			continue
		}
		p.raw("<circle")
		p.nums("cx", x)
		p.nums("cy", y)
		if toned {
			p.attr("class", "t-"+string(pt.Tone))
			p.nums("r", tonedRadius)
		} else {
			p.nums("r", radius)
		}
		p.closePoint(pt)
	}
	p.path(stroke, d)
	p.raw("</g>")
}

// jitter spreads the dots of one category across its lane, evenly and the same every time.
func (p pen) jitter(i int) float64 {
	points := p.s.Points
	if (i == 0 || points[i-1].X != points[i].X) && (i+1 == len(points) || points[i+1].X != points[i].X) && len(points) <= len(p.x.Categories) {
		return 0
	}
	_, fraction := math.Modf(0.5 + float64(i)*math.Phi)
	return (fraction - 0.5) * 0.7
}

// ranged reports whether Low and High are the ends of each block, rather than a spread.
func (p pen) ranged() bool { return p.s.Shape != doc.Bars || p.chart.Stacked }

func (p pen) blocks() {
	for i, pt := range p.s.Points {
		from, to := min(max(0, p.y.lo), p.y.hi), pt.Y
		if p.s.Shape == doc.Boxes && pt.High <= pt.Low {
			from = pt.Y
		} else if p.ranged() {
			from, to = pt.Low, pt.High
		}
		if !p.inView(p.s, i) || p.s.Shape == doc.Bars && pt.Y == 0 || max(from, to) < p.y.lo || min(from, to) > p.y.hi {
			continue
		}
		centre, width := p.place(pt.X)
		x1, y1 := p.at(centre-width/2, p.y.pixel(max(from, p.y.lo)))
		x2, y2 := p.at(centre+width/2, p.y.pixel(min(to, p.y.hi)))
		p.openRect(x1, y1, x2, y2)
		p.closePoint(pt)
	}
}

// band fills the area between the points' lows and highs.
func (p pen) band() {
	p.raw(`<polygon points="`)
	corner := func(x, y float64) {
		left, top := p.at(p.x.pixel(x), p.y.pixel(y))
		p.pixels(left, top)
		p.raw(" ")
	}
	for _, pt := range p.s.Points {
		corner(pt.X, pt.High)
	}
	for _, pt := range slices.Backward(p.s.Points) {
		corner(pt.X, pt.Low)
	}
	p.raw(`"/>`)
}

// stretches draws blocks and levels, which have an end on X.
func (p pen) stretches() {
	const levelThickness = 2.4
	for i, pt := range p.s.Points {
		if !p.inView(p.s, i) {
			continue
		}
		low, high := p.y.pixel(pt.Low), p.y.pixel(pt.High)
		if p.s.Shape == doc.Levels {
			low, high = p.y.pixel(pt.Y)-levelThickness/2, p.y.pixel(pt.Y)+levelThickness/2
		}
		x1, y1 := p.at(p.x.pixel(max(pt.X, p.x.lo)), low)
		x2, y2 := p.at(p.x.pixel(min(endOf(p.s, pt), p.x.hi)), high)
		p.openRect(x1, y1, x2, y2)
		p.closePoint(pt)
	}
}

// spreads draws error bars, and the whiskers and medians of boxes.
func (p pen) spreads() {
	var d, medians canvas
	across := func(c *canvas, centre, half, v float64) {
		x1, y1 := p.at(centre-half, p.y.pixel(v))
		x2, y2 := p.at(centre+half, p.y.pixel(v))
		c.segment(x1, y1, x2, y2)
	}
	whisker := func(centre, from, to float64) {
		x1, y1 := p.at(centre, p.y.pixel(from))
		x2, y2 := p.at(centre, p.y.pixel(to))
		d.segment(x1, y1, x2, y2)
		across(&d, centre, 3, to)
	}
	for _, pt := range p.s.Points {
		centre, width := p.place(pt.X)
		switch {
		case !p.x.holds(pt.X):
		case p.s.Shape == doc.Boxes:
			across(&medians, centre, width/2, pt.Y)
			if pt.Max > pt.Min && pt.High > pt.Low {
				whisker(centre, pt.Low, pt.Min)
				whisker(centre, pt.High, pt.Max)
			} else if pt.Max > pt.Min {
				whisker(centre, pt.Y, pt.Min)
				whisker(centre, pt.Y, pt.Max)
			}
		case solid(p.s) && p.ranged():
		case pt.High > pt.Low && math.Abs(p.y.pixel(pt.High)-p.y.pixel(pt.Low)) >= shortestSpread:
			whisker(centre, pt.Low, pt.High)
			across(&d, centre, 3, pt.Low)
		}
	}
	p.path("t-spread", d)
	p.path("t-stroke", medians)
}
