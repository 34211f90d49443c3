package overview

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A loadTest is one result of a load generator.
type loadTest struct {
	record.Row
	name string // tells it from the others
	line string // is shared by the tests that differ only in their load
}

// perUser is one user's decode speed: as printed, or else one over the time per token.
func perUser(r record.Row) (float64, bool) {
	if tps, _ := dataset.Centre(r, record.DecodeTPS); tps > 0 {
		return tps, true
	}
	for _, f := range []record.Field{record.TPOTS, record.ITLS} {
		if seconds, _ := dataset.Centre(r, f); seconds > 0 {
			return 1 / seconds, true
		}
	}
	return 0, false
}

func loadTestContent(g *dataset.Group) content {
	tests := nameTests(g)
	c := content{subject: "Load test"}
	var charts []doc.Chart
	switch len(tests) {
	case 0:
		return c
	case 1:
		c.figures, charts = oneTestFigures(tests[0].Row), oneTestCharts(tests[0].Row, g.Completed)
	default:
		c.figures, charts = manyTestsFigures(tests, g.Runs), manyTestsCharts(tests)
	}
	c.sections = []doc.Section{{Charts: charts, Tables: slices.Concat(testTable(tests, g.Runs.Len()), percentileTable(tests))}}
	return c
}

const maxTests = 500

// nameTests labels the tests by their settings, and by their load if that varies.
func nameTests(group *dataset.Group) []loadTest {
	var tests []loadTest
	var load record.Field
	results := group.Runs
	for _, f := range []record.Field{record.OfferedRate, record.Concurrency} {
		// A test that names no load was run with no limit.
		if values := results.Nums(f); len(values) > 1 && 2*len(values) >= results.Len() && slices.Min(values) < slices.Max(values) {
			load = f
		}
	}
	var others []string
	for _, s := range group.Design().Settings {
		if load == 0 || !s.Is(load.Name()) {
			others = append(others, s.Name)
		}
	}
	for _, g := range results.Slice(0, min(results.Len(), maxTests)).GroupBy(others...) {
		for r := range g.Rows.All() {
			t := loadTest{Row: r, line: dataset.KeyLabel(others, g.Key)}
			t.name = t.line
			if load != 0 {
				t.name = human.Join(", ", t.line, loadLabel(r, load))
			}
			tests = append(tests, t)
		}
	}
	uses := map[string]int{}
	for _, t := range tests {
		uses[t.name]++
	}
	for i, t := range tests {
		if uses[t.name] > 1 {
			tests[i].name = human.Join(", ", t.name, "test "+strconv.Itoa(i+1))
		}
		if load == 0 {
			tests[i].line = tests[i].name
		}
	}
	return tests
}

const noLimit = "no limit"

func loadLabel(r record.Row, load record.Field) string {
	v, ok := r.Num(load)
	switch {
	case !ok:
		return noLimit
	case load == record.OfferedRate:
		return human.Bare(record.Count, v) + " req/s offered"
	}
	return dataset.Label(load.Name(), r.Value(load))
}

func speedFigures(r record.Row) []figure {
	var figures []figure
	if tps, ok := r.Num(record.OutputThroughput); ok {
		note := "over all users"
		if rate, ok := r.Num(record.RequestRate); ok {
			note += "; " + human.In(record.PerSecond, rate)
		}
		figures = append(figures, newFigure("Output throughput", record.TokensPerSecond, tps, note))
	}
	if tps, ok := perUser(r); ok {
		note := "mean TPOT " + human.Seconds(1/tps)
		if perToken, _ := dataset.Centre(r, record.TPOTS); r.Has(record.DecodeTPS) && math.Abs(tps*perToken-1) > 1e-6 {
			note = "as printed"
		}
		figures = append(figures, newFigure("Per-user speed", record.TokensPerSecond, tps, note))
	}
	return figures
}

func oneTestFigures(r record.Row) []figure {
	figures := slices.Concat(speedFigures(r), latencyFigure(r, "TTFT", record.TTFTS), latencyFigure(r, "End-to-end latency", record.TotalS))
	if runs, ok := r.Num(record.Runs); ok {
		var notes []string
		if seconds, ok := r.Num(record.WindowS); ok {
			notes = append(notes, "in "+human.Seconds(seconds))
		}
		if failed := r.Or(record.FailedRuns, 0); failed > 0 {
			notes = append(notes, human.Count(failed)+" more failed")
		}
		figures = append(figures, newFigure("Requests", record.Count, runs, human.Join("; ", notes...)))
	}
	return figures
}

