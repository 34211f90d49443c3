package capacity_test

import (
	"fmt"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/sweeptest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

func TestThresholds(t *testing.T) {
	boundary := logtest.Boundaries(t)
	answer := func(inputs map[view.Input]string, tests ...string) *doc.Answer {
		return sweepOf(inputs, sweeptest.Table("a", tests...)).Document().Answer
	}
	limit := map[view.Input]string{"max-ttft": "1s"}
	rivals := func(throughput float64) *doc.Answer {
		return answer(nil, test(1, 100, 1, "engine=a"), test(8, 1000, 1, "engine=a"), test(1, 100, 1, "engine=b"), test(8, throughput, 1, "engine=b"))
	}
	boundary("a limit", 1.01, 1, func(x float64) bool {
		return logtest.Says(answer(limit, test(1, 100, 0.1, ""), test(8, 700, x, "")).Text, "takes 8")
	})
	boundary("failed requests", 2, 1, func(x float64) bool {
		return logtest.Says(answer(limit, test(1, 100, 0.1, ""), test(8, 700, 0.1, fmt.Sprint("failed_runs=", x))).Text, "takes 8")
	})
	boundary("a tie", 979, 980, func(x float64) bool { return logtest.Says(rivals(x), "does as well") })
	boundary("loads in between", 2, 3, func(x float64) bool {
		return logtest.Says(answer(limit, test(1, 100, 0.1, ""), test(int(x), 700, 2, "")), "in between")
	})
	boundary("a third decimal", 0.361, 0.359, func(x float64) bool {
		return logtest.Says(answer(map[view.Input]string{"price": fmt.Sprint(x)}, test(1, 100, 1, ""), test(8, 1000, 1, "")), "$0.100 per")
	})
}
