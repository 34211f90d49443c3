package dataset_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
)

func TestALongVectorsMedianIsExact(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for name, draw := range map[string]func(i int) float64{
		"noise":    func(int) float64 { return rng.NormFloat64() },
		"ties":     func(int) float64 { return math.Round(rng.NormFloat64()) },
		"rising":   func(i int) float64 { return float64(i) },
		"constant": func(int) float64 { return 3 },
		"periodic": func(i int) float64 { return float64(i % 16) },
	} {
		for n := 4090; n < 4200; n++ {
			v := make(dataset.Vector, n)
			for i := range v {
				v[i] = draw(i)
			}
			if got, want := v.Median(), stats.Median(v); got != want {
				t.Fatalf("%s, %d numbers: got %v, want %v", name, n, got, want)
			}
		}
	}
}
