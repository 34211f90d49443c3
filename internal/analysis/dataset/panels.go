package dataset

import (
	"math"

	"tokscope/internal/model/doc"
)

// ArrangePanels sizes charts to fill their rows, and gives them the same axes so that the eye can compare them.
// A single chart is left as it is.
func ArrangePanels(charts []doc.Chart) {
	if len(charts) < 2 {
		return
	}
	x, y := newValueRange(charts[0].X), newValueRange(charts[0].Y)
	y.add(0)
	for _, c := range charts {
		stacks := map[float64]float64{}
		for _, s := range c.Series {
			for _, p := range s.Points {
				x.add(p.X-s.Width/2, p.X+s.Width/2)
				y.add(p.Y, p.Low, p.High, p.Min, p.Max)
				if c.Stacked {
					stacks[p.X] += max(p.Y, 0)
					y.add(stacks[p.X])
				}
			}
		}
	}
	if y.log {
		y.least /= 1.5 // so that the lowest bar has a height
	}
	for i := range charts {
		c := &charts[i]
		x.fix(&c.X)
		y.fix(&c.Y)
		c.Size = doc.Third
		if len(charts) == 2 || len(charts) == 4 {
			c.Size = doc.Half
		}
	}
}

// A valueRange is the range of the values that an axis can show.
type valueRange struct {
	least, most float64
	log         bool
}

func newValueRange(a doc.Axis) valueRange { return valueRange{math.Inf(1), math.Inf(-1), a.Log} }

func (r *valueRange) add(values ...float64) {
	for _, v := range values {
		if v > 0 || !r.log {
			r.least, r.most = min(r.least, v), max(r.most, v)
		}
	}
}

func (r valueRange) fix(a *doc.Axis) {
	if len(a.Categories) == 0 && r.most > r.least && r.most-r.least < math.MaxFloat64 {
		a.Min, a.Max = r.least, r.most
	}
}
