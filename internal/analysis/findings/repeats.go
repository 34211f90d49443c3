package findings

import (
	"fmt"
	"slices"
	"strings"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// few is the number of runs that can show no difference, however large.
	few = 3
	// missingShare is how many runs may be missing unremarked; a setting with under mostRunsShare of them gets a warning.
	missingShare, mostRunsShare = 0.02, 0.75
	// A number of runs is the usual one from fewestUsualRuns, if fewestPeers settings and peerShare of them all have it.
	fewestUsualRuns, fewestPeers, peerShare = 3, 3, 2.0 / 3
)

func init() {
	register(rule{
		id: doc.IDIncomplete, section: measurementRules, check: incomplete,
		advice: tips("The benchmark may have been stopped, or the log cut. Run the rest before relying on these settings."),
		manual: manual{
			sentence: fmt.Sprintf("A setting has fewer runs than announced, or than %v of the settings have.", human.WholePercent(peerShare)),
			example:  "Runs are missing from 2 settings.",
			thresholds: []string{
				fmt.Sprintf("Over %v are missing. A warning if under %v are there.", human.WholePercent(missingShare), human.WholePercent(mostRunsShare)),
			},
			values:     []doc.ValueName{doc.ValueRuns, doc.ValueExpected, doc.ValueCount},
			blindSpots: "A setting with no run at all goes unseen.",
		},
	}, rule{
		id: doc.IDFewRuns, section: measurementRules, check: fewRuns,
		advice: tips("It takes 4 runs a side to test a difference, and 6 for an interval; 10 are better."),
		manual: manual{
			sentence: fmt.Sprintf("A result rests on %v runs or fewer.", few),
			example:  "Too few runs to judge small differences.",
		},
	})
}

// peerRuns is the number of runs that most settings have, or 0 where there is no such number.
func (s *source) peerRuns() int {
	sizes := map[int]int{}
	for _, sr := range s.series {
		sizes[sr.runs.Len()]++
	}
	for runs, peers := range sizes {
		if peers >= fewestPeers && runs >= fewestUsualRuns && float64(peers) >= peerShare*float64(len(s.series)) {
			return runs
		}
	}
	return 0
}

// shortSeries returns the settings that have fewer runs than they should, with how many that is.
func (s *source) shortSeries() map[*series]int {
	if s.isTraffic() {
		return nil
	}
	short, peers := map[*series]int{}, s.peerRuns()
	for i := range s.series {
		sr := &s.series[i]
		expected := int(sr.runs.At(0).Or(record.PlannedRuns, float64(peers)))
		if float64(expected-sr.runs.Len()) > missingShare*float64(expected) {
			short[sr] = expected
		}
	}
	return short
}

func incomplete(s *source) []doc.Finding {
	short := s.shortSeries()
	var worst *series
	var labels []string
	for i := range s.series {
		if sr := &s.series[i]; short[sr] > 0 {
			labels = append(labels, sr.label)
			if worst == nil || sr.runs.Len() < worst.runs.Len() {
				worst = sr
			}
		}
	}
	if worst == nil {
		return nil
	}
	f := s.report(doc.IDIncomplete, doc.Warning, last(worst.runs))
	runs, expected := worst.runs.Len(), short[worst]
	f.Values[doc.ValueRuns] = float64(runs)
	f.Values[doc.ValueExpected] = float64(expected)
	f.Values[doc.ValueCount] = float64(len(short))
	if float64(runs) >= mostRunsShare*float64(expected) {
		f.Severity = doc.Note
	}
	f.title("Runs are missing from %s", human.Plural(len(short), "setting"))
	promise := "that most settings have"
	if worst.runs.At(0).Has(record.PlannedRuns) {
		promise = "that the log announces"
	}
	f.say("Only %s of the %s runs %s are there%s.", human.Count(runs), human.Count(expected), promise, in(worst.label))
	if others := slices.DeleteFunc(labels, func(l string) bool { return l == worst.label }); len(others) > 0 {
		f.say("Also short: %s.", someLabels(others))
	}
	return f.done()
}

// someLabels lists a few settings, whose labels hold commas.
func someLabels(labels []string) string {
	const listed = 3
	text := strings.Join(labels[:min(len(labels), listed)], "; ")
	if len(labels) > listed {
		text += "; and " + human.Count(len(labels)-listed) + " more"
	}
	return text
}

func fewRuns(s *source) []doc.Finding {
	// The runs of a load test or a batch are its streams, not repeats.
	counted := s.Summaries.Having(record.Runs).Where(func(r record.Row) bool { return !r.Has(record.Concurrency) })
	if counted.Len() == 0 {
		return s.fewRepeats()
	}
	rows := counted.Where(func(r record.Row) bool { return r.Or(record.Runs, 0) > 0 && r.Or(record.Runs, 0) <= few })
	if rows.Len() == 0 {
		return nil
	}
	f := s.reportAll(doc.IDFewRuns, doc.Note, rows)
	f.title("Too few runs to judge small differences")
	f.say("%s measured with only %s.", human.Were(rows.Len(), "result"), runsBetween(rows.Nums(record.Runs)))
	f.advise(append(ruleOf(doc.IDFewRuns).advice, advice.Say("The option is {}.", advice.Raise(advice.Repetitions)).If(rows.At(0).Traits().Repeats > 0))...)
	return f.done()
}

func (s *source) fewRepeats() []doc.Finding {
	short := s.shortSeries()
	var thin []*series
	var sizes []float64
	for i := range s.series {
		sr := &s.series[i]
		if short[sr] == 0 && sr.hasFewRepeats() {
			thin = append(thin, sr)
			sizes = append(sizes, float64(sr.runs.Len()))
		}
	}
	if len(thin) == 0 {
		return nil
	}
	f := s.report(doc.IDFewRuns, doc.Note, thin[0].runs.At(0))
	f.Values[doc.ValueCount] = float64(len(thin))
	f.title("Too few runs to judge small differences")
	if len(thin) > 1 {
		f.say("%s measured with only %s.", human.Were(len(thin), "setting"), runsBetween(sizes))
		return f.done()
	}
	f.say("There are only %s%s.", runsBetween(sizes), in(thin[0].label))
	if tps := thin[0].decode.tps; len(tps) > 1 {
		f.say("They decoded at %s tok/s.", between(slices.Min(tps), slices.Max(tps), human.Number))
	}
	return f.done()
}

func (sr *series) hasFewRepeats() bool {
	n := sr.runs.Len()
	// Two runs of unknown size may well be different tests.
	areRepeats := sr.repeats && alike(sr.runs, record.OutputTokens) && (n == few || sr.runs.At(0).Has(record.PromptTokens))
	return n > 1 && n <= few && areRepeats && len(sr.decode.tps)+len(sr.prefill.tps) > 0
}

func runsBetween(sizes []float64) string {
	if slices.Max(sizes) == 1 {
		return "1 run"
	}
	return between(slices.Min(sizes), slices.Max(sizes), human.Count) + " runs"
}
