package shift

import (
	"math"
	"slices"
	"testing"

	"tokscope/internal/dev/logtest"
)

func TestThresholds(t *testing.T) {
	boundary := logtest.Boundaries(t)
	// cuts reports a step between two levels of some lengths, whose points scatter by a share and decline by another at each.
	cuts := func(before, after int, ratio, scatter, decline float64) bool {
		speeds := slices.Concat(slices.Repeat([]float64{ratio}, before), slices.Repeat([]float64{1}, after))
		for i := range speeds {
			speeds[i] *= math.Exp(scatter*[]float64{1, -1, -0.5, 0, 0.5, -0.8, 0.8}[i%7] - decline*float64(i))
		}
		return len(new(Finder).Cuts(speeds)) > 0
	}
	boundary("between firm levels", 1.219, 1.221, func(x float64) bool { return cuts(10, 10, x, 0, 0) })
	boundary("to a brief level", 1.59, 1.61, func(x float64) bool { return cuts(10, 3, x, 0, 0) })
	boundary("points of a firm level", 4, 5, func(x float64) bool { return cuts(10, int(x), 1.3, 0, 0) })
	boundary("points of a level", 2, 3, func(x float64) bool { return cuts(3, int(x), 3, 0, 0) })
	boundary("amid scatter", 1.639, 1.645, func(x float64) bool { return cuts(8, 8, x, 0.2, 0) })
	boundary("amid scatter, with many points", 1.692, 1.699, func(x float64) bool { return cuts(40, 40, x, 0.3, 0) })
	boundary("amid scatter and a decline", 1.299, 1.304, func(x float64) bool { return cuts(20, 20, x, 0.1, 0.02) })
}
