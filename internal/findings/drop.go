package findings

import (
	"cmp"
	"slices"
	"sort"

	"tokscope/internal/findings/shift"
	"tokscope/internal/record"
	"tokscope/internal/stats"
	"tokscope/internal/trace"
)

// A drop is a fall in decode speed, inside one request or from one request to the next.
type drop struct {
	fall
	trace *trace.Trace // nil for a drop across requests
	label string       // the series, for a drop across requests
	// lasting is the drop across the later requests that this one began, if it did.
	lasting *drop
}

// A fall is a slow stretch of steps, and the level before it.
type fall struct {
	before, after   float64    // tok/s
	first, end      record.Row // the first and last slow steps
	lastFast        record.Row
	cut             int     // the index of the first slow step
	points          int     // slow steps
	tokens, seconds float64 // of the slow steps
	recoveredAt     int     // the line where speed came back, or 0
}

func (f fall) ratio() float64 { return f.before / f.after }
func (f fall) lostS() float64 { return f.seconds - f.tokens/f.before }

// isFast reports whether a speed is more like that before the fall than that after it.
func (f fall) isFast(tps float64) bool { return tps >= f.after+0.6*(f.before-f.after) }

const (
	// levelPoints is how many points before a fall give the speed that it fell from.
	levelPoints = 30
	// lastPoints is the length of a slow stretch that is too short to be a level, and counts only at the end.
	lastPoints = 2
	// draftSwing is how much the kind of text alone moves the speed of speculative decoding.
	draftSwing = 1.6
)

// A fallFinder reuses its memory from one series to the next.
type fallFinder struct {
	shift.Finder
	steps []trace.Step
	tps   []float64
}

func (s *source) findDrops() []*drop {
	var ff fallFinder
	var drops []*drop
	for i := range s.traces {
		drops = append(drops, ff.within(&s.traces[i])...)
	}
	fellIn := map[record.Row]*drop{}
	for _, d := range drops {
		fellIn[d.trace.Request] = d
	}
	for _, sr := range s.series {
		if len(fellIn) == 0 && len(s.setups) < 2 && ff.isLevel(sr.decode.tps) {
			continue
		}
		for _, runs := range bySetup(sr.decode.runs) {
			if runs.Len() >= shift.MinPoints+lastPoints && oneEngine(runs) {
				drops = append(drops, ff.across(runs, sr.label, fellIn)...)
			}
		}
	}
	return drops
}

// isLevel is the quick test that nearly every series passes, and that spares reading its other fields.
func (ff *fallFinder) isLevel(tps []float64) bool { return !endsSlow(tps) && len(ff.Cuts(tps)) == 0 }

// within finds the drops in the stretches for which a request had the server to itself.
func (ff *fallFinder) within(t *trace.Trace) []*drop {
	if t.Decode.Len() < shift.MinPoints+lastPoints || t.HasRequest() && t.Request.Role() != record.Measured {
		return nil
	}
	if t.HasRequest() && alone(t.Request) {
		ff.tps = ff.tps[:0]
		for i := range t.Decode.Len() {
			if tps := t.Decode.At(i).Or(record.DecodeTPS, 0); tps > 0 {
				ff.tps = append(ff.tps, tps)
			}
		}
		if ff.isLevel(ff.tps) {
			return nil
		}
	}
	ff.steps = t.AppendDecodeSteps(ff.steps[:0])
	var drops []*drop
	for start, end := 0, 0; end <= len(ff.steps); end++ {
		if end < len(ff.steps) && alone(ff.steps[end].At) {
			continue
		}
		for _, f := range ff.falls(ff.steps[start:end], end == len(ff.steps)) {
			if !speculates(t) || f.ratio() >= draftSwing {
				drops = append(drops, &drop{fall: f, trace: t})
			}
		}
		start = end + 1
	}
	return drops
}

func speculates(t *trace.Trace) bool {
	if t.HasRequest() && t.Request.Status() == record.OK {
		return t.Request.Has(record.DraftRate)
	}
	u := t.Decode.At(0).Setup()
	return u != nil && u.DraftModel != ""
}

// oneEngine reports whether the runs are known to come from one model. Blocks pasted one after
// another, with no name, id or clock, may each be from a different one; the rows of a table are not.
func oneEngine(runs record.Rows) bool {
	r := runs.At(0)
	const rowLines = 3
	return r.Setup() != nil || r.Has(record.Model) || r.Has(record.RequestID) || r.Has(record.TimeS) || r.Has(record.Section) ||
		last(runs).Line()-r.Line() < rowLines*runs.Len()
}

