package findings

import (
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/findings/shift"
	"tokscope/internal/analysis/trace"
	"tokscope/internal/model/record"
)

const (
	// leastRemainingFall is what must be left of a fall after the most that its conditions can explain.
	leastRemainingFall = 1.15
	// Other requests' prompts slow a stream for a while, so on a shared server a drop must last sharedDropRequests.
	sharedDropRequests = 20
	// A fall that shows only over many requests must be of leastLongFall.
	leastLongFall = 1.3
)

// dropsAcross finds the drops over a history. A request that fell inside itself has no one
// speed and is left out; if the next ones stayed slow, they add to its drop.
func (s *source) dropsAcross(h *history, ff *fallFinder, fellIn map[record.Row]*drop) []*drop {
	var inside []*drop
	steps, level := make([]trace.Step, 0, len(h.steps)), make([]trace.Step, 0, len(h.steps))
	for i, step := range h.steps {
		if d := fellIn[step.At]; d != nil && h.phase == decodePhase {
			inside = append(inside, d)
			continue
		}
		steps = append(steps, step)
		level = append(level, h.level[i])
	}
	falls := slices.DeleteFunc(ff.falls(level, true), func(f fall) bool { return !h.isUnexplained(f, steps) })
	if len(falls) == 0 && h.modelled {
		falls = h.longFall(steps, level)
	}
	var drops []*drop
	for _, f := range falls {
		d := &drop{phase: h.phase, label: h.label}
		d.fall, d.scaled = asPrinted(f, steps)
		i := slices.IndexFunc(inside, func(begun *drop) bool {
			position := s.Position(begun.trace.Request)
			return position > s.Position(f.lastFast) && position < s.Position(f.first) && !begun.recovered()
		})
		if i >= 0 {
			inside[i].lasting = d
		} else {
			drops = append(drops, d)
		}
	}
	return drops
}

// longFall finds a fall that lasts to the end, but that the scatter hides from a look at its neighbours.
func (h *history) longFall(steps, level []trace.Step) []fall {
	if len(level) < 2*sharedDropRequests {
		return nil
	}
	cut, size := shift.BestSplit(logSpeeds(level), sharedDropRequests)
	if -size < math.Log(leastLongFall) {
		return nil
	}
	ratio, ok := h.slowdownBetween(steps[:cut], steps[cut:])
	if !ok || ratio < leastLongFall {
		return nil
	}
	f := newFall(level, 0, cut)
	f.before = ratio * f.after
	return []fall{f}
}

// asPrinted turns a fall among levelled steps back into the speeds of the log. Where the earlier
// requests were unlike the slow ones, their speed is scaled to the slow ones' conditions.
func asPrinted(levelled fall, steps []trace.Step) (f fall, scaled bool) {
	const alike = 0.1
	f = newFall(steps[:levelled.cut+levelled.points], levelled.start, levelled.cut)
	f.recovery = levelled.recovery
	scaled = math.Abs(f.ratio()/levelled.ratio()-1) > alike
	if scaled {
		f.before = f.after * levelled.ratio()
	}
	return f, scaled
}

// isUnexplained reports whether a fall across requests is more than their conditions account for.
func (h *history) isUnexplained(f fall, steps []trace.Step) bool {
	fast, slow := steps[f.start:f.cut], steps[f.cut:][:f.points]
	if medianOf(slow, streamsOf) > 1 || !dataset.Alone(f.first) {
		return f.points >= sharedDropRequests && h.isSlower(fast, slow)
	}
	needed := leastRemainingFall
	if f.points <= lastPoints {
		needed = draftSwing
	}
	// Where depth keeps growing the nearest requests tell best, and where it scatters, several.
	for _, n := range []int{lastPoints, shift.FirmPoints} {
		if h.remainingFall(fast[max(len(fast)-n, 0):], slow[:min(len(slow), n)]) >= needed {
			return true
		}
	}
	return h.modelled && h.isSlower(fast, slow)
}

func (h *history) isSlower(early, late []trace.Step) bool {
	_, ok := h.slowdownBetween(early, late)
	return ok
}

// remainingFall is the ratio of two speeds, less the most that depth, drafts and the prompts' length can have added to it.
func (h *history) remainingFall(fast, slow []trace.Step) float64 {
	explained := max(mostDepthCost(medianOf(fast, meanDepth), medianOf(slow, meanDepth)), 1)
	if h.phase == decodePhase {
		explained *= max(medianOf(fast, tokensPerStep)/medianOf(slow, tokensPerStep), 1)
	} else {
		explained *= max(medianOf(fast, promptSize)/medianOf(slow, promptSize), 1)
	}
	return pace(fast) / pace(slow) / explained
}
