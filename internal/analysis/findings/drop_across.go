package findings

import (
	"math"
	"slices"
	"sort"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/findings/shift"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/analysis/trace"
	"tokscope/internal/model/record"
)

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
	ff.steps = slices.Grow(ff.steps[:0], runs.Len())
	var inside []*drop
	replies := dataset.VectorOf(runs, record.OutputTokens)
	for i, tps := range dataset.VectorOf(runs, record.DecodeTPS) {
		r, tokens := runs.At(i), replies.Or(i, 1)
		if d := fellIn[r]; d != nil {
			inside = append(inside, d)
			continue
		}
		ff.steps = append(ff.steps, trace.Step{At: r, Tokens: tokens, Seconds: tokens / tps})
	}
	var drops []*drop
	level, slope := levelled(ff.steps)
	for _, f := range ff.falls(level, true) {
		if !unexplained(f, ff.steps, slope) {
			continue
		}
		d := &drop{label: label}
		d.fall, d.scaled = asPrinted(f, ff.steps)
		i := sort.Search(len(inside), func(i int) bool { return inside[i].trace.Request.Line() > f.first.Line() }) - 1
		if i >= 0 && inside[i].trace.Request.Line() > f.lastFast.Line() && inside[i].recoveredAt == 0 {
			inside[i].lasting = d
		} else {
			drops = append(drops, d)
		}
	}
	return drops
}

// levelled returns the requests' steps with the speeds that they would have had at no depth and with
// no drafts. Else each conversation that grows, and each run of hard text, would look like a fall.
func levelled(steps []trace.Step) (level []trace.Step, slope float64) {
	level, depths := slices.Clone(steps), make([]float64, len(steps))
	for i, s := range steps {
		if depths[i] = meanDepth(s.At); s.At.Table().Has(record.DraftAccepted) || s.At.Table().Has(record.DraftLength) {
			level[i].Tokens /= tokensPerStep(s.At)
		}
	}
	slope = depthSlope(level, depths)
	for i := range level {
		level[i].Tokens *= 1 + slope*depths[i]
	}
	return level, slope
}

// depthSlope is the share by which each token of context lengthens a step. It is the median over
// neighbouring requests of unlike depth, so a change of level among them does not move it. It is 0 where they are too few.
func depthSlope(steps []trace.Step, depths []float64) float64 {
	const apart, fewest = 1000, 8
	slopes := make([]float64, 0, len(steps))
	for i := 1; i < len(steps); i++ {
		shallow, deep := i-1, i
		if depths[deep] < depths[shallow] {
			shallow, deep = deep, shallow
		}
		if depths[deep]-depths[shallow] < apart {
			continue
		}
		// The ratio is (1 + slope × deep) / (1 + slope × shallow). Past deep / shallow, no slope is steep enough.
		ratio, slope := steps[shallow].TPS()/steps[deep].TPS(), 1.0/doublingDepth
		if room := depths[deep] - ratio*depths[shallow]; room > 0 {
			slope = min((ratio-1)/room, slope)
		}
		if finite(slope) {
			slopes = append(slopes, slope)
		}
	}
	if len(slopes) < fewest {
		return 0
	}
	return max(dataset.Vector(slopes).Median(), 0)
}

// asPrinted turns a fall among levelled steps back into the speeds of the log. Where the earlier
// requests were unlike the slow ones, their speed is scaled to the slow ones' depth and drafts.
func asPrinted(levelled fall, steps []trace.Step) (f fall, scaled bool) {
	const alike = 0.1
	f = newFall(steps[:levelled.cut+levelled.points], levelled.start, levelled.cut)
	f.recoveredAt = levelled.recoveredAt
	if scaled = math.Abs(f.ratio()/levelled.ratio()-1) > alike; scaled {
		f.before = f.after * levelled.ratio()
	}
	return f, scaled
}

// unexplained reports whether a fall across requests is more than their depth or their drafts account for.
// Where depth keeps growing the nearest requests tell best, and where it scatters, several.
func unexplained(f fall, steps []trace.Step, slope float64) bool {
	needed := 1.15
	if f.points <= lastPoints {
		needed = draftSwing
	}
	return slices.ContainsFunc([]int{lastPoints, shift.FirmPoints}, func(n int) bool {
		return remainingFall(steps[max(f.cut-n, 0):f.cut], steps[f.cut:][:min(f.points, n)], slope) >= needed
	})
}

// remainingFall is the ratio of two speeds, less the most that depth and drafts can have added to it.
func remainingFall(fast, slow []trace.Step, slope float64) float64 {
	// A measured slope may be off by a factor of two. With none, any may hold.
	gentlest, steepest := slope/2, min(2*slope, 1.0/doublingDepth)
	if slope == 0 {
		steepest = 1.0 / doublingDepth
	}
	before, after := medianOf(fast, meanDepth), medianOf(slow, meanDepth)
	byDepth := max((1+gentlest*after)/(1+gentlest*before), (1+steepest*after)/(1+steepest*before))
	byDrafts := medianOf(fast, tokensPerStep) / medianOf(slow, tokensPerStep)
	return pace(fast) / pace(slow) / byDepth / max(byDrafts, 1)
}

// doublingDepth is the least context over which a token's time doubles.
const doublingDepth = 2000

func tokensPerStep(r record.Row) float64 {
	if !r.Has(record.DraftAccepted) {
		return max(r.Or(record.DraftLength, 1), 1)
	}
	return max(r.Or(record.OutputTokens, 1)/max(stepsOf(r), 1), 1)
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
