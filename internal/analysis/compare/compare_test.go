package compare_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/analysis/compare"
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/sweeptest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

func run(t *testing.T, rows record.Rows, q view.Comparison) compare.Result {
	t.Helper()
	result := compare.Run(dataset.Of(rows), q)
	if len(result.Unfit) > 0 {
		t.Fatal(result.Unfit)
	}
	if _, err := json.Marshal(result.Comparison); err != nil {
		t.Fatalf("the result holds NaN or infinity: %v", err)
	}
	return result
}

// says fails unless the words of the result hold each phrase.
func says(t *testing.T, r compare.Result, phrases ...string) {
	t.Helper()
	text := strings.Join(append([]string{r.Empty, r.Document.Headline, r.Document.Lead}, r.Document.Notes...), "\n")
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in\n%s", phrase, text)
		}
	}
}

// repeats returns n lines, in which %g stands for values a tenth of a percent apart, with the median given.
func repeats(n int, line string, median float64) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = fmt.Sprintf(line, median+median*(float64(i)-float64(n-1)/2)/1000)
	}
	return lines
}

func rowsOf(groups ...[]string) record.Rows { return sweeptest.Rows(slices.Concat(groups...)...) }

func TestASweepIsProposedAndDrawn(t *testing.T) {
	r := run(t, sweeptest.Sweep(120), view.Comparison{})
	if got, want := fmt.Sprint(r.Chosen), "{decode_tps eng old [model N]}"; got != want {
		t.Fatalf("proposed %s, want %s", got, want)
	}
	says(t, r, "as fast as old", "better at every one", "also differ in prec (q8 against q4)")
	if ratio, _ := r.Rows[6].Ratio.Num(); !r.Rows[6].Geomean || math.Abs(ratio-1.2) > 0.02 {
		t.Errorf("closing row: %+v", r.Rows[6])
	}
	if len(r.Document.Figures) != 3 {
		t.Errorf("prefill, decode and total are not together: %v", r.Document.Figures)
	}
	charts, dots := r.Document.Sections[0].Charts, 0
	for _, c := range charts {
		for _, s := range c.Series {
			if s.Shape == doc.Dots {
				dots += len(s.Points)
			}
		}
	}
	if len(charts) != 2 || charts[1].Title != "large" || charts[1].X.Title != "Prompt tokens" || dots != 120 {
		t.Errorf("%d charts with %d dots", len(charts), dots)
	}
}

func TestRowsForPrograms(t *testing.T) {
	r := run(t, sweeptest.Rows("eng=a N=512 x=10", "eng=b N=512 x=20", "eng=a N=1024 x=10", "eng=b N=1024 x=80"), view.Comparison{Value: "x"})
	lines := strings.Split(string(r.AppendJSONL(nil)), "\n")
	if want := `{"key":{"N":512},"side":"b","n":1,"median":20,"base_n":1,"base_median":10,"ratio":2,"verdict":"unsure","runs_needed":6}`; lines[0] != want {
		t.Errorf("got %s, want %s", lines[0], want)
	}
	if want := `{"key":{},"side":"b","ratio":4,"verdict":"unsure","geomean":true,"settings":2}`; lines[2] != want {
		t.Errorf("got %s, want %s", lines[2], want)
	}
	says(t, r, "from single runs", "a guess from its name")
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		value string
		n     int
		side  float64
		want  compare.Verdict
	}{
		{"decode_tps", 6, 130, compare.Better},
		{"total_s", 6, 130, compare.Worse},
		{"total_s", 4, 70, compare.Better},
		{"decode_tps", 6, 100, compare.Same},
		{"decode_tps", 5, 100, compare.Unsure},
		{"decode_tps", 3, 200, compare.Unsure},
	} {
		row := run(t, rowsOf(repeats(c.n, "eng=a "+c.value+"=%g", 100), repeats(c.n, "eng=b "+c.value+"=%g", c.side)), view.Comparison{}).Rows[0]
		if row.Verdict != c.want || row.Low.Present() != (c.n >= 6) || c.want == compare.Unsure && row.RunsNeeded != c.n+1 {
			t.Errorf("%+v: got %+v", c, row)
		}
	}
}

