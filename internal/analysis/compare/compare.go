// Package compare answers "is A really faster than B?". It splits runs into sides by one field,
// sets each side against a baseline wherever their settings match, and says what else could
// explain a difference.
package compare

import (
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// A Verdict says how a side stands to the baseline.
type Verdict string

// The verdicts.
const (
	Better Verdict = "better"
	Worse  Verdict = "worse"
	Same   Verdict = "same"
	Unsure Verdict = "unsure"
)

// A Result is a comparison for people, and its figures for programs.
type Result struct {
	doc.Comparison
	// Rows has a row for each side at each matched setting, then a closing row for each side.
	Rows []Row
	// Unfit has an error for each choice that names no field or side. The proposed one took its place.
	Unfit []error

	comparison *comparison // nil if Empty
}

// A Row sets a side against the baseline at one setting or, if Geomean, over all of them.
type Row struct {
	Key                []record.Value // one for each of Chosen.Match; nil in a closing row
	Side               record.Value
	N, BaseN           int
	Median, BaseMedian float64      // a server's Median is put at the baseline's depth, load and acceptance
	Ratio              record.Value // absent unless both medians are above 0
	Low, High          record.Value // the ratio's interval, which excludes 1 exactly where the verdict is better or worse
	P                  record.Value // not corrected for the number of settings; absent where there is no test
	Verdict            Verdict
	RunsNeeded         int // on each side, to settle an unsure verdict
	Geomean            bool
	Settings           int
}

// A comparison is the runs laid out by side and by setting, and then each side's result.
type comparison struct {
	*runSet
	by            string
	sides         []side
	base          int // an index into sides
	match         []string
	proposedMatch bool
	settings      []setting

	results          []sideResult // one for each side that shares a setting with the baseline
	setupDifferences []setupDifference
}

// Run compares the dataset's runs as q asks, proposing whatever it leaves empty.
// Where they allow no comparison, Result.Empty says why.
func Run(ds *dataset.Dataset, q view.Comparison) Result {
	r := propose(ds, q)
	s := r.comparison
	if s == nil {
		return r
	}
	s.compareSides()
	s.compareCompanions(s.results, companions...)
	r.Document = s.document()
	for _, d := range s.results {
		for _, b := range d.settings {
			r.Rows = append(r.Rows, b.Row)
		}
	}
	for _, d := range s.results {
		if d.overall.count > 0 {
			r.Rows = append(r.Rows, d.closing)
		}
	}
	return r
}

// members returns the row's values under their names in output.
func (r Row) members() []dataset.Member {
	only := func(wanted bool, v record.Value) record.Value {
		if !wanted {
			return record.Value{}
		}
		return v
	}
	count := func(n int) record.Value { return only(n > 0, record.Num(float64(n))) }
	return []dataset.Member{
		{Name: "side", Value: r.Side},
		{Name: "n", Value: count(r.N)},
		{Name: "median", Value: only(!r.Geomean, record.Num(r.Median))},
		{Name: "base_n", Value: count(r.BaseN)},
		{Name: "base_median", Value: only(!r.Geomean, record.Num(r.BaseMedian))},
		{Name: "ratio", Value: r.Ratio},
		{Name: "low", Value: r.Low},
		{Name: "high", Value: r.High},
		{Name: "p", Value: r.P},
		{Name: "verdict", Value: record.Str(string(r.Verdict))},
		{Name: "runs_needed", Value: count(r.RunsNeeded)},
		{Name: "geomean", Value: only(r.Geomean, record.Flag(true))},
		{Name: "settings", Value: count(r.Settings)},
	}
}

// AppendJSONL appends a JSON object and a newline for each row.
func (r Result) AppendJSONL(b []byte) []byte {
	for _, row := range r.Rows {
		b = dataset.AppendKeyed(b, r.Chosen.Match, row.Key, row.members())
	}
	return b
}

func (s *comparison) document() doc.Document {
	d := doc.Document{
		Headline: s.headline(), Lead: s.lead(), Figures: s.figures(), Notes: s.caveats(),
		Sections: []doc.Section{s.charts(), {Tables: s.tables()}},
	}
	if setups, ok := s.setupTable(); ok {
		d.Sections = append(d.Sections, doc.Section{Tables: []doc.Table{setups}})
	}
	return d
}
