package overview_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/analysis/overview"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/sweeptest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// sweepLog has 2 models, 2 engines and 3 sizes, with 7 runs of each around a known median.
func sweepLog() string {
	var b strings.Builder
	second := 0
	line := func(kind, rest string) {
		second += 5
		fmt.Fprintf(&b, "%s 10:%02d:%02d %s\n", kind, second/60, second%60, rest)
	}
	for m, model := range []string{"small", "large"} {
		for n, size := range []int{512, 2048, 4096} {
			for e, engine := range []string{"fast", "slow"} {
				run := func(kind string, factor float64) {
					tps := factor * float64(400-100*n) / float64((m+1)*(e+1))
					line(kind, fmt.Sprintf("host=m1 engine=%s model=%s prompt_tokens=%d output_tokens=128 prefill_tps=%.2f decode_tps=%.2f", engine, model, size, 10*tps, tps))
				}
				run("WARM", 9)
				for _, factor := range []float64{1, 0.99, 1.01, 0.98, 1.02, 0.995, 1.005} {
					run("RUN", factor)
				}
				if m == 1 && n == 1 && e == 1 {
					run("DISCARD", 0.1)
					line("WAIT", "load=3.5 idle=14 therm=0")
				}
			}
		}
	}
	return b.String()
}

func TestSweep(t *testing.T) {
	table := logtest.Read(t, sweepLog())
	d := build(table)
	wantFigures(t, d, "Decode: 400.0 tok/s (fastest of 12 settings: small, fast, prompt tokens 512)", "Prefill: 4,000 tok/s",
		"Runs: 84 (12 warm-up and 1 discarded left out)")
	wantTable(t, d, "Results by setting", "Model|engine|Prompt tokens|Decode tok/s|Prefill tok/s|Runs", "small|fast|512|400.0 ±2.0%|4,000 ±2.0%|7")
	wantText(t, d, "Decode speed typically falls by 50% from 512 to 4,096 prompt tokens.")
	small, large := chartNamed(t, d, "small"), chartNamed(t, d, "large")
	if slow := large.Series[1]; slow.Name != "slow" || slow.Colour != small.Series[1].Colour || !slices.Equal(heights(slow), []float64{100, 75, 50}) {
		t.Errorf("the large model's second line is %+v", slow)
	}
	steady := chartNamed(t, d, "Each run's decode speed against the median of its setting")
	for _, s := range steady.Series {
		if most := slices.Max(heights(s)); len(s.Points) != 42 || math.Abs(most-0.02) > 1e-9 {
			t.Errorf("%s has %d runs, up to %v from their medians", s.Name, len(s.Points), most)
		}
	}
	for _, label := range []string{"discarded", "waits"} {
		if !slices.ContainsFunc(steady.Marks, func(m doc.Mark) bool { return m.Label == label }) {
			t.Errorf("no mark %q in %+v", label, steady.Marks)
		}
	}
	if want := []doc.Fact{{Label: "host", Value: "m1"}, {Label: "output_tokens", Value: "128"}}; len(d.Cards) != 1 || !slices.Equal(d.Cards[0].Facts, want) {
		t.Errorf("cards: %+v", d.Cards)
	}
	if got := overview.About(table); got != "2 models · 84 runs; 12 warm-up and 1 discarded left out · 98 lines" {
		t.Errorf("About: %s", got)
	}
}

func TestBenchmarkTableIsNotPooledWithItsRuns(t *testing.T) {
	s := newSource("a.json", "llama-bench")
	for i, depth := range []float64{0, 4096, 8192} {
		for _, ph := range [][2]record.Field{{record.PromptTokens, record.PrefillTPS}, {record.OutputTokens, record.DecodeTPS}} {
			tps := float64(60 - 10*i)
			if ph[1] == record.PrefillTPS {
				tps *= 20
			}
			s.add(record.Summary, numbers{record.ContextTokens: depth, ph[0]: 128, ph[1]: tps, ph[1].With(record.SD): 2, record.Runs: 3}, nil)
			for _, off := range []float64{-1, -1, 2} {
				s.add(record.Request, numbers{record.ContextTokens: depth, ph[0]: 128, ph[1]: tps + off}, nil)
			}
		}
	}
	d := build(s.table())
	wantFigures(t, d, "Decode: 60.0 tok/s (fastest of 3 settings: context depth 0)", "Prefill: 1,200 tok/s", "Results: 6 (each of 3 runs)")
	wantTable(t, d, "Results by setting", "Context depth|Decode tok/s|Prefill tok/s|Runs", "0|60.0 ± 2.00|1,200 ± 2.00|3", "4,096|50.0 ± 2.00|1,000 ± 2.00|3")
	if p := chartNamed(t, d, "Decode speed against context depth").Series[0].Points[2]; p.X != 8192 || p.Low != 38 || p.High != 42 {
		t.Errorf("the deepest point is %+v", p)
	}
}

