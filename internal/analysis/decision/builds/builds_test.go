package builds_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/decision/builds"
	"tokscope/internal/dev/sweeptest"
)

func historyOf(lines ...string) builds.History {
	return builds.Of(dataset.Of(sweeptest.Rows(lines...)))
}

// results returns a line for each speed, with the builds numbered from 100 and the newest first.
func results(speeds ...float64) []string {
	lines := make([]string, len(speeds))
	for i, speed := range speeds {
		lines[len(speeds)-1-i] = fmt.Sprintf("kind=summary runs=5 build_number=%d decode_tps=%g decode_tps_sd=0.1", 100+i, speed)
	}
	return lines
}

func titles(h builds.History) string {
	var all []string
	for _, c := range h.Changes {
		all = append(all, c.Title())
	}
	return strings.Join(all, "; ")
}

func TestAStepIsPlacedAndSteadyHistoriesRaiseNone(t *testing.T) {
	const trials, length = 500, 24
	rng := rand.New(rand.NewPCG(1, 2))
	history := func(stepAt int) builds.History {
		speeds := make([]float64, length)
		for i := range speeds {
			speeds[i] = 60 * math.Exp(0.01*rng.NormFloat64())
			if i >= stepAt {
				speeds[i] *= 0.95
			}
		}
		return historyOf(results(speeds...)...)
	}
	var placed, alarms int
	for range trials {
		at := 1 + rng.IntN(length-1)
		if changes := history(at).Changes; len(changes) == 1 && changes[0].After.Name == fmt.Sprint("b", 100+at) {
			placed++
		}
		alarms += min(len(history(length).Changes), 1)
	}
	t.Logf("of %d histories, the step was placed exactly in %d, and %d steady ones raised one", trials, placed, alarms)
	if 10*placed < 9*trials || 50*alarms > trials {
		t.Error("want 90% placed, and at most 2% raised")
	}
}

func TestSteps(t *testing.T) {
	level := func(speed float64, n int) []float64 {
		speeds := make([]float64, n)
		for i := range speeds {
			speeds[i] = speed
		}
		return speeds
	}
	var gradual []float64
	for i := range 30 {
		gradual = append(gradual, 100-0.5*float64(i))
	}
	for name, c := range map[string]struct {
		speeds []float64
		want   string
	}{
		"just large enough": {append(level(100, 12), level(103.1, 12)...), "Build b112 raised decode speed by 3%"},
		"just too small":    {append(level(100, 12), level(102.9, 12)...), ""},
		"the newest build":  {append(level(100, 12), 90), "Build b112 lowered decode speed by 10%"},
		"two builds":        {[]float64{100, 80}, "Build b101 lowered decode speed by 20%"},
		"two close builds":  {[]float64{100, 96}, ""},
		"one disturbed run": {append(append(level(100, 6), 70), level(100, 6)...), ""},
		"a gradual decline": {gradual, ""},
	} {
		if got := titles(historyOf(results(c.speeds...)...)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAFallThatWasUndoneDoesNotLast(t *testing.T) {
	h := historyOf(results(100, 100, 100, 80, 80, 80, 100, 100, 100)...)
	if len(h.Changes) != 2 || h.Changes[0].Lasts || !h.Changes[1].Lasts {
		t.Errorf("got %+v", h.Changes)
	}
}

func TestTheOrderOfBuilds(t *testing.T) {
	const result = "kind=summary runs=5 decode_tps_sd=0.1 "
	for want, lines := range map[string][]string{
		"Build v0.10.0 lowered decode speed by 50%": {"version=v0.10.0 decode_tps=50", "version=v0.9.2 decode_tps=100", "version=v0.10.0rc1 decode_tps=100"},
		"Build 1a2b3c4 lowered decode speed by 50%": {"commit=1a2b3c4 time=2000 decode_tps=50", "commit=9f8e7d6 time=1000 decode_tps=100"},
		"": {"commit=1a2b3c4 decode_tps=100", "commit=9f8e7d6 decode_tps=50"},
	} {
		for i := range lines {
			lines[i] = result + lines[i]
		}
		if got := titles(historyOf(lines...)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnotherSettingThatChangedWithTheBuildIsNamed(t *testing.T) {
	h := historyOf("kind=summary build_number=1 threads=8 decode_tps=100", "kind=summary build_number=2 threads=2 decode_tps=50")
	if len(h.Changes) != 1 || fmt.Sprint(h.Changes[0].AlsoDiffer) != "[threads]" {
		t.Errorf("got %+v", h.Changes)
	}
	h = historyOf("kind=summary build_number=1 model=small decode_tps=100", "kind=summary build_number=2 model=large decode_tps=50")
	if len(h.Changes) > 0 {
		t.Errorf("two models make a step: %+v", h.Changes)
	}
}

func TestDatesMakeAHistoryOnlyOfOneResultADay(t *testing.T) {
	var nightly, traffic []string
	for day, speed := range []int{50, 50, 50, 30, 30} {
		line := fmt.Sprintf("time=%d decode_tps=%d", 86400*day, speed)
		nightly, traffic = append(nightly, line), append(traffic, line, line)
	}
	if got := titles(historyOf(nightly...)); got != "Build 1970-01-04 lowered decode speed by 40%" {
		t.Errorf("got %q", got)
	}
	if got := titles(historyOf(traffic...)); got != "" {
		t.Errorf("an application's requests give %q", got)
	}
}
