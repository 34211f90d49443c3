package explore

import (
	"math"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
)

// Up to allDots records each get a dot. Past that, a series gets one dot in each cell of a grid
// that some record falls in, which keeps the outline and every outlier.
const (
	allDots               = 5000
	gridWidth, gridHeight = 160, 80
)

// scatter returns the dots of each colour in each panel.
func (a *answer) scatter() [][]doc.Point {
	var xs []float64
	if a.continuous() {
		xs = dataset.Column(a.rows, a.X)
	} else {
		xs = make([]float64, a.rows.Len())
		for i := range xs {
			xs[i] = float64(a.x.of(i))
		}
	}
	dots := make([][]doc.Point, len(a.panel.levels)*len(a.colour.levels))
	var taken []bool
	var across, up func(float64) int
	if len(xs) > allDots {
		taken = make([]bool, len(dots)*gridWidth*gridHeight)
		across, up = gridScale(xs, gridWidth, a.LogX && a.continuous()), gridScale(a.ys, gridHeight, a.LogY)
		a.note("Where dots would cover each other, only one is drawn; the table counts them all.")
	}
	for i, x := range xs {
		k := a.place(i)
		if k == leftOut {
			continue
		}
		series := k / len(a.x.levels)
		if taken != nil {
			cell := &taken[(series*gridWidth+across(x))*gridHeight+up(a.ys[i])]
			if *cell {
				continue
			}
			*cell = true
		}
		dots[series] = append(dots[series], doc.Point{X: x, Y: a.ys[i], At: doc.RefTo(a.rows.At(i))})
	}
	return dots
}

// gridScale returns the function that puts each of xs in one of n cells.
func gridScale(xs []float64, n int, log bool) func(float64) int {
	least, most := math.Inf(1), math.Inf(-1)
	for _, x := range xs {
		if x < least && (x > 0 || !log) {
			least = x
		}
		if x > most {
			most = x
		}
	}
	if !log {
		return func(x float64) int { return slot(x, least, most, n) }
	}
	least, most = math.Log(least), math.Log(most)
	return func(x float64) int { return slot(math.Log(x), least, most, n) }
}