func TestTheGateTurnsRoundWhereLessIsBetter(t *testing.T) {
	rows := sweeptest.Rows("eng=a decode_tps=100 total_s=10", "eng=b decode_tps=80 total_s=12.5")
	for _, value := range []string{"decode_tps", "total_s"} {
		r := run(t, rows, view.Comparison{Value: value})
		if failures := r.Below(0.81, nil); len(failures) != 1 || !strings.Contains(failures[0], "b is 0.800× as good as eng a") || len(r.Below(0.79, nil)) > 0 {
			t.Errorf("%s: got %v", value, failures)
		}
	}
	if len(run(t, sweeptest.Rows("decode_tps=1"), view.Comparison{}).Below(0.5, nil)) == 0 {
		t.Error("the gate passes with nothing to compare")
	}
}

func TestCaveats(t *testing.T) {
	rows := rowsOf(
		repeats(10, "eng=a N=512 decode_tps=%g", 100), repeats(10, "eng=b N=512 decode_tps=%g", 200),
		repeats(10, "eng=a N=1024 decode_tps=%g", 100), repeats(10, "eng=b N=1024 decode_tps=%g", 200),
		repeats(4, "eng=a N=2048 decode_tps=%g", 100), repeats(4, "eng=b N=2048 decode_tps=%g", 90),
		repeats(10, "eng=a N=4096 decode_tps=%g", 100))
	says(t, run(t, rows, view.Comparison{}), "eng b decodes 1.53× as fast as eng a", "from 0.90× to 2.00×", "It is behind only at N 2,048.",
		"b lacks 1 setting that eng a has, which the ratio leaves out: N 4,096", "only 4 runs at N 2,048")
	says(t, run(t, rows, view.Comparison{Match: []string{}}), "Runs that differ in N are pooled")

	rows = sweeptest.Rows("eng=a prefill_s=1 decode_s=2 total_s=8", "eng=b prefill_s=1 decode_s=1 total_s=2")
	says(t, run(t, rows, view.Comparison{}), "b wins by 4.00× on total time but by 1.50× on prefill and decode alone")
	rows = sweeptest.Rows("eng=a prefill_s=1 decode_s=3 total_s=14", "eng=b prefill_s=1 decode_s=1 total_s=12")
	if notes := run(t, rows, view.Comparison{}).Document.Notes; len(notes) > 0 {
		t.Errorf("equal time outside prefill and decode explains a difference: %v", notes)
	}
}

func serverLog(name string, setup record.Setup, depth, speed float64) *record.Table {
	b := record.NewBuilder(name)
	addStart(b, setup, depth, speed)
	return b.Finish()
}

func addStart(b *record.Builder, setup record.Setup, depth, speed float64) {
	b.Declare("llama-server", record.Traits{Class: record.Server})
	scope := b.NewSetup("llama.cpp", 1)
	*scope.Setup() = setup
	for i := range 8 {
		d := b.Draft("llama-server", record.Request, b.Count(record.Request)+1)
		d.Scope = scope
		d.SetText(record.RequestID, fmt.Sprint(i))
		d.Set(record.ContextTokens, depth+float64(i))
		d.Set(record.DecodeTPS, speed+float64(i)/10)
		b.Add(d)
	}
}

func TestTwoServerLogs(t *testing.T) {
	before, after := record.Setup{Build: "b1", GPULayers: 20, Layers: 33, Threads: 8}, record.Setup{Build: "b1", GPULayers: 33, Layers: 33}
	r := run(t, record.All(serverLog("logs/after.log", after, 900, 60), serverLog("logs/before.log", before, 30000, 20)), view.Comparison{})
	says(t, r, "after.log decodes 2.97× as fast as before.log, but on different work", "context depth 904 against 30,004",
		"The setups differ in layers on the GPU (all against 20 of 33).")
	if table := r.Document.Sections[2].Tables[0]; len(table.Rows) != 1 || table.Rows[0].Cells[2].Text != "20 of 33" {
		t.Errorf("the setups: %+v", table.Rows)
	}

	b := record.NewBuilder("one.log")
	addStart(b, before, 900, 20)
	addStart(b, after, 900, 60)
	addStart(b, before, 900, 20)
	says(t, run(t, record.All(b.Finish()), view.Comparison{}), "setup 2 decodes 2.97× as fast as setup 1\n", "from 8 and 16 requests")
}

