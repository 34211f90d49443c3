package findings

import (
	"slices"
	"strings"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// peerRuns is the number of runs that most settings have, or 0 where there is no such number.
func (s *source) peerRuns() int {
	const fewestPeers, fewestRuns = 3, 3
	sizes := map[int]int{}
	for _, sr := range s.series {
		sizes[sr.runs.Len()]++
	}
	for runs, peers := range sizes {
		if peers >= fewestPeers && runs >= fewestRuns && 3*peers >= 2*len(s.series) {
			return runs
		}
	}
	return 0
}

// shortSeries returns the settings that have fewer runs than they should, with how many that is.
func (s *source) shortSeries() map[*series]int {
	if s.design.Traffic || s.filtered {
		return nil
	}
	short, peers := map[*series]int{}, s.peerRuns()
	for i := range s.series {
		sr := &s.series[i]
		expected := int(sr.runs.At(0).Or(record.PlannedRuns, float64(peers)))
		// Among thousands of runs, one more or less is no matter.
		if sr.runs.Len() < expected-expected/50 {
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
	f := s.report("incomplete", doc.Warning, last(worst.runs))
	runs, expected := worst.runs.Len(), short[worst]
	f.Values["runs"], f.Values["expected"], f.Values["count"] = float64(runs), float64(expected), float64(len(short))
	if 4*runs >= 3*expected {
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

// few is the number of runs that can show no difference, however large.
const few = 3

func fewRuns(s *source) []doc.Finding {
	// The runs of a load test or a batch are its streams, not repeats.
	counted := s.summaries.Having(record.Runs).Where(func(r record.Row) bool { return !r.Has(record.Concurrency) })
	if counted.Len() == 0 {
		return s.fewRepeats()
	}
	rows := counted.Where(func(r record.Row) bool { return r.Or(record.Runs, 0) > 0 && r.Or(record.Runs, 0) <= few })
	if rows.Len() == 0 {
		return nil
	}
	f := s.counted("few-runs", doc.Note, rows)
	f.title("Too few runs to judge small differences")
	f.say("%s measured with only %s.", were(rows.Len(), "result"), runsBetween(rows.Nums(record.Runs)))
	return f.done()
}

func (s *source) fewRepeats() []doc.Finding {
	short := s.shortSeries()
	var thin []*series
	var sizes []float64
	for i := range s.series {
		sr := &s.series[i]
		if n := sr.runs.Len(); sr.repeats && n > 1 && n <= few && short[sr] == 0 && (n == few || sr.runs.At(0).Has(record.PromptTokens)) &&
			alike(sr.runs, record.OutputTokens) && len(sr.decode.tps)+len(sr.prefill.tps) > 0 {
			thin, sizes = append(thin, sr), append(sizes, float64(n))
		}
	}
	if len(thin) == 0 || s.filtered {
		return nil
	}
	f := s.report("few-runs", doc.Note, thin[0].runs.At(0))
	f.Values["count"] = float64(len(thin))
	f.title("Too few runs to judge small differences")
	if len(thin) > 1 {
		f.say("%s measured with only %s.", were(len(thin), "setting"), runsBetween(sizes))
		return f.done()
	}
	f.say("There are only %s%s.", runsBetween(sizes), in(thin[0].label))
	if tps := thin[0].decode.tps; len(tps) > 1 {
		f.say("They decoded at %s tok/s.", between(slices.Min(tps), slices.Max(tps), human.Number))
	}
	return f.done()
}

func runsBetween(sizes []float64) string {
	if slices.Max(sizes) == 1 {
		return "1 run"
	}
	return between(slices.Min(sizes), slices.Max(sizes), human.Count) + " runs"
}
