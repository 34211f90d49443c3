package builds

import (
	"math"
	"slices"

	"tokscope/internal/analysis/stats"
)

const (
	// SmallestStep is the least change, as a share, that is reported.
	SmallestStep = 0.03
	// falseAlarms is the chance that a steady history, with all its tests, shows a step.
	falseAlarms = 0.01
	// A history is taken to have usualNoise between builds, with the weight of usualWeight builds, until its own shows.
	usualNoise, usualWeight = 0.012, 4
	// abruptShare is how much of a step must lie between its two builds. A gradual change has no build to blame.
	abruptShare = 0.4
	// A difference between neighbours of more than wildDeviations is a step, and no part of the noise.
	wildDeviations = 3.5
)

// noiseOf estimates how much builds differ for no reason, from the differences between neighbours.
// That is at least the error of one build's own runs.
func noiseOf(logs []float64, ownError float64) stats.Estimate {
	const medianToSD, fewestGaps, freedomOfAGap = 1.4826, 3, 2.0 / 3
	var gaps []float64
	for i := 1; i < len(logs) && len(logs) > fewestGaps; i++ {
		gaps = append(gaps, math.Abs(logs[i]-logs[i-1])/math.Sqrt2)
	}
	limit := wildDeviations * max(medianToSD*stats.Median(gaps), usualNoise/2)
	squares, freedom := usualWeight*usualNoise*usualNoise, float64(usualWeight)
	for _, gap := range gaps {
		if gap <= limit {
			squares += freedomOfAGap * gap * gap
			freedom += freedomOfAGap
		}
	}
	return stats.Estimate{SE: max(math.Sqrt(squares/freedom), ownError), Freedom: freedom}
}

// A level is the builds from..to-1, which have one speed.
type level struct {
	from, to int
	sum      float64
}

func (l level) size() float64 { return float64(l.to - l.from) }
func (l level) mean() float64 { return l.sum / l.size() }

// contrast is the difference between two levels, in units of the noise that one build would have.
func contrast(a, b level) float64 {
	return math.Abs(a.mean()-b.mean()) / math.Sqrt(1/a.size()+1/b.size())
}

// findLevels splits the logarithms of a test's speeds where they step. It begins with a level for each build,
// and joins the closest neighbours until every step left is both large and beyond the noise.
func findLevels(logs []float64, ownError float64, tests int) []level {
	_, least := noiseOf(logs, ownError).Bounds(falseAlarms / float64(tests*max(len(logs)-1, 1)))
	levels := make([]level, len(logs))
	for i, y := range logs {
		levels[i] = level{i, i + 1, y}
	}
	for {
		weakest, weakness := 0, math.Inf(1)
		for i := 1; i < len(levels); i++ {
			c := contrast(levels[i-1], levels[i])
			small := math.Abs(levels[i].mean()-levels[i-1].mean()) < math.Log1p(SmallestStep)
			if (c < least || small) && c < weakness {
				weakest, weakness = i, c
			}
		}
		if weakest == 0 {
			return levels
		}
		levels[weakest-1] = level{levels[weakest-1].from, levels[weakest].to, levels[weakest-1].sum + levels[weakest].sum}
		levels = slices.Delete(levels, weakest, weakest+1)
		for i := max(weakest-1, 1); i < min(weakest+1, len(levels)); i++ {
			levels[i-1], levels[i] = bestSplit(logs, levels[i-1], levels[i])
		}
	}
}

// bestSplit moves the border between two neighbouring levels to where they differ most.
func bestSplit(logs []float64, a, b level) (before, after level) {
	before, after = a, b
	sum := 0.0
	for cut := a.from + 1; cut < b.to; cut++ {
		sum += logs[cut-1]
		left, right := level{a.from, cut, sum}, level{cut, b.to, a.sum + b.sum - sum}
		if contrast(left, right) > contrast(before, after) {
			before, after = left, right
		}
	}
	return before, after
}

// isStep reports whether the border before levels[i] can be blamed on one build.
// One odd build between two like levels is a disturbed run.
func isStep(logs []float64, levels []level, i int) bool {
	isBlip := func(k int) bool {
		return k > 0 && k+1 < len(levels) && levels[k].size() == 1 && math.Abs(levels[k+1].mean()-levels[k-1].mean()) < math.Log1p(SmallestStep)
	}
	cut := levels[i].from
	return !isBlip(i) && !isBlip(i-1) && (logs[cut]-logs[cut-1])/(levels[i].mean()-levels[i-1].mean()) >= abruptShare
}
