package compare

import (
	"math"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/record"
)

const (
	alpha = 0.05
	// sameWithin is how near 1 a ratio's whole interval must lie for the verdict "same".
	sameWithin = 1.03
	// maxRunsNeeded stands for "more than anyone will run".
	maxRunsNeeded = 1000
)

// A duel is one side against the baseline.
type duel struct {
	index   int
	side    side
	bouts   []bout
	overall overall
	related map[record.Field]overall
	// working is the ratio of the time in prefill and decode alone.
	working overall
	// workGaps words the sizes in which the two sides' work differed.
	workGaps []string
}

// A bout is a duel at one setting.
type bout struct {
	Row
	cell       cell
	side, base estimate
	noise      float64 // of one run, as a share of its value
}

// An overall is the ratios at all matched settings in brief.
type overall struct {
	ratio, least, most float64
	settings           int
	bySetting          map[string]float64 // by keyText; only for settings of the study that is shown
}

func overallOf(ratios []float64) overall {
	s := stats.Summarise(ratios)
	return overall{ratio: stats.GeoMean(ratios), least: s.Min, most: s.Max, settings: len(ratios)}
}

// ratioOf is absent unless both figures are above 0, and within reach of each other.
func ratioOf(side, base float64) record.Value {
	if r := side / base; side > 0 && base > 0 && r > 1e-100 && r < 1e100 {
		return record.Num(r)
	}
	return record.Value{}
}

// duels returns one for each side that shares a setting with the baseline.
func (s *study) duels() []duel {
	bouts := make([][]bout, len(s.sides))
	for _, c := range s.cells {
		measured := mapped(c.runs, func(runs record.Rows) measurement { return measure(runs, s.value) })
		copy(c.estimates, mapped(measured, measurement.estimate))
		for i := range c.runs {
			if i != s.base && c.has(i) && c.has(s.base) {
				b := bout{side: c.estimates[i], base: c.estimates[s.base]}
				b.test(measured[i], measured[s.base])
				b.Key, b.Side, b.cell = c.key, s.sides[i].name(), c
				bouts[i] = append(bouts[i], b)
			}
		}
	}
	direction, _ := dataset.Better(s.value)
	var duels []duel
	for i, list := range bouts {
		if len(list) == 0 {
			continue
		}
		judge(list, direction)
		var ratios []float64
		for _, b := range list {
			if ratio, ok := b.Ratio.Num(); ok {
				ratios = append(ratios, ratio)
			}
		}
		d := duel{index: i, side: s.sides[i], bouts: list, overall: overallOf(ratios), related: map[record.Field]overall{}}
		d.workGaps = s.workGaps(d)
		duels = append(duels, d)
	}
	s.relate(duels)
	return duels
}

// test works out the ratio of the bout's estimates, with its interval and p.
func (b *bout) test(side, base measurement) {
	if b.noise = math.Hypot(side.noise(), base.noise()); b.side.N > 1 && b.base.N > 1 {
		b.noise /= math.Sqrt2
	}
	b.N, b.Median, b.BaseN, b.BaseMedian = b.side.N, b.side.Median, b.base.N, b.base.Median
	b.Ratio = ratioOf(b.Median, b.BaseMedian)
	if side.isPrinted() || base.isPrinted() {
		if p, low, high, ok := stats.Welch(side.moments(), base.moments()); ok {
			b.P, b.Low, b.High = record.Num(p), record.Num(low), record.Num(high)
		}
		return
	}
	if b.N > 1 || b.BaseN > 1 {
		b.P = record.Num(rankTest(side.values, base.values, b.Median, b.BaseMedian))
	}
	if low, high, ok := stats.RatioInterval(b.side.Summary, b.base.Summary); ok {
		b.Low, b.High = record.Num(low), record.Num(high)
	}
}

// judge gives one side's bouts their verdicts, correcting for how many were tested.
func judge(bouts []bout, direction record.Direction) {
	var tested []int
	var ps []float64
	for i, b := range bouts {
		if p, ok := b.P.Num(); ok {
			tested, ps = append(tested, i), append(ps, p)
		}
	}
	differs := make([]bool, len(bouts))
	for k, significant := range stats.Holm(ps, alpha) {
		differs[tested[k]] = significant
	}
	settled := 0
	for _, d := range differs {
		if d {
			settled++
		}
	}
	for i := range bouts {
		b := &bouts[i]
		low, hasInterval := b.Low.Num()
		high, _ := b.High.Num()
		switch gain := (b.Median - b.BaseMedian) * float64(direction); {
		case differs[i] && gain > 0:
			b.Verdict = Better
		case differs[i] && gain < 0:
			b.Verdict = Worse
		case hasInterval && low >= 1/sameWithin && high <= sameWithin:
			b.Verdict = Same
		default:
			b.Verdict, b.RunsNeeded = Unsure, b.runsNeeded(alpha/float64(max(len(bouts)-settled, 1)))
		}
	}
}

// runsNeeded estimates the runs on each side that would settle a bout, if its ratio and noise hold:
// enough to show the difference four times in five at the level given, or to narrow the interval to "same".
func (b bout) runsNeeded(level float64) int {
	const (
		power       = 0.84 // the normal deviate for 80%
		reach       = 1.96
		medianCosts = math.Pi / 2 // times the runs that a mean needs
	)
	// However far apart the sides lie, n runs each give a rank test no p below 2 / C(2n, n).
	floor := 2
	for least := 1.0 / 3; least > level && b.side.sd == 0; floor++ {
		least *= float64(floor+1) / float64(4*floor+2)
	}
	gap := 1.0
	if ratio, ok := b.Ratio.Num(); ok {
		gap = math.Abs(math.Log(ratio))
	}
	runsFor := func(deviates, distance float64) float64 {
		spread := deviates * b.noise / distance
		return 2 * spread * spread
	}
	needed := math.Inf(1)
	if gap > 0 {
		needed = max(runsFor(math.Sqrt2*math.Erfcinv(level)+power, gap), float64(floor))
	}
	if room := math.Log(sameWithin) - gap; room > 0 {
		needed = min(needed, max(medianCosts*runsFor(reach, room), stats.IntervalRuns))
	}
	if b.noise == 0 || math.IsNaN(needed) {
		needed = float64(max(floor, stats.IntervalRuns))
	}
	if needed > 50 {
		needed = 10 * math.Ceil(needed/10)
	}
	return max(int(math.Ceil(min(needed, maxRunsNeeded))), min(b.N, b.BaseN)+1)
}

func (d duel) count(v Verdict) int {
	n := 0
	for _, b := range d.bouts {
		if b.Verdict == v {
			n++
		}
	}
	return n
}