// typical is the median where the test gives one, since a few slow requests bend the mean.
func typical(r record.Row, f record.Field) (v float64, name string, ok bool) {
	if v, ok := r.Num(f.With(record.Median)); ok {
		return v, "median", true
	}
	v, ok = r.Num(f)
	return v, "mean", ok
}

func latencyFigure(r record.Row, label string, f record.Field) []figure {
	v, note, ok := typical(r, f)
	if !ok {
		return nil
	}
	if p99, ok := r.Num(f.With(record.P99)); ok {
		note += "; p99 " + human.Seconds(p99)
	}
	return []figure{newFigure(label, record.Seconds, v, note)}
}

// manyTestsFigures are those of the test with the highest throughput, so that they belong together.
func manyTestsFigures(tests []loadTest, results record.Rows) []figure {
	peak := slices.MaxFunc(tests, func(a, b loadTest) int {
		return cmp.Compare(a.Or(record.OutputThroughput, 0), b.Or(record.OutputThroughput, 0))
	})
	figures := slices.Concat(speedFigures(peak.Row), latencyFigure(peak.Row, "TTFT", record.TTFTS))
	for i := range figures {
		figures[i].Note = human.Join("; ", "in that test", figures[i].Note)
	}
	which := "highest of "
	if !peak.Has(record.OutputThroughput) {
		which = "first of "
	}
	if len(figures) > 0 {
		figures[0].Note = human.Join(": ", which+human.Plural(len(tests), "test"), dataset.Clip(peak.name))
	}
	note := ""
	if runs := results.Sum(record.Runs); runs > 0 {
		note = human.Plural(runs, "request")
	}
	if failed := results.Sum(record.FailedRuns); failed > 0 {
		note = human.Join("; ", note, human.Count(failed)+" more failed")
	}
	return append(figures, countFigure("Tests", results.Len(), note))
}

func testAt(t loadTest) doc.Ref { return doc.RefTo(t.Row) }

func testTable(tests []loadTest, total int) []doc.Table {
	of := func(title string, f record.Field) column[loadTest] {
		return numberColumn(title, f.Unit(), func(t loadTest) (float64, bool) { return t.Num(f) })
	}
	return tableOf("Load tests", "test", tests, total, testAt,
		textColumn("Test", func(t loadTest) string { return t.line }),
		of("Concurrency", record.Concurrency), of("Offered", record.OfferedRate), of("Achieved", record.RequestRate),
		of("Requests", record.Runs), of("Failed", record.FailedRuns), of("Length", record.WindowS),
		of("Input", record.InputThroughput), of("Output", record.OutputThroughput),
		numberColumn("Per-user speed", record.TokensPerSecond, func(t loadTest) (float64, bool) { return perUser(t.Row) }),
		of("Draft acceptance", record.DraftRate))
}

// statistics are what a load test may give of a latency, from the least to the greatest.
var statistics = []struct {
	name string
	stat record.Stat
}{{"min", record.Min}, {"median", record.Median}, {"mean", record.Mean}, {"p95", record.P95}, {"p99", record.P99}, {"max", record.Max}}

func percentileTable(tests []loadTest) []doc.Table {
	type entry struct {
		loadTest
		field record.Field
	}
	var entries []entry
	for _, f := range latencies {
		for _, t := range tests {
			if _, ok := dataset.Centre(t.Row, f); ok {
				entries = append(entries, entry{t, f})
			}
		}
	}
	columns := []column[entry]{
		textColumn("Latency", func(e entry) string { return e.field.Title() }), textColumn("Test", func(e entry) string { return e.name }),
	}
	for _, s := range statistics {
		columns = append(columns, numberColumn(s.name, record.Seconds, func(e entry) (float64, bool) { return e.Num(e.field.With(s.stat)) }))
	}
	return tableOf("Latency percentiles", "row", entries, len(entries), func(e entry) doc.Ref { return testAt(e.loadTest) }, columns...)
}
