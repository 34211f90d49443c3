package rank_test

import (
	"fmt"
	"slices"
	"testing"

	"tokscope/internal/analysis/decision/rank"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

func TestThresholds(t *testing.T) {
	boundary := logtest.Boundaries(t)
	steps := func(speeds ...float64) rank.Ranking {
		var results []result
		for i, tps := range speeds {
			results = append(results, result{"Q4_0", 0, 128 * (i + 1), 1000, tps})
		}
		return rankingOf(t, nil, results...)
	}
	prefilling := func(tps float64) doc.Document {
		return rankingOf(t, nil, result{"Q4_0", 0, 512, 1000, 50}, result{"Q4_0", 0, 1024, tps, 40}).Document()
	}
	boundary("a cliff", 60, 59.9, func(x float64) bool { return len(steps(100, 100, x).Cliffs()) > 0 })
	boundary("holding up before it", 89.9, 90, func(x float64) bool { return len(steps(100, x, 10).Cliffs()) > 0 })
	boundary("a phase worth naming", 1050, 1051, func(x float64) bool { return logtest.Says(prefilling(x), "For prefill alone") })
	boundary("rows", 10, 11, func(x float64) bool {
		return logtest.Says(steps(slices.Repeat([]float64{50}, int(x))...).Document(), "These are 10 of")
	})
	boundary("a turn's tokens", 0.9, 1, func(x float64) bool {
		return len(rankingOf(t, map[view.Input]string{"prompt": fmt.Sprint(x)}, sweep...).Mistakes()) == 0
	})
}
