// Package thin cuts dense series to a bounded number of points, and keeps their peaks, dips and outliers.
package thin

import (
	"math"
	"slices"

	"tokscope/internal/model/doc"
)

const (
	chartBudget  = 1200 // points, shared by a chart's series
	seriesBudget = 600
	minBudget    = 24
	maxMarks     = 60
	huge         = 1e300 // bounds values, so that no difference between two overflows
)

// Chart cuts dense series to a bounded number of points, leaving c's own slices as they are.
// Every point kept is one of the originals. A line keeps the highest and lowest point of each
// stretch, so that peaks and dips survive; dots keep one in each cell of a grid, so that outliers do.
// Stacked bars, spans and boxes are left whole: bin them beforehand.
func Chart(c doc.Chart) doc.Chart {
	c.Marks = c.Marks[:min(len(c.Marks), maxMarks)]
	c.Series = slices.Clone(c.Series)
	budget := budgetOfEach(c.Series)
	for i, s := range c.Series {
		switch {
		case len(s.Points) <= budget || s.Shape == doc.Boxes || s.Shape == doc.Spans || s.Shape == doc.Bars && c.Stacked:
		case s.Shape == doc.Dots:
			c.Series[i].Points = dotPoints(s.Points, budget, c.X.Log, c.Y.Log)
		default:
			c.Series[i].Points = linePoints(s.Points, budget)
		}
	}
	return c
}

// budgetOfEach returns the points that each series may keep. What small series do not need goes to the others.
func budgetOfEach(series []doc.Series) int {
	sizes := make([]int, len(series))
	for i, s := range series {
		sizes[i] = len(s.Points)
	}
	slices.Sort(sizes)
	left := chartBudget
	for i, n := range sizes {
		if share := left / (len(sizes) - i); n > share {
			return min(max(share, minBudget), seriesBudget)
		}
		left -= n
	}
	return seriesBudget
}

func coordinates(points []doc.Point, logX, logY bool) (xs, ys []float64) {
	xs, ys = make([]float64, len(points)), make([]float64, len(points))
	for i := range points {
		xs[i], ys[i] = points[i].X, points[i].Y
		if logX {
			xs[i] = math.Log(xs[i])
		}
		if logY {
			ys[i] = math.Log(ys[i])
		}
	}
	return xs, ys
}

func linePoints(points []doc.Point, budget int) []doc.Point {
	_, ys := coordinates(points, false, false)
	keep := Line(ys, budget)
	out := make([]doc.Point, len(keep))
	for k, i := range keep {
		out[k] = points[i]
		if k > 0 {
			out[k].Gap = slices.ContainsFunc(points[keep[k-1]+1:i+1], func(p doc.Point) bool { return p.Gap })
		}
	}
	return out
}

func dotPoints(points []doc.Point, budget int, logX, logY bool) []doc.Point {
	xs, ys := coordinates(points, logX, logY)
	var out []doc.Point
	for _, i := range Dots(xs, ys, budget) {
		out = append(out, points[i])
	}
	return out
}

func everyPosition(n int) []int32 {
	all := make([]int32, n)
	for i := range all {
		all[i] = int32(i)
	}
	return all
}

// Line returns, in order, the positions that Chart keeps of a line with these heights: its ends, and the
// highest and lowest of each stretch. It spares a caller with millions of values a doc.Point for each.
func Line(ys []float64, budget int) []int32 {
	budget = max(budget, minBudget)
	if len(ys) <= budget {
		return everyPosition(len(ys))
	}
	keep := []int32{0}
	inner, buckets := len(ys)-2, (budget-2)/2
	for b := range buckets {
		from, to := 1+b*inner/buckets, 1+(b+1)*inner/buckets
		low, high := from, from
		for i := from; i < to; i++ {
			if ys[i] < ys[low] {
				low = i
			} else if ys[i] > ys[high] {
				high = i
			}
		}
		keep = append(keep, int32(min(low, high)), int32(max(low, high)))
	}
	return slices.Compact(append(keep, int32(len(ys)-1)))
}

// Dots returns the positions that Chart keeps of some dots: the highest, the lowest, and one in each cell of a grid.
func Dots(xs, ys []float64, budget int) []int32 {
	keep := everyPosition(len(xs))
	budget = max(budget, minBudget)
	if len(keep) <= budget {
		return keep
	}
	x, y := boundsOf(xs), boundsOf(ys)
	const finest = 128
	taken := make([]bool, finest*2*finest)
	for rows := finest; len(keep) > budget; rows = rows * 5 / 6 {
		columns := 2 * rows
		clear(taken)
		kept := keep[:0]
		for _, i := range keep {
			cell := y.cell(ys[i], rows)*columns + x.cell(xs[i], columns)
			if !taken[cell] || i == y.least || i == y.most {
				taken[cell] = true
				kept = append(kept, i)
			}
		}
		keep = kept
	}
	return keep
}

// bounds are the finite range of some values, and the positions of its ends.
type bounds struct {
	lo, hi      float64
	least, most int32
}

func boundsOf(values []float64) bounds {
	b := bounds{lo: huge, hi: -huge}
	for i, v := range values {
		if v < b.lo && v > -huge {
			b.lo, b.least = v, int32(i)
		}
		if v > b.hi && v < huge {
			b.hi, b.most = v, int32(i)
		}
	}
	return b
}

// cell returns which of n equal parts of the range holds v.
func (b bounds) cell(v float64, n int) int {
	switch t := (v - b.lo) / (b.hi - b.lo); {
	case t >= 1:
		return n - 1
	case t > 0:
		return int(t * float64(n))
	}
	return 0
}
