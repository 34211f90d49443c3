package findings

import (
	"math"
	"strconv"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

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
	const leastRatio, deviations, quartileInSD = 1.25, 6, 0.6745
	var f *report
	var count int
	var worst float64
	for sr, sp := range s.repeated {
		// A median lies within one deviation of the mean, so most series need no sorting.
		mean, sd := stats.Mean(sp.tps), stats.SD(sp.tps)
		if least, most := dataset.Vector(sp.tps).Range(); most < leastRatio*(mean-sd) && leastRatio*least > mean+sd {
			continue
		}
		q := stats.Quantiles(sp.tps, 0.25, 0.5, 0.75)
		// The narrower half measures the noise, since several odd runs widen the other.
		usual, noise := q[1], max(min(q[1]-q[0], q[2]-q[1]), (q[2]-q[0])/4)/quartileInSD
		low, high := min(usual/leastRatio, usual-deviations*noise), max(usual*leastRatio, usual+deviations*noise)
		for i, tps := range sp.tps {
			if tps > low && tps < high {
				continue
			}
			ratio := max(tps/usual, usual/tps)
			if count++; ratio > worst {
				worst, f = ratio, s.report("outlier", doc.Note, sp.runs.At(i))
				f.say("%s ran at %s tok/s at line %s, against a median of %s%s.", sp.phase, human.Number(tps),
					strconv.Itoa(sp.runs.At(i).Line()), human.Number(usual), in(sr.label))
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

// trendOf tests the correlation of speed and order. Among many experiments some line up by chance,
// so those need more.
func trendOf(sp speeds, experiments int) (trend, bool) {
	const leastRatio = 1.05
	leastT := 4 + math.Log10(float64(experiments))*1.5
	n, third := len(sp.tps), len(sp.tps)/3
	var pairs correlation
	for i, tps := range sp.tps {
		pairs.add(float64(i), tps-sp.tps[0])
	}
	r := pairs.r()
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
		if t, ok := trendOf(sp, len(s.series)); ok {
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
				f.say("%s was %s ± %s tok/s%s.", speed.Title(), human.Number(mean), human.Deviation(speed.Unit(), sd), in(labelOf(r, names)))
			}
		}
	}
	if f == nil {
		return nil
	}
	f.Values["count"] = float64(count)
	f.title("A result's runs scatter by ±%s", wholePercent(worst))
	if count > 1 {
		f.say("In all, %s results scatter by ±%s or more.", human.Count(count), wholePercent(wide))
	}
	return f.done()
}

func labelOf(r record.Row, names []string) string {
	key := make([]record.Value, len(names))
	for i, name := range names {
		key[i] = record.Col(name).Of(r)
	}
	return dataset.KeyLabel(names, key)
}
