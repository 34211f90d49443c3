package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/perf/benchmath"
)

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-3*math.Abs(want) }

func TestRankTest(t *testing.T) {
	a, b := []float64{4, 3, 2, 1}, []float64{8, 7, 6, 5}
	if p := RankTest(a, b); !near(p, 2.0/70) || a[0] != 4 {
		t.Errorf("p is %v, and the runs are now %v", p, a)
	}
	// benchmath gives 0 for one order of these.
	a, b = []float64{1, 1, 1, 1, 1}, []float64{2, 2, 2, 3}
	if p, q := RankTest(a, b), RankTest(b, a); p != q || !near(p, 2.0/126) {
		t.Errorf("with ties p is %v and %v", p, q)
	}
	for _, n := range []int{5, 50} {
		if same := make([]float64, n); RankTest(same, same) != 1 {
			t.Errorf("%d equal values differ", n)
		}
	}
}

func TestRankTestAgreesWithBenchmathOnManyRuns(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 20 {
		a, b := make([]float64, 70), make([]float64, 90)
		for i := range b {
			a[i%70], b[i] = float64(rng.IntN(20)), float64(rng.IntN(23))
		}
		got := RankTest(a, b)
		want := benchmath.AssumeNothing.Compare(benchmath.NewSample(a, &benchmath.DefaultThresholds), benchmath.NewSample(b, &benchmath.DefaultThresholds)).P
		if !near(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestWelch(t *testing.T) {
	// Each mean has a variance of 0.5, so t is 2.306 on 8 degrees of freedom: the 5% point of the tables.
	one := Estimate{Value: 2.306, SE: math.Sqrt(0.5), Freedom: 4}
	difference := one.Minus(Estimate{SE: math.Sqrt(0.5), Freedom: 4})
	if low, high := difference.Bounds(0.05); !near(difference.P(), 0.05) || math.Abs(low) > 1e-3 || !near(high, 4.612) {
		t.Errorf("got p %v, %v to %v", difference.P(), low, high)
	}
}

func TestShiftBoundsExcludeZeroExactlyWhereTheRankTestRejects(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		a, b := make([]float64, 4+rng.IntN(20)), make([]float64, 4+rng.IntN(20))
		for i := range a {
			a[i] = 0.7 + rng.NormFloat64()
		}
		for i := range b {
			b[i] = rng.NormFloat64()
		}
		low, high, ok := ShiftBounds(a, b, 0.05)
		if p := RankTest(a, b); !ok || (low > 0 || high < 0) != (p <= 0.05) {
			t.Fatalf("%d and %d runs: p is %v, and the interval %v to %v", len(a), len(b), p, low, high)
		}
	}
	if _, _, ok := ShiftBounds([]float64{7, 8, 9}, []float64{1, 2, 3}, 0.05); ok {
		t.Error("three runs a side give an interval")
	}
}

func TestPoolEqualsTheMomentsOfAllRuns(t *testing.T) {
	a, b := []float64{1, 2, 6}, []float64{10, 14}
	got, want := Pool([]Moments{MomentsOf(a), MomentsOf(b)}), MomentsOf(slices.Concat(a, b))
	if got.N != 5 || !near(got.Mean, 6.6) || !near(got.SD, want.SD) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestHolmStopsAtTheFirstMiss(t *testing.T) {
	got, want := HolmLevels([]float64{0.04, 0.012, 0.03, 0.016}, 0.05), []float64{0.025, 0.0125, 0.025, 0.01667}
	if !slices.EqualFunc(got, want, near) {
		t.Errorf("got %v, want %v", got, want)
	}
}
