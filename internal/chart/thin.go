package chart

import (
	"cmp"
	"math"
	"slices"

	"tokscope/internal/doc"
)

const (
	chartBudget  = 2400 // points, shared by a chart's series
	seriesBudget = 800
	leastBudget  = 24
	mostMarks    = 60
)

// Thin cuts dense series to a bounded number of points, leaving c's own slices as they are.
// Every point kept is one of the originals. A line keeps the highest and lowest point of each
// stretch, so that peaks and dips survive; dots keep one in each cell of a grid, so that outliers do.
// Stacked bars and boxes are left whole, since each depends on its neighbours: bin them beforehand.
func Thin(c doc.Chart) doc.Chart {
	c.Marks = c.Marks[:min(len(c.Marks), mostMarks)]
	c.Series = slices.Clone(c.Series)
	budget := shareOut(c.Series)
	for i, s := range c.Series {
		switch {
		case len(s.Points) <= budget || s.Shape == doc.Boxes || s.Shape == doc.Bars && c.Stacked:
		case s.Shape == doc.Dots:
			c.Series[i].Points = thinDots(s.Points, budget, c.X.Log, c.Y.Log)
		case s.Shape == doc.Spans:
			c.Series[i].Points = thinSpans(s.Points, budget)
		default:
			c.Series[i].Points = thinLine(s.Points, budget)
		}
	}
	return c
}

// shareOut returns the points that each series may keep. What small series do not need goes to the others.
func shareOut(series []doc.Series) int {
	sizes := make([]int, len(series))
	for i, s := range series {
		sizes[i] = len(s.Points)
	}
	slices.Sort(sizes)
	left := chartBudget
	for i, n := range sizes {
		if share := left / (len(sizes) - i); n > share {
			return min(max(share, leastBudget), seriesBudget)
		}
		left -= n
	}
	return seriesBudget
}

func thinLine(points []doc.Point, budget int) []doc.Point {
	keep := []int{0}
	inner, buckets := len(points)-2, (budget-2)/2
	for b := range buckets {
		from, to := 1+b*inner/buckets, 1+(b+1)*inner/buckets
		low, high := from, from
		for i := from; i < to; i++ {
			if points[i].Y < points[low].Y {
				low = i
			} else if points[i].Y > points[high].Y {
				high = i
			}
		}
		keep = append(keep, min(low, high), max(low, high))
	}
	keep = slices.Compact(append(keep, len(points)-1))
	out := make([]doc.Point, len(keep))
	for k, i := range keep {
		out[k] = points[i]
		if k > 0 {
			out[k].Gap = slices.ContainsFunc(points[keep[k-1]+1:i+1], func(p doc.Point) bool { return p.Gap })
		}
	}
	return out
}

func thinDots(points []doc.Point, budget int, logX, logY bool) []doc.Point {
	x := unitScale(points, logX, func(p *doc.Point) float64 { return p.X })
	y := unitScale(points, logY, func(p *doc.Point) float64 { return p.Y })
	byY := func(a, b doc.Point) int { return cmp.Compare(a.Y, b.Y) }
	lowest, highest := slices.MinFunc(points, byY), slices.MaxFunc(points, byY)
	for rows := 128; len(points) > budget; rows = rows * 3 / 4 {
		columns := 2 * rows
		taken := make([]bool, (rows+1)*(columns+1))
		var kept []doc.Point
		for i := range points {
			p := &points[i]
			cell := int(y(p)*float64(rows))*(columns+1) + int(x(p)*float64(columns))
			if !taken[cell] || *p == lowest || *p == highest {
				taken[cell] = true
				if n := len(kept); n == 0 || kept[n-1] != *p {
					kept = append(kept, *p)
				}
			}
		}
		points = kept
		if rows == 1 {
			break
		}
	}
	return points[:min(len(points), budget)]
}

// unitScale maps a coordinate of the points to between 0 and 1.
func unitScale(points []doc.Point, log bool, coordinate func(*doc.Point) float64) func(*doc.Point) float64 {
	value := coordinate
	if log {
		value = func(p *doc.Point) float64 { return math.Log(coordinate(p)) }
	}
	lo, hi := huge, -huge
	for i := range points {
		if v := value(&points[i]); finite(v) {
			lo, hi = min(lo, v), max(hi, v)
		}
	}
	return func(p *doc.Point) float64 {
		if t := (value(p) - lo) / (hi - lo); t > 0 {
			return min(t, 1)
		}
		return 0
	}
}

// thinSpans keeps the longest span of each run of neighbours.
func thinSpans(points []doc.Point, budget int) []doc.Point {
	out := make([]doc.Point, budget)
	for b := range out {
		run := points[b*len(points)/budget : (b+1)*len(points)/budget]
		out[b] = slices.MaxFunc(run, func(a, b doc.Point) int { return cmp.Compare(a.High-a.Low, b.High-b.Low) })
	}
	return out
}
