package findings_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"tokscope/internal/doc"
)

// A scenario is a kind of series: its length, its log-normal noise, the correlation of
// neighbouring points, and the share of its speed that it loses smoothly.
type scenario struct {
	points                      int
	noise, correlation, decline float64
}

func scenarios() []scenario {
	var all []scenario
	for _, points := range []int{20, 50, 200} {
		for _, noise := range []float64{0.05, 0.1, 0.2} {
			for _, correlation := range []float64{0, 0.5} {
				all = append(all, scenario{points, noise, correlation, 0}, scenario{points, noise, correlation, 0.3})
			}
		}
	}
	return all
}

// series returns speeds that are multiplied by factor from the index step on.
func (s scenario) series(rng *rand.Rand, step int, factor float64) []float64 {
	speeds, e := make([]float64, s.points), rng.NormFloat64()
	for i := range speeds {
		e = s.correlation*e + math.Sqrt(1-s.correlation*s.correlation)*rng.NormFloat64()
		speeds[i] = 50 * math.Exp(s.noise*e) * (1 - s.decline*float64(i)/float64(s.points-1))
		if i >= step {
			speeds[i] *= factor
		}
	}
	return speeds
}

type rate struct{ hits, trials float64 }

func (r *rate) count(hit bool) {
	if r.trials++; hit {
		r.hits++
	}
}

func (r *rate) percent() float64 { return 100 * r.hits / r.trials }

func TestDropSimulation(t *testing.T) {
	shapes := map[string]func(*log, []float64){
		"within a request": (*log).generate,
		"across requests":  func(l *log, speeds []float64) { l.serve(1000, speeds) },
	}
	for name, add := range shapes {
		t.Run(name, func(t *testing.T) { simulate(t, add) })
	}
}

func simulate(t *testing.T, add func(*log, []float64)) {
	const trials, side, slack = 100, 5, 2
	rng := rand.New(rand.NewPCG(2026, 1))
	drops := func(speeds []float64) []doc.Finding {
		l := newLog()
		add(l, speeds)
		return withID(l.findings(), "decode-drop")
	}
	found := func(s scenario, factor float64) bool {
		step := side + rng.IntN(s.points-2*side+1)
		return slices.ContainsFunc(drops(s.series(rng, step, factor)), func(f doc.Finding) bool {
			return math.Abs(float64(f.At.Line-1-step)) <= slack
		})
	}
	var halving, falseAlarm, quarter rate
	for _, s := range scenarios() {
		for range trials {
			halving.count(found(s, 0.5))
			falseAlarm.count(len(drops(s.series(rng, 0, 1))) > 0)
			if s.noise == 0.05 {
				quarter.count(found(s, 0.75))
			}
		}
	}
	t.Logf("halving found %.1f%% of %v; false drops %.2f%% of %v; a quarter found %.1f%% of %v",
		halving.percent(), halving.trials, falseAlarm.percent(), falseAlarm.trials, quarter.percent(), quarter.trials)
	if halving.percent() < 95 || falseAlarm.percent() > 1 || quarter.percent() < 80 {
		t.Error("want at least 95%, at most 1% and at least 80%")
	}
}
