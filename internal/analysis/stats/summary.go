package stats

import (
	"math"

	moremath "github.com/aclements/go-moremath/stats"
)

const (
	confidence = 0.95
	// IntervalRuns is the fewest runs whose median has a 95% interval.
	IntervalRuns = 6
)

// A Summary describes repeated measurements.
type Summary struct {
	N                           int
	Median, Mean, Min, Max, P95 float64
	// Low and High bound the median with 95% confidence, assuming nothing of the distribution.
	// They are 0 unless HasInterval.
	Low, High   float64
	HasInterval bool
}

// Summarise describes xs.
func Summarise(xs []float64) Summary {
	n := len(xs)
	if n == 0 {
		return Summary{}
	}
	s := Summary{N: n, Mean: Mean(xs), HasInterval: n >= IntervalRuns}
	ranks := append(ranksAround(n, 0.5, 0.95), 0, n-1)
	var low, high int
	if s.HasInterval {
		// These are benchmath's ranks; asking for them directly spares its full sort.
		ci := moremath.QuantileCI(n, 0.5, confidence)
		low, high = ci.LoOrder-1, ci.HiOrder-1
		ranks = append(ranks, low, high)
	}
	ranked := withRanks(xs, ranks)
	s.Median, s.P95 = quantileOf(ranked, 0.5), quantileOf(ranked, 0.95)
	s.Min, s.Max = ranked[0], ranked[n-1]
	if s.HasInterval {
		s.Low, s.High = ranked[low], ranked[high]
	}
	return s
}

// Spread returns the longer side of the median's interval as a share of the median:
// the figure in "271.5 ±1.6%".
func (s Summary) Spread() (share float64, ok bool) {
	share = max(s.High-s.Median, s.Median-s.Low) / math.Abs(s.Median)
	if !s.HasInterval || !finite(share) {
		return 0, false
	}
	return share, true
}

// LogMedian estimates the logarithm of the median of many runs, whose interval must lie above 0.
func (s Summary) LogMedian() Estimate {
	const deviations = 2 * 1.96 // across a 95% interval
	return Estimate{math.Log(s.Median), math.Log(s.High/s.Low) / deviations, float64(s.N - 1)}
}

// Sum returns the sum of xs.
func Sum(xs []float64) float64 {
	var sum float64
	for _, x := range xs {
		sum += x
	}
	return clamp(sum)
}

// Total returns the sum of counts.
func Total(counts []int) int {
	n := 0
	for _, c := range counts {
		n += c
	}
	return n
}

// Mean returns the arithmetic mean of xs.
func Mean(xs []float64) float64 {
	n := float64(max(len(xs), 1))
	if sum := Sum(xs); math.Abs(sum) < math.MaxFloat64 {
		return sum / n
	}
	var sum float64
	for _, x := range xs {
		sum += x / n
	}
	return clamp(sum)
}

// SD returns the sample standard deviation of xs, or 0 for fewer than two.
func SD(xs []float64) float64 {
	if len(xs) < 2 {
		return 0
	}
	mean := Mean(xs)
	var squares float64
	for _, x := range xs {
		squares += (x - mean) * (x - mean)
	}
	return clamp(math.Sqrt(squares / float64(len(xs)-1)))
}

// GeoMean returns the geometric mean of xs, which must all be above 0.
func GeoMean(xs []float64) float64 {
	if len(xs) < 2 {
		return Mean(xs)
	}
	var sum float64
	for _, x := range xs {
		sum += math.Log(x)
	}
	return clamp(math.Exp(sum / float64(len(xs))))
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func clamp(x float64) float64 { return max(-math.MaxFloat64, min(x, math.MaxFloat64)) }
