package findings_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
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

func TestDropSimulation(t *testing.T) {
	shapes := map[string]func(*log, []float64){
		"within a request": (*log).generate,
		"across requests":  func(l *log, speeds []float64) { l.serve(1000, speeds) },
	}
	for name, add := range shapes {
		t.Run(name, func(t *testing.T) { simulate(t, add) })
	}
}

const trials = 100 // of each scenario

// drops returns how many of a scenario's series raise a drop: at their step, or anywhere if factor
// is 1 and they have none. Each series is served by a fresh start of the engine.
func (s scenario) drops(rng *rand.Rand, add func(*log, []float64), factor float64) float64 {
	const side, slack = 5, 2
	l := newLog()
	var from, to [trials]int // the lines at which a drop counts
	for i := range trials {
		l.start(record.Setup{})
		first, step := l.line+1, side+rng.IntN(s.points-2*side+1)
		add(l, s.series(rng, step, factor))
		if from[i], to[i] = first+step-slack, first+step+slack; factor == 1 {
			from[i], to[i] = first, l.line
		}
	}
	found, hits := withID(l.findings(), "decode-drop"), 0.0
	for i := range trials {
		if slices.ContainsFunc(found, func(f doc.Finding) bool { return f.At.Line >= from[i] && f.At.Line <= to[i] }) {
			hits++
		}
	}
	return hits
}

func simulate(t *testing.T, add func(*log, []float64)) {
	rng := rand.New(rand.NewPCG(2026, 1))
	var all, quiet, halving, falseAlarm, quarter float64
	for _, s := range scenarios() {
		all, halving, falseAlarm = all+trials, halving+s.drops(rng, add, 0.5), falseAlarm+s.drops(rng, add, 1)
		if s.noise == 0.05 {
			quiet, quarter = quiet+trials, quarter+s.drops(rng, add, 0.75)
		}
	}
	halving, falseAlarm, quarter = 100*halving/all, 100*falseAlarm/all, 100*quarter/quiet
	t.Logf("of %v series: halving found %.1f%%, false drops %.2f%%; of %v: a quarter found %.1f%%", all, halving, falseAlarm, quiet, quarter)
	if halving < 95 || falseAlarm > 1 || quarter < 80 {
		t.Error("want at least 95%, at most 1% and at least 80%")
	}
}