func TestPointsWithinARequestAreNotRepeats(t *testing.T) {
	r := run(t, record.All(
		sweeptest.Table("a.log", repeats(20, "kind=progress request=1 decode_tps=%g", 50)...),
		sweeptest.Table("b.log", repeats(20, "kind=progress request=1 decode_tps=%g", 60)...)), view.Comparison{})
	if row := r.Rows[0]; row.N != 1 || row.Verdict != compare.Unsure {
		t.Errorf("got %+v", row)
	}
}

func benchTable(heading string, prefill, decode float64, footer string) string {
	return fmt.Sprintf(`%s
| model         |     size | params | backend | ngl |  test |          t/s |
| ------------- | -------: | -----: | ------- | --: | ----: | -----------: |
| wren 3B Q4_0  | 1.80 GiB | 3.10 B | CUDA    |  99 | pp512 | %.2f ± 12.00 |
| wren 3B Q4_0  | 1.80 GiB | 3.10 B | CUDA    |  99 | tg128 | %.2f ± 0.50 |

%s
`, heading, prefill, decode, footer)
}

func TestTwoPastedTablesGiveAVerdict(t *testing.T) {
	for headline, log := range map[string]string{
		"after decodes 1.10× as fast as before":        benchTable("## before", 2000, 100, "") + benchTable("## after", 3000, 110, ""),
		"build b7002 decodes 1.10× as fast as build b": benchTable("", 2000, 100, "build: 1a2b3c4 (7001)") + benchTable("", 3000, 110, "build: 5d6e7f8 (7002)"),
		"table 2 decodes 1.10× as fast as table 1":     benchTable("", 2000, 100, "") + benchTable("", 3000, 110, ""),
	} {
		r := run(t, logtest.Rows(t, log), view.Comparison{})
		says(t, r, headline, "better, beyond chance", "Welch")
		if f := r.Document.Figures; len(f) != 2 || f[0].Value != "1.50×" {
			t.Errorf("%s: prefill is not beside decode: %v", headline, f)
		}
	}
}

func TestResultsThatOnlyTheirPlaceTellsApart(t *testing.T) {
	rows := sweeptest.Rows("kind=summary concurrency=1 ttft_s=1", "kind=summary concurrency=8 ttft_s=2", "",
		"kind=summary concurrency=1 ttft_s=2", "kind=summary concurrency=8 ttft_s=4")
	says(t, run(t, rows, view.Comparison{}), "table 2 takes 2.00× the time to first token of table 1")
}

func TestSummariesServeWhereOnlyOneSourceListsItsRuns(t *testing.T) {
	const summary = "kind=summary runs=5 decode_tps_sd=1 decode_tps="
	r := run(t, record.All(sweeptest.Table("a.json", summary+"100", "decode_tps=99", "decode_tps=101"), sweeptest.Table("b.md", summary+"120")), view.Comparison{})
	if row := r.Rows[0]; row.N != 5 || row.BaseN != 5 || row.Verdict != compare.Better {
		t.Errorf("got %+v", row)
	}
}

