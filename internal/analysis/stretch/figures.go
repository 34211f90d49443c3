package stretch

import (
	"fmt"
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

const (
	// A figure has changed from leastRatio either way, and a share from leastShareChange.
	leastRatio, leastShareChange = 1.25, 0.1
	// leastFigureZ is below leastZ, since figures are fewer than the values of categories. Four records can reach it.
	leastFigureZ = 3
	// leastRateRatio is leastRatio for how often records come, which varies more.
	leastRateRatio = 2
	// From leastFactorShown a rise is given as a factor.
	leastFactorShown = 2
	// mostWeight keeps a rise from nothing, whose ratio is endless, among the other large changes.
	mostWeight = 2
)

// notFigures are numbers that place or name a record, or repeat another.
var notFigures = []record.Field{
	record.LineField, record.TimeS, record.Time, record.StartS, record.WindowS, record.HTTPStatus, record.SetAside, record.Limit, record.Needed,
	record.MatchedTokens,
}

// rate compares how often the records come. Windows and readings come by the clock, which tells nothing.
func (s sides) rate(span, whole view.Span) []Change {
	inside := min(span.To, whole.To) - max(span.From, whole.From)
	rest := whole.To - whole.From - inside
	n := float64(s.insideCount + s.restCount)
	if n == 0 || inside <= 0 || rest <= 0 || s.class == windows || s.class == readings {
		return nil
	}
	share := inside / (inside + rest)
	z := (float64(s.insideCount) - n*share) / math.Sqrt(n*share*(1-share))
	insideRate, restRate := float64(s.insideCount)/inside*60, float64(s.restCount)/rest*60
	weight := math.Abs(math.Log(insideRate / restRate))
	if math.Abs(z) < leastZ || weight < math.Log(leastRateRatio) {
		return nil
	}
	c := Change{Subject: human.Capital(s.class.noun()) + " a minute", Inside: human.Number(insideRate), Rest: human.Number(restRate), weight: min(weight, mostWeight)}
	c.Phrase = fmt.Sprintf("%s a minute %s → %s", s.class.noun(), c.Rest, c.Inside)
	if s.insideCount > 0 {
		c.At = s.inside.At(0)
	}
	return []Change{c}
}

func (s sides) figures() []Change {
	var changes []Change
	for _, name := range s.names() {
		f, isOurs := record.FieldNamed(name)
		title, unit := name, record.Plain
		if isOurs {
			title, unit = f.Title(), f.Unit()
		}
		if isOurs && (unit == record.Words || slices.Contains(notFigures, f)) || !isOurs && !s.isMeasure(name) {
			continue
		}
		if c, ok := compareFigure(title, unit, dataset.Numbers(s.inside, name), dataset.Numbers(s.rest, name)); ok {
			c.At = s.inside.At(0)
			changes = append(changes, c)
		}
	}
	return changes
}

// names returns the fields to look at. An engine's or a sensor's own names mostly repeat ours.
func (s sides) names() []string {
	names := s.inside.Names()
	if s.class != webRequests && s.class != lines {
		return slices.DeleteFunc(names, func(name string) bool {
			_, isOurs := record.FieldNamed(name)
			return !isOurs
		})
	}
	const mostNames = 100
	return names[:min(len(names), mostNames)]
}

// isMeasure tells a source's figure from its ids, ports and codes, and from a counter that only grows.
func (s sides) isMeasure(name string) bool {
	return !human.IsIdentifier(name) && (!slices.IsSorted(dataset.Numbers(s.rest, name)) || !slices.IsSorted(dataset.Numbers(s.inside, name)))
}

func compareFigure(title string, unit record.Unit, inside, rest []float64) (Change, bool) {
	if len(inside) == 0 || len(rest) == 0 || stats.RankZ(inside, rest) < leastFigureZ {
		return Change{}, false
	}
	now, before := stats.Median(inside), stats.Median(rest)
	if now == before { // as for a queue that is mostly empty
		now, before = stats.Mean(inside), stats.Mean(rest)
	}
	c := Change{Subject: title, Inside: human.In(unit, now), Rest: human.In(unit, before)}
	name := human.InSentence(title)
	ratio := now / before
	c.weight = min(math.Abs(math.Log(ratio)), mostWeight)
	switch {
	case unit == record.Fraction:
		c.Inside, c.Rest = human.WholePercent(now), human.WholePercent(before)
		c.Phrase = fmt.Sprintf("%s %s → %s", name, c.Rest, c.Inside)
		return c, math.Abs(now-before) >= leastShareChange
	case ratio >= leastFactorShown && before > 0 && unit != record.Count:
		c.Phrase = fmt.Sprintf("%s %.1f×", name, ratio)
	default:
		c.Phrase = fmt.Sprintf("%s %s → %s", name, c.Rest, c.Inside)
	}
	return c, c.weight >= math.Log(leastRatio) && c.Inside != c.Rest
}
