package dataset

import (
	"math"
	"slices"

	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/record"
)

// A split is what a candidate does to the groups of runs that agree on the settings found so far.
type split struct {
	*candidate
	groups, finer partition
}

const (
	minEvenness    = 0.8  // the share of a split's pieces that must be of about the same size
	minCrossing    = 0.75 // the share of the possible combinations that a crossed design has
	minChosenSize  = 128  // tokens; two smaller round sizes may be chance
	maxLabelLength = 40   // bytes
	maxUnevenWords = 12   // values of a text that splits the runs unevenly, and moves the result
	minEffect      = 1.1  // the ratio by which a field moves the result
	minDecimalRuns = 3    // repeats at each value of a decimal setting
)

// isPlanned reports whether the split looks planned. A sweep gives each value of a setting about as
// many runs as the next, and either repeats them or tries the same values in every group.
// A reading, such as a load average, scatters the runs unevenly.
func (s split) isPlanned(runs record.Rows) bool {
	if s.trusted {
		return true
	}
	repeated := len(s.codes) >= 2*s.finer.parts
	crossed := s.groups.parts > 1 && float64(s.finer.parts) >= minCrossing*float64(s.groups.parts*s.parts)
	even := s.evenness() >= minEvenness
	switch s.tier {
	case roundSize:
		if s.name == record.OutputTokens.Name() && !repeated && !crossed && !every(s.numbers, isUsualLimit) {
			return false // replies end where they will
		}
		return repeated || even && (crossed || s.parts > 2 || runs.At(0).Kind() == record.Summary || slices.Min(s.numbers) >= minChosenSize)
	case words, sparseText:
		labelsRows := s.groups.parts == 1 && s.parts == len(s.codes) && s.parts <= maxLabels &&
			every(s.values, func(v record.Value) bool { return len(v.String()) <= maxLabelLength })
		return even && (repeated || crossed) || labelsRows || repeated && s.parts <= maxUnevenWords && s.movesResult(runs)
	case oddSize:
		return even && (repeated || crossed)
	default:
		if len(s.numbers) < 2 {
			return false // only some records carry it
		}
		if s.isCounterLike() {
			return even && (repeated || crossed) && s.movesResult(runs)
		}
		if !every(s.numbers, isWhole) {
			return even && (crossed && every(s.numbers, isShort) || s.isScheduled())
		}
		return even && (repeated || crossed || s.tier == roundNumber && s.parts >= 3)
	}
}

// isUsualLimit reports whether people limit a reply to that many tokens.
func isUsualLimit(tokens float64) bool {
	return tokens <= 8 || math.Mod(tokens, 16) == 0 || math.Mod(tokens, 50) == 0
}

// isScheduled reports whether a few values are each repeated, and either held for a stretch of runs or
// taken in turn. A coarse reading flickers between its values.
func (s split) isScheduled() bool {
	if s.parts > maxDecimalLevels || len(s.codes) < minDecimalRuns*s.finer.parts {
		return false
	}
	changes, inTurn := 0, true
	for i := 1; i < len(s.codes); i++ {
		if s.codes[i] != s.codes[i-1] {
			changes++
		}
		inTurn = inTurn && (i < s.parts || s.codes[i] == s.codes[i-s.parts])
	}
	return inTurn || changes < s.finer.parts
}

// evenness returns, among the pieces of the groups that were split, the share that are not stragglers.
func (s split) evenness() float64 {
	size, group := make([]int, s.finer.parts), make([]int32, s.finer.parts)
	for i, piece := range s.finer.codes {
		size[piece]++
		group[piece] = s.groups.codes[i]
	}
	largest, pieces := make([]int, s.groups.parts), make([]int, s.groups.parts)
	for piece, n := range size {
		largest[group[piece]] = max(largest[group[piece]], n)
		pieces[group[piece]]++
	}
	var full, all float64
	for piece, n := range size {
		if pieces[group[piece]] > 1 {
			all++
			if 3*n > largest[group[piece]] {
				full++
			}
		}
	}
	return full / all
}

// isCounterLike reports whether the values lie as close together as a counter's or a coarse reading's.
// Just 0 and 1 are a switch.
func (c *candidate) isCounterLike() bool {
	least, most := slices.Min(c.numbers), slices.Max(c.numbers)
	if least == 0 && most == 1 || !every(c.numbers, isWhole) {
		return false
	}
	if len(c.numbers) > 2 && every(c.numbers, isRound) {
		return false
	}
	return most-least < 1.5*float64(len(c.numbers))
}

// movesResult reports whether the chief result differs by a tenth between the candidate's values, within the groups.
func (s split) movesResult(runs record.Rows) bool {
	results := Results(runs)
	if len(results) == 0 {
		return false
	}
	logs := Column(runs, results[0])
	byGroup := make([][]float64, s.groups.parts)
	for i, x := range logs {
		logs[i] = math.NaN()
		if x > 0 {
			logs[i] = math.Log(x)
			byGroup[s.groups.codes[i]] = append(byGroup[s.groups.codes[i]], logs[i])
		}
	}
	centres := make([]float64, len(byGroup))
	for group, xs := range byGroup {
		centres[group] = stats.Mean(xs)
	}
	byValue := make([][]float64, s.parts)
	for i, x := range logs {
		if !math.IsNaN(x) {
			byValue[s.codes[i]] = append(byValue[s.codes[i]], x-centres[s.groups.codes[i]])
		}
	}
	if s.numbers != nil && s.parts > 2 {
		byValue = byValue[1:] // the first of several rounds is often slow, and is a round all the same
	}
	return meansDiffer(byValue, math.Log(minEffect))
}

// meansDiffer reports whether the means of two of the lists differ by more than gap, and by more than their noise.
func meansDiffer(lists [][]float64, gap float64) bool {
	high, low := math.Inf(-1), math.Inf(1)
	for _, xs := range lists {
		if len(xs) > 1 {
			mean, noise := stats.Mean(xs), 2*stats.SD(xs)/math.Sqrt(float64(len(xs)))
			high, low = max(high, mean-noise), min(low, mean+noise)
		}
	}
	return high-low > gap
}
