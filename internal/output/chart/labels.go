package chart

import (
	"slices"

	"tokscope/internal/model/doc"
)

// roomForLabels is the height above the rows of a sideways chart that its limits and labelled points need.
func (p *picture) roomForLabels() float64 {
	labelled := func(s doc.Series) bool {
		return slices.ContainsFunc(s.Points, func(pt doc.Point) bool { return pt.Text != "" })
	}
	if len(p.chart.Limits) > 0 || slices.ContainsFunc(p.chart.Series, labelled) {
		return 2 * lineHeight
	}
	return 0
}

// limits rules each limit across the plot area.
func (p *picture) limits() {
	for _, l := range p.chart.Limits {
		if !places(p.y.Axis, l.Y) || !p.y.holds(l.Y) {
			continue
		}
		at := p.y.pixel(l.Y)
		x1, y1 := p.at(p.x.from, at)
		p.raw(`<g class="t-limit">`)
		if l.ShadeAbove {
			x2, y2 := p.at(p.x.to, p.y.to)
			p.openRect(x1, y1, x2, y2)
			p.raw("/>")
		}
		var d canvas
		x2, y2 := p.at(p.x.to, at)
		d.segment(x1, y1, x2, y2)
		p.path("t-rule", d)
		p.raw("</g>")
	}
}

// labels writes the text of the limits and then of the points. One that finds no room is left to its tooltip.
func (p *picture) labels() {
	var taken []box
	write := func(class, label string, spots func(width float64) []box) {
		label = shorten(label, p.width-2*p.inset)
		for _, b := range spots(measure(label)) {
			shift := max(p.inset-b.left, 0) + min(p.width-p.inset-b.right, 0)
			b.left, b.right = b.left+shift, b.right+shift
			if b.top >= 0 && b.bottom <= p.ground && !slices.ContainsFunc(taken, b.overlaps) {
				taken = append(taken, b)
				p.raw(`<g class="t-flag t-note">`)
				p.text(class+" t-mid", (b.left+b.right)/2, b.top+fontSize, label)
				p.raw("</g>")
				return
			}
		}
	}
	for _, l := range p.chart.Limits {
		if l.Label != "" && places(p.y.Axis, l.Y) && p.y.holds(l.Y) {
			write("", l.Label, func(width float64) []box { return p.limitSpots(l, width) })
		}
	}
	for _, s := range p.chart.Series {
		for _, pt := range s.Points {
			if pt.Text != "" && p.x.holds(pt.X) {
				write("t-bold", pt.Text, func(width float64) []box { return p.pointSpots(s, pt, width*bold) })
			}
		}
	}
}

func labelBox(centre, top, width float64) box {
	return box{centre - width/2, top, centre + width/2, top + lineHeight}
}

func (p *picture) aboveRows(centre, width float64) []box {
	return []box{labelBox(centre, p.top-lineHeight, width), labelBox(centre, p.top-2*lineHeight, width)}
}

func (p *picture) limitSpots(l doc.Limit, width float64) []box {
	at := p.y.pixel(l.Y)
	if p.bottom == p.y {
		return p.aboveRows(at, width)
	}
	centre := p.left + labelGap + width/2
	return []box{labelBox(centre, at-lineHeight-2, width), labelBox(centre, at+2, width)}
}

func (p *picture) pointSpots(s doc.Series, pt doc.Point, width float64) []box {
	const gap = 5 // of the dot
	value := pt.Y
	if isRange(s.Shape) || p.chart.Stacked {
		value = (pt.Low + pt.High) / 2
	}
	x, y := p.at(p.x.pixel(pt.X), p.y.pixel(value))
	if p.bottom == p.y && len(p.x.Categories) == 1 {
		return p.aboveRows(x, width)
	}
	return []box{labelBox(x, y-lineHeight-gap, width), labelBox(x, y+gap, width)}
}