func TestTheBaseline(t *testing.T) {
	for want, lines := range map[string][]string{
		"mid":    {"eng=top decode_tps=9", "eng=low decode_tps=1", "eng=mid decode_tps=5"},
		"stock":  {"eng=tuned decode_tps=9", "eng=stock decode_tps=1"},
		"2":      {"threads=8 decode_tps=9", "threads=2 decode_tps=1"},
		"(none)": {"fa=1 decode_tps=9", "decode_tps=1"},
	} {
		if got := run(t, sweeptest.Rows(lines...), view.Comparison{}).Chosen.Base; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := run(t, sweeptest.Sweep(120), view.Comparison{Base: "large"}).Chosen.By; got != "model" {
		t.Errorf("a model as the baseline compares across %s", got)
	}
	rows := record.All(sweeptest.Table("out/x.log", "decode_tps=1"), sweeptest.Table("out/y.log", "decode_tps=2"))
	if got := run(t, rows, view.Comparison{Base: "y.log"}).Chosen.Base; got != "out/y.log" {
		t.Errorf("a file's name without its folder chose %s", got)
	}
}

func TestAWrongChoiceListsTheRightOnes(t *testing.T) {
	for want, q := range map[string]view.Comparison{
		`"engine"; the fields are`:                        {By: "engine"},
		`"speed"; the fields are`:                         {Value: "speed"},
		`"M"; the fields are`:                             {Match: []string{"M"}},
		`"older"; the baselines on offer are old and new`: {By: "eng", Base: "older"},
	} {
		r := compare.Run(dataset.Of(sweeptest.Sweep(120)), q)
		if len(r.Unfit) != 1 || !strings.Contains(r.Unfit[0].Error(), want) || fmt.Sprint(r.Chosen) != "{decode_tps eng old [model N]}" {
			t.Errorf("%+v: got %v, and %v", q, r.Unfit, r.Chosen)
		}
	}
}

func TestNothingToCompareSaysWhy(t *testing.T) {
	says(t, run(t, record.Rows{}, view.Comparison{}), "no measurements")
	says(t, run(t, sweeptest.Rows("decode_tps=1", "decode_tps=2"), view.Comparison{}), "only one side")
	says(t, run(t, sweeptest.Sweep(120), view.Comparison{By: "output_tokens"}), "the same output tokens (128)")
	says(t, run(t, sweeptest.Sweep(120), view.Comparison{By: "line"}), "has 120 values")
	says(t, run(t, sweeptest.Sweep(20_002), view.Comparison{By: "eng", Match: []string{"line"}}), "makes 10,001 settings")
	says(t, run(t, record.All(
		sweeptest.Table("a.log", "model=p decode_tps=1", "model=q decode_tps=1"),
		sweeptest.Table("b.log", "model=r decode_tps=1")), view.Comparison{}), "share no setting: a.log has model p and model q, while b.log has model r")
}

func TestOddNumbersStayFinite(t *testing.T) {
	values := []float64{0, -5, 1e-320, 3, 1.7e308}
	for _, a := range values {
		for _, b := range values {
			for _, line := range []string{"total_s=%g", "kind=summary runs=5 total_s_sd=1e300 total_s=%g"} {
				r := run(t, rowsOf(repeats(7, "eng=a "+line, a/2), repeats(7, "eng=b "+line, b/2)), view.Comparison{By: "eng"})
				if text := fmt.Sprint(r.Document, r.Below(1, nil)); strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
					t.Errorf("%v against %v: %s", b, a, text)
				}
			}
		}
	}
}

func TestEverySampleComparesAcrossAllThatIsOffered(t *testing.T) {
	for _, name := range logtest.Samples(t) {
		rows := logtest.Rows(t, logtest.Sample(t, name))
		for _, by := range run(t, rows, view.Comparison{}).Bys {
			if r := run(t, rows, view.Comparison{By: by.Name}); (r.Empty == "") == (len(r.Rows) == 0) {
				t.Errorf("%s across %s: %d rows, and %q", name, by.Name, len(r.Rows), r.Empty)
			}
		}
	}
}

func BenchmarkRun(b *testing.B) {
	for rows := sweeptest.Sweep(1e6); b.Loop(); {
		compare.Run(dataset.Of(rows), view.Comparison{})
	}
}

func TestAPanelWithOneSizeHasBars(t *testing.T) {
	var lines [][]string
	for _, setting := range []string{"model=small N=512", "model=small N=1024", "model=small N=2048", "model=large N=512"} {
		lines = append(lines, repeats(6, "eng=old "+setting+" decode_tps=%g", 50), repeats(6, "eng=new "+setting+" decode_tps=%g", 60))
	}
	charts := run(t, rowsOf(lines...), view.Comparison{}).Document.Sections[0].Charts
	if len(charts) != 2 || charts[0].Series[0].Shape != doc.Line || charts[1].Series[0].Shape != doc.Bars || charts[1].Title != "large, N 512" {
		t.Errorf("got %+v", charts)
	}
}

func TestSidesTimedByDifferentTools(t *testing.T) {
	var tables []*record.Table
	for _, format := range []string{"llama-cli", "llama-server"} {
		b := record.NewBuilder(format + ".log")
		b.Declare(format, record.Traits{Class: record.ClientApp})
		d := b.Draft(format, record.Request, 1)
		d.Set(record.DecodeTPS, 50)
		b.Add(d)
		tables = append(tables, b.Finish())
	}
	says(t, run(t, record.All(tables...), view.Comparison{}), "different tools (llama-server against llama-cli)")
}