func TestTwoTablesWithTheSameRowNamesAreNotPooled(t *testing.T) {
	const head = "Precision | Generation tok/sec | Memory GB | Origin\n--- | --- | --- | ---\n"
	d := build(logtest.Read(t, head+"q8 | 90 | 5 | x/tiny-8\nq4 | 130 | 3 | x/tiny-4\nq3 | 140 | 2 | x/tiny-3\n\n"+head+"q8 | 30 | 33 | x/huge-8\nq4 | 50 | 18 | x/huge-4\n"))
	wantFigures(t, d, "Decode: 140.0 tok/s (fastest of 5 settings: x/tiny-3, q3)", "Memory: 33.0 GB")
}

func TestCountlessSettingsStayBounded(t *testing.T) {
	s := newSource("a.csv", "table")
	for i := range 20_000 {
		s.add(record.Summary, numbers{record.ContextTokens: float64(8 * i), record.DecodeTPS: 100 - float64(i)/400}, nil)
	}
	d := build(s.table())
	wantFigures(t, d, "Decode: 100.0 tok/s")
	if c := d.Sections[0].Charts[0]; len(c.Series[0].Points) > 4000 || !strings.Contains(c.Note, "20,000") {
		t.Errorf("%d points; note %q", len(c.Series[0].Points), c.Note)
	}
}

func TestBatchSizes(t *testing.T) {
	s := newSource("a.md", "llama-batched-bench")
	for streams, tps := range map[float64]float64{1: 50, 2: 90, 4: 160} {
		s.add(record.Summary, numbers{record.Concurrency: streams, record.OutputThroughput: tps, record.DecodeTPS: tps / streams}, nil)
	}
	d := build(s.table())
	wantFigures(t, d, "Output throughput: 160.0 tok/s (fastest of 3 settings: concurrency 4)", "Decode: 50.0 tok/s (fastest of 3 settings: concurrency 1)")
	if p := chartNamed(t, d, "Throughput against per-user speed").Series[0].Points[2]; p.X != 40 || p.Y != 160 {
		t.Errorf("four streams are at %+v", p)
	}
}

