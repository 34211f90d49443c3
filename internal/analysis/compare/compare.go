// Package compare answers "is A really faster than B?". It splits runs into sides by one field,
// sets each side against a baseline wherever their settings match, and says what else could
// explain a difference.
package compare

import (
	"fmt"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// A Verdict says how a side stands to the baseline at one setting.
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
}

// A Row sets a side against the baseline at one setting or, if Geomean, over all of them.
// A closing row has only Side, Ratio and Settings.
type Row struct {
	Key                []record.Value // one for each of Chosen.Match
	Side               record.Value
	N, BaseN           int
	Median, BaseMedian float64      // means, where the source gives only those
	Ratio              record.Value // absent unless both medians are above 0
	Low, High          record.Value // the ratio's 95% interval, where the runs allow one
	P                  record.Value // not corrected for the number of settings; absent where there is no test
	Verdict            Verdict
	RunsNeeded         int // on each side, to settle an unsure verdict
	Geomean            bool
	Settings           int
}

// Run compares the records of rows as q asks, proposing whatever it leaves empty. anyKind is as for
// dataset.Measured. A field or baseline that does not exist is an error, which lists those that do;
// the Result then still holds the choices on offer. Records that allow no comparison are no error:
// Result.Empty says why.
func Run(rows record.Rows, q view.Comparison, anyKind bool) (Result, error) {
	p, err := propose(rows, q, anyKind)
	result := Result{Comparison: p.offer}
	if err != nil || result.Empty != "" {
		return result, err
	}
	duels := p.study.duels()
	result.Document = p.study.document(duels)
	for _, d := range duels {
		for _, b := range d.bouts {
			result.Rows = append(result.Rows, b.Row)
		}
	}
	for _, d := range duels {
		if d.overall.settings > 0 {
			result.Rows = append(result.Rows, Row{Side: d.side.name(), Ratio: record.Num(d.overall.ratio), Geomean: true, Settings: d.overall.settings})
		}
	}
	return result, nil
}

// Below is a gate for CI. It returns a sentence for each side whose geometric mean falls below
// limit, and none if the gate passes. The limit is always on goodness: where less is better it
// applies to baseline ÷ side, so 0.95 means "at most about 5% worse" for speeds and times alike.
// A comparison with no ratio fails, since a benchmark that broke must not pass for one that held.
func (r Result) Below(limit float64) []string {
	if !slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Geomean }) {
		return []string{"Nothing could be compared, so the gate fails."}
	}
	direction, _ := dataset.Better(r.Chosen.Value)
	var failures []string
	for _, row := range r.Rows {
		ratio, _ := row.Ratio.Num()
		if gain := gainOf(ratio, direction); row.Geomean && gain < limit {
			failures = append(failures, fmt.Sprintf("%s is %.3f× as good as %s in %s, below the limit of %g.",
				row.Side, gain, r.Chosen.Base, dataset.Term(r.Chosen.Value), limit))
		}
	}
	return failures
}

// gainOf turns a ratio so that above 1 is better.
func gainOf(ratio float64, direction record.Direction) float64 {
	if direction == record.LessIsBetter {
		return 1 / ratio
	}
	return ratio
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

func (s *study) document(duels []duel) doc.Document {
	s.contrasts = s.findContrasts()
	d := doc.Document{
		Headline: s.headline(duels), Lead: s.lead(duels), Figures: s.figures(duels), Notes: s.caveats(duels),
		Sections: []doc.Section{s.pictures(), {Tables: s.tables(duels)}},
	}
	if setups, ok := s.setupTable(); ok {
		d.Sections = append(d.Sections, doc.Section{Tables: []doc.Table{setups}})
	}
	return d
}
