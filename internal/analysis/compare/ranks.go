package compare

import (
	"math"

	"tokscope/internal/analysis/stats"
)

// rankTest is stats.RankTest, without its sort where thousands of runs lie so far apart that p is
// too small for a float64. Each run of one side beyond the middle of the medians outranks each of the
// other's short of it, which bounds the statistic; ties only shrink its variance.
func rankTest(a, b []float64, medianA, medianB float64) float64 {
	const underflows = 40 // deviations
	if medianA < medianB {
		a, b = b, a
	}
	middle, na, nb := medianA/2+medianB/2, float64(len(a)), float64(len(b))
	var above, below float64
	for _, x := range a {
		if x > middle {
			above++
		}
	}
	for _, x := range b {
		if x < middle {
			below++
		}
	}
	if above*below-na*nb/2 > underflows*math.Sqrt(na*nb*(na+nb+1)/12) {
		return 0
	}
	return stats.RankTest(a, b)
}
