package findings

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/analysis/findings/shift"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/analysis/trace"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
)

const (
	// A server drifts if its early requests are trafficDriftRatio times as fast as its late ones.
	trafficDriftRatio = 1.25
	fewestDrifting    = 2 * fewestModelled
	// Repeats drift if their first and last thirds differ by repeatDriftRatio. That is a warning from graveRepeatDrift.
	repeatDriftRatio, graveRepeatDrift = 1.05, 1.15
	// Their order must also explain driftExplained of their variance, with a t statistic of driftT,
	// and driftTPerDecade more for ten times the experiments.
	driftExplained, driftT, driftTPerDecade = 0.5, 4, 1.5
)

func init() {
	register(rule{
		id: doc.IDDrift, section: speedRules, check: drifts, label: "Slowing down",
		advice:    tips("Watch the GPU's temperature, clocks and memory. Usual causes are heat and a memory that fills up; a restart cures only the second."),
		cpuAdvice: tips("Watch the CPU's temperature and clocks, and the free memory. Usual causes are heat and swapping."),
		manual: manual{
			sentence: "Speed sinks gradually, or a benchmark's repeats change steadily.",
			example:  "Decode slowed gradually, by 47%.",
			thresholds: []string{
				fmt.Sprintf("On a server: %v times slower at equal depth and load, over %v requests or more.", trafficDriftRatio, fewestDrifting),
				fmt.Sprintf("Over %v repeats or more: order explains %v of the variance, and the first and last thirds differ by %v. A warning from %v.",
					fewestRepeats, human.WholePercent(driftExplained), human.WholePercent(repeatDriftRatio-1), human.WholePercent(graveRepeatDrift-1)),
			},
			values:     []doc.ValueName{doc.ValueFirstTPS, doc.ValueLastTPS, doc.ValueCount, doc.ValueLostS},
			blindSpots: "In one growing chat, drift looks like the cost of depth.",
		},
	})
}

// A drift is a gradual slowdown of a server.
type drift struct {
	*history
	ratio float64 // of the early speed to the late one
	late  []trace.Step
}

func (h *history) drift() (drift, bool) {
	n := len(h.steps)
	if !h.modelled || n < fewestDrifting {
		return drift{}, false
	}
	third, end := n/3, max(n/10, fewestModelled/3)
	logs := logSpeeds(h.level)
	d := drift{h, math.Exp(stats.Median(logs[:end]) - stats.Median(logs[n-end:])), h.steps[n-end:]}
	if d.ratio < trafficDriftRatio || !isGradual(logs) {
		return drift{}, false
	}
	// A curve that levels off early shows best in its first few requests, and a straight line in many.
	return d, slices.ContainsFunc([]int{end, third}, func(early int) bool {
		return h.isSlower(h.steps[:early], h.steps[n-third:])
	})
}

// isGradual reports whether a straight line or a smooth curve fits a series better than one step does.
func isGradual(ys []float64) bool {
	cut, _ := shift.BestSplit(ys, shift.MinPoints)
	n := float64(len(ys))
	fit := func(shape func(i float64) float64) float64 {
		var pairs correlation
		for i, y := range ys {
			pairs.add(shape(float64(i)), y-ys[0])
		}
		return math.Abs(pairs.r())
	}
	step := fit(func(i float64) float64 { return min(math.Floor(i/float64(cut)), 1) })
	// The curves level off after a tenth of the series, after a third and hardly at all; or they steepen.
	return slices.ContainsFunc([]float64{n / 10, n / 3, 10 * n, -n}, func(scale float64) bool {
		return fit(func(i float64) float64 { return math.Exp(-i / scale) }) > step
	})
}

func drifts(s *source) []doc.Finding {
	all := driftOfRepeats(s)
	for _, d := range s.slowdowns.drifts {
		f := s.reportAll(doc.IDDrift, doc.Warning, d.runs)
		f.citeRecord(last(d.runs))
		after := pace(d.late)
		_, seconds := totals(d.steps)
		f.cost(seconds * (1 - 1/d.ratio) / 2)
		f.Values[doc.ValueCount] = 1
		f.Values[doc.ValueFirstTPS] = d.ratio * after
		f.Values[doc.ValueLastTPS] = after
		f.title("%s slowed gradually, by %s", d.phase.title, human.WholePercent(1-1/d.ratio))
		f.say("At equal depth and load, it went from %s to %s tok/s over %s%s.", human.Number(d.ratio*after), human.Number(after), human.Plural(d.runs.Len(), "request"), in(d.label))
		s.explainBySensors(f, d.runs.At(0), d.late[0].At, last(d.runs))
		all = append(all, f.Finding)
	}
	return all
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
	leastT := driftT + math.Log10(float64(experiments))*driftTPerDecade
	n, third := len(sp.tps), len(sp.tps)/3
	var pairs correlation
	for i, tps := range sp.tps {
		pairs.add(float64(i), tps-sp.tps[0])
	}
	r := pairs.r()
	if r*r < driftExplained || r*r*float64(n-2) < leastT*leastT*(1-r*r) {
		return trend{}, false
	}
	t := trend{speeds: sp, first: stats.Median(sp.tps[:third]), last: stats.Median(sp.tps[n-third:])}
	return t, t.size() >= repeatDriftRatio
}

func driftOfRepeats(s *source) []doc.Finding {
	var trends []trend
	for sr, sp := range s.repeated {
		if t, ok := trendOf(sp, len(s.series)); ok {
			t.label = sr.label
			trends = append(trends, t)
		}
	}
	if len(trends) == 0 {
		return nil
	}
	worst := slices.MaxFunc(trends, func(a, b trend) int { return cmp.Compare(a.size(), b.size()) })
	f := s.reportAll(doc.IDDrift, doc.Note, worst.speeds.runs)
	if worst.size() >= graveRepeatDrift {
		f.Severity = doc.Warning
	}
	f.Caveat = true
	f.Values[doc.ValueFirstTPS] = worst.first
	f.Values[doc.ValueLastTPS] = worst.last
	f.Values[doc.ValueCount] = float64(len(trends))
	f.advise(advice.Say("Usual causes are heat, a filling memory and too short a warm-up. Pause between runs, and interleave what you compare."))
	way := "slower"
	if worst.last > worst.first {
		way = "faster"
	}
	f.title("%s got %s %s from run to run", worst.speeds.phase.title, human.WholePercent(math.Abs(worst.last/worst.first-1)), way)
	f.say("It went from %s to %s tok/s over %s%s, so the median depends on when the runs stopped.",
		human.Number(worst.first), human.Number(worst.last), human.Plural(len(worst.speeds.tps), "run"), in(worst.label))
	if len(trends) > 1 {
		f.say("In all, %s speeds drift.", human.Count(len(trends)))
	}
	return f.done()
}
