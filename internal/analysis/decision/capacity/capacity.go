// Package capacity reads load tests as a sweep, and says how much a server can take within the user's limits.
// It never claims a load that was not tested.
package capacity

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// A Sweep is load tests in the order of their load.
type Sweep struct {
	load     record.Field // Concurrency or OfferedRate
	settings []string     // what tells the series apart
	series   []series
	goals    goals
	typed    map[view.Input]string
	rows     record.Rows
	// fromLoadTool says that a load generator made the results, and not a batched benchmark.
	fromLoadTool bool
}

// A series is the tests that differ only in their load.
type series struct {
	key   []record.Value
	label string
	tests []test
	best  int // the test with the most throughput that meets the limits, or -1
}

type test struct {
	record.Row
	load, throughput float64 // the load is infinite where it had no bound
	missed           []string
	goodput          record.Value
}

func (t test) meets() bool { return len(t.missed) == 0 }

const maxTests = 2000

// Of returns the sweep of the dataset's load tests, else of a benchmark that varied its streams.
func Of(ds *dataset.Dataset) Sweep {
	for _, g := range ds.Groups() {
		if g.Kind != dataset.LoadTest && g.Kind != dataset.Benchmark || !g.Runs.MayHave(record.OutputThroughput) {
			continue
		}
		rows := g.Runs.Where(func(r record.Row) bool { return r.Or(record.OutputThroughput, 0) > 0 })
		s := Sweep{load: loadField(rows), rows: rows, typed: ds.View.Inputs, fromLoadTool: g.Kind == dataset.LoadTest}
		if rows.Len() == 0 || rows.Len() > maxTests || !s.fromLoadTool && levels(rows, s.load.Name()) < 2 {
			continue
		}
		s.goals = readGoals(s.typed, rows)
		s.settings = s.seriesSettings(g.Design())
		groups := rows.GroupBy(s.settings...)
		dataset.SortGroups(groups)
		for _, group := range groups {
			s.series = append(s.series, s.newSeries(group, g))
		}
		return s
	}
	return Sweep{}
}

func levels(rows record.Rows, names ...string) int { return len(rows.GroupBy(names...)) }

func loadField(rows record.Rows) record.Field {
	rates, streams := levels(rows, record.OfferedRate.Name()), levels(rows, record.Concurrency.Name())
	// Under a set rate, some tools report the concurrency that resulted.
	measured := slices.ContainsFunc(rows.Nums(record.Concurrency), func(x float64) bool { return x != math.Round(x) })
	if rows.Any(record.OfferedRate) && (rates > streams || measured || !rows.Any(record.Concurrency)) {
		return record.OfferedRate
	}
	return record.Concurrency
}

// seriesSettings returns the settings that are neither the load nor set along with it, as the number of prompts is.
// A file or a heading makes a series only where the loads would otherwise repeat.
func (s Sweep) seriesSettings(design dataset.Design) []string {
	load := s.load.Name()
	loads := levels(s.rows, load)
	var names []string
	for _, setting := range design.Settings {
		follows := levels(s.rows, load, setting.Name) == loads && (setting.Numeric || levels(s.rows, setting.Name) == loads)
		ownsOneTest := loads > 1 && levels(s.rows, setting.Name) == s.rows.Len()
		if !follows && !ownsOneTest && !dataset.IsContainer(setting.Name) {
			names = append(names, setting.Name)
		}
	}
	if model := record.Model.Name(); levels(s.rows, append(slices.Clip(names), model)...) > levels(s.rows, names...) {
		names = append(names, model)
	}
	for _, place := range []record.Field{record.SourceField, record.Heading} {
		with := append(slices.Clip(names), place.Name())
		repeats := levels(s.rows, append(slices.Clip(names), load)...) < levels(s.rows, append(slices.Clip(with), load)...)
		if repeats && (loads == 1 || 2*levels(s.rows, with...) <= s.rows.Len()) {
			names = with
		}
	}
	return names
}

