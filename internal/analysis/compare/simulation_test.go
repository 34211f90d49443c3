package compare_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"tokscope/internal/analysis/compare"
	"tokscope/internal/analysis/dataset"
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
	result := compare.Run(dataset.Of(record.All(b.Finish())), view.Comparison{By: "side", Match: []string{"setting"}})
	if len(result.Rows) != e.settings+1 {
		t.Fatalf("%d rows, %v, %s", len(result.Rows), result.Unfit, result.Empty)
	}
	for _, r := range result.Rows {
		checkAgreement(t, r)
	}
	return result.Rows[:e.settings]
}

func hasWinner(r compare.Row) bool { return r.Verdict == compare.Better || r.Verdict == compare.Worse }

func checkAgreement(t *testing.T, r compare.Row) {
	low, ok := r.Low.Num()
	high, _ := r.High.Num()
	if ratio, _ := r.Ratio.Num(); ok && (hasWinner(r) != (low > 1 || high < 1) || ratio < low-1e-9 || ratio > high+1e-9) {
		t.Fatalf("the interval and the verdict disagree: %+v", r)
	}
}

func TestASideComparedWithItselfSeldomDiffers(t *testing.T) {
	var rng *rand.Rand
	runs := func() int { return 6 + rng.IntN(7) }
	for name, c := range map[string]struct {
		experiment
		trials int
	}{
		"runs":         {experiment{settings: 20, runs: runs, noise: 0.05, gain: 1, grain: 1e-6}, 300},
		"rounded runs": {experiment{settings: 20, runs: runs, noise: 0.05, gain: 1, grain: 2}, 100},
		"mean ± sd":    {experiment{settings: 20, runs: func() int { return 5 }, noise: 0.05, gain: 1, grain: 0.01, summaries: true}, 300},
	} {
		rng = rand.New(rand.NewPCG(11, 12))
		alarms := 0
		for range c.trials {
			if slices.ContainsFunc(c.rows(t, rng), hasWinner) {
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
	for range 30 {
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

// A server serves chats that grow, on slots that are shared, with or without drafts.
type server struct {
	slots  int
	drafts bool
}

// log simulates 60 requests. Each chat has a speed and an acceptance of its own, the machine wanders, and a few requests stall.
func (s server) log(name string, gain float64, rng *rand.Rand) *record.Table {
	b := record.NewBuilder(name)
	b.Declare("server", record.Traits{Class: record.Server})
	var depth, chat, acceptance, wander float64
	streams := 1
	for i := range 60 {
		if i == 0 || rng.Float64() < 1.0/15 {
			depth, chat, acceptance = 500+12000*rng.Float64(), 0.02*rng.NormFloat64(), 0.2+0.5*rng.Float64()
		}
		output := math.Ceil(math.Exp(5.3 + rng.NormFloat64()))
		depth += output + math.Ceil(math.Exp(6.3+rng.NormFloat64()))
		wander = 0.7*wander + 0.02*rng.NormFloat64()
		streams = min(max(streams+rng.IntN(3)-1, 1), s.slots)
		speed := gain * 50 / (1 + depth/60000) / (0.65 + 0.35*float64(streams)) * math.Exp(chat+wander+0.03*rng.NormFloat64())
		if streams > 1 && rng.Float64() < 0.1 {
			speed /= 1 + 3*rng.Float64() // another slot's prefill held it up
		}
		d := b.Draft("server", record.Request, i+1)
		if s.drafts {
			rate := min(max(acceptance+0.12*rng.NormFloat64(), 0.02), 0.95)
			steps := output / (1 + 4*rate)
			speed *= (1 + 4*rate) / 1.5
			d.Set(record.DraftTokens, 4*steps)
			d.Set(record.DraftAccepted, output-steps)
			d.Set(record.DraftRate, rate)
		}
		d.SetText(record.RequestID, strconv.Itoa(i))
		d.Set(record.ContextTokens, depth)
		d.Set(record.OutputTokens, output)
		d.Set(record.Concurrency, float64(streams))
		d.Set(record.DecodeTPS, speed)
		b.Add(d)
	}
	return b.Finish()
}

func TestServersAreComparedUnderEqualConditions(t *testing.T) {
	const trials = 300
	for _, s := range []server{{1, false}, {4, false}, {1, true}, {4, true}} {
		rng := rand.New(rand.NewPCG(21, 22))
		verdicts := func(gain float64) map[compare.Verdict]int {
			counts := map[compare.Verdict]int{}
			for range trials {
				rows := record.All(s.log("a.log", 1, rng), s.log("b.log", gain, rng))
				row := closing(compare.Run(dataset.Of(rows), view.Comparison{Value: "decode_tps", By: "source"}))
				checkAgreement(t, row)
				counts[row.Verdict]++
			}
			return counts
		}
		twins, gained := verdicts(1), verdicts(1.2)
		winners := twins[compare.Better] + twins[compare.Worse]
		t.Logf("%+v: of %d pairs, twins got a winner in %d, and a gain of a fifth was found in %d", s, trials, winners, gained[compare.Better])
		if 20*winners > trials || 5*gained[compare.Better] < 4*trials || gained[compare.Worse] > 0 {
			t.Errorf("%+v: twins %v, gain %v", s, twins, gained)
		}
	}
}