func TestReportInSections(t *testing.T) {
	s := newSource("a.json", "json")
	for range 3 {
		s.add(record.Request, numbers{record.LoadS: 0.4, record.PromptTokens: 20, record.PrefillS: 0.1, record.OutputTokens: 200, record.DecodeS: 4, record.TotalS: 4.6},
			texts{record.Section: "long"})
		s.add(record.Request, numbers{record.LoadS: 0.4, record.PromptTokens: 2000, record.PrefillS: 0.8, record.OutputTokens: 1, record.DecodeS: 1e-6,
			record.DecodeTPS: 1e6, record.TTFTS: 1.5}, texts{record.Section: "deep"})
	}
	s.add(record.Summary, numbers{record.PowerW: 250, record.EnergyJ: 3000, record.WindowS: 12}, texts{record.Section: "long", record.Meter: "board"})
	s.add(record.Summary, numbers{record.PowerW: 250, record.EnergyJ: 3000}, texts{record.Section: "long", record.Meter: "card 0", record.PartOf: "board"})
	d := build(s.table())
	wantFigures(t, d, "Decode: 50.0 tok/s (median of 3 runs in “long”; 3 one-token rates set aside)", "Prefill: 2,500 tok/s (median of 3 runs in “deep”)",
		"TTFT: 1.50 s", "Power: 250.0 W", "Runs: 6 (in 2 sections)")
	wantTable(t, d, "Meters", "Section|Meter|Mean W|Energy J|Per token J|Window", "long|board|250.0|3,000|5.00|12.0 s")
	if n := len(tableNamed(t, d, "Meters").Rows); n != 1 {
		t.Errorf("%d meters; a breakdown must not count again", n)
	}
	var got []string
	for _, s := range chartNamed(t, d, "Time to first token").Series {
		got = append(got, fmt.Sprintf("%s %.2f", s.Name, heights(s)))
	}
	if want := []string{"load [0.40 0.40]", "prefill [0.10 0.80]", "the rest [0.10 0.30]"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestNoiseIsNotDescribedAsATrend(t *testing.T) {
	s := newSource("a.md", "llama-bench")
	for i, tps := range []float64{180, 200} {
		s.add(record.Summary, numbers{record.ContextTokens: 128 * float64(i), record.DecodeTPS: tps, record.DecodeTPS.With(record.SD): 40}, nil)
	}
	if text := build(s.table()).Sections[0].Text; text != "" {
		t.Errorf("180 ± 40 and 200 ± 40 are described as %q", text)
	}
}

func TestTheLeastTimeIsTheFastest(t *testing.T) {
	s := newSource("a.csv", "table")
	for model, seconds := range map[string]float64{"small": 102, "large": 572} {
		s.add(record.Request, numbers{record.TotalS: seconds}, texts{record.Model: model})
	}
	wantFigures(t, build(s.table()), "Total time: 1 min 42 s (fastest of 2 settings: small)")
}

func TestABenchmarksClosingTimingIsNoRun(t *testing.T) {
	s := newSource("a.log", "llama-batched-bench")
	start := s.NewSetup("llama.cpp", 1)
	add := func(kind record.Kind, n numbers) {
		d := s.draft(kind, n, nil)
		d.Scope = start
		s.Add(d)
	}
	for streams := 1.0; streams <= 6; streams++ {
		add(record.Summary, numbers{record.Concurrency: streams, record.OutputThroughput: 100 + streams})
	}
	s.format = "llama-cli"
	add(record.Request, numbers{record.PromptTokens: 1000, record.PrefillS: 1})
	table := s.table()
	table.Formats = append(table.Formats, record.Claim{Format: "llama-batched-bench"})
	d := build(table)
	if len(d.Notes) != 1 || !strings.Contains(d.Notes[0], "adds up the whole benchmark") {
		t.Errorf("notes %q", d.Notes)
	}
}

func TestATrendIsWordedByItsSize(t *testing.T) {
	for _, c := range []struct {
		deep []float64 // each line's speed at depth, from 100
		want string
	}{
		{[]float64{97.1}, "hardly changes"},
		{[]float64{96.9}, "falls by 3%"},
		{[]float64{102.9}, "hardly changes"},
		{[]float64{103.1}, "rises by 3%"},
		{[]float64{199}, "rises by 99%"},
		{[]float64{200}, "rises 2.00×"},
		{[]float64{40, 80}, "typically falls by 40%"},
		{[]float64{39, 80}, "falls by up to 61%"},
		{[]float64{89, 109.9}, "hardly changes"},
		{[]float64{90.1, 111}, "hardly changes"},
		{[]float64{89, 111}, ""},
	} {
		var lines []string
		for i, tps := range c.deep {
			lines = append(lines, fmt.Sprintf("kind=summary engine=e%d context_tokens=0 decode_tps=100", i),
				fmt.Sprintf("kind=summary engine=e%d context_tokens=4096 decode_tps=%v", i, tps))
		}
		want := ""
		if c.want != "" {
			want = "Decode speed " + c.want + " from context depth 0 to 4,096."
		}
		if got := build(sweeptest.Table("a.md", lines...)).Sections[0].Text; got != want {
			t.Errorf("%v: got %q, want %q", c.deep, got, want)
		}
	}
}

func TestOfManyPanelsTheBestAndTheWorstAreDrawn(t *testing.T) {
	for models, want := range map[int][]string{6: {"m0", "m1", "m2", "m3", "m4", "m5"}, 7: {"m6", "m5", "m0"}} {
		var lines []string
		for i := range models * 6 {
			lines = append(lines, fmt.Sprintf("kind=summary model=m%d engine=e%d context_tokens=%d decode_tps=%d", i/6, i%2, 1024*(i/2%3), 50+i))
		}
		var got []string
		for _, c := range chartsOf(build(sweeptest.Table("a.md", lines...)))[1:] {
			got = append(got, c.Title)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%d models: drew %v", models, got)
		}
	}
}

func TestFailedRunsAreLeftOutAndCounted(t *testing.T) {
	d := build(sweeptest.Table("a.log", "model=a total_s=5", "model=a total_s=0.1 status=failed", "model=b total_s=4", "model=b total_s=4"))
	wantFigures(t, d, "Total time: 4.00 s (fastest of 2 settings: model b)", "Runs: 3 (1 failed left out)")
}
