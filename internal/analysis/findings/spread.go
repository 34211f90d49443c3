package findings

import (
	"fmt"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// fewestRepeats is how many runs it takes to have a usual speed.
	fewestRepeats = 5
	// An outlier lies outlierRatio and outlierDeviations robust deviations from the median.
	outlierRatio, outlierDeviations = 1.25, 6
	// noisyShare is the printed deviation, as a share of its mean, from which a result is noisy.
	noisyShare = 0.15
)

func init() {
	register(rule{
		id: doc.IDOutlier, section: measurementRules, check: outliers, mark: "outlier",
		advice: tips("Medians are hardly moved by a few such runs. Usual causes are a cold start, a cached prompt and other work on the machine."),
		manual: manual{
			sentence: "A benchmark's run is far from its repeats.",
			example:  "1 speed was far from the other runs.",
			thresholds: []string{
				fmt.Sprintf("Among %v repeats with prompts within %v, it lies %v times and %v robust deviations from the median.",
					fewestRepeats, human.WholePercent(alikeRatio-1), outlierRatio, outlierDeviations),
			},
		},
	}, rule{
		id: doc.IDNoisy, section: measurementRules, check: noisy,
		advice: tips("Differences smaller than that mean little. Close other programs, and use more or longer runs."),
		manual: manual{
			sentence: fmt.Sprintf("A printed deviation is %v of its mean or more.", human.WholePercent(noisyShare)),
			example:  "A result's runs scatter by ±27%.",
		},
	})
}

// repeated yields the speeds of each experiment that was repeated often enough to have a usual
// value, unless it has a drop, which says more.
func (s *source) repeated(yield func(*series, speeds) bool) {
	dropped := map[string]bool{}
	for _, d := range s.slowdowns.drops {
		dropped[d.label] = true
	}
	for i := range s.series {
		sr := &s.series[i]
		if !sr.repeats || dropped[sr.label] || !oneEngine(sr.runs) {
			continue
		}
		for _, sp := range []speeds{sr.decode, sr.prefill} {
			if len(sp.tps) >= fewestRepeats && !yield(sr, sp) {
				return
			}
		}
	}
}

// usualRange returns the median of some repeats, and the range outside which one is an outlier.
func usualRange(tps []float64) (median, low, high float64) {
	const quartileInSD = 0.6745
	q := stats.Quantiles(tps, 0.25, 0.5, 0.75)
	// The narrower half measures the noise, since several odd runs widen the other.
	noise := max(min(q[1]-q[0], q[2]-q[1]), (q[2]-q[0])/4) / quartileInSD
	return q[1], min(q[1]/outlierRatio, q[1]-outlierDeviations*noise), max(q[1]*outlierRatio, q[1]+outlierDeviations*noise)
}

func outliers(s *source) []doc.Finding {
	var f *report
	var count int
	var worst float64
	for sr, sp := range s.repeated {
		// A median lies within one deviation of the mean, so most series need no sorting.
		mean, sd := stats.Mean(sp.tps), stats.SD(sp.tps)
		if least, most := dataset.Vector(sp.tps).Range(); most < outlierRatio*(mean-sd) && outlierRatio*least > mean+sd {
			continue
		}
		usual, low, high := usualRange(sp.tps)
		for i, tps := range sp.tps {
			if tps > low && tps < high {
				continue
			}
			count++
			ratio := max(tps/usual, usual/tps)
			if ratio <= worst {
				continue
			}
			worst = ratio
			f = s.report(doc.IDOutlier, doc.Note, sp.runs.At(i))
			f.say("%s ran at %s tok/s at line %d, against a median of %s%s.", sp.phase.title, human.Number(tps), f.At.Line, human.Number(usual), in(sr.label))
			if i == 0 {
				f.say("It was the first run, which often lacks a warm cache.")
			}
		}
	}
	if f == nil {
		return nil
	}
	f.Values[doc.ValueCount] = float64(count)
	f.title("%s far from the other runs", human.Were(count, "speed"))
	return f.done()
}

// noisy reports results whose printed deviation is large. The requests of a load test differ by design.
func noisy(s *source) []doc.Finding {
	var f *report
	var count int
	var worst float64
	names := s.Results().Design().Names()
	for _, speed := range []record.Field{record.DecodeTPS, record.PrefillTPS} {
		for r := range s.Summaries.Having(speed.With(record.SD)).All() {
			mean, sd := r.Or(speed, 0), r.Or(speed.With(record.SD), 0)
			if mean <= 0 || sd < noisyShare*mean || !dataset.Alone(r) || r.Has(record.RequestRate) {
				continue
			}
			count++
			if sd/mean > worst {
				worst = sd / mean
				f = s.report(doc.IDNoisy, doc.Note, r)
				f.say("%s was %s ± %s tok/s%s.", speed.Title(), human.Number(mean), human.Deviation(speed.Unit(), sd), in(labelOf(r, names)))
			}
		}
	}
	if f == nil {
		return nil
	}
	f.Values[doc.ValueCount] = float64(count)
	f.title("A result's runs scatter by ±%s", human.WholePercent(worst))
	if count > 1 {
		f.say("In all, %s results scatter by ±%s or more.", human.Count(count), human.WholePercent(noisyShare))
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
