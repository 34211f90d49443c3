// Package shift finds the places where a short, noisy series of speeds changes level.
//
// It proposes a cut wherever neighbouring windows differ, then removes the weakest cuts until every
// one left is larger than a fixed size, than the noise, and than the slope of the points around it
// explains. It works on logarithms, so sizes are ratios, and its time is linear in the series.
package shift

import (
	"math"
	"slices"
)

const (
	// MinPoints is the fewest points that make a level.
	MinPoints = 3
	// FirmPoints is how many it takes for a small change to count.
	FirmPoints = 5
	// SmallestRatio is the least change that counts between firm levels.
	SmallestRatio = 1.22
	briefRatio    = 1.6 // the same, where a level is not firm

	reach = 20 // points on each side that judge a cut
	// A change must pass margin by noiseGate standard errors. That is many, because the cut is the best
	// of many and neighbouring speeds are correlated; the simulation in the findings' tests sets both.
	margin, noiseGate = 0.145, 4.25
	// usualSlope is the decline from one point to the next that is taken for granted in a noisy series.
	// In a quiet one the points speak for themselves.
	usualSlope = 0.015
)

// A Finder reuses its memory from one series to the next.
type Finder struct {
	logs, scratch []float64
	sums          []moments // sums[i] covers logs[:i]
	noise         float64
	cuts          []int
}

type moments struct{ y, yy, xy float64 }

// Cuts returns the index of the first point of each level after the first. The speeds must be
// above zero. The result is valid until the next call.
func (f *Finder) Cuts(speeds []float64) []int {
	if len(speeds) < 2*MinPoints || within(speeds, SmallestRatio) {
		return nil
	}
	f.prepare(speeds)
	f.propose()
	for f.prune() {
	}
	return f.cuts[1 : len(f.cuts)-1]
}

// within reports whether the largest of some speeds is less than ratio times the smallest.
func within(speeds []float64, ratio float64) bool {
	least, most := speeds[0], speeds[0]
	for _, v := range speeds {
		if v < least {
			least = v
		} else if v > most {
			most = v
		}
		if most >= ratio*least {
			return false
		}
	}
	return true
}

func (f *Finder) prepare(speeds []float64) {
	f.logs, f.scratch = slices.Grow(f.logs[:0], len(speeds)), f.scratch[:0]
	first := math.Log(speeds[0])
	for _, v := range speeds {
		f.logs = append(f.logs, math.Log(v)-first)
	}
	// How the gaps between neighbours scatter measures the noise, whatever the levels and the slope are.
	const enough, quartilesInSD, leastNoise = 256, 1.908, 0.005
	for i, stride := 1, 1+len(speeds)/enough; i < len(speeds); i += stride {
		f.scratch = append(f.scratch, f.logs[i]-f.logs[i-1])
	}
	slices.Sort(f.scratch)
	n := len(f.scratch)
	f.noise = max((f.scratch[n-1-n/4]-f.scratch[n/4])/quartilesInSD, leastNoise)

	f.sums = append(slices.Grow(f.sums[:0], len(speeds)+1), moments{})
	for i := range f.logs {
		y, sum := f.tamed(i), f.sums[i]
		f.sums = append(f.sums, moments{sum.y + y, sum.yy + y*y, sum.xy + float64(i)*y})
	}
}

// tamed returns point i, pulled towards its neighbours if it is one of up to two that stand apart.
func (f *Finder) tamed(i int) float64 {
	y, limit := f.logs[i], 3*f.noise
	if i > 0 && i < len(f.logs)-1 && math.Abs(y-f.logs[i-1]) < limit && math.Abs(y-f.logs[i+1]) < limit {
		return y
	}
	const five = 5
	usual := middle([five]float64(f.logs[min(max(i-2, 0), len(f.logs)-five):]))
	return min(max(y, usual-limit), usual+limit)
}

// middle is the median of five.
func middle(v [5]float64) float64 {
	for i := 1; i < len(v); i++ {
		for j := i; j > 0 && v[j] < v[j-1]; j-- {
			v[j], v[j-1] = v[j-1], v[j]
		}
	}
	return v[2]
}

