package chart

import (
	"slices"

	"tokscope/internal/model/doc"
)

// An Entry is one line of a legend. In HTML it is <span class="{Class}"></span> and then the Name,
// which is log text. ChartState.Hidden takes the same Name.
type Entry struct {
	Name  string
	Class string
	shape doc.Shape
}

// Legend lists the named series of c, each name once.
func Legend(c doc.Chart) []Entry {
	var entries []Entry
	index := map[string]int{}
	for _, s := range c.AllSeries() {
		if s.Name == "" || len(s.Points) == 0 {
			continue
		}
		e := Entry{s.Name, "tsc-key " + classOf(s), s.Shape}
		if i, seen := index[s.Name]; !seen {
			index[s.Name] = len(entries)
			entries = append(entries, e)
		} else if s.Shape == doc.Line && !s.Pale {
			entries[i] = e // a line through pale dots is what the eye follows
		}
	}
	return entries
}

// heading draws the title and the legend of a standalone picture.
func (p *picture) heading(hidden []string) {
	room := p.width - 2*p.inset
	p.height = p.inset - 4
	for _, line := range wrap(p.chart.Title, room/(bold*15/fontSize)) {
		p.height += 19
		p.text("t-title", p.inset, p.height, line)
	}
	x := p.width
	for _, e := range Legend(p.chart) {
		if slices.Contains(hidden, e.Name) {
			continue
		}
		name := shorten(e.Name, room-19)
		if x+19+measure(name) > p.width-p.inset {
			x = p.inset
			p.height += 20
		}
		p.key(e, x, p.height-4)
		p.text("", x+19, p.height, name)
		x += 19 + measure(name) + 12
	}
	p.height += 10
}

func (p *picture) key(e Entry, x, y float64) {
	p.raw(`<g class="` + e.Class + `">`)
	var d canvas
	switch e.shape {
	case doc.Bars, doc.Spans, doc.Boxes, doc.Band, doc.Blocks:
		p.openRect(x+2, y-5, x+12, y+5)
		p.raw("/>")
	case doc.Dots:
		d.segment(x+7, y, x+7, y)
		p.path("t-spots", d)
	default:
		d.segment(x, y, x+13, y)
		p.path("t-stroke", d)
	}
	p.raw("</g>")
}

// footing draws the note and the caption of a standalone picture.
func (p *picture) footing(caption string) {
	for _, paragraph := range []string{p.chart.Note, caption} {
		for _, line := range wrap(paragraph, p.width-2*p.inset) {
			p.height += lineHeight + 2
			p.text("", p.inset, p.height, line)
		}
	}
	p.height += p.inset
}
