package stats

import (
	"math"
	"slices"
	"sort"

	moremath "github.com/aclements/go-moremath/stats"
	"golang.org/x/perf/benchmath"
)

// exactRuns is the most runs, on both sides together, for which RankTest is exact. Past it the
// normal curve is close, and the exact test with ties grows too slow for a table of many settings.
const exactRuns = 30

// RankTest returns the p-value of the two-sided Mann-Whitney test that a and b come from one distribution.
func RankTest(a, b []float64) float64 {
	switch {
	case len(a) == 0 || len(b) == 0:
		return 1
	case len(a)+len(b) > exactRuns:
		return math.Erfc(RankZ(a, b) / math.Sqrt2)
	}
	// NewSample sorts in place.
	sa := benchmath.NewSample(slices.Clone(a), &benchmath.DefaultThresholds)
	sb := benchmath.NewSample(slices.Clone(b), &benchmath.DefaultThresholds)
	// With ties benchmath doubles one tail of a lopsided distribution, so its answer depends on
	// the order of the arguments, and can be 0 or above 1.
	return min(1, max(benchmath.AssumeNothing.Compare(sa, sb).P, benchmath.AssumeNothing.Compare(sb, sa).P))
}

// RankZ returns the size of the Mann-Whitney statistic in standard errors, with ties allowed for.
// It is benchmath's normal approximation, on one radix sort in place of its four by comparison.
func RankZ(a, b []float64) float64 {
	all := slices.Concat(a, b)
	order := Order(all)
	var rankSum, ties float64
	for from, to := 0, 0; from < len(order); from = to {
		fromA := 0
		for x := all[order[from]]; to < len(order) && all[order[to]] == x; to++ {
			if int(order[to]) < len(a) {
				fromA++
			}
		}
		t := float64(to - from)
		rankSum += float64(fromA) * float64(from+1+to) / 2
		ties += t*t*t - t
	}
	na, nb, n := float64(len(a)), float64(len(b)), float64(len(all))
	variance := na * nb / 12 * (n + 1 - ties/(n*(n-1)))
	excess := math.Abs(rankSum-na*(n+1)/2) - 0.5
	if variance <= 0 || excess <= 0 {
		return 0
	}
	return excess / math.Sqrt(variance)
}

// ShiftBounds returns Hodges and Lehmann's interval for how far a lies above b: the shifts that the rank
// test does not reject at alpha. It fails where the runs are too few for the test to reach alpha.
// Its cost grows with len(a) × len(b).
func ShiftBounds(a, b []float64, alpha float64) (low, high float64, ok bool) {
	pairs := len(a) * len(b)
	tail := moremath.UDist{N1: len(a), N2: len(b)}.CDF
	if len(a)+len(b) > exactRuns {
		sd := math.Sqrt(float64(pairs) * float64(len(a)+len(b)+1) / 12)
		tail = moremath.NormalDist{Mu: float64(pairs-1) / 2, Sigma: sd}.CDF
	}
	rejected := sort.Search(pairs/2, func(u int) bool { return 2*tail(float64(u)) > alpha })
	if rejected == 0 {
		return 0, 0, false
	}
	shifts := make([]float64, 0, pairs)
	for _, x := range a {
		for _, y := range b {
			shifts = append(shifts, x-y)
		}
	}
	shifts = withRanks(shifts, []int{rejected - 1, pairs - rejected})
	return shifts[rejected-1], shifts[pairs-rejected], true
}

// Moments are what a source prints for runs that it does not list: their number, and mean ± sd.
type Moments struct{ N, Mean, SD float64 }

// MomentsOf returns the moments of xs.
func MomentsOf(xs []float64) Moments { return Moments{float64(len(xs)), Mean(xs), SD(xs)} }

// Pool returns the moments of all the runs behind parts.
func Pool(parts []Moments) Moments {
	if len(parts) == 1 {
		return parts[0]
	}
	var all Moments
	for _, m := range parts {
		all.N += m.N
	}
	for _, m := range parts {
		all.Mean += m.Mean * (m.N / all.N)
	}
	var squares float64
	for _, m := range parts {
		squares += (m.N-1)*m.SD*m.SD + m.N*(m.Mean-all.Mean)*(m.Mean-all.Mean)
	}
	all.SD = clamp(math.Sqrt(squares / max(all.N-1, 1)))
	return all
}

// LogMean estimates the logarithm of the mean, which must be above 0, from two runs or more.
func (m Moments) LogMean() Estimate {
	return Estimate{math.Log(m.Mean), m.SD / m.Mean / math.Sqrt(m.N), m.N - 1}
}

// HolmLevels returns the level at which to test each p-value, so that the chance of any false alarm among
// them is at most alpha. From the first that misses its level on, all share that level.
func HolmLevels(ps []float64, alpha float64) []float64 {
	levels := make([]float64, len(ps))
	open := len(ps)
	for _, i := range Order(ps) {
		levels[i] = alpha / float64(open)
		if ps[i] <= levels[i] {
			open--
		}
	}
	return levels
}
