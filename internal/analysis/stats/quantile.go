// Package stats describes and tests lists of finite numbers. No function reorders or keeps
// its arguments, and none returns NaN or infinity: an empty list has the median 0.
package stats

import (
	"math"
	"math/bits"
	"slices"
)

// Median returns the middle of xs.
func Median(xs []float64) float64 { return Quantile(xs, 0.5) }

// Quantile returns the value at p, from 0 to 1, interpolating linearly at (n−1)p as numpy does.
func Quantile(xs []float64, p float64) float64 { return Quantiles(xs, p)[0] }

// Quantiles is Quantile for several places at the cost of little more than one.
func Quantiles(xs []float64, ps ...float64) []float64 {
	qs := make([]float64, len(ps))
	if len(xs) == 0 {
		return qs
	}
	ranked := withRanks(xs, ranksAround(len(xs), ps...))
	for i, p := range ps {
		qs[i] = quantileOf(ranked, p)
	}
	return qs
}

func place(n int, p float64) (rank int, past float64) {
	at := float64(n-1) * min(max(p, 0), 1)
	return int(at), at - math.Floor(at)
}

// ranksAround returns the ranks that quantileOf reads.
func ranksAround(n int, ps ...float64) []int {
	var ranks []int
	for _, p := range ps {
		rank, _ := place(n, p)
		ranks = append(ranks, rank, min(rank+1, n-1))
	}
	return ranks
}

func quantileOf(ranked []float64, p float64) float64 {
	rank, past := place(len(ranked), p)
	if past == 0 {
		return ranked[rank]
	}
	a, b := ranked[rank], ranked[rank+1]
	if math.IsInf(b-a, 0) {
		return a*(1-past) + b*past
	}
	return a + (b-a)*past
}

// withRanks returns a copy of xs that holds at each of the ranks what sorting would put there.
func withRanks(xs []float64, ranks []int) []float64 {
	xs = slices.Clone(xs)
	slices.Sort(ranks)
	selectRanks(xs, 0, ranks, 2*bits.Len(uint(len(xs))))
	return xs
}

// selectRanks is quickselect for ascending ranks, of which xs[0] has the rank first.
// It sorts once its depth is spent, so no input takes quadratic time.
func selectRanks(xs []float64, first int, ranks []int, depth int) {
	switch {
	case len(ranks) == 0:
	case len(xs) <= 16 || depth == 0:
		slices.Sort(xs)
	default:
		a, b, c := xs[len(xs)/4], xs[len(xs)/2], xs[len(xs)/4*3]
		pivot := max(min(a, b), min(max(a, b), c))
		cut := partition(xs, pivot)
		isLeast := cut == 0
		if isLeast {
			cut = partition(xs, math.Nextafter(pivot, math.Inf(1))) // all before this cut equal the pivot
		}
		k, _ := slices.BinarySearch(ranks, first+cut)
		if !isLeast {
			selectRanks(xs[:cut], first, ranks[:k], depth-1)
		}
		selectRanks(xs[cut:], first+cut, ranks[k:], depth-1)
	}
}

// partition moves the numbers below the pivot to the front, and returns how many they are.
// It has no branch that depends on them, since the processor would guess half of those wrong.
func partition(xs []float64, pivot float64) (below int) {
	for i, x := range xs {
		xs[i], xs[below] = xs[below], x
		step := 0
		if x < pivot {
			step = 1
		}
		below += step
	}
	return below
}
