package overview

import (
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
	if tps, _ := centre(r, record.DecodeTPS); tps > 0 {
		return tps, true
	}
	for _, f := range []record.Field{record.TPOTS, record.ITLS} {
		if seconds, _ := centre(r, f); seconds > 0 {
			return 1 / seconds, true
		}
	}
	return 0, false
}

func loadTestPart(rows record.Rows) part {
	results := resultsOf(rows)
	tests, load := nameTests(results)
	p := part{subject: "Load test", seen: tally{results.Len(), "load test"}}
	var charts []doc.Chart
	if len(tests) == 1 {
		p.figures, charts = oneTestFigures(tests[0].Row), oneTestCharts(tests[0].Row, measured(rows))
	} else {
		p.figures, charts = manyTestsFigures(results), manyTestsCharts(tests, load)
	}
	p.sections = []doc.Section{{Charts: charts, Tables: slices.Concat(testTable(tests, results.Len()), percentileTable(tests))}}
	return p
}

// resultsOf drops a result that another source has already given, as a test's text and its JSON do.
func resultsOf(rows record.Rows) record.Rows {
	type identity struct{ throughput, runs, seconds string }
	seen := map[identity]*record.Table{}
	return rows.OfKind(record.Summary).Where(isLoadTest).Where(func(r record.Row) bool {
		rounded := func(f record.Field) string { return strconv.FormatFloat(r.Or(f, 0), 'f', 2, 64) }
		id := identity{rounded(record.OutputThroughput), rounded(record.Runs), rounded(record.WindowS)}
		if seen[id] == nil {
			seen[id] = r.Table()
		}
		return seen[id] == r.Table() || !r.Has(record.WindowS)
	})
}

// nameTests labels the tests by their settings, and returns the field that holds their load, if that varies.
func nameTests(results record.Rows) (tests []loadTest, load record.Field) {
	for _, f := range []record.Field{record.OfferedRate, record.Concurrency} {
		// A test that names no load was run with no limit.
		if values := results.Nums(f); len(values) > 1 && 2*len(values) >= results.Len() && slices.Min(values) < slices.Max(values) {
			load = f
		}
	}
	design := dataset.Infer(results)
	var others []string
	for _, s := range design.Settings {
		if load == 0 || !s.Is(load.Name()) {
			others = append(others, s.Name)
		}
	}
	for _, g := range results.Slice(0, min(results.Len(), 500)).GroupBy(others...) {
		for r := range g.Rows.All() {
			t := loadTest{Row: r, line: dataset.KeyLabel(others, g.Key)}
			if t.name = t.line; load != 0 {
				t.name = phrase(", ", t.line, loadLabel(r, load))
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
			tests[i].name = phrase(", ", t.name, "test "+strconv.Itoa(i+1))
		}
		if load == 0 {
			tests[i].line = tests[i].name
		}
	}
	return tests, load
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

func oneTestFigures(r record.Row) []doc.Figure {
	var figures []doc.Figure
	if tps, ok := r.Num(record.OutputThroughput); ok {
		note := "over all users"
		if rate, ok := r.Num(record.RequestRate); ok {
			note += "; " + human.In(record.PerSecond, rate)
		}
		figures = append(figures, figure("Output throughput", record.TokensPerSecond, tps, note))
	}
	if tps, ok := perUser(r); ok {
		note := "from a mean of " + human.Seconds(1/tps) + " a token"
		if perToken, _ := centre(r, record.TPOTS); r.Has(record.DecodeTPS) && math.Abs(tps*perToken-1) > 1e-6 {
			note = "as printed"
		}
		figures = append(figures, figure("Each user", record.TokensPerSecond, tps, note))
	}
	figures = slices.Concat(figures, latencyFigure(r, "First token", record.TTFTS), latencyFigure(r, "Whole request", record.TotalS))
	if runs, ok := r.Num(record.Runs); ok {
		var notes []string
		if seconds, ok := r.Num(record.WindowS); ok {
			notes = append(notes, "in "+human.Seconds(seconds))
		}
		if failed := r.Or(record.FailedRuns, 0); failed > 0 {
			notes = append(notes, human.Count(failed)+" more failed")
		}
		figures = append(figures, figure("Requests", record.Count, runs, phrase("; ", notes...)))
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

func latencyFigure(r record.Row, label string, f record.Field) []doc.Figure {
	v, note, ok := typical(r, f)
	if !ok {
		return nil
	}
	if p99, ok := r.Num(f.With(record.P99)); ok {
		note += "; p99 " + human.Seconds(p99)
	}
	return []doc.Figure{figure(label, record.Seconds, v, note)}
}

func manyTestsFigures(results record.Rows) []doc.Figure {
	var figures []doc.Figure
	add := func(label string, unit record.Unit, note string, value func(record.Row) (float64, bool)) {
		if c := gather(results, position, formula(func(_ int, r record.Row) (float64, bool) { return value(r) })); c.len() > 0 {
			figures = append(figures, rangeFigure(label, unit, slices.Min(c.ys), slices.Max(c.ys), note))
		}
	}
	add("Output throughput", record.TokensPerSecond, "over all users", func(r record.Row) (float64, bool) { return r.Num(record.OutputThroughput) })
	add("Each user", record.TokensPerSecond, "from the mean time a token", perUser)
	add("First token", record.Seconds, "median of each test", func(r record.Row) (float64, bool) { return r.Num(record.TTFTS.With(record.Median)) })
	note := ""
	if runs := results.Sum(record.Runs); runs > 0 {
		note = human.Plural(runs, "request")
	}
	if failed := results.Sum(record.FailedRuns); failed > 0 {
		note = phrase("; ", note, human.Count(failed)+" more failed")
	}
	return append(figures, countFigure("Tests", results.Len(), note))
}

func testAt(t loadTest) doc.Ref { return doc.RefTo(t.Row) }

func testTable(tests []loadTest, total int) []doc.Table {
	of := func(title string, f record.Field) column[loadTest] {
		return numberColumn(title, f.Unit(), func(t loadTest) (float64, bool) { return t.Num(f) })
	}
	return tabulate("Load tests", "test", tests, total, testAt,
		textColumn("Test", func(t loadTest) string { return t.line }),
		of("Concurrency", record.Concurrency), of("Offered", record.OfferedRate), of("Achieved", record.RequestRate),
		of("Requests", record.Runs), of("Failed", record.FailedRuns), of("Length", record.WindowS),
		of("Input", record.InputThroughput), of("Output", record.OutputThroughput),
		numberColumn("Each user", record.TokensPerSecond, func(t loadTest) (float64, bool) { return perUser(t.Row) }),
		of("Draft accepted", record.DraftRate))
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
			if _, ok := centre(t.Row, f); ok {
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
	return tabulate("Latency percentiles", "row", entries, len(entries), func(e entry) doc.Ref { return testAt(e.loadTest) }, columns...)
}
