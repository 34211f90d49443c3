package capacity_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/decision/capacity"
	"tokscope/internal/dev/sweeptest"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

func test(streams int, throughput, ttft float64, more string) string {
	return fmt.Sprintf("kind=summary runs=99 request_throughput=2 ttft_s=0.1 concurrency=%d output_throughput=%g ttft_s_p99=%g %s", streams, throughput, ttft, more)
}

func sweepOf(inputs map[view.Input]string, tables ...*record.Table) capacity.Sweep {
	return capacity.Of(dataset.New(record.All(tables...), view.View{Inputs: inputs}))
}

func says(t *testing.T, s capacity.Sweep, phrases ...string) {
	t.Helper()
	a := s.Document().Answer
	for _, phrase := range phrases {
		if text := a.Text + " " + a.Detail; !strings.Contains(text, phrase) {
			t.Errorf("%q is not in\n%s", phrase, text)
		}
	}
}

func TestFilesAreOneSweepInTheOrderOfTheirLoad(t *testing.T) {
	files := []*record.Table{
		sweeptest.Table("c1.json", test(1, 100, 0.1, "num_prompts=10")), sweeptest.Table("c128.json", test(128, 1050, 9, "num_prompts=1280")),
		sweeptest.Table("c16.json", test(16, 1000, 0.4, "num_prompts=160")), sweeptest.Table("c2.json", test(2, 190, 0.2, "num_prompts=20")),
	}
	says(t, sweepOf(nil, files...), "Throughput levels off at 16 concurrent requests, with 1,000 tok/s.")
	for _, inputs := range []map[view.Input]string{{"max-ttft": "500 ms", "price": "$3.60"}, {"slo": "ttft_s_p99<0.5", "price": "3.6"}} {
		s := sweepOf(inputs, files...)
		says(t, s, "takes 16 concurrent requests within your limits, at $1.00 per million", "With 128 concurrent requests it misses on TTFT. No load in between")
		rows := strings.Split(string(s.AppendJSONL(nil)), "\n")
		if want := `{"key":{},"concurrency":16,"output_throughput":1000,"meets":true,"best":true,"cost_per_million":1,"ttft_s_p99":0.4}`; rows[2] != want {
			t.Errorf("got %s, want %s", rows[2], want)
		}
		if len(s.Under(1000)) > 0 || len(s.Under(1001)) != 1 || s.Document().Sections[0].Charts[0].Limits[0].Y != 0.5 {
			t.Errorf("the gate says %v and %v", s.Under(1000), s.Under(1001))
		}
	}
}

func TestThroughputLevelsOffWithinATenthOfItsMost(t *testing.T) {
	says(t, sweepOf(nil, sweeptest.Table("a", test(1, 900, 1, ""), test(2, 1000, 1, ""))), "levels off at 1 concurrent request,")
	says(t, sweepOf(nil, sweeptest.Table("a", test(1, 899, 1, ""), test(2, 1000, 1, ""))), "still rising")
}

func TestFailuresAndMissingFiguresAreNoPass(t *testing.T) {
	limits := map[view.Input]string{"max-ttft": "1s"}
	says(t, sweepOf(limits, sweeptest.Table("a", test(1, 100, 0.1, ""), test(8, 700, 0.2, "failed_runs=1"))), "takes 8 concurrent", "may take more")
	says(t, sweepOf(limits, sweeptest.Table("a", test(1, 100, 0.1, ""), test(8, 700, 0.2, "failed_runs=2"))), "takes 1 concurrent", "misses on failed requests")
	says(t, sweepOf(map[view.Input]string{"max-tpot": "1s"}, sweeptest.Table("a", test(1, 100, 0.1, ""))), "No tested load", "TPOT not reported")
}

func TestSeriesAreComparedAtTheSameLimits(t *testing.T) {
	s := sweepOf(map[view.Input]string{"max-ttft": "1s"},
		sweeptest.Table("a.json", test(1, 100, 0.1, ""), test(8, 900, 2, "")), sweeptest.Table("b.json", test(1, 90, 0.1, ""), test(8, 600, 0.5, "")))
	says(t, s, "b.json takes 8 concurrent requests", "a.json gives 100.0 tok/s with 1 concurrent request")
}

func TestGoodputCountsTheRequestsWithinTheLimits(t *testing.T) {
	lines := slices.Concat([]string{test(4, 100, 3, "")}, slices.Repeat([]string{"ttft_s=0.5"}, 3), []string{"ttft_s=3"})
	if rows := string(sweepOf(map[view.Input]string{"max-ttft": "1s"}, sweeptest.Table("a", lines...)).AppendJSONL(nil)); !strings.Contains(rows, `"goodput":1.5`) {
		t.Errorf("got %s", rows)
	}
}

func TestInputsThatCannotBeUsedAreNamed(t *testing.T) {
	s := sweepOf(map[view.Input]string{"max-ttft": "500", "price": "free", "slo": "tfft<1"}, sweeptest.Table("a", test(1, 100, 0.1, "")))
	if got := s.Mistakes(); len(got) != 3 {
		t.Errorf("got %q", got)
	}
}
