package dataset_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/dev/sweeptest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

func kinds(tables ...*record.Table) []dataset.Kind {
	var all []dataset.Kind
	for _, g := range dataset.Of(record.All(tables...)).Groups() {
		all = append(all, g.Kind)
	}
	return all
}

func TestAReportHasTwoToSixteenSections(t *testing.T) {
	for sections, want := range map[int]dataset.Kind{1: dataset.Traffic, 2: dataset.Report, 16: dataset.Report, 17: dataset.Benchmark} {
		lines := grid(sections, 2, func(i, j int) string { return fmt.Sprintf("section=part%c decode_tps=%d", 'a'+i, 50+j) })
		if got := kinds(sweeptest.Table("a.json", lines...)); !slices.Equal(got, []dataset.Kind{want}) {
			t.Errorf("%d sections are %v", sections, got)
		}
	}
}

func TestTablesMergeWhereTwoThirdsOfTheirFieldsAgree(t *testing.T) {
	for fields, want := range map[string]int{"a=1 b=1 z=1": 1, "a=1 b=1 c=1 y=1 z=1": 2} {
		first := sweeptest.Table("a.csv", "kind=summary decode_tps=5 a=1 b=1 c=1 d=1 e=1")
		if got := kinds(first, sweeptest.Table("b.csv", "kind=summary decode_tps=6 "+fields)); len(got) != want {
			t.Errorf("with %s there are %d groups", fields, len(got))
		}
	}
}

func TestAccessLinesGiveWayWhereHalfAreTimed(t *testing.T) {
	for accessLines, want := range map[int]int{4: 2, 5: 7} {
		lines := slices.Concat(slices.Repeat([]string{"format=llama-server prefill_s=1 output_tokens=9"}, 2),
			slices.Repeat([]string{"format=ollama-server total_s=2"}, accessLines))
		if got := dataset.Of(sweeptest.Rows(lines...)).Groups()[0].Runs.Len(); got != want {
			t.Errorf("%d access lines make %d requests", accessLines, got)
		}
	}
}

func TestAFilterChoosesWhatIsShown(t *testing.T) {
	all := sweeptest.Rows(
		"kind=progress request=1 decode_tps=50", "kind=progress request=1 decode_tps=10", "request=1 prompt_tokens=4000", "",
		"kind=progress request=2 decode_tps=50", "request=2 prompt_tokens=10")
	whole := dataset.Of(all)
	d := whole.Select(all.Where(func(r record.Row) bool { return r.Or(record.PromptTokens, 0) > 2000 }), dataset.Named{})
	if d.Shown().Len() != 3 || d.Systems()[0] != whole.Systems()[0] || d.Systems()[0].Rows.Len() != 5 {
		t.Errorf("%d records are shown", d.Shown().Len())
	}
	for line, want := range map[int]bool{2: true, 4: true, 5: false} {
		if got := d.Shows(doc.Finding{At: doc.Ref{Source: "a.log", Line: line}}); got != want {
			t.Errorf("a finding at line %d is shown: %v", line, got)
		}
	}
}

func TestAnApplicationThatMentionsTokensIsAnOrdinaryLog(t *testing.T) {
	for others, want := range map[int]bool{2: true, 3: false} {
		lines := strings.Repeat("level=info total_s=2 output_tokens=5\n", 2) + strings.Repeat("kind=event level=info\n", others)
		if got := dataset.IsInference(sweeptest.Rows(strings.Split(lines, "\n")...)); got != want {
			t.Errorf("with %d other lines: %v", others, got)
		}
	}
}

func TestThreeRunsOfOneSizeAreABenchmark(t *testing.T) {
	for runs, want := range map[int]dataset.Kind{2: dataset.Traffic, 3: dataset.Benchmark} {
		lines := slices.Repeat([]string{"prompt_tokens=512 output_tokens=128 decode_tps=50"}, runs)
		if got := kinds(sweeptest.Table("a.log", lines...)); got[0] != want {
			t.Errorf("%d runs are %v", runs, got)
		}
	}
}

func TestAZoomChoosesAmongRequestsWithNoClock(t *testing.T) {
	d := dataset.Of(sweeptest.Rows("request=1 total_s=10", "kind=progress request=2", "request=2 total_s=5", "request=3 total_s=5"))
	shown := d.Within(d.All, &view.Span{From: 11, To: 14})
	if !d.EndToEnd() || shown.Len() != 2 || shown.At(0).Line() != 2 {
		t.Errorf("%d records are in the zoom", shown.Len())
	}
}
