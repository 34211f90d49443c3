package overview

import (
	"slices"
	"strings"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/hardware"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/sweeptest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

func overviewOf(lines ...[]string) doc.Document {
	return Build(dataset.Of(sweeptest.Rows(slices.Concat(lines...)...)), nil, hardware.Report{})
}

// requests returns n requests to a server, with some fields.
func requests(n float64, fields string, args ...any) []string {
	return logtest.Lines(n, "format=llama-server request=# "+fields, args...)
}

func TestThresholdsOfWording(t *testing.T) {
	boundary := logtest.Boundaries(t)
	change := func(ratios ...float64) string {
		words, _ := changeOf(ratios)
		return words
	}
	boundary("a rise", 1.03, 1.031, func(x float64) bool { return logtest.Says(change(x), "rises") })
	boundary("a fall", 0.97, 0.969, func(x float64) bool { return logtest.Says(change(x), "falls") })
	boundary("a factor", 1.99, 2, func(x float64) bool { return logtest.Says(change(x), "×") })
	boundary("scattered", 2.4, 2.41, func(x float64) bool { return logtest.Says(change(1.2, x), "up to") })
	boundary("opposite rises", 1.1, 1.101, func(x float64) bool { return change(0.8, x) == "" })
	boundary("opposite falls", 0.9, 0.899, func(x float64) bool { return change(x, 1.2) == "" })
	boundary("kJ", 9999, 1e4, func(x float64) bool { return logtest.Says(withUnit(record.Joules, x), "kJ") })
	boundary("MJ", 9_999_999, 1e7, func(x float64) bool { return logtest.Says(withUnit(record.Joules, x), "MJ") })
	boundary("mW", 1, 0.999, func(x float64) bool { return logtest.Says(withUnit(record.Watts, x), "mW") })
	boundary("whole speeds", 9.49, 9.5, func(x float64) bool { return whole(x) == "10" })
	boundary("a long id", 14, 15, func(x float64) bool { return logtest.Says(shortID(strings.Repeat("a", int(x))), `"…aaaaaaaa"`) })
	boundary("a family's words", 1, 2, func(x float64) bool { return withoutFamily(strings.Repeat("a-", int(x))+"b", "a-a-c") == "b" })
	boundary("a spread", 0.49, 0.5, func(x float64) bool {
		return result{spread: interval, value: 1000, low: 1000, high: 1000 + x}.spreadText() != ""
	})
	boundary("overlap", 10.1, 10, func(x float64) bool { return result{low: 9, high: 10}.overlaps(result{low: x, high: 11}) })
}

func TestThresholdsOfAxes(t *testing.T) {
	boundary := logtest.Boundaries(t)
	axis := func(sizes ...float64) doc.Axis {
		a, _ := sizeAxisFor(doc.Axis{}, sizes)
		return a
	}
	doubling := []float64{0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048}
	panel := func(x, top float64) doc.Chart {
		pair := []doc.Chart{{Series: []doc.Series{{Points: []doc.Point{{X: x, Y: top}}}}}, {Series: []doc.Series{{Points: []doc.Point{{X: 100, Y: 100}}}}}}
		return asPanels(pair)[0]
	}
	boundary("skew", 11.9, 12, func(x float64) bool { return axis(1, 2, 3, x).Log })
	boundary("sizes", 3, 4, func(x float64) bool { return axis([]float64{1, 10, 100, 1000}[:int(x)]...).Log })
	boundary("categories", 13, 12, func(x float64) bool { return axis(slices.Clone(doubling[:int(x)])...).Categories != nil })
	boundary("from zero", 25, 24.9, func(x float64) bool { return panel(x, 100).X.Min == 0 })
	boundary("one range", 20, 20.1, func(x float64) bool { return panel(50, x).Y.Max == 100 })
}

func TestThresholdsOfTraffic(t *testing.T) {
	boundary := logtest.Boundaries(t)
	depths := func(from, to float64) doc.Document {
		return overviewOf(requests(2, "context_tokens=%g decode_tps=50", from), requests(2, "context_tokens=%g decode_tps=40", to))
	}
	replies := func(short, tokens float64) doc.Document {
		return overviewOf(requests(short, "output_tokens=%g decode_tps=90", tokens), requests(3, "output_tokens=100 decode_tps=50"))
	}
	boundary("short replies", 2, 3, func(x float64) bool { return logtest.Says(replies(x, 15).Figures, "median of 3 requests") })
	boundary("a short reply", 16, 15, func(x float64) bool { return logtest.Says(replies(3, x).Figures, "median of 3 requests") })
	boundary("p95", 19, 20, func(x float64) bool { return logtest.Says(overviewOf(requests(x, "ttft_s=#")).Figures, "p95") })
	boundary("a folded table", 20, 21, func(x float64) bool { return logtest.Says(overviewOf(requests(x, "ttft_s=#")), "Each request") })
	boundary("rows", 60, 61, func(x float64) bool { return logtest.Says(overviewOf(requests(x, "ttft_s=#")), "The Records tab has") })
	boundary("dots", 3, 4, func(x float64) bool {
		return logtest.Says(overviewOf(requests(x, "ttft_s=#")), "first token of each request")
	})
	boundary("a trend line", 200, 201, func(x float64) bool {
		return logtest.Says(overviewOf(requests(x, "ttft_s=#")), "median of this stretch")
	})
	boundary("range of depths", 899, 900, func(x float64) bool { return logtest.Says(depths(500, x), "against context depth") })
	boundary("ratio of depths", 12_999, 13_000, func(x float64) bool { return logtest.Says(depths(10_000, x), "against context depth") })
	boundary("a log axis", 1000, 1001, func(x float64) bool {
		return logtest.Says(overviewOf(requests(2, "prompt_tokens=10 prefill_tps=50"), requests(2, "prompt_tokens=%g prefill_tps=50", x)), `"Log":true`)
	})
	boundary("shared", 1, 2, func(x float64) bool {
		return logtest.Says(overviewOf(requests(2, "decode_tps=50 concurrency=%g", x)).Figures, "per request")
	})
	boundary("a cache that is not used", 1, 2, func(x float64) bool {
		return logtest.Says(overviewOf(requests(x, "prompt_tokens=9 cached_tokens=0")).Figures, "Prompt cache")
	})
	boundary("the busiest model", 2, 3, func(x float64) bool {
		return logtest.Says(overviewOf(requests(x, "model=m# decode_tps=50")).Figures, "busiest")
	})
	boundary("series", 8, 9, func(x float64) bool {
		return logtest.Says(overviewOf(requests(x, "model=m# ttft_s=1")), "Only the first models")
	})
}

func TestThresholdsOfWindowsAndSensors(t *testing.T) {
	boundary := logtest.Boundaries(t)
	windows := func(n float64, after string, running float64) []string {
		return logtest.Lines(n, "format=vllm kind=interval window_s=10 time_s=%s#0 output_throughput=50 running=%g", after, running)
	}
	window := func(at float64) []string {
		return logtest.Lines(1, "format=vllm kind=interval window_s=10 time_s=%g output_throughput=50 running=1", at)
	}
	periods := func(d doc.Document) int {
		tables := d.Exhibits().Tables
		return len(tables[slices.IndexFunc(tables, func(t doc.Table) bool { return t.Title == "Busy periods" })].Rows)
	}
	boundary("steady windows", 3, 4, func(x float64) bool { return logtest.Says(overviewOf(windows(x, "", 2)).Figures, "Per-request speed") })
	boundary("range of loads", 14, 15, func(x float64) bool {
		return logtest.Says(overviewOf(windows(9, "", 10), windows(9, "1", x)), "speed against concurrency")
	})
	boundary("a lull", 85, 86, func(x float64) bool { return periods(overviewOf(windows(3, "", 1), window(x))) == 2 })
	boundary("under load", 0.49, 0.5, func(x float64) bool {
		return logtest.Says(overviewOf(logtest.Lines(2, "kind=sample clock_mhz=900 gpu_util=%g", x)).Figures, "under load")
	})
	boundary("watt hours", 359, 360, func(x float64) bool {
		return logtest.Says(overviewOf(logtest.Lines(2, "kind=sample time_s=#0 power_w=%g", x)).Figures, "Wh")
	})
}

func TestThresholdsOfBenchmarks(t *testing.T) {
	boundary := logtest.Boundaries(t)
	results := func(engines float64, sizes ...float64) (lines []string) {
		for _, size := range sizes {
			lines = append(lines, logtest.Lines(engines, "kind=summary engine=e# context_tokens=%g decode_tps=#%g", size, size)...)
		}
		return lines
	}
	repeats := func(settings, runs float64) (lines []string) {
		for i := range int(runs) {
			lines = append(lines, logtest.Lines(settings, "model=m# output_tokens=100 decode_tps=#0.%d", i)...)
		}
		return lines
	}
	boundary("bars", 30, 31, func(x float64) bool { return logtest.Says(overviewOf(results(x, 1)), "The first 30 of") })
	boundary("lines", 16, 17, func(x float64) bool { return logtest.Says(overviewOf(results(x, 1, 2)), "The first 16 of") })
	boundary("repeats for steadiness", 2, 3, func(x float64) bool { return logtest.Says(overviewOf(repeats(5, x)), "How steady") })
	boundary("runs for steadiness", 4, 5, func(x float64) bool { return logtest.Says(overviewOf(repeats(2, x)), "How steady") })
	boundary("an interval", 5, 6, func(x float64) bool { return logtest.Says(overviewOf(repeats(2, x)), "95% interval") })
}

func TestHowMuchIsShown(t *testing.T) {
	boundary := logtest.Boundaries(t)
	grid := func(models, engines float64) (lines []string) {
		for m := range int(models) {
			for _, size := range []int{1, 2} {
				lines = append(lines, logtest.Lines(engines, "kind=summary model=m%d engine=e# context_tokens=%d decode_tps=#%d", m, size, size)...)
			}
		}
		return lines
	}
	starts := func(n float64) []doc.Card {
		b := record.NewBuilder("a.log")
		for i := range int(n) {
			setup := b.NewSetup(record.EngineLlamaCpp, i+1).Setup()
			setup.Context, setup.Slots = 512*(i+1), 1
		}
		return setupCards(dataset.Of(record.All(b.Finish())))
	}
	marked := func(n float64) int {
		finding := doc.Finding{At: doc.Ref{Source: "a.log", Line: 1}, Mark: doc.FindingMark{Label: "here"}}
		return len(marks(slices.Repeat([]doc.Finding{finding}, int(n)), sweeptest.Rows(requests(1, "")...), position))
	}
	named := func(length float64) []doc.Figure {
		return overviewOf(logtest.Lines(2, "kind=summary model=%s# engine=%s# decode_tps=#0", strings.Repeat("m", 35), "e"), logtest.Lines(1, "kind=summary model=%s1 engine=%s decode_tps=90", strings.Repeat("m", 35), strings.Repeat("e", int(length)))).Figures
	}
	points := func(n float64) []string {
		return logtest.Lines(n, "format=llama-server kind=progress request=1 phase=decode output_tokens=#00 decode_tps=50")
	}
	boundary("panels", 6, 7, func(x float64) bool { return logtest.Says(overviewOf(grid(x, 2)), "the best two and the worst") })
	boundary("cards", 6, 7, func(x float64) bool { return logtest.Says(starts(x), "Not shown") })
	boundary("marks", 13, 12, func(x float64) bool { return marked(x) == int(x) })
	boundary("a setting's label", 35, 34, func(x float64) bool { return logtest.Says(named(x), "eeee") })
	boundary("points of a request", 2, 3, func(x float64) bool { return logtest.Says(overviewOf(points(x)), "within each request") })
	boundary("traces", 6, 5, func(x float64) bool { return len(highest(int(x), func(int) float64 { return 1 })) == int(x) })
	boundary("bars of stages", 13, 12, func(x float64) bool {
		return len(traffic{requests: sweeptest.Rows(requests(x, "decode_s=1")...)}.timeSpent()) > 0
	})
	boundary("meters", 1, 2, func(x float64) bool {
		return logtest.Says(metersSection(sweeptest.Rows(logtest.Lines(x, "kind=summary meter=m# power_w=9")...), nil).Text, "do not add up")
	})
	boundary("a start as a clock", 20.4, 20.5, func(x float64) bool {
		return logtest.Says(overviewOf(requests(1, "time_s=0.6 total_s=0.5"), requests(1, "time_s=%g total_s=0.5", x)), `"0:00"`)
	})
}

func TestTestsWithNoThroughputHaveNoHighest(t *testing.T) {
	group := dataset.Of(sweeptest.Rows(logtest.Lines(2, "kind=summary runs=9 concurrency=# ttft_s=#")...)).Measured(record.TTFTS.Name())
	if note := manyTestsFigures(nameTests(group), group.Runs)[0].Note; note != "first of 2 tests: concurrency 1" {
		t.Errorf("got %q", note)
	}
}
