package chart

import (
	"slices"

	"tokscope/internal/model/doc"
)

const (
	narrowestShade = 3   // pixels; a narrower mark is a rule
	widestDetail   = 130 // pixels; a wider one is left to the tooltip
	mostHidden     = 3   // points under a label
)

// extent returns the pixels on X that a mark covers, and false where it is out of view.
func (p *picture) extent(m doc.Mark) (from, to float64, ok bool) {
	lo, hi := m.From, max(m.From, m.To)
	if !finite(lo+hi) || hi < p.x.lo || lo > p.x.hi {
		return 0, 0, false
	}
	from, to = p.x.pixel(max(lo, p.x.lo)), p.x.pixel(min(hi, p.x.hi))
	return min(from, to), max(from, to), true
}

// marks shades each marked stretch, and rules each marked place, behind the series.
func (p *picture) marks() {
	for _, m := range p.chart.Marks {
		from, to, ok := p.extent(m)
		if !ok {
			continue
		}
		p.raw(`<g class="t-mark ` + severityClass(m.Severity) + `">`)
		narrow := to-from < narrowestShade
		if narrow {
			var d canvas
			x1, y1 := p.at(from, p.y.from)
			x2, y2 := p.at(from, p.y.to)
			d.segment(x1, y1, x2, y2)
			p.path("t-rule", d)
			from, to = from-narrowestShade, from+narrowestShade
		}
		if !narrow || !p.static && !p.track.inTimeline {
			x1, y1 := p.at(from, p.y.from)
			x2, y2 := p.at(to, p.y.to)
			p.openRect(x1, y1, x2, y2)
			if narrow {
				p.attr("class", "t-pin")
			}
			p.closeTarget(lines(m.Label, m.Detail, p.x.tell(p.x.say(m.From))), m.At, "")
		}
		p.raw("</g>")
	}
}

type box struct{ left, top, right, bottom float64 }

func (a box) overlaps(b box) bool {
	return a.left < b.right+labelGap && b.left < a.right+labelGap && a.top < b.bottom && b.top < a.bottom
}

// flags writes the marks' labels over the series, earlier marks first. One that finds no room is left to
// its tooltip, as is any but the first that would hide data. A label that repeats is written once.
func (p *picture) flags() {
	var taken []box
	written := map[string]bool{"": true}
	room := p.right - p.left - labelGap
	for _, m := range p.chart.Marks {
		from, _, ok := p.extent(m)
		if !ok || written[m.Label] || p.side.labelUp {
			continue
		}
		label, detail := shorten(m.Label, room/bold), m.Detail
		if measure(detail) > min(room, widestDetail) {
			detail = ""
		}
		w, h := max(measure(label)*bold, measure(detail)), float64(lineHeight)
		if detail != "" {
			h *= 2
		}
		free := slices.DeleteFunc(p.spots(from, w, h), func(b box) bool { return b.bottom > p.ground || slices.ContainsFunc(taken, b.overlaps) })
		if len(free) == 0 {
			continue
		}
		b := slices.MinFunc(free, func(a, b box) int { return p.pointsUnder(a) - p.pointsUnder(b) })
		if len(taken) > 0 && p.pointsUnder(b) > mostHidden {
			continue
		}
		taken, written[m.Label] = append(taken, b), true
		p.flag(m.Severity, b, b.left < from, label, detail)
	}
}

// spots lists the places where a label of that size may go, best first.
func (p *picture) spots(from, w, h float64) []box {
	if p.side == p.x {
		return []box{{p.right - w, from, p.right, from + h}}
	}
	lefts := []float64{max(min(from+6, p.right-w), p.left+4)}
	if from-6-w >= p.left+4 {
		lefts = append(lefts, from-6-w)
		if from+6+w > p.right {
			slices.Reverse(lefts) // rather beside the mark than across it
		}
	}
	var spots []box
	for _, left := range lefts {
		for _, top := range []float64{p.top + 2, p.ground - h - 4, p.top + 2 + 2*lineHeight} {
			spots = append(spots, box{left, top, left + w, top + h})
		}
	}
	return spots
}

// pointsUnder counts the data that a label would hide.
func (p *picture) pointsUnder(b box) int {
	n := 0
	for _, s := range p.chart.Series {
		for _, pt := range s.Points {
			if x, y := p.at(p.x.pixel(pt.X), p.y.pixel(pt.Y)); x > b.left && x < b.right && y > b.top-4 && y < b.bottom+4 {
				n++
			}
		}
	}
	return n
}

func (p *picture) flag(severity doc.Severity, b box, before bool, label, detail string) {
	x, class := b.left, ""
	if before {
		x, class = b.right, " t-end"
	}
	p.raw(`<g class="t-flag ` + severityClass(severity) + class + `">`)
	p.text("t-bold", x, b.top+fontSize, label)
	p.text("", x, b.top+fontSize+lineHeight, detail)
	p.raw("</g>")
}
