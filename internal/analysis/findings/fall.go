package findings

import (
	"cmp"
	"slices"

	"tokscope/internal/analysis/findings/shift"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/analysis/trace"
	"tokscope/internal/model/record"
)

// A fall is a slow stretch of steps, and the level before it.
type fall struct {
	before, after       float64    // tok/s
	first, end          record.Row // the first and last slow steps
	firstFast, lastFast record.Row
	start, cut          int        // the indices of the first step of the level before, and of the first slow one
	points              int        // slow steps
	tokens, seconds     float64    // of the slow steps
	recovery            record.Row // where speed came back, if it did
}

func (f fall) recovered() bool { return f.recovery != record.Row{} }
func (f fall) ratio() float64  { return f.before / f.after }
func (f fall) lostS() float64  { return f.seconds - f.tokens/f.before }

// isFast reports whether a speed is more like that before the fall than that after it.
func (f fall) isFast(tps float64) bool { return tps >= f.after+recoveredShare*(f.before-f.after) }

const (
	// levelPoints is how many points before a fall give the speed that it fell from.
	levelPoints = 30
	// lastPoints is the length of a slow stretch that is too short to be a level, and counts only at the end.
	lastPoints = 2
	// draftSwing is how much the kind of text alone moves the speed of speculative decoding.
	draftSwing = 1.6
	// recoveredShare is how much of a fall must be made good for speed to have come back.
	recoveredShare = 0.6
	// The last points are slow if the usual speed is endingRatio times theirs, the slowest earlier point
	// endingClearance times, and the one just before, which may be on its way down, endingStep times.
	endingRatio, endingClearance, endingStep = 2, 1.6, 1.3
)

// A fallFinder reuses its memory from one series to the next.
type fallFinder struct {
	shift.Finder
	steps []trace.Step
	tps   []float64
}

func totals(steps []trace.Step) (tokens, seconds float64) {
	for _, s := range steps {
		tokens += s.Tokens
		seconds += s.Seconds
	}
	return tokens, seconds
}

// pace is the speed over several steps.
func pace(steps []trace.Step) float64 {
	tokens, seconds := totals(steps)
	return tokens / seconds
}

// falls returns the falls in a run of steps. If the run is final, its last two points may be one.
func (ff *fallFinder) falls(steps []trace.Step, final bool) []fall {
	ff.tps = slices.Grow(ff.tps[:0], len(steps))
	for _, s := range steps {
		ff.tps = append(ff.tps, s.TPS())
	}
	end := len(steps)
	if final && endsSlow(ff.tps) {
		end -= lastPoints
	}
	var falls []fall
	cuts := ff.Cuts(ff.tps[:end])
	start := 0
	burstFrom := 0.0 // the level that the current one rose from, unless it was a recovery
	for i, cut := range cuts {
		next := end
		if i+1 < len(cuts) {
			next = cuts[i+1]
		}
		f := newFall(steps[:next], start, cut)
		switch n := len(falls); {
		case f.ratio() < 1 && n > 0 && !falls[n-1].recovered():
			if falls[n-1].isFast(f.after) {
				falls[n-1].recovery = f.first
			}
		case f.ratio() < 1:
			// A rise is a burst unless it outlasts all that came before, which was then a slow start.
			if f.points <= cut {
				burstFrom = cmp.Or(burstFrom, f.before)
			}
		case burstFrom > 0 && f.after*shift.SmallestRatio > burstFrom:
			burstFrom = 0 // back to what was usual
		case f.points >= shift.FirmPoints || next == end || pace(steps[next:][:shift.MinPoints]) < f.after:
			falls = append(falls, f)
			burstFrom = 0
		}
		start = cut
	}
	if end < len(steps) && (burstFrom == 0 || pace(steps[end:]) < burstFrom/endingRatio) {
		falls = append(falls, newFall(steps, start, end))
	}
	return falls
}

// endsSlow reports whether the last two speeds, and no more, are under half of those before them.
func endsSlow(tps []float64) bool {
	cut := len(tps) - lastPoints
	if cut < shift.MinPoints {
		return false
	}
	ending, recent := max(tps[cut], tps[cut+1]), tps[max(cut-2*shift.FirmPoints, 0):cut]
	if endingRatio*ending >= slices.Max(recent) {
		return false
	}
	return endingRatio*ending < stats.Median(recent) && endingClearance*ending < slices.Min(recent[:len(recent)-1]) && endingStep*ending < tps[cut-1]
}

// newFall describes the steps from cut on, against the level that runs from start to there.
func newFall(steps []trace.Step, start, cut int) fall {
	fast, slow := steps[start:cut], steps[cut:]
	f := fall{start: start, cut: cut, first: slow[0].At, end: slow[len(slow)-1].At, lastFast: fast[len(fast)-1].At, points: len(slow), after: pace(slow)}
	f.tokens, f.seconds = totals(slow)
	fast = fast[max(len(fast)-levelPoints, 0):]
	// The fall may have come in the middle of the last fast step, which then belongs to neither level.
	const clearly = 0.9
	earlier := fast[:len(fast)-1]
	if slowest := slices.MinFunc(earlier, bySpeed); fast[len(earlier)].TPS() < clearly*slowest.TPS() {
		fast = earlier
	}
	f.firstFast = fast[0].At
	f.before = pace(fast)
	return f
}

func bySpeed(a, b trace.Step) int { return cmp.Compare(a.TPS(), b.TPS()) }
