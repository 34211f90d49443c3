package dataset

import (
	"math"
	"slices"
	"testing"
)

func TestRangeOfTimesLeavesOutStrays(t *testing.T) {
	steps := func(n int, from, step float64) Vector {
		times := make(Vector, n)
		for i := range times {
			times[i] = from + float64(i)*step
		}
		return times
	}
	minutes := steps(100, 0, 1)
	for name, c := range map[string]struct {
		times       Vector
		first, last float64
	}{
		"old and future dates":   {slices.Concat(Vector{-1.5e9, math.NaN()}, minutes, Vector{-1e8, -1e8, 3e7}), 0, 99},
		"a day after the rest":   {slices.Concat(minutes, Vector{day}), 0, day},
		"over a day after":       {slices.Concat(minutes, Vector{day + 100}), 0, 99},
		"near, for a long log":   {slices.Concat(steps(100, 0, day), Vector{400 * day}), 0, 400 * day},
		"far, for a long log":    {slices.Concat(steps(100, 0, day), Vector{500 * day}), 0, 99 * day},
		"as many as strays are":  {slices.Concat(minutes, steps(7, 9*day, 1)), 0, 99},
		"too many to be strays":  {slices.Concat(minutes, steps(8, 9*day, 1)), 0, 9*day + 7},
		"two of which either is": {Vector{0, 9 * day}, 0, 9 * day},
		"one of four":            {Vector{-1e8, 0, 1, 2}, 0, 2},
		"a long log":             {slices.Concat(Vector{-1e8}, steps(50_000, 0, 1)), 0, 49_999},
	} {
		if first, last := c.times.RangeOfTimes(); first != c.first || last != c.last {
			t.Errorf("%s: got %v to %v, want %v to %v", name, first, last, c.first, c.last)
		}
	}
}
