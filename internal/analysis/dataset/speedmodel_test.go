package dataset_test

import (
	"fmt"
	"math"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/dev/sweeptest"
	"tokscope/internal/model/record"
)

func TestTheSpeedModelExplainsDepthLoadAndDraftsButNotAStall(t *testing.T) {
	const stalled = 17
	var lines []string
	for i := range 60 {
		depth, streams, accepted := float64(i*7919%60*1500), float64(1+i%4), float64(i*31%70)
		speed := 50 / (1 + depth/70000) / (0.6 + 0.4*streams) / (1 - accepted/100)
		if i == stalled {
			speed /= 5
		}
		lines = append(lines, fmt.Sprintf("context_tokens=%g concurrency=%g output_tokens=100 draft_accepted=%g draft_rate=%g decode_tps=%g",
			depth, streams, accepted, accepted/100, speed))
	}
	rows := sweeptest.Rows(lines...)
	for i, got := range dataset.FitSpeed(rows, record.DecodeTPS).Relative(rows) {
		want := 1.0
		if i == stalled {
			want = 0.2
		}
		if math.Abs(got/want-1) > 0.02 {
			t.Errorf("request %d runs at %.3f of the expected speed, want %g", i, got, want)
		}
	}
}