func TestAChoiceThatNoLongerFitsResetsOnlyItself(t *testing.T) {
	rows := sweeptest.Rows("eng=vz decode_tps=9", "eng=a decode_tps=1 memory_bytes=4", "eng=b decode_tps=2 memory_bytes=8")
	r := compare.Run(dataset.Of(rows), view.Comparison{Value: "memory_bytes", By: "eng", Base: "vz"})
	if len(r.Unfit) != 1 || fmt.Sprint(r.Chosen) != "{memory_bytes eng a []}" || r.Rows[0].Median != 8 {
		t.Errorf("chose %v, after %v", r.Chosen, r.Unfit)
	}
}

func TestOffMarksABaselineExceptInAFileName(t *testing.T) {
	files := record.All(sweeptest.Table("monday.log", "decode_tps=1"), sweeptest.Table("day-off.log", "decode_tps=2"))
	if got := run(t, files, view.Comparison{}).Chosen.Base; got != "monday.log" {
		t.Errorf("the baseline is %s", got)
	}
	if got := run(t, sweeptest.Rows("fa=on decode_tps=2", "fa=off decode_tps=1"), view.Comparison{}).Chosen.Base; got != "off" {
		t.Errorf("the baseline is %s", got)
	}
}

func closing(r compare.Result) compare.Row { return r.Rows[len(r.Rows)-1] }

func TestSingleRunsAreTestedAsPairs(t *testing.T) {
	for _, c := range []struct {
		ratios []float64
		want   compare.Verdict
	}{
		{[]float64{2, 2.02}, compare.Unsure},
		{[]float64{2, 2.02, 1.97}, compare.Better},
		{[]float64{0.9, 0.91, 0.88, 0.9}, compare.Worse},
		{[]float64{2, 0.6, 1.5, 0.9}, compare.Unsure},
		{[]float64{1.005, 1.005, 1.005, 1.005}, compare.Same},
	} {
		var lines []string
		for i, ratio := range c.ratios {
			lines = append(lines, fmt.Sprintf("eng=a N=%d decode_tps=%d", 512<<i, 90-10*i), fmt.Sprintf("eng=b N=%d decode_tps=%g", 512<<i, ratio*float64(90-10*i)))
		}
		if got := closing(run(t, sweeptest.Rows(lines...), view.Comparison{By: "eng", Match: []string{"N"}})); got.Verdict != c.want {
			t.Errorf("%v: got %+v", c.ratios, got)
		}
	}
}

func TestSameMeansWithinThreePercent(t *testing.T) {
	for reach, want := range map[float64]compare.Verdict{2.9: compare.Same, 3.1: compare.Unsure} {
		// Five runs a side reach 2.306 × sd × √(2/5).
		summary := fmt.Sprintf("kind=summary runs=5 decode_tps=100 decode_tps_sd=%g eng=", reach/1.4585)
		if got := closing(run(t, sweeptest.Rows(summary+"a", summary+"b"), view.Comparison{By: "eng"})); got.Verdict != want {
			t.Errorf("±%g%%: got %+v", reach, got)
		}
	}
}

func TestWorkDiffersFromAQuarterApart(t *testing.T) {
	for tokens, differs := range map[int]bool{1250: false, 1251: true} {
		rows := sweeptest.Rows("eng=a output_tokens=1000 total_s=1", fmt.Sprintf("eng=b output_tokens=%d total_s=2", tokens))
		if got := run(t, rows, view.Comparison{By: "eng"}).Document.Headline; strings.Contains(got, "different work") != differs {
			t.Errorf("%d tokens: %s", tokens, got)
		}
	}
}

func TestFailedRunsAreLeftOutAndFailTheGate(t *testing.T) {
	log := func(good, failed int) string {
		return strings.Repeat("eng=a decode_tps=9 total_s=5 status=ok\n", 8) + strings.Repeat("eng=b decode_tps=9 total_s=5 status=ok\n", good) + strings.Repeat("eng=b decode_tps=0 total_s=0.3 status=failed\n", failed)
	}
	q := view.Comparison{By: "eng", Value: "total_s"}
	r := run(t, logtest.Rows(t, log(3, 5)), q)
	says(t, r, "Failed runs are left out: 5 of 8 for eng b.")
	if row := r.Rows[0]; row.N != 3 || row.Median != 5 || len(r.Below(0.9, nil)) != 1 {
		t.Errorf("got %+v, and the gate says %v", row, r.Below(0.9, nil))
	}
	for good, fails := range map[int]bool{48: true, 49: false} {
		if reasons := run(t, logtest.Rows(t, log(good, 1)), q).Below(0.9, nil); len(reasons) > 0 != fails {
			t.Errorf("1 of %d failed: the gate says %v", good+1, reasons)
		}
	}
}

