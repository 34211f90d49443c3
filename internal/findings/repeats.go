package findings

import (
	"math"
	"slices"
	"strings"

	"tokscope/internal/analysis"
	"tokscope/internal/doc"
	"tokscope/internal/human"
	"tokscope/internal/record"
	"tokscope/internal/stats"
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
	f.say("It has %s%s, of the %s %s.", human.Plural(runs, "run"), in(worst.label), human.Count(expected), promise)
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
	const few = 3
	if rows := s.summaries.Having(record.Runs).Where(func(r record.Row) bool { return r.Or(record.Runs, 0) <= few && r.Or(record.Runs, 0) > 0 }); rows.Len() > 0 && s.completed.Len() == 0 {
		runs := rows.Nums(record.Runs)
		f := s.counted("few-runs", doc.Note, rows)
		f.title("Too few runs to judge small differences")
		f.say("For %s the log has only %s.", human.Plural(rows.Len(), "result"), runsBetween(runs))
		return f.done()
	}
	short := s.shortSeries()
	var thin []*series
	var sizes []float64
	for i := range s.series {
		// A single run is an experiment only as a part of a sweep.
		sr := &s.series[i]
		if n := sr.runs.Len(); sr.repeats && n <= few && short[sr] == 0 && (n > 1 || len(s.series) > few) && len(sr.decode.tps)+len(sr.prefill.tps) > 0 {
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
		f.say("For %s the log has only %s each.", human.Plural(len(thin), "setting"), runsBetween(sizes))
		return f.done()
	}
	f.say("The log has only %s%s.", runsBetween(sizes), in(thin[0].label))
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

// repeated yields the speeds of each experiment that was repeated often enough to have a usual
// value, unless it has a drop, which says more.
func (s *source) repeated(yield func(*series, speeds) bool) {
	const fewest = 5
	dropped := map[string]bool{}
	for _, d := range s.drops {
		dropped[d.label] = true
	}
	for i := range s.series {
		sr := &s.series[i]
		if !sr.repeats || dropped[sr.label] || !oneEngine(sr.runs) {
			continue
		}
		for _, sp := range []speeds{sr.decode, sr.prefill} {
			if len(sp.tps) >= fewest && !yield(sr, sp) {
				return
			}
		}
	}
}

func outliers(s *source) []doc.Finding {
	const leastRatio, deviations, madInSD = 1.25, 6, 0.6745
	var f *report
	var count int
	var worst float64
	for sr, sp := range s.repeated {
		least, most := slices.Min(sp.tps), slices.Max(sp.tps)
		if most < leastRatio*least {
			continue
		}
		q := stats.Quantiles(sp.tps, 0.25, 0.5, 0.75)
		usual, noise := q[1], min(q[1]-q[0], q[2]-q[1])/madInSD
		noise = max(noise, (q[2]-q[0])/4/madInSD)
		for i, tps := range sp.tps {
			ratio := max(tps/usual, usual/tps)
			if ratio < leastRatio || math.Abs(tps-usual) < deviations*noise {
				continue
			}
			if count++; ratio > worst {
				worst, f = ratio, s.report("outlier", doc.Note, sp.runs.At(i))
				f.say("%s ran at %s tok/s at line %s, against a median of %s%s.", sp.phase, human.Number(tps),
					human.Count(sp.runs.At(i).Line()), human.Number(usual), in(sr.label))
				if i == 0 {
					f.say("It was the first run, which often lacks a warm cache.")
				}
			}
		}
	}
	if f == nil {
		return nil
	}
	f.Values["count"] = float64(count)
	f.title("%s far from the other runs", were(count, "speed"))
	return f.done()
}

// A trend is a steady change over repeats of one experiment.
type trend struct {
	label       string
	speeds      speeds
	first, last float64
}

func (t trend) size() float64 { return max(t.first/t.last, t.last/t.first) }

func trendOf(sp speeds) (trend, bool) {
	const leastRatio, leastT = 1.05, 5
	n, third := len(sp.tps), len(sp.tps)/3
	r := correlation(n, func(i int) (x, y float64) { return float64(i), sp.tps[i] })
	if r*r < 0.5 || r*r*float64(n-2) < leastT*leastT*(1-r*r) {
		return trend{}, false
	}
	t := trend{speeds: sp, first: stats.Median(sp.tps[:third]), last: stats.Median(sp.tps[n-third:])}
	return t, t.size() >= leastRatio
}

func drift(s *source) []doc.Finding {
	var worst trend
	var count int
	for sr, sp := range s.repeated {
		if t, ok := trendOf(sp); ok {
			if count++; count == 1 || t.size() > worst.size() {
				worst, worst.label = t, sr.label
			}
		}
	}
	if count == 0 {
		return nil
	}
	const grave = 1.15
	f := s.report("drift", doc.Note, worst.speeds.runs.At(0))
	if worst.size() >= grave {
		f.Severity = doc.Warning
	}
	f.EndLine = last(worst.speeds.runs).Line()
	f.Values["first_tps"], f.Values["last_tps"], f.Values["count"] = worst.first, worst.last, float64(count)
	way := "slower"
	if worst.last > worst.first {
		way = "faster"
	}
	f.title("%s got %s %s from run to run", worst.speeds.phase, wholePercent(math.Abs(worst.last/worst.first-1)), way)
	f.say("It went from %s to %s tok/s over %s%s, so the median depends on when the runs stopped.",
		human.Number(worst.first), human.Number(worst.last), human.Plural(len(worst.speeds.tps), "run"), in(worst.label))
	if count > 1 {
		f.say("In all, %s speeds drift.", human.Count(count))
	}
	return f.done()
}

// noisy reports results whose printed deviation is large. The requests of a load test differ by design.
func noisy(s *source) []doc.Finding {
	const wide = 0.15
	var f *report
	var count int
	var worst float64
	names := s.summaryDesign.Names()
	for _, speed := range []record.Field{record.DecodeTPS, record.PrefillTPS} {
		for r := range s.summaries.Having(speed.With(record.SD)).All() {
			mean, sd := r.Or(speed, 0), r.Or(speed.With(record.SD), 0)
			if mean <= 0 || sd < wide*mean || !alone(r) || r.Has(record.RequestRate) {
				continue
			}
			if count++; sd/mean > worst {
				worst, f = sd/mean, s.report("noisy", doc.Note, r)
				f.say("%s was %s ± %s tok/s%s.", speed.Title(), human.Number(mean), human.Number(sd), in(labelOf(r, names)))
			}
		}
	}
	if f == nil {
		return nil
	}
	f.Values["count"] = float64(count)
	f.title("The runs of %s vary by up to %s", human.Plural(count, "result"), wholePercent(worst))
	return f.done()
}

func labelOf(r record.Row, names []string) string {
	key := make([]record.Value, len(names))
	for i, name := range names {
		key[i] = record.Col(name).Of(r)
	}
	return analysis.KeyLabel(names, key)
}
