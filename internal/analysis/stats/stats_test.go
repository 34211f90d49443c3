package stats

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/perf/benchmath"
)

// lists returns inputs of many lengths: smooth, tied, sorted, close together and of every size.
func lists() [][]float64 {
	rng := rand.New(rand.NewPCG(1, 2))
	var all [][]float64
	for _, n := range []int{1, 2, 5, 6, 7, 17, 30, 31, 65, 1000, 5000} {
		for _, draw := range []func(i int) float64{
			func(int) float64 { return rng.NormFloat64() },
			func(int) float64 { return float64(rng.IntN(3)) },
			func(i int) float64 { return float64(-i) },
			func(i int) float64 { return float64(i%2)*1e9 + 1 + rng.Float64()*1e-9 },
			func(int) float64 { return math.Ldexp(rng.NormFloat64(), rng.IntN(600)-300) },
		} {
			xs := make([]float64, n)
			for i := range xs {
				xs[i] = draw(i)
			}
			all = append(all, xs)
		}
	}
	return all
}

func TestQuantilesInterpolateLinearly(t *testing.T) {
	got := Quantiles([]float64{40, 10, 30, 20}, 0, 0.25, 0.5, 1)
	if want := []float64{10, 17.5, 25, 40}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSummaryAgreesWithSortingAndBenchmath(t *testing.T) {
	for _, xs := range lists() {
		before := slices.Clone(xs)
		got := Summarise(xs)
		if !slices.Equal(xs, before) {
			t.Fatal("the caller's slice was reordered")
		}
		sample := benchmath.NewSample(before, &benchmath.DefaultThresholds)
		sorted := sample.Values
		want := Summary{N: len(xs), Mean: Mean(xs), Min: sorted[0], Max: sorted[len(xs)-1],
			Median: quantileOf(sorted, 0.5), P95: quantileOf(sorted, 0.95)}
		if s := benchmath.AssumeNothing.Summary(sample, 0.95); len(s.Warnings) == 0 {
			want.Low, want.High, want.HasInterval = s.Lo, s.Hi, true
		}
		if got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestExtremesStayFinite(t *testing.T) {
	const huge = math.MaxFloat64
	for _, xs := range [][]float64{nil, {huge, huge}, {-huge, huge}, {0, 0, 0, 0, 0, 0}} {
		s := Summarise(xs)
		spread, _ := s.Spread()
		for _, v := range []float64{s.Median, s.Mean, s.P95, spread, SD(xs), Median(xs)} {
			if !finite(v) {
				t.Errorf("%v gives %v", xs, v)
			}
		}
	}
}

func TestOrderIsAStableSort(t *testing.T) {
	for _, keys := range append(lists(), nil) {
		if len(keys) > 6 {
			keys[1], keys[3], keys[4], keys[5] = math.NaN(), 0, math.Copysign(0, -1), math.Inf(1)
		}
		want := make([]int32, len(keys))
		for i := range want {
			want[i] = int32(i)
		}
		// cmp.Compare puts NaN first, so compare the negated keys backwards.
		slices.SortStableFunc(want, func(a, b int32) int { return cmp.Compare(-keys[b], -keys[a]) })
		if !slices.Equal(Order(keys), want) {
			t.Errorf("wrong order for %d keys from %v", len(keys), keys[0])
		}
	}
}

func million() []float64 {
	rng := rand.New(rand.NewPCG(3, 4))
	xs := make([]float64, 1e6)
	for i := range xs {
		xs[i] = math.Round(1e5*math.Exp(rng.NormFloat64())) / 1000
	}
	return xs
}

func BenchmarkOrder(b *testing.B) {
	for xs := million(); b.Loop(); {
		Order(xs)
	}
}

func BenchmarkSummarise(b *testing.B) {
	for xs := million(); b.Loop(); {
		Summarise(xs)
	}
}
