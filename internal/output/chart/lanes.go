package chart

import (
	"math"
	"slices"

	"tokscope/internal/model/doc"
)

// solid reports whether a series' points have a width.
func solid(s doc.Series) bool {
	return s.Shape == doc.Bars || s.Shape == doc.Spans || s.Shape == doc.Boxes
}

// spacing is how much of a continuous X each bar of a series may take.
func spacing(s doc.Series) float64 {
	if s.Width > 0 && s.Width < huge {
		return s.Width
	}
	least := huge
	for i := 1; i < len(s.Points); i++ {
		if d := math.Abs(s.Points[i].X - s.Points[i-1].X); d > 0 {
			least = min(least, d)
		}
	}
	if least == huge {
		return 1
	}
	return least
}

// A laneKey tells apart the series that stand side by side at one X. Dots share a lane with the box or bar of their name.
type laneKey struct {
	name   string
	colour int
}

// lanes lists, for each X, the series that stand abreast there.
type lanes struct {
	at   map[float64][]laneKey
	most int
}

func (p *picture) laneOf(s doc.Series) (key laneKey, takesOne bool) {
	if s.Shape == doc.Spans || s.Shape == doc.Bars && p.chart.Stacked {
		return laneKey{}, true
	}
	return laneKey{s.Name, s.Colour}, solid(s) || s.Shape == doc.Dots && p.x.discrete()
}

func (p *picture) lanes() lanes {
	l := lanes{at: map[float64][]laneKey{}, most: 1}
	for _, s := range p.chart.Series {
		key, takesOne := p.laneOf(s)
		if !takesOne {
			continue
		}
		for _, pt := range s.Points {
			if !slices.Contains(l.at[pt.X], key) {
				l.at[pt.X] = append(l.at[pt.X], key)
				l.most = max(l.most, len(l.at[pt.X]))
			}
		}
	}
	return l
}

// A placer gives the pixel on X, and the width there, of a series' point.
type placer func(x float64) (centre, width float64)

func (p *picture) placer(s doc.Series, l lanes) placer {
	key, takesOne := p.laneOf(s)
	gap := spacing(s)
	widestBar := 56.0
	if p.side == p.x {
		widestBar = 28
	}
	return func(x float64) (centre, width float64) {
		centre = p.x.pixel(x)
		if p.x.labelUp {
			centre += lineHeight/2 - 1
		}
		if !takesOne {
			return centre, 0
		}
		width = p.room(x, gap, s.Width > 0) / float64(l.most)
		if s.Width <= 0 || p.x.discrete() {
			width = min(width, widestBar)
		}
		abreast := l.at[x]
		centre += (float64(slices.Index(abreast, key)) - float64(len(abreast)-1)/2) * width
		if width > 4 {
			width--
		}
		return centre, width
	}
}

// room is the pixels that all the lanes at x share. The bins of a histogram touch; other bars stand apart.
func (p *picture) room(x, gap float64, bins bool) float64 {
	switch {
	case p.x.labelUp:
		return p.x.band() - lineHeight - 8
	case p.x.discrete():
		return max(p.x.band()*0.72, p.x.band()-16)
	case p.x.Log && (!bins || gap/2 >= x):
		return math.Abs(p.x.to-p.x.from) / float64(2*len(p.x.levels)+2)
	}
	pixels := math.Abs(p.x.pixel(x+gap/2) - p.x.pixel(x-gap/2))
	if bins {
		return pixels
	}
	return pixels * 0.8
}
