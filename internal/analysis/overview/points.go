package overview

import (
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/analysis/thin"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

const (
	maxPoints = 700 // in one series
	fewDots   = 200 // need no line for their trend
	maxSeries = 8   // in one chart: the colours that can be told apart
)

// A pointSet is points as plain numbers, so that a million cost little until they are thinned.
type pointSet struct {
	rows   record.Rows
	at     []int32
	xs, ys []float64
}

// pointsOf reads the records that have both coordinates.
func pointsOf(rows record.Rows, x, y coordinate) pointSet {
	ys := y.all(rows)
	if ys == nil {
		return pointSet{rows: rows}
	}
	xs, at, n := x.all(rows), make([]int32, len(ys)), 0
	for i, vy := range ys {
		if xs.Has(i) && !math.IsNaN(vy) {
			at[n], xs[n], ys[n] = int32(i), xs[i], vy
			n++
		}
	}
	return pointSet{rows, at[:n], xs[:n], ys[:n]}
}

func (c *pointSet) add(i int, x, y float64) {
	if c.at == nil {
		n := c.rows.Len() - i
		c.at, c.xs, c.ys = make([]int32, 0, n), make([]float64, 0, n), make([]float64, 0, n)
	}
	c.at = append(c.at, int32(i))
	c.xs = append(c.xs, x)
	c.ys = append(c.ys, y)
}

func (c pointSet) len() int { return len(c.at) }

func (c pointSet) row(k int32) record.Row { return c.rows.At(int(c.at[k])) }

func (c pointSet) points(keep []int32) []doc.Point {
	points := make([]doc.Point, len(keep))
	for n, k := range keep {
		r := c.row(k)
		points[n] = doc.Point{X: c.xs[k], Y: c.ys[k], At: doc.RefTo(r)}
		if id := r.Text(record.RequestID); id != "" && r.Kind() == record.Request {
			points[n].Label = requestName(id)
		}
	}
	return points
}

func (c pointSet) dots(name string, colour int) doc.Series {
	return doc.Series{Name: name, Shape: doc.Dots, Colour: colour, Points: c.points(thin.Dots(c.xs, c.ys, maxPoints))}
}

// trend is the median of each stretch of X. Thinned dots do not show where most of them lie; this does.
func (c pointSet) trend(name string, colour int) doc.Series {
	const maxStretches, usual, fewest = 40, 25, 5 // the last two count points
	stretches := min(c.len()/usual, maxStretches)
	least, most := dataset.Vector(c.xs).Range()
	s := doc.Series{Name: name, Shape: doc.Line, Colour: colour}
	if !(most-least > 0 && most-least < 1e300) {
		return s
	}
	stretchOf := func(x float64) int { return min(int((x-least)/(most-least)*float64(stretches)), stretches-1) }
	var sizes, ends, first [maxStretches]int32
	var sumX [maxStretches]float64
	for k, x := range c.xs {
		b := stretchOf(x)
		sizes[b]++
		sumX[b] += x
		if sizes[b] == 1 {
			first[b] = int32(k)
		}
	}
	for b := 1; b < stretches; b++ {
		ends[b] = ends[b-1] + sizes[b-1]
	}
	ys := make([]float64, c.len()) // by stretch
	for k, x := range c.xs {
		b := stretchOf(x)
		ys[ends[b]] = c.ys[k]
		ends[b]++
	}
	for b, n := range sizes[:stretches] {
		if n >= fewest {
			s.Points = append(s.Points, doc.Point{X: sumX[b] / float64(n), Y: stats.Median(ys[ends[b]-n : ends[b]]), Label: "median of this stretch", At: doc.RefTo(c.row(first[b]))})
		}
	}
	return s
}

// scatter draws the set as dots, with its trend where they are many.
func (c pointSet) scatter(name string, colour int) []doc.Series {
	dots := c.dots(name, colour)
	if c.len() <= fewDots {
		return []doc.Series{dots}
	}
	trend := c.trend(name, colour)
	dots.Pale = true
	if name == "" {
		dots.Name, trend.Name = "each one", "median"
	}
	return []doc.Series{dots, trend}
}

func countPoints(series []doc.Series) int {
	n := 0
	for _, s := range series {
		n += len(s.Points)
	}
	return n
}

// ifEnough returns the chart without its empty series, or nothing where it has fewer points than are worth a picture.
func ifEnough(c doc.Chart, fewest int) []doc.Chart {
	for i, s := range c.Series {
		// Absurd figures in a log can overflow a sum or a ratio.
		c.Series[i].Points = slices.DeleteFunc(s.Points, func(p doc.Point) bool { return !record.Num(p.X + p.Y + p.Low + p.High).Present() })
	}
	c.Marks = slices.DeleteFunc(c.Marks, func(m doc.Mark) bool { return !record.Num(m.From + m.To).Present() })
	c.Series = slices.DeleteFunc(c.Series, func(s doc.Series) bool { return len(s.Points) == 0 })
	if countPoints(c.Series) < max(fewest, 1) {
		return nil
	}
	return []doc.Chart{c}
}
