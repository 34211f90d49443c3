package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/model/view"
)

func TestATrainingLogOpensOnItsLoss(t *testing.T) {
	var log strings.Builder
	for step := 1; step <= 40; step++ {
		fmt.Fprintf(&log, "2026-03-02 09:00:%02d INFO step %d loss %.2f\n", step, 10*step, 80/float64(step))
	}
	e := loaded("train.log", log.String())
	charts := must(e.Overview(ctx, view.View{})).Sections[0].Charts
	if len(charts) != 1 || charts[0].X.Title != "step" {
		t.Fatalf("the first charts are %+v", charts)
	}
	if last := charts[0].Series[0].Points[39]; last.X != 400 || last.Y != 2 {
		t.Errorf("the last point is %+v", last)
	}
	if offered := must(e.Explore(ctx, view.View{})).Patterns; !slices.Equal(offered, []string{"step <*> loss <*>"}) {
		t.Errorf("Explore offers %q", offered)
	}
	if columns := must(e.Records(ctx, view.View{}, 0, 1)).Columns; !slices.Contains(columns, "message") {
		t.Errorf("Records opens with %q", columns)
	}
}

func TestNumbersThatCountNothingAreNotCharted(t *testing.T) {
	var log strings.Builder
	for i := range 40 {
		fmt.Fprintf(&log, "2026-03-02 09:00:%02d INFO opened port %d for user %d\n", i, 4000+i, i*7%5)
	}
	if first := must(loaded("a.log", log.String()).Overview(ctx, view.View{})).Sections[0]; first.Title == "Progress" {
		t.Errorf("got %+v", first)
	}
}
