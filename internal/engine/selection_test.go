package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

func twoEngines() *Engine {
	var log strings.Builder
	for run := range 16 {
		fmt.Fprintf(&log, "run=%d engine=%s decode_tps=%.1f\n", run/2, []string{"heron", "egret"}[run%2], float64(40+40*(run%2))+float64(run/2%3)/10)
	}
	return loaded("runs.log", log.String())
}

func TestMarkingRunsLeavesTheStoredRecordsAlone(t *testing.T) {
	e := twoEngines()
	plain := must(e.Dataset(view.View{}))
	marked := must(e.Dataset(view.View{Warmup: "run=0", Discard: "run=7"}))
	if got := marked.Measured(record.DecodeTPS.Name()).LeftOut(); got != "2 warm-up and 2 discarded left out" {
		t.Errorf("marked: %s", got)
	}
	if role := plain.All.At(0).Role(); role != record.Measured {
		t.Errorf("the first run has become %s", role)
	}
}

func TestTheOverviewFollowsTheBaseline(t *testing.T) {
	e := twoEngines()
	for _, base := range []string{"heron", "egret", "heron"} {
		d := must(e.Overview(ctx, view.View{Compare: view.Comparison{Base: base}}))
		if !strings.Contains(d.Answer.Text, "as fast as "+base) {
			t.Errorf("against %s: %s", base, d.Answer.Text)
		}
	}
}

func TestAZoomKeepsTheDiagnosis(t *testing.T) {
	e := loaded("a.log", logtest.Sample(t, "llamacpp/server-b9222-collapse.log"))
	whole := must(e.Findings(view.View{}))
	drop := whole[slices.IndexFunc(whole, func(f doc.Finding) bool { return f.ID == doc.IDDecodeDrop })]
	data := must(e.Dataset(view.View{}))
	slow, _ := data.Time(data.All.Where(func(r record.Row) bool { return r.Line() == drop.At.Line }).At(0))
	zoomed := must(e.Findings(view.View{Time: &view.Span{From: slow - 1, To: slow + 5}}))
	if !slices.ContainsFunc(zoomed, func(f doc.Finding) bool { return f.Title == drop.Title && f.Detail == drop.Detail }) {
		t.Errorf("the zoom finds %+v", zoomed)
	}
}

func TestAPatternThatIsGoneResetsOnlyItself(t *testing.T) {
	got := must(twoEngines().Explore(ctx, view.View{Question: view.Question{Pattern: "step <*> loss <*>", X: "engine", Chart: "box"}}))
	if q := got.Chosen; q.Pattern != "" || q.X != "engine" || q.Chart != "box" || !strings.Contains(got.Document.Notes[0], "pattern") {
		t.Errorf("chose %+v, with the notes %q", q, got.Document.Notes)
	}
}