func TestTheGateFailsASideThatBrokeOrLacksSettings(t *testing.T) {
	before := sweeptest.Table("before.log", "N=512 decode_tps=9", "N=1024 decode_tps=8")
	after := sweeptest.Table("after.log", "N=512 decode_tps=9", "N=1024 decode_tps=8")
	crash := func(source string) []doc.Finding {
		return []doc.Finding{{Failure: doc.Died, Title: "Out of memory", At: doc.Ref{Source: source, Line: 3}}}
	}
	for _, c := range []struct {
		rows     record.Rows
		findings []doc.Finding
		want     string
	}{
		{record.All(before, after), crash("before.log"), ""},
		{record.All(before, after), crash("after.log"), "after.log failed at line 3: Out of memory."},
		{record.All(before, sweeptest.Table("after.log", "N=512 decode_tps=9")), nil, "after.log lacks 1 setting that before.log has, which the ratio leaves out: N 1,024."},
		{record.All(before, after, sweeptest.Table("third.log", "kind=event")), nil, "Left out for having no runs with decode speed: third.log."},
	} {
		if got := strings.Join(run(t, c.rows, view.Comparison{By: "source", Match: []string{"N"}}).Below(0.9, c.findings), " "); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestTheAnswer(t *testing.T) {
	rows := sweeptest.Rows("eng=a prefill_s=1 decode_s=2 total_s=8", "eng=b prefill_s=1 decode_s=1 total_s=2")
	if a := compare.Answer(dataset.Of(rows), view.Comparison{By: "eng"}); a == nil || !strings.Contains(a.Detail, "4.00× on total time but by 1.50×") {
		t.Errorf("got %+v", a)
	}
	a := compare.Answer(dataset.Of(sweeptest.Sweep(120)), view.Comparison{})
	if want := "new decodes 1.20× as fast as old, and wins at all 6 settings."; a == nil || a.Text != want {
		t.Errorf("got %+v, want %s", a, want)
	}
	if a := compare.Answer(dataset.Of(sweeptest.Rows("context_tokens=512 decode_tps=9", "context_tokens=1024 decode_tps=8")), view.Comparison{}); a != nil {
		t.Errorf("a sweep of depths is answered with %+v", a)
	}
}

func TestUnlikeResultsAreMatchedByTheirOrderAndTheOldestBuildIsTheBaseline(t *testing.T) {
	const result = "kind=summary runs=5 decode_tps_sd=0.1 "
	r := run(t, sweeptest.Rows(result+"build=b11 decode_tps=2", result+"build=b11 decode_tps=24", result+"build=b9 decode_tps=20", result+"build=b9 decode_tps=24"), view.Comparison{})
	if len(r.Rows) != 3 || r.Chosen.Base != "b9" || r.Rows[0].Median+r.Rows[1].Median != 26 {
		t.Errorf("chose %v, and got %+v", r.Chosen, r.Rows)
	}
}

func TestManyBuildsAreHeadedByTheirStep(t *testing.T) {
	var lines []string
	for i, speed := range []float64{50, 50.4, 50.1, 40.2, 40, 39.8} {
		lines = append(lines, fmt.Sprintf("kind=summary runs=5 decode_tps_sd=0.1 build=b%d decode_tps=%g", i+1, speed))
	}
	says(t, run(t, sweeptest.Rows(lines...), view.Comparison{By: "build"}), "Build b4 lowered decode speed by 20%\n")
}

func TestOnlyTwoHeadingsAreAComparisonUnasked(t *testing.T) {
	before, after := benchTable("## before", 2000, 100, ""), benchTable("## after", 3000, 110, "")
	for log, leads := range map[string]bool{before + after: true, before + after + benchTable("## one more try", 900, 60, ""): false} {
		if a := compare.Answer(dataset.Of(logtest.Rows(t, log)), view.Comparison{}); (a != nil) != leads {
			t.Errorf("got %+v for\n%s", a, log)
		}
	}
}
