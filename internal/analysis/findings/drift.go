package findings

import (
	"cmp"
	"math"
	"slices"

	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
)

const (
	// Repeats drift if their first and last thirds differ by repeatDriftRatio. That is a warning from graveRepeatDrift.
	repeatDriftRatio, graveRepeatDrift = 1.05, 1.15
	// Their order must also explain driftExplained of their variance, with a t statistic of driftT.
	driftExplained, driftT = 0.5, 4
)

func init() {
	register(rule{
		id: doc.IDDrift, section: Speed, check: driftOfRepeats, label: "Slowing down",
		advice: tips("Usual causes are heat, a filling memory and too short a warm-up. Pause between runs, and interleave what you compare."),
		manual: manual{
			sentence: "Speed changes gradually.",
			example:  "Decode got 20% slower from run to run.",
			values:   []doc.ValueName{doc.ValueFirstTPS, doc.ValueLastTPS, doc.ValueCount},
		},
	})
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
	leastT := driftT + math.Log10(float64(experiments))*1.5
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
	f.Caveat = len(s.series) > 1 || worst.last > worst.first
	f.Values[doc.ValueFirstTPS] = worst.first
	f.Values[doc.ValueLastTPS] = worst.last
	f.Values[doc.ValueCount] = float64(len(trends))
	way := "slower"
	if worst.last > worst.first {
		way = "faster"
	}
	f.title("%s got %s %s from run to run", worst.speeds.phase.title, wholePercent(math.Abs(worst.last/worst.first-1)), way)
	f.say("It went from %s to %s tok/s over %s%s, so the median depends on when the runs stopped.",
		human.Number(worst.first), human.Number(worst.last), human.Plural(len(worst.speeds.tps), "run"), in(worst.label))
	if len(trends) > 1 {
		f.say("In all, %s speeds drift.", human.Count(len(trends)))
	}
	return f.done()
}
