package shift

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestCuts(t *testing.T) {
	level := func(n int, v float64) []float64 { return slices.Repeat([]float64{v}, n) }
	var f Finder
	for name, c := range map[string]struct {
		speeds []float64
		want   []int
	}{
		"too short":          {[]float64{50, 50, 50, 5, 5}, nil},
		"down and up":        {slices.Concat(level(40, 50), level(7, 20), level(40, 50)), []int{40, 47}},
		"two stray points":   {slices.Concat(level(20, 50), level(2, 5), level(20, 50)), nil},
		"a small brief step": {slices.Concat(level(20, 50), level(3, 37)), nil},
	} {
		if got := f.Cuts(c.speeds); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestLevelsHaveTheirFewestPoints(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	var f Finder
	for range 2000 {
		var speeds []float64
		for range 1 + rng.IntN(12) {
			speeds = append(speeds, slices.Repeat([]float64{1 + 100*rng.Float64()}, 1+rng.IntN(8))...)
		}
		start := 0
		for _, cut := range f.Cuts(speeds) {
			if cut-start < MinPoints || len(speeds)-cut < MinPoints {
				t.Fatalf("cuts %v of %v", f.Cuts(speeds), speeds)
			}
			start = cut
		}
	}
}

// BenchmarkLongSeries has the noise and the trend that leave most cuts to be pruned.
func BenchmarkLongSeries(b *testing.B) {
	rng := rand.New(rand.NewPCG(3, 3))
	speeds := make([]float64, 1_000_000)
	for i := range speeds {
		speeds[i] = (1 + rng.Float64()) * float64(100-i%500/10)
	}
	var f Finder
	for b.Loop() {
		f.Cuts(speeds)
	}
}