// propose lists the places where nearby means differ most, between the two ends of the series.
func (f *Finder) propose() {
	n := len(f.logs)
	contrast := slices.Grow(f.scratch[:0], n)[:n]
	clear(contrast)
	for i := MinPoints; i <= n-MinPoints; i++ {
		contrast[i] = f.contrast(max(i-FirmPoints, 0), i, min(i+FirmPoints, n))
	}
	const least = 0.04 // a step of 14% between full windows
	f.scratch, f.cuts = contrast, append(f.cuts[:0], 0)
	for i := MinPoints; i <= n-MinPoints; i++ {
		if contrast[i] > least && contrast[i] == slices.Max(contrast[i-MinPoints+1:i+MinPoints]) {
			f.cuts = append(f.cuts, i)
			i += MinPoints - 1
		}
	}
	f.cuts = append(f.cuts, n)
}

// contrast is the variation of the points from lo to hi that a cut explains.
func (f *Finder) contrast(lo, cut, hi int) float64 {
	a, b := float64(cut-lo), float64(hi-cut)
	gap := (f.sums[cut].y-f.sums[lo].y)/a - (f.sums[hi].y-f.sums[cut].y)/b
	return gap * gap * a * b / (a + b)
}

// prune moves each cut to its best place, removes those that fail and are no stronger than their
// neighbours, and reports whether it removed any.
func (f *Finder) prune() bool {
	last := len(f.cuts) - 1
	for k := 1; k < last; k++ {
		f.cuts[k] = f.bestPlace(f.cuts[k-1], f.cuts[k], f.cuts[k+1])
	}
	strength := f.scratch[:0]
	strength = append(strength, math.Inf(1))
	for k := 1; k < last; k++ {
		strength = append(strength, f.strength(f.cuts[k-1], f.cuts[k], f.cuts[k+1]))
	}
	strength = append(strength, math.Inf(1))
	// A cut far too weak goes without waiting for its neighbours, which bounds the number of rounds.
	const hopeless = 0.3
	kept, removed := f.cuts[:0], false
	for k, cut := range f.cuts {
		s := strength[k]
		removed = !removed && s < 1 && (s < hopeless || s*0.9 <= min(strength[k-1], strength[k+1]))
		if !removed {
			kept = append(kept, cut)
		}
	}
	f.scratch, f.cuts = strength, kept
	return len(kept) <= last
}

func (f *Finder) bestPlace(lo, cut, hi int) int {
	lo, hi = max(lo, cut-reach), min(hi, cut+reach)
	best, most := cut, f.contrast(lo, cut, hi)
	for i := max(lo+MinPoints, cut-FirmPoints); i <= min(hi-MinPoints, cut+FirmPoints); i++ {
		if c := f.contrast(lo, i, hi); c > most {
			best, most = i, c
		}
	}
	return best
}

// strength is the size of the step at cut over the size that it needs. The step is measured
// between two parallel lines, so that a steady decline is none.
func (f *Finder) strength(lo, cut, hi int) float64 {
	a, b := f.fit(max(lo, cut-reach), cut), f.fit(cut, min(hi, cut+reach))
	xx, xy, yy := a.xx+b.xx, a.xy+b.xy, a.yy+b.yy
	noise := max(math.Sqrt(max(yy-xy*xy/xx, 0)/(a.n+b.n-3)), f.noise)
	slope := xy / (xx + 3*noise*noise/(usualSlope*usualSlope))
	gap := b.meanY - a.meanY
	step := gap - slope*(b.meanX-a.meanX)
	if step*gap <= 0 {
		return 0
	}
	needed := math.Log(SmallestRatio)
	if min(a.n, b.n) < FirmPoints {
		needed = math.Log(briefRatio)
	}
	return min(math.Abs(step), math.Abs(gap)) / max(needed, margin+noiseGate*noise*math.Sqrt(1/a.n+1/b.n))
}

// A fit holds the means of a run of points, and the sums of products about them.
type fit struct{ n, meanX, meanY, xx, xy, yy float64 }

func (f *Finder) fit(lo, hi int) fit {
	n, from, to := float64(hi-lo), f.sums[lo], f.sums[hi]
	meanX, meanY := float64(lo+hi-1)/2, (to.y-from.y)/n
	return fit{n, meanX, meanY, n * (n*n - 1) / 12, to.xy - from.xy - n*meanX*meanY, to.yy - from.yy - n*meanY*meanY}
}
