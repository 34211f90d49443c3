package chart

import (
	"strconv"
	"strings"

	"tokscope/internal/model/doc"
)

func (p pen) closePoint(pt doc.Point) {
	if p.static {
		p.raw("/>")
		return
	}
	p.closeTarget(p.tip(pt), pt.At, p.s.Points[0].At.Source)
}

// closeTarget ends an element with what the page's handler reads. inherited is the source that its group names.
func (p *picture) closeTarget(tip string, at doc.Ref, inherited string) {
	if !p.static {
		p.attr("data-tip", tip)
		if at.Line > 0 {
			p.attr("data-line", strconv.Itoa(at.Line))
		}
		if at.Line > 0 && at.Source != inherited {
			p.attr("data-source", at.Source)
		}
	}
	p.raw("/>")
}

func (p pen) tip(pt doc.Point) string {
	between := func(lo, hi float64) string { return p.y.say(lo) + " to " + p.y.say(hi) }
	value := p.y.tell(p.y.say(pt.Y))
	switch {
	case p.s.Shape == doc.Blocks || p.isStrip():
		return lines(p.x.say(pt.X), pt.Label)
	case p.s.Shape == doc.Spans:
		value = p.y.tell(between(pt.Low, pt.High))
	case p.s.Shape == doc.Boxes:
		value += " (median)\nmiddle half: " + between(pt.Low, pt.High) + "\nwhiskers: " + between(pt.Min, pt.Max)
	case pt.High > pt.Low && (p.s.Shape != doc.Bars || !p.chart.Stacked):
		value += " (" + between(pt.Low, pt.High) + ")"
	}
	return lines(p.s.Name, p.x.tell(p.x.say(pt.X)), value, pt.Label)
}

// lines joins the parts that are not empty.
func lines(parts ...string) string {
	kept := parts[:0]
	for _, part := range parts {
		part = strings.TrimSpace(part)
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "\n")
}
