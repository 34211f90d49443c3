package overview_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/analysis/overview"
	"tokscope/internal/dev/logtest"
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
	wantFigures(t, d, "Decode: 50.0–400 tok/s (fastest: small, fast, prompt tokens 512)", "Prefill: 500–4,000 tok/s",
		"Runs: 84 (12 warm-up and 1 discarded left out)")
	wantTable(t, d, "Results by setting", "Model|engine|Prompt tokens|Decode tok/s|Prefill tok/s|Runs", "small|fast|512|400.0 ±2.0%|4,000 ±2.0%|7")
	wantText(t, d, "clearly highest with fast at each of the 6 shared settings. Decode speed typically falls by 50% from 512 to 4,096 prompt tokens.")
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
	wantFigures(t, d, "Decode: 40.0–60.0 tok/s (fastest: context depth 0)", "Prefill: 800–1,200 tok/s", "Results: 6 (each of 3 runs)")
	wantTable(t, d, "Results by setting", "Context depth|Decode tok/s|Prefill tok/s|Runs", "0|60.0 ± 2.00|1,200 ± 2.00|3", "4,096|50.0 ± 2.00|1,000 ± 2.00|3")
	if p := chartNamed(t, d, "Decode speed against context depth").Series[0].Points[2]; p.X != 8192 || p.Low != 38 || p.High != 42 {
		t.Errorf("the deepest point is %+v", p)
	}
}

func TestTwoTablesWithTheSameRowNamesAreNotPooled(t *testing.T) {
	const head = "Precision | Generation tok/sec | Memory GB | Origin\n--- | --- | --- | ---\n"
	d := build(logtest.Read(t, head+"q8 | 90 | 5 | x/tiny-8\nq4 | 130 | 3 | x/tiny-4\nq3 | 140 | 2 | x/tiny-3\n\n"+head+"q8 | 30 | 33 | x/huge-8\nq4 | 50 | 18 | x/huge-4\n"))
	wantFigures(t, d, "Decode: 30.0–140 tok/s", "Memory: 2.00–33.0 GB")
}

func TestCountlessSettingsStayBounded(t *testing.T) {
	s := newSource("a.csv", "table")
	for i := range 20_000 {
		s.add(record.Summary, numbers{record.ContextTokens: float64(8 * i), record.DecodeTPS: 100 - float64(i)/400}, nil)
	}
	d := build(s.table())
	wantFigures(t, d, "Decode: 50.0–100 tok/s")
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
	wantFigures(t, d, "Output throughput: 50.0–160 tok/s (fastest: concurrency 4)", "Decode: 40.0–50.0 tok/s (fastest: concurrency 1)")
	if p := chartNamed(t, d, "Throughput against each user's speed").Series[0].Points[2]; p.X != 40 || p.Y != 160 {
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
		"First token: 1.50 s", "Power: 250.0 W", "Runs: 6 (in 2 sections)")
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

func TestLongTimesShareOneUnit(t *testing.T) {
	s := newSource("a.csv", "table")
	for model, seconds := range map[string]float64{"small": 102, "large": 572} {
		s.add(record.Request, numbers{record.TotalS: seconds}, texts{record.Model: model})
	}
	wantFigures(t, build(s.table()), "Total time: 102–572 s (fastest: small)")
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
	if len(d.Notes) != 1 || !strings.Contains(d.Notes[0], "adds up the whole benchmark") || !strings.HasSuffix(d.Healthy, "in 6 results.") {
		t.Errorf("notes %q; %s", d.Notes, d.Healthy)
	}
}
