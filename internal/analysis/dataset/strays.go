package dataset

import (
	"slices"
)

// A log's text holds dates that are not its own, as in "mke2fs 1.42.9 (28-Dec-2013)", and a machine's
// clock may read 1970 until it is set. Such a time is a stray.
const (
	// At most one time in strayShare, and mostStrays more, are strays at either end.
	strayShare, mostStrays = 20, 2
	// A stray lies more than strayDistance from the rest, and more than strayFactor times their length.
	strayDistance, strayFactor = day, 4
	sampledTimes               = 1000
)

// RangeOfTimes is Range for seconds on a clock, without the strays.
func (v Vector) RangeOfTimes() (first, last float64) {
	first, last = v.Range()
	if last-first <= strayDistance {
		return first, last
	}
	times := slices.Clone(v).compact()
	var sample []float64
	for i := 0; i < len(times); i += len(times)/sampledTimes + 1 {
		sample = append(sample, times[i])
	}
	slices.Sort(sample)
	// Strays are fewer than the rest even in a very short log.
	doubtful := min(len(sample)/strayShare+mostStrays, (len(sample)-1)/3)
	from, to := sample[doubtful], sample[len(sample)-1-doubtful]
	reach := max(strayDistance, strayFactor*(to-from))
	return slices.DeleteFunc(times, func(t float64) bool { return t < from-reach || t > to+reach }).Range()
}
