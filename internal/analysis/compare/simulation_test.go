package compare_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"tokscope/internal/analysis/compare"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// An experiment is a benchmark of two sides whose true ratio is known.
type experiment struct {
	settings    int
	runs        func() int
	noise, gain float64
	// grain is the step to which speeds, which lie near 50, are printed. A coarse one makes ties.
	grain float64
	// summaries prints mean ± sd in place of the runs.
	summaries bool
}

// rows runs the experiment once, and returns its rows less the closing one.
func (e experiment) rows(t *testing.T, rng *rand.Rand) []compare.Row {
	b := record.NewBuilder("simulation")
	for setting := range e.settings {
		for side, level := range []float64{50, 50 * e.gain} {
			add := func(kind record.Kind, speed float64) *record.Draft {
				d := b.Draft("table", kind, 1)
				d.Put("side", record.Num(float64(side)))
				d.Put("setting", record.Num(float64(setting)))
				d.Set(record.DecodeTPS, math.Round(speed/e.grain)*e.grain)
				return d
			}
			speeds := make([]float64, e.runs())
			for i := range speeds {
				if speeds[i] = level * math.Exp(e.noise*rng.NormFloat64()); !e.summaries {
					b.Add(add(record.Request, speeds[i]))
				}
			}
			if e.summaries {
				d := add(record.Summary, stats.Mean(speeds))
				d.Set(record.DecodeTPS.With(record.SD), stats.SD(speeds))
				d.Set(record.Runs, float64(len(speeds)))
				b.Add(d)
			}
		}
	}
	result, err := compare.Run(record.All(b.Finish()), view.Comparison{By: "side", Match: []string{"setting"}}, false)
	if err != nil || len(result.Rows) != e.settings+1 {
		t.Fatalf("%d rows, error %v, %s", len(result.Rows), err, result.Empty)
	}
	return result.Rows[:e.settings]
}

func TestASideComparedWithItselfSeldomDiffers(t *testing.T) {
	var rng *rand.Rand
	runs := func() int { return 6 + rng.IntN(7) }
	for name, c := range map[string]struct {
		experiment
		trials int
	}{
		"runs":         {experiment{settings: 20, runs: runs, noise: 0.05, gain: 1, grain: 1e-6}, 1000},
		"rounded runs": {experiment{settings: 20, runs: runs, noise: 0.05, gain: 1, grain: 2}, 200},
		"mean ± sd":    {experiment{settings: 20, runs: func() int { return 5 }, noise: 0.05, gain: 1, grain: 0.01, summaries: true}, 400},
	} {
		rng = rand.New(rand.NewPCG(11, 12))
		alarms := 0
		for range c.trials {
			if slices.ContainsFunc(c.rows(t, rng), func(r compare.Row) bool { return r.Verdict == compare.Better || r.Verdict == compare.Worse }) {
				alarms++
			}
		}
		t.Logf("%s: a false verdict in %d of %d comparisons", name, alarms, c.trials)
		if 20*alarms > c.trials {
			t.Errorf("%s: more than 5%% hold a false verdict", name)
		}
	}
}

func TestATrueGainIsFoundAndLiesInItsInterval(t *testing.T) {
	rng := rand.New(rand.NewPCG(13, 14))
	e := experiment{settings: 20, runs: func() int { return 10 }, noise: 0.05, gain: 1.3, grain: 1e-6}
	var all, found, covered int
	for range 100 {
		for _, r := range e.rows(t, rng) {
			low, _ := r.Low.Num()
			high, _ := r.High.Num()
			if all++; r.Verdict == compare.Better {
				found++
			}
			if low <= e.gain && e.gain <= high {
				covered++
			}
		}
	}
	t.Logf("of %d settings, found at %d, and inside the interval at %d", all, found, covered)
	if 100*found < 95*all || 100*covered < 95*all {
		t.Error("found, or inside the interval, less than 95% of the time")
	}
}

func TestTheRunsAskedForUsuallySettleIt(t *testing.T) {
	rng := rand.New(rand.NewPCG(15, 16))
	var unsure, settled int
	for range 300 {
		e := experiment{settings: 1, runs: func() int { return 4 }, noise: 0.05, gain: 1.06, grain: 1e-6}
		if first := e.rows(t, rng)[0]; first.Verdict == compare.Unsure {
			e.runs = func() int { return first.RunsNeeded }
			if unsure++; e.rows(t, rng)[0].Verdict != compare.Unsure {
				settled++
			}
		}
	}
	t.Logf("the runs asked for settled %d of %d unsure verdicts", settled, unsure)
	if 3*settled < 2*unsure {
		t.Error("fewer than two thirds were settled")
	}
}
