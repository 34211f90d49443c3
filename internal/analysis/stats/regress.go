package stats

import (
	"math"
	"slices"
)

const (
	// huberLimit is the residual, in standard deviations, past which a point loses weight.
	huberLimit = 1.5
	// ridge pulls towards 0 the slope of a term that hardly varies. It suits slopes of about 1 and noise of about 0.05.
	ridge        = 0.0025
	reweightings = 8
	madToSD      = 1.4826
	// longCorrelation widens a jackknife's error for the correlation that outlasts a block, as a long chat's does.
	longCorrelation = 1.35
)

// A Regression is a linear fit that a few wild points do not move: Huber's, with a slight ridge.
// Its first columns are levels, which hold 0 or 1 and act as intercepts; the others are terms.
type Regression struct {
	Coefficients []float64 // one for each column
	columns      [][]float64
	levels       int
	y            []float64
}

// Regress fits y to the levels and terms, which are all as long as y. Each point belongs to one level.
func Regress(levels, terms [][]float64, y []float64) Regression {
	r := Regression{columns: slices.Concat(levels, terms), levels: len(levels), y: y}
	weights := slices.Repeat([]float64{1}, len(y))
	for range reweightings {
		r.Coefficients = r.solve(r.normalEquations(y, weights, 0, len(y)))
		residuals, limit := r.residuals()
		for i, e := range residuals {
			weights[i] = limit / max(math.Abs(e), limit)
		}
	}
	return r
}

// residuals also returns the size past which one counts as wild.
func (r Regression) residuals() (residuals []float64, limit float64) {
	residuals = slices.Clone(r.y)
	for j, column := range r.columns {
		for i, x := range column {
			residuals[i] -= r.Coefficients[j] * x
		}
	}
	sizes := make([]float64, len(residuals))
	for i, e := range residuals {
		sizes[i] = math.Abs(e)
	}
	return residuals, max(huberLimit*madToSD*Median(sizes), 1e-3)
}

// normalEquations returns X'WX for the points from..to, row by row, each row followed by its element of X'Wy.
func (r Regression) normalEquations(y, weights []float64, from, to int) []float64 {
	columns := append(slices.Clip(r.columns), y)
	n := len(columns)
	sums := make([]float64, len(r.columns)*n)
	for j, a := range r.columns {
		first, end := from, to // a level is 0 outside its own points
		for first < end && a[first] == 0 {
			first++
		}
		for first < end && a[end-1] == 0 {
			end--
		}
		a, weights := a[first:end], weights[first:end]
		for k, b := range columns {
			if k < j {
				sums[j*n+k] = sums[k*n+j]
				continue
			}
			var sum float64
			for i, x := range b[first:end] {
				sum += weights[i] * a[i] * x
			}
			sums[j*n+k] = sum
		}
	}
	return sums
}

// solve is Gauss-Jordan elimination, which needs no pivoting as the matrix is positive definite. It overwrites equations.
func (r Regression) solve(equations []float64) []float64 {
	n := len(r.columns)
	rows := slices.Collect(slices.Chunk(equations, n+1))
	for j := r.levels; j < n; j++ {
		rows[j][j] += ridge
	}
	for j, pivot := range rows {
		for i, row := range rows {
			if i == j || pivot[j] == 0 {
				continue
			}
			factor := row[j] / pivot[j]
			for k := range row {
				row[k] -= factor * pivot[k]
			}
		}
	}
	solution := make([]float64, n)
	for j, row := range rows {
		if x := row[n] / row[j]; finite(x) {
			solution[j] = x
		}
	}
	return solution
}

// SerialShift estimates how far y lies higher from the point split on than before it, at equal terms.
// Neighbouring points may be correlated, so its error comes from a jackknife that leaves out
// a block of consecutive points at a time. Each side needs two points or more.
func SerialShift(terms [][]float64, y []float64, split int) Estimate {
	first, second := make([]float64, len(y)), make([]float64, len(y))
	for i := range y {
		if i < split {
			first[i] = 1
		} else {
			second[i] = 1
		}
	}
	r := Regress([][]float64{first, second}, terms, y)
	tamed, ones := r.pseudoValues(), slices.Repeat([]float64{1}, len(y))
	whole := r.normalEquations(tamed, ones, 0, len(y))
	var sides []Estimate
	for _, side := range [][2]int{{0, split}, {split, len(y)}} {
		n := side[1] - side[0]
		shifts := make([]float64, blockCount(n))
		for b := range shifts {
			rest := r.normalEquations(tamed, ones, side[0]+b*n/len(shifts), side[0]+(b+1)*n/len(shifts))
			for k := range rest {
				rest[k] = whole[k] - rest[k]
			}
			c := r.solve(rest)
			shifts[b] = c[1] - c[0]
		}
		blocks := float64(len(shifts))
		sides = append(sides, Estimate{SE: longCorrelation * SD(shifts) * (blocks - 1) / math.Sqrt(blocks), Freedom: blocks - 1})
	}
	shift := sides[1].Minus(sides[0])
	shift.Value = r.Coefficients[1] - r.Coefficients[0]
	return shift
}

// blockCount keeps the blocks few, since a block must outlast the correlation.
func blockCount(points int) int {
	const fewest, most, pointsEach = 4, 10, 30
	return min(max(points/pointsEach, fewest), most, points)
}

// pseudoValues returns y with wild residuals cut back, scaled so that plain least squares on it varies as the robust fit does.
func (r Regression) pseudoValues() []float64 {
	residuals, limit := r.residuals()
	inside := 0.0
	for _, e := range residuals {
		if math.Abs(e) <= limit {
			inside++
		}
	}
	values := make([]float64, len(residuals))
	for i, e := range residuals {
		values[i] = r.y[i] - e + max(-limit, min(e, limit))*float64(len(values))/inside
	}
	return values
}
