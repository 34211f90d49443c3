package compare

import (
	"math/rand/v2"
	"testing"

	"tokscope/internal/analysis/stats"
)

func TestTheShortCutGivesTheRankTestsP(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	draw := func(n int, centre float64) []float64 {
		xs := make([]float64, n)
		for i := range xs {
			xs[i] = centre + rng.NormFloat64()
		}
		return xs
	}
	for _, n := range []int{5, 500, 1100, 5000} {
		for _, gap := range []float64{-9, -2, 0, 0.1, 1.5, 2.5, 9} {
			a, b := draw(n, gap), draw(n+3, 0)
			got, want := rankTest(a, b, stats.Median(a), stats.Median(b)), stats.RankTest(a, b)
			if got > want*(1+1e-9) || got < want*(1-1e-9) {
				t.Errorf("%d runs %v apart: p is %v, want %v", n, gap, got, want)
			}
		}
	}
}
