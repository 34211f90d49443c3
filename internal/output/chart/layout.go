package chart

import (
	"math"
	"slices"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

const (
	labelGap          = 8   // between neighbouring labels, and between a label and the plot
	tallest           = 900 // the most that rows of categories may take
	widestColumnName  = 110
	widestOrderedName = 64 // along a line, names up to this width stay at the bottom, where some may be left out
	usualSideMargin   = 70
	rowNameShare      = 0.38 // of the width; a longer name goes above its row
	manyRows          = 40   // more categories than this stay along the bottom, with some unnamed
)

// layOut sizes the plot area and both axes.
func (p *picture) layOut(zoom view.Span) {
	p.x, p.y = newAxis(p.chart.X), newAxis(p.chart.Y)
	p.bottom, p.side = p.x, p.y
	if p.chart.Sideways || p.crowded() {
		p.bottom, p.side = p.y, p.x
	}
	p.fit(zoom)

	p.top = p.height + labelGap
	if p.side.Title != "" {
		p.top += lineHeight + 4
	}
	if p.side.discrete() {
		p.top += p.roomForLabels()
		p.layOutRows()
	} else {
		p.layOutSide()
	}
	p.right = p.width - p.inset - labelGap
	p.bottom.from, p.bottom.to = p.left, p.right
	if !p.bottom.discrete() {
		p.tickBottom()
	}
}

// crowded reports whether the categories' names would not fit along the bottom, and would down the side.
func (p *picture) crowded() bool {
	n := len(p.x.Categories)
	if n == 0 || n > manyRows || p.y.discrete() {
		return false
	}
	room := (p.width-2*p.inset-usualSideMargin)/float64(n) - labelGap
	if widest(p.x.Categories) <= widestOrderedName && slices.ContainsFunc(p.chart.Series, isLine) {
		return false
	}
	return widest(p.x.Categories) > room
}

func isLine(s doc.Series) bool { return s.Shape == doc.Line || s.Shape == doc.Dashed || s.Shape == "" }

// fit finds the ranges. Y fits only what a zoom leaves in view.
func (p *picture) fit(zoom view.Span) {
	var zoomX, zoomY view.Span
	if p.bottom == p.x {
		zoomX = zoom
	} else {
		zoomY = zoom
	}
	for _, s := range p.chart.Series {
		half := 0.0
		if !p.x.discrete() && !p.x.Log && solid(s) {
			half = spacing(s) / 2
		}
		for _, pt := range s.Points {
			p.x.cover(pt.X - half)
			p.x.cover(max(pt.X+half, endOf(s, pt)))
		}
	}
	for _, m := range p.chart.Marks {
		p.x.cover(m.From)
		p.x.cover(max(m.From, m.To))
	}
	p.x.settle(zoomX, false)
	if !slices.ContainsFunc(p.chart.Series, solid) && !p.track.inTimeline {
		p.x.pad()
	}
	for _, s := range p.chart.Series {
		for i, pt := range s.Points {
			if p.inView(s, i) {
				coverPoint(p.y, s.Shape, pt)
			}
		}
	}
	for _, l := range p.chart.Limits {
		p.y.cover(l.Y)
	}
	if p.y.Log && slices.ContainsFunc(p.chart.Series, func(s doc.Series) bool { return s.Shape == doc.Bars }) {
		p.y.lo /= 2 // or the least bar would have no length
	}
	p.y.settle(zoomY, true)
}

// inView reports whether a point, or a line or bar that it has a part in, reaches into the range of X.
func (p *picture) inView(s doc.Series, i int) bool {
	lo, hi := s.Points[i].X-s.Width/2, max(s.Points[i].X+s.Width/2, endOf(s, s.Points[i]))
	if isLine(s) || s.Shape == doc.Band {
		before, after := s.Points[max(i-1, 0)].X, s.Points[min(i+1, len(s.Points)-1)].X
		lo, hi = min(lo, before, after), max(hi, before, after)
	}
	return hi >= p.x.lo && lo <= p.x.hi
}

// endOf returns where a point ends on X.
func endOf(s doc.Series, pt doc.Point) float64 {
	if s.Shape == doc.Blocks || s.Shape == doc.Levels {
		return max(pt.X, pt.To)
	}
	return pt.X
}

func coverPoint(y *axis, shape doc.Shape, pt doc.Point) {
	if !isRange(shape) {
		y.cover(pt.Y)
	}
	if pt.High > pt.Low || isRange(shape) {
		y.cover(pt.Low)
		y.cover(pt.High)
	}
	if pt.Max > pt.Min {
		y.cover(pt.Min)
		y.cover(pt.Max)
	}
}

func (p *picture) layOutSide() {
	const aspect, lowest, highest, pixelsPerTick = 0.33, 160, 230, 28
	height := math.Round(min(max(p.width*aspect, lowest), highest))
	switch {
	case p.isStrip():
		height = stripHeight
	case p.track.inTimeline:
		height = trackHeight
	}
	p.ground = p.top + height
	p.side.from, p.side.to = p.ground, p.top
	if !p.isStrip() {
		p.side.choose(max(int(height/pixelsPerTick)+1, 4), true)
	}
	w := 20.0
	for _, t := range p.side.ticks {
		w = max(w, measure(t.label))
	}
	p.left = math.Ceil(p.inset + w + labelGap)
	if p.track.inTimeline {
		p.left = p.inset + trackMargin
	}
}

func (p *picture) layOutRows() {
	const laneHeight, rowPadding = 11, 10
	a := p.side
	n := float64(len(a.Categories))
	lanesHeight := float64(p.lanes().most*laneHeight + rowPadding)
	row := max(min(220/n, 44), lanesHeight)
	w := widest(a.Categories)
	if room := p.width * rowNameShare; w > room {
		a.labelUp = n*(row+lineHeight) <= tallest
		w = room
	}
	p.left = math.Ceil(p.inset + w + labelGap)
	if a.labelUp {
		p.left = p.inset + labelGap
		row = min(row, max(130/n, 24, lanesHeight)) + lineHeight
	}
	p.ground = p.top + math.Round(min(n*row, tallest))
	a.from, a.to = p.top, p.ground
}

// tickBottom takes the most ticks whose labels stay apart.
func (p *picture) tickBottom() {
	const pixelsPerTick, mostTicks = 48, 12
	a := p.bottom
	lo, hi := a.lo, a.hi
	for limit := min(int((p.right-p.left)/pixelsPerTick)+1, mostTicks); limit >= 2; limit-- {
		a.lo, a.hi = lo, hi
		a.choose(limit, a == p.y && !a.clock() || a.Log)
		if p.ticksApart() {
			return
		}
	}
	a.ticks = a.ticks[:min(1, len(a.ticks))]
}

func (p *picture) ticksApart() bool {
	end := math.Inf(-1)
	for _, t := range p.bottom.ticks {
		centre, half := p.centred(p.bottom.pixel(t.at), t.label), measure(t.label)/2
		if centre-half < end+labelGap {
			return false
		}
		end = centre + half
	}
	return true
}

// centred moves a label's centre in from the picture's edges.
func (p *picture) centred(x float64, label string) float64 {
	half := measure(label) / 2
	return min(max(x, half), p.width-half)
}

// axes draws the grid, the ticks' labels and the titles.
func (p *picture) axes() {
	var grid, base canvas
	room := p.width - 2*p.inset
	titleClass := ""
	if p.track.inTimeline {
		titleClass = "t-bold"
	}
	p.text(titleClass, p.inset, p.height+fontSize, shorten(p.side.Title, room))
	if !p.side.discrete() {
		base.segment(p.left, p.ground+0.5, p.right, p.ground+0.5)
	}
	for _, t := range p.side.ticks {
		y := math.Round(p.side.pixel(t.at)) + 0.5
		grid.segment(p.left, y, p.right, y)
		if t.at == 0 && y < p.ground {
			base.segment(p.left, y, p.right, y)
		}
		p.text("t-end", p.left-labelGap, y+4, t.label)
	}
	p.height = p.ground + lineHeight + 4
	aboveAnother := p.track.inTimeline && !p.track.last
	if p.bottom.discrete() {
		p.nameColumns()
	}
	for _, t := range p.bottom.ticks {
		x := math.Round(p.bottom.pixel(t.at)) + 0.5
		if p.side.discrete() || p.side == p.x || p.track.inTimeline {
			grid.segment(x, p.top, x, p.ground)
		} else {
			base.segment(x, p.ground, x, p.ground+4)
		}
		if !aboveAnother {
			p.text("t-mid", p.centred(x, t.label), p.height, t.label)
		}
	}
	p.path("t-grid", grid)
	p.path("t-axis", base)
	if aboveAnother {
		p.height = p.ground + trackGap
		return
	}
	if p.side.discrete() {
		p.nameRows()
	}
	if title := shorten(p.bottom.Title, room); title != "" {
		p.height += lineHeight + 4
		p.text("t-mid", p.centred((p.left+p.right)/2, title), p.height, title)
	}
	p.height += 5
}

func (p *picture) nameRows() {
	a := p.side
	every := int(math.Ceil(lineHeight / a.band()))
	for i := 0; i < len(a.Categories); i += every {
		y := a.pixel(float64(i))
		if a.labelUp {
			p.text("", p.left, y-a.band()/2+lineHeight-1, shorten(a.Categories[i], p.right-p.left))
		} else {
			p.text("t-end", p.left-labelGap, y+4, shorten(a.Categories[i], p.left-labelGap-p.inset))
		}
	}
}

func (p *picture) nameColumns() {
	a := p.bottom
	widths := make([]float64, len(a.Categories))
	for i, name := range a.Categories {
		widths[i] = min(measure(name), widestColumnName)
	}
	slices.Sort(widths)
	every := int(math.Ceil((widths[len(widths)*3/4] + labelGap) / a.band()))
	end := 0.0
	for i := 0; i < len(a.Categories); i += every {
		name := shorten(a.Categories[i], max(float64(every)*a.band()-labelGap, widestOrderedName))
		if x, half := p.centred(a.pixel(float64(i)), name), measure(name)/2; x-half >= end {
			p.text("t-mid", x, p.height, name)
			end = x + half + 4
		}
	}
}
