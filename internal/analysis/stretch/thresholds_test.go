package stretch_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stretch"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/sweeptest"
	"tokscope/internal/model/view"
)

// amid returns a record a second: calm ones, then some with other fields, then as many calm ones again.
func amid(calm float64, usual string, n float64, fields string, args ...any) *dataset.Dataset {
	lines := slices.Concat(logtest.Lines(math.Ceil(calm/2), "%s", usual), logtest.Lines(n, fields, args...), logtest.Lines(calm/2, "%s", usual))
	for i := range lines {
		lines[i] = fmt.Sprintf("%s time_s=%d", lines[i], i)
	}
	return dataset.Of(sweeptest.Rows(lines...))
}

func TestThresholdsOfAnIncident(t *testing.T) {
	boundary := logtest.Boundaries(t)
	const ok, window = "kind=row http_status=200 total_s=0.1", "format=vllm kind=interval running=%g waiting=%g"
	found := func(data *dataset.Dataset) bool { return len(stretch.Incidents(data.Systems()[0])) > 0 }
	calm := fmt.Sprintf(window, 1.0, 0.0)
	boundary("status", 499, 500, func(x float64) bool { return found(amid(200, ok, 40, "kind=row http_status=%g", x)) })
	boundary("too many requests", 428, 429, func(x float64) bool { return found(amid(200, ok, 40, "kind=row http_status=%g", x)) })
	boundary("seconds", 30, 31, func(x float64) bool { return found(amid(200, ok, x, "kind=row http_status=500")) })
	boundary("share of the log", 39, 40, func(x float64) bool { return found(amid(x, ok, 40, "kind=row http_status=500")) })
	boundary("slow", 0.5, 0.51, func(x float64) bool { return found(amid(200, ok, 40, "kind=row http_status=200 total_s=%g", x)) })
	boundary("noticeably slow", 0.2, 0.21, func(x float64) bool {
		return found(amid(200, "kind=row http_status=200 total_s=0.01", 40, "kind=row http_status=200 total_s=%g", x))
	})
	boundary("running beside a queue", 41, 40, func(x float64) bool { return found(amid(200, calm, 40, window, x, 10.0)) })
	boundary("a queue beside others", 17, 18, func(x float64) bool { return found(amid(200, fmt.Sprintf(window, 1.0, 2.0), 40, window, 1.0, x)) })
}

func TestThresholdsOfAChange(t *testing.T) {
	boundary := logtest.Boundaries(t)
	changed := func(usual string, n float64, fields string, args ...any) string {
		data := amid(200, "format=llama-server "+usual, n, "format=llama-server "+fields, args...)
		return stretch.Summary(stretch.Changes(data, data.All, view.Span{From: 99.5, To: 99.5 + n}))
	}
	boundary("a figure", 124, 126, func(x float64) bool { return changed("decode_tps=100", 20, "decode_tps=%g", x) != "" })
	boundary("a factor", 199, 200, func(x float64) bool { return logtest.Says(changed("decode_tps=100", 20, "decode_tps=%g", x), "×") })
	boundary("a share", 0.599, 0.601, func(x float64) bool { return changed("draft_rate=0.5", 20, "draft_rate=%g", x) != "" })
	boundary("records of a figure", 3, 4, func(x float64) bool { return changed("decode_tps=#", x, "decode_tps=500") != "" })
	boundary("records of a category", 3, 4, func(x float64) bool { return logtest.Says(changed("client=a", x, "client=b"), "from b") })
}

func TestThresholdsOfShares(t *testing.T) {
	boundary := logtest.Boundaries(t)
	// logOf returns 2,000 records of a site, one a second. In every hundred, so many have some fields: usual, and inside from 1,000 to 1,200.
	logOf := func(usual, inside float64, with, without string) *dataset.Dataset {
		lines := make([]string, 2000)
		for i := range lines {
			share, fields := usual, without
			if i >= 1000 && i < 1200 {
				share = inside
			}
			if float64(i*37%100) < share {
				fields = with
			}
			lines[i] = fmt.Sprintf("kind=row time_s=%d %s", i, fields)
		}
		return dataset.Of(sweeptest.Rows(lines...))
	}
	summary := func(data *dataset.Dataset) string {
		return stretch.Summary(stretch.Changes(data, data.All, view.Span{From: 1000, To: 1199}))
	}
	fails := func(usual, inside float64) bool {
		return len(stretch.Incidents(logOf(usual, inside, "http_status=500", "http_status=200").Systems()[0])) > 0
	}
	crowded := func(n float64) string {
		return summary(dataset.Of(sweeptest.Rows(slices.Concat(logtest.Lines(2000, "kind=row time_s=#"), logtest.Lines(n, "kind=row time_s=1100"))...)))
	}
	rising := func(step float64) bool {
		lines := make([]string, 600)
		for i := range lines {
			waiting := float64(i%2) * 4
			if i >= 300 && i < 420 {
				waiting = math.Round(step * float64(i-299))
			}
			lines[i] = fmt.Sprintf("format=vllm kind=interval time_s=%d running=1 waiting=%g", 10*i, waiting)
		}
		return len(stretch.Incidents(dataset.Of(sweeptest.Rows(lines...)).Systems()[0])) > 0
	}
	boundary("times the usual share", 29, 31, func(x float64) bool { return logtest.Says(summary(logOf(10, x, "client=a", "client=b")), "from a") })
	boundary("points more", 69, 71, func(x float64) bool { return logtest.Says(summary(logOf(40, x, "client=a", "client=b")), "from a") })
	boundary("beyond chance", 4, 5, func(x float64) bool { return logtest.Says(summary(logOf(1, x, "client=a", "client=b")), "from a") })
	boundary("a rate", 197, 198, func(x float64) bool { return logtest.Says(crowded(x), "a minute") })
	boundary("times the usual failures", 49, 50, func(x float64) bool { return fails(5, x) })
	boundary("evidence", 3, 4, func(x float64) bool { return fails(0, x) })
	boundary("a queue's growth", 1.623, 1.629, func(x float64) bool { return rising(x) })
}

func TestCancelledRequestsDidNotFail(t *testing.T) {
	for status, want := range map[string]int{"failed": 1, "cancelled": 0} {
		data := amid(200, "format=ollama-server http_status=200", 40, "format=ollama-server http_status=500 status=%s", status)
		if got := stretch.Incidents(data.Systems()[0]); len(got) != want {
			t.Errorf("%s: got %d incidents", status, len(got))
		}
	}
}
