package thin

import (
	"math"
	"slices"
	"testing"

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
