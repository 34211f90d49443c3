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
	p, low, high, ok := Welch(Moments{5, 102.306, math.Sqrt(2.5)}, Moments{5, 100, math.Sqrt(2.5)})
	if !ok || !near(p, 0.05) || !near(low, 1) || !near(high, 1.0467) {
		t.Errorf("got p %v, %v to %v, %v", p, low, high, ok)
	}
	for _, m := range []Moments{{1, 10, 1}, {5, 0, 1}, {5, 10, 0}, {5, 1e308, 1e308}} {
		if p, _, _, ok := Welch(m, m); ok {
			t.Errorf("%v gives p %v", m, p)
		}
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
	// The limits are 0.0125, 0.0167, 0.025 and 0.05.
	if got, want := Holm([]float64{0.04, 0.012, 0.03, 0.016}, 0.05), []bool{false, true, false, true}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
