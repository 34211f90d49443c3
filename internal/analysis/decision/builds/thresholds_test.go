package builds_test

import (
	"slices"
	"testing"

	"tokscope/internal/analysis/decision/builds"
	"tokscope/internal/dev/logtest"
)

func TestThresholds(t *testing.T) {
	boundary := logtest.Boundaries(t)
	level := func(speed float64) []float64 { return slices.Repeat([]float64{speed}, 20) }
	history := func(speeds ...[]float64) builds.History { return historyOf(results(slices.Concat(speeds...)...)...) }
	boundary("a step", 102.9, 103.1, func(x float64) bool { return len(history(level(100), level(x)).Changes) > 0 })
	boundary("undone", 97.2, 97, func(x float64) bool { return history(level(100), level(80), level(x)).Changes[0].Lasts })
	boundary("a blip", 102.9, 103.1, func(x float64) bool { return len(history(level(100), []float64{50}, level(x)).Changes) > 0 })
	boundary("a step between two builds", 107.9, 108.3, func(x float64) bool { return len(history([]float64{100, x}).Changes) > 0 })
	boundary("a step amid noise", 1.108, 1.112, func(x float64) bool {
		return len(history([]float64{100, 104, 99, 103, 98, 102 * x, 99 * x, 103 * x, 100 * x}).Changes) > 0
	})
	boundary("builds that lead", 2, 3, func(x float64) bool { return history(level(100)[:int(x)]).Leads() })
}
