package stats

import (
	"math"
	"slices"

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
		return approximateRankTest(a, b)
	}
	// NewSample sorts in place.
	sa := benchmath.NewSample(slices.Clone(a), &benchmath.DefaultThresholds)
	sb := benchmath.NewSample(slices.Clone(b), &benchmath.DefaultThresholds)
	// With ties benchmath doubles one tail of a lopsided distribution, so its answer depends on
	// the order of the arguments, and can be 0 or above 1.
	return min(1, max(benchmath.AssumeNothing.Compare(sa, sb).P, benchmath.AssumeNothing.Compare(sb, sa).P))
}

// approximateRankTest is benchmath's normal approximation, on one radix sort in place of its four by comparison.
func approximateRankTest(a, b []float64) float64 {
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
		return 1
	}
	return math.Erfc(excess / math.Sqrt(2*variance))
}

// RatioInterval bounds a's median over b's with 95% confidence. It adds the distances to the ends of
// the two medians' intervals in quadrature, on a log scale, so it always holds the ratio itself.
func RatioInterval(a, b Summary) (low, high float64, ok bool) {
	if !a.HasInterval || !b.HasInterval || a.Low <= 0 || b.Low <= 0 {
		return 0, 0, false
	}
	down := math.Hypot(math.Log(a.Median/a.Low), math.Log(b.High/b.Median))
	up := math.Hypot(math.Log(a.High/a.Median), math.Log(b.Median/b.Low))
	return around(a.Median/b.Median, down, up)
}

func around(ratio, down, up float64) (low, high float64, ok bool) {
	if low, high = ratio*math.Exp(-down), ratio*math.Exp(up); !finite(low) || !finite(high) {
		return 0, 0, false
	}
	return low, high, true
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

// Welch returns the p-value of Welch's two-sided t-test that two means are equal, and the 95%
// interval of a's over b's. It takes two runs on each side, positive means and some spread.
func Welch(a, b Moments) (p, low, high float64, ok bool) {
	if a.N < 2 || b.N < 2 || a.Mean <= 0 || b.Mean <= 0 {
		return 0, 0, 0, false
	}
	va, vb := a.SD*a.SD/a.N, b.SD*b.SD/b.N
	t := math.Abs(a.Mean-b.Mean) / math.Sqrt(va+vb)
	freedom := (va + vb) * (va + vb) / (va*va/(a.N-1) + vb*vb/(b.N-1))
	if !finite(t*t) || !finite(freedom) || freedom <= 0 {
		return 0, 0, 0, false
	}
	// By a thousand degrees the curve is normal, and far past them its series stops converging.
	dist := moremath.TDist{V: min(freedom, 1000)}
	reach := moremath.InvCDF(dist)((1+confidence)/2) * math.Sqrt(va/a.Mean/a.Mean+vb/b.Mean/b.Mean)
	low, high, ok = around(a.Mean/b.Mean, reach, reach)
	return 2 * dist.CDF(-t), low, high, ok
}

// Holm reports which of the p-values stay significant when the chance of any false alarm among them is held to alpha.
func Holm(ps []float64, alpha float64) []bool {
	significant := make([]bool, len(ps))
	for rank, i := range Order(ps) {
		if ps[i] > alpha/float64(len(ps)-rank) {
			break
		}
		significant[i] = true
	}
	return significant
}
