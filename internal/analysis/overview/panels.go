package overview

import (
	"slices"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

func (m metric) sizes() []float64 {
	var sizes []float64
	for _, r := range m.results {
		if size, ok := m.size(r); ok {
			sizes = append(sizes, size)
		}
	}
	return sizes
}

// sizeAxisFor spaces sizes that double: on a log axis, or evenly where the first is 0.
func sizeAxisFor(a doc.Axis, sizes []float64) (doc.Axis, func(size float64) float64) {
	const minSizes, minSkew, maxCategories = 4, 6, 12 // the skew is the greatest size over the middle one
	slices.Sort(sizes)
	sizes = slices.Compact(sizes)
	n := len(sizes)
	doubling := n >= minSizes && sizes[(n-1)/2] <= sizes[n-1]/minSkew
	a.Log = doubling && sizes[0] > 0
	if !doubling || sizes[0] != 0 || n > maxCategories {
		return a, func(size float64) float64 { return size }
	}
	for _, size := range sizes {
		a.Categories = append(a.Categories, human.Bare(record.Count, size))
	}
	return a, func(size float64) float64 { return float64(slices.Index(sizes, size)) }
}

// Panels share a Y range while their tops lie within maxTopRatio, and X starts at zero if it spans over minZeroRatio.
const maxTopRatio, minZeroRatio = 5, 4

// asPanels gives the charts one X range, and one Y range too unless that would flatten some.
func asPanels(charts []doc.Chart) []doc.Chart {
	if len(charts) < 2 {
		return charts
	}
	var all []doc.Series
	tops := make([]float64, len(charts))
	for i, c := range charts {
		if c.X.Categories == nil {
			all = append(all, c.Series...)
		}
		for _, s := range c.Series {
			for _, p := range s.Points {
				tops[i] = max(tops[i], p.Y, p.High)
			}
		}
	}
	least, most := extent(all)
	if !slices.ContainsFunc(charts, func(c doc.Chart) bool { return c.X.Log }) && least < most/minZeroRatio {
		least = min(least, 0)
	}
	for i := range charts {
		charts[i].X.Min, charts[i].X.Max = least, most
		if top := slices.Max(tops); slices.Min(tops) > top/maxTopRatio {
			charts[i].Y.Max = top
		}
		if len(charts) != 2 && len(charts) != 4 {
			charts[i].Size = doc.Third
		}
	}
	return charts
}
