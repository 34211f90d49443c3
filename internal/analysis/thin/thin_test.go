package thin

import (
	"math"
	"slices"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/doc"
)

func TestChartKeepsPeaksDipsAndGaps(t *testing.T) {
	for _, shape := range []doc.Shape{doc.Line, doc.Dots, doc.Bars} {
		points := make([]doc.Point, 100_000)
		for i := range points {
			points[i] = doc.Point{X: float64(i), Y: 50 + 5*math.Sin(float64(i)), Gap: i == 60_001}
		}
		points[777].Y, points[31_234].Y, points[90_000].Y = 99, 3, 20
		c := doc.Chart{Series: []doc.Series{{Shape: shape, Points: points}}}
		kept := Chart(c).Series[0].Points
		if len(kept) > seriesBudget || len(kept) < seriesBudget/3 || len(c.Series[0].Points) != 100_000 {
			t.Errorf("%s: kept %d points", shape, len(kept))
		}
		for _, i := range []int{777, 31_234, 90_000} {
			if !slices.Contains(kept, points[i]) {
				t.Errorf("%s: lost point %d", shape, i)
			}
		}
		if shape == doc.Line && !slices.ContainsFunc(kept, func(p doc.Point) bool { return p.Gap }) {
			t.Error("the gap is lost")
		}
	}
}

func TestThresholds(t *testing.T) {
	check := logtest.Boundaries(t)
	isWhole := func(series int, points float64) bool {
		c := doc.Chart{Series: slices.Repeat([]doc.Series{{Shape: doc.Line, Points: make([]doc.Point, int(points))}}, series)}
		return len(Chart(c).Series[0].Points) == int(points)
	}
	check("points of one series", 601, 600, func(x float64) bool { return isWhole(1, x) })
	check("points of each of four", 301, 300, func(x float64) bool { return isWhole(4, x) })
	check("points of each of very many", 25, 24, func(x float64) bool { return isWhole(100, x) })
	check("marks", 61, 60, func(x float64) bool { return len(Chart(doc.Chart{Marks: make([]doc.Mark, int(x))}).Marks) == int(x) })
}
