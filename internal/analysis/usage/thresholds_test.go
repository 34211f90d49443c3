package usage_test

import (
	"fmt"
	"slices"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/usage"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/sweeptest"
	"tokscope/internal/model/doc"
)

func TestThresholds(t *testing.T) {
	boundary := logtest.Boundaries(t)
	section := func(lines ...[]string) doc.Section {
		return usage.Section(dataset.Of(sweeptest.Rows(slices.Concat(lines...)...)))
	}
	window := func(n float64, at string, waiting float64) []string {
		return logtest.Lines(n, "format=vllm kind=interval window_s=10 time_s=%s output_throughput=50 running=4 waiting=%g", at, waiting)
	}
	lasting := func(seconds float64) doc.Section {
		return section(window(1, "10", 0), window(1, fmt.Sprint(seconds), 0))
	}
	boundary("requests", 19, 20, func(x float64) bool {
		return section(logtest.Lines(x, "format=llama-server request=# total_s=1")).Title != ""
	})
	boundary("a queue", 1, 2, func(x float64) bool { return logtest.Says(section(window(x, "#0", 1)).Text, "Queueing began") })
	boundary("by hour", 3600, 3601, func(x float64) bool { return logtest.Says(lasting(x), "Usage by hour") })
	boundary("days on offer", 86_400, 86_401, func(x float64) bool { return logtest.Says(lasting(x).Controls, "day") })
	boundary("by day", 48*3600, 48*3600+1, func(x float64) bool { return logtest.Says(lasting(x), "Usage by day") })
	boundary("rows", 48, 49, func(x float64) bool {
		return logtest.Says(section(logtest.Lines(x, "format=llama-server request=# client=c# total_s=1")), "the busiest 48")
	})
}