func (s Sweep) newSeries(group record.Group, g *dataset.Group) series {
	sr := series{key: group.Key, label: dataset.KeyLabel(s.settings, group.Key), best: -1}
	for i := range group.Rows.Len() {
		r := group.Rows.At(i)
		t := test{Row: r, load: r.Or(s.load, math.Inf(1)), throughput: r.Or(record.OutputThroughput, 0), missed: s.goals.misses(group.Rows.Slice(i, i+1))}
		if len(s.goals.limits) > 0 {
			t.goodput = s.goals.goodput(r, requestsOf(r, g))
		}
		sr.tests = append(sr.tests, t)
	}
	slices.SortStableFunc(sr.tests, func(a, b test) int { return cmp.Compare(a.load, b.load) })
	for i, t := range sr.tests {
		// A load that was tested twice must pass both times.
		passed := !slices.ContainsFunc(sr.tests, func(other test) bool { return other.load == t.load && !other.meets() })
		if passed && (sr.best < 0 || t.throughput > sr.tests[sr.best].throughput) {
			sr.best = i
		}
	}
	return sr
}

// requestsOf returns the completed requests that a test lists, from its line up to the next test's.
func requestsOf(test record.Row, g *dataset.Group) record.Rows {
	from, to := 0, math.MaxInt
	for other := range g.Runs.All() {
		switch {
		case other.Source() != test.Source():
		case other.Line() > test.Line():
			to = min(to, other.Line())
		case other.Line() < test.Line():
			from = test.Line()
		}
	}
	return g.Completed.Where(func(r record.Row) bool { return r.Line() >= from && r.Line() < to && r.Source() == test.Source() })
}

// Empty reports whether there is no load test.
func (s Sweep) Empty() bool { return len(s.series) == 0 }

// Leads reports whether the sweep is the data's main shape.
func (s Sweep) Leads() bool {
	swept := slices.ContainsFunc(s.series, func(sr series) bool { return sr.tests[0].load != sr.tests[len(sr.tests)-1].load })
	return s.fromLoadTool && swept || !s.Empty() && s.goals.areSet()
}

// Mistakes returns a sentence for each input that cannot be used.
func (s Sweep) Mistakes() []string { return slices.Sorted(maps.Values(s.goals.mistakes)) }

// cost returns the price of a million output tokens.
func (s Sweep) cost(t test) record.Value {
	if s.goals.price == 0 {
		return record.Value{}
	}
	return record.Num(s.goals.price / (t.throughput * 3600) * 1e6)
}

// Under is a gate for CI. It returns a sentence for each series that cannot give the throughput within the limits.
func (s Sweep) Under(throughput float64) []string {
	if s.Empty() {
		return []string{"There is no load test, so the gate fails."}
	}
	var reasons []string
	for _, sr := range s.series {
		if sr.best < 0 {
			reasons = append(reasons, sr.subject()+" meets the limits at no tested load.")
		} else if most := sr.tests[sr.best].throughput; most < throughput {
			reasons = append(reasons, fmt.Sprintf("%s gives %s within the limits, under %g.", sr.subject(), human.In(record.TokensPerSecond, most), throughput))
		}
	}
	return reasons
}

// AppendJSONL appends a JSON object and a newline for each test.
func (s Sweep) AppendJSONL(b []byte) []byte {
	for _, sr := range s.series {
		for i, t := range sr.tests {
			members := []dataset.Member{
				{Name: s.load.Name(), Value: t.Value(s.load)},
				{Name: record.OutputThroughput.Name(), Value: record.Num(t.throughput)},
				{Name: "meets", Value: record.Flag(t.meets())},
				{Name: "best", Value: record.Flag(i == sr.best)},
				{Name: "cost_per_million", Value: s.cost(t)},
				{Name: "goodput", Value: t.goodput},
			}
			for _, l := range s.shownLatencies() {
				members = append(members, dataset.Member{Name: s.fieldOf(l).Name(), Value: t.Value(s.fieldOf(l))})
			}
			b = dataset.AppendKeyed(b, s.settings, sr.key, members)
		}
	}
	return b
}