// across finds the drops over a series of requests. A request that fell inside itself has no one
// speed and is left out; if the next ones stayed slow, they add to its drop.
func (ff *fallFinder) across(runs record.Rows, label string, fellIn map[record.Row]*drop) []*drop {
	ff.steps = ff.steps[:0]
	var inside []*drop
	for r := range runs.All() {
		if d := fellIn[r]; d != nil {
			inside = append(inside, d)
			continue
		}
		tokens := r.Or(record.OutputTokens, 1)
		ff.steps = append(ff.steps, trace.Step{At: r, Tokens: tokens, Seconds: tokens / r.Or(record.DecodeTPS, 0)})
	}
	var drops []*drop
	for _, f := range ff.falls(ff.steps, true) {
		if !unexplained(f, ff.steps) {
			continue
		}
		d := &drop{fall: f, label: label}
		i := sort.Search(len(inside), func(i int) bool { return inside[i].trace.Request.Line() > f.first.Line() }) - 1
		if i >= 0 && inside[i].trace.Request.Line() > f.lastFast.Line() && inside[i].recoveredAt == 0 {
			inside[i].lasting = d
		} else {
			drops = append(drops, d)
		}
	}
	return drops
}

// unexplained reports whether a fall across requests is more than their depth or their drafts account for.
// Where depth keeps growing the nearest requests tell best, and where it scatters, several.
func unexplained(f fall, steps []trace.Step) bool {
	needed := 1.15
	if f.points <= lastPoints {
		needed = draftSwing
	}
	return slices.ContainsFunc([]int{lastPoints, shift.FirmPoints}, func(n int) bool {
		return remainingFall(steps[max(f.cut-n, 0):f.cut], steps[f.cut:][:min(f.points, n)]) >= needed
	})
}

// remainingFall is the ratio of two speeds, less the most that depth and drafts can have added to it.
func remainingFall(fast, slow []trace.Step) float64 {
	// At worst, a token's time doubles over this much context.
	const doublingDepth = 2000
	depth := func(r record.Row) float64 { return doublingDepth + meanDepth(r) }
	perStep := func(r record.Row) float64 {
		if !r.Has(record.DraftAccepted) {
			return max(r.Or(record.DraftLength, 1), 1)
		}
		return max(r.Or(record.OutputTokens, 1)/max(stepsOf(r), 1), 1)
	}
	byDepth := medianOf(slow, depth) / medianOf(fast, depth)
	byDrafts := medianOf(fast, perStep) / medianOf(slow, perStep)
	return pace(fast) / pace(slow) / max(byDepth, 1) / max(byDrafts, 1)
}

// meanDepth is the context in the middle of a request's reply.
func meanDepth(r record.Row) float64 { return promptDepth(r) + r.Or(record.OutputTokens, 0)/2 }

func medianOf(steps []trace.Step, value func(record.Row) float64) float64 {
	values := make([]float64, len(steps))
	for i, s := range steps {
		values[i] = value(s.At)
	}
	return stats.Median(values)
}

func totals(steps []trace.Step) (tokens, seconds float64) {
	for _, s := range steps {
		tokens, seconds = tokens+s.Tokens, seconds+s.Seconds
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
	ff.tps = ff.tps[:0]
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
		case f.ratio() < 1 && n > 0 && falls[n-1].recoveredAt == 0:
			if falls[n-1].isFast(f.after) {
				falls[n-1].recoveredAt = f.first.Line()
			}
		case f.ratio() < 1:
			burstFrom = cmp.Or(burstFrom, f.before)
		case burstFrom > 0 && f.after*shift.SmallestRatio > burstFrom:
			burstFrom = 0 // back to what was usual
		case f.points >= shift.FirmPoints || next == end || pace(steps[next:][:shift.MinPoints]) < f.after:
			falls, burstFrom = append(falls, f), 0
		}
		start = cut
	}
	if end < len(steps) && (burstFrom == 0 || pace(steps[end:]) < burstFrom/2) {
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
	if 2*ending >= slices.Max(recent) {
		return false
	}
	// The point before may be on its way down, but a noisy series gets as low by chance.
	const apart = 1.6
	return 2*ending < stats.Median(recent) && apart*ending < slices.Min(recent[:len(recent)-1]) && 1.3*ending < tps[cut-1]
}

// newFall describes the steps from cut on, against the level that runs from start to there.
func newFall(steps []trace.Step, start, cut int) fall {
	fast, slow := steps[start:cut], steps[cut:]
	f := fall{cut: cut, first: slow[0].At, end: slow[len(slow)-1].At, lastFast: fast[len(fast)-1].At, points: len(slow), after: pace(slow)}
	f.tokens, f.seconds = totals(slow)
	fast = fast[max(len(fast)-levelPoints, 0):]
	// The fall may have come in the middle of the last fast step, which then belongs to neither level.
	const clearly = 0.9
	earlier := fast[:len(fast)-1]
	if slowest := slices.MinFunc(earlier, bySpeed); fast[len(earlier)].TPS() < clearly*slowest.TPS() {
		fast = earlier
	}
	f.before = pace(fast)
	return f
}

func bySpeed(a, b trace.Step) int { return cmp.Compare(a.TPS(), b.TPS()) }
