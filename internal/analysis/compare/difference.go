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
	// maxRankedPairs is the most pairs of runs for the rank test's interval. Past it the medians are close to normal.
	maxRankedPairs = 40_000
	// maxRatio keeps sums of logarithms, and their exponentials, finite.
	maxRatio = 1e100
)

// A difference is a side's ratio to the baseline, and how sure that is.
type difference struct {
	ratio, p record.Value
	// bounds returns the interval of the ratio's logarithm that misses with the chance given. It is nil where there is no test.
	bounds func(alpha float64) (low, high float64, ok bool)
	// fewRuns says that the interval can settle a verdict, but is too rough to show.
	fewRuns bool
	// noise is the spread of one run, as a share of its value.
	noise float64
}

// ratioOf is absent unless both figures are above 0, and within reach of each other.
func ratioOf(side, base float64) record.Value {
	if r := side / base; side > 0 && base > 0 && r > 1/maxRatio && r < maxRatio {
		return record.Num(r)
	}
	return record.Value{}
}

// testedBy returns d with the p-value and the intervals of an estimate of its logarithm.
func (d difference) testedBy(e stats.Estimate) difference {
	d.p = record.Num(e.P())
	d.bounds = func(alpha float64) (low, high float64, ok bool) {
		low, high = e.Bounds(alpha)
		return low, high, true
	}
	return d
}

// repeatsDifference compares runs that are independent repeats.
func repeatsDifference(side, base dataset.Estimate) difference {
	a, b := side.Moments(), base.Moments()
	d := difference{ratio: ratioOf(side.Median, base.Median), noise: pooledNoise(a, b)}
	switch {
	case a.N < 2 && b.N < 2:
		return d
	case side.Printed.N > 0 || base.Printed.N > 0:
		if a.N < 2 || b.N < 2 || !d.ratio.Present() || a.Mean <= 0 || b.Mean <= 0 {
			return d
		}
		return d.testedBy(a.LogMean().Minus(b.LogMean()))
	case float64(side.N)*float64(base.N) > maxRankedPairs && side.Low > 0 && base.Low > 0:
		return d.testedBy(side.LogMedian().Minus(base.LogMedian()))
	}
	d.p = record.Num(stats.RankTest(side.Values, base.Values))
	d.fewRuns = min(side.N, base.N) < stats.IntervalRuns
	if side.Min <= 0 || base.Min <= 0 || float64(side.N)*float64(base.N) > maxRankedPairs {
		return d
	}
	logs, baseLogs := mapped(side.Values, math.Log), mapped(base.Values, math.Log)
	fewRuns := d.fewRuns
	d.bounds = func(alpha float64) (low, high float64, ok bool) {
		low, high, ok = stats.ShiftBounds(logs, baseLogs, alpha)
		if ok || fewRuns {
			return low, high, ok
		}
		// Among dozens of settings the level is out of a rank test's reach.
		low, high = stats.MeanOf(logs).Minus(stats.MeanOf(baseLogs)).Bounds(alpha)
		return low, high, true
	}
	return d
}

func pooledNoise(sides ...stats.Moments) float64 {
	var variances []float64
	for _, m := range sides {
		if m.N > 1 && m.Mean > 0 {
			variances = append(variances, m.SD/m.Mean*m.SD/m.Mean)
		}
	}
	return math.Sqrt(stats.Mean(variances))
}

// interval returns the bounds of the ratio's logarithm, stretched if need be to hold the ratio itself.
func (d difference) interval(alpha float64) (low, high float64, ok bool) {
	ratio, hasRatio := d.ratio.Num()
	if !hasRatio || d.bounds == nil {
		return 0, 0, false
	}
	low, high, ok = d.bounds(alpha)
	return min(low, math.Log(ratio)), max(high, math.Log(ratio)), ok && high-low < math.Log(maxRatio)
}

// judge fills in a row's figures and reads its verdict from the interval, so the two cannot disagree.
func (d difference) judge(r *Row, alpha float64, better record.Direction) {
	r.Ratio, r.P, r.Verdict = d.ratio, d.p, Unsure
	low, high, bounded := d.interval(alpha)
	if bounded && !d.fewRuns {
		r.Low, r.High = record.Num(math.Exp(low)), record.Num(math.Exp(high))
	}
	above, below := bounded && low > 0, bounded && high < 0
	if p, tested := d.p.Num(); tested && d.bounds == nil && p <= alpha {
		above, below = r.Median > r.BaseMedian, r.Median < r.BaseMedian // values at or under 0 have no ratio to bound
	}
	switch {
	case above == below && r.Low.Present() && max(-low, high) <= math.Log(sameWithin):
		r.Verdict = Same
	case above == below:
	case above == (better == record.MoreIsBetter):
		r.Verdict = Better
	default:
		r.Verdict = Worse
	}
}

// maxRunsNeeded stands for "more than anyone will run".
const maxRunsNeeded = 1000

// runsNeeded estimates the runs on each side that would settle a verdict, if the ratio and noise hold:
// enough to show the difference four times in five at the level given, or to narrow the interval to "same".
func (d difference) runsNeeded(level float64, fewest int) int {
	const (
		power      = 0.84 // the normal deviate for 80%
		roundAbove = 50
	)
	gap := 1.0
	if ratio, ok := d.ratio.Num(); ok {
		gap = math.Abs(math.Log(ratio))
	}
	runsFor := func(distance float64) float64 {
		spread := (math.Sqrt2*math.Erfcinv(level) + power) * d.noise / distance
		return 2 * spread * spread
	}
	needed := max(runsFor(gap), float64(fewest))
	if room := math.Log(sameWithin) - gap; room > 0 {
		needed = min(needed, max(runsFor(room), stats.IntervalRuns))
	}
	if d.noise == 0 || math.IsNaN(needed) {
		needed = float64(max(fewest, stats.IntervalRuns))
	}
	if needed > roundAbove {
		needed = 10 * math.Ceil(needed/10)
	}
	return int(math.Ceil(min(needed, maxRunsNeeded)))
}

// fewestRanked returns the runs a side that a rank test needs to reach a level: n each give no p below 2 / C(2n, n).
func fewestRanked(level float64) int {
	n := 2
	for least := 1.0 / 3; least > level && n < stats.IntervalRuns; n++ {
		least *= float64(n+1) / float64(4*n+2)
	}
	return n
}
