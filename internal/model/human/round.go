package human

import (
	"math"
	"slices"
)

// RoundStep returns the least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is not below v, which must be above 0.
func RoundStep(v float64) float64 {
	decade := math.Pow(10, math.Floor(math.Log10(v)))
	for _, step := range [...]float64{1, 2, 5} {
		if step*decade >= v {
			return step * decade
		}
	}
	return 10 * decade
}

// clockSteps are the round lengths of time from ten seconds to a day.
var clockSteps = []float64{10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400}

// RoundTimeStep is RoundStep for seconds.
func RoundTimeStep(seconds float64) float64 {
	switch i, _ := slices.BinarySearch(clockSteps, seconds); i {
	case 0:
		return RoundStep(seconds)
	case len(clockSteps):
		return clockSteps[i-1] * RoundStep(seconds/clockSteps[i-1])
	default:
		return clockSteps[i]
	}
}
