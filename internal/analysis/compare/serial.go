package compare

import (
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/record"
)

// restartNoise is how much two starts of one server differ, as a share, however many requests they serve.
const restartNoise = 0.01

// isSerial reports whether the runs followed one another on a server. They then did unlike work, and neighbours are correlated.
func (p *runSet) isSerial() bool {
	switch p.runs.At(0).Kind() {
	case record.Interval, record.Sample:
		return true
	case record.Request:
		return p.group.Kind == dataset.Traffic || p.group.Kind == dataset.LoadTest
	default:
		return false
	}
}

// A shift is the logarithm of a side's ratio to the baseline, under equal conditions.
type shift struct {
	stats.Estimate
	conditions []record.Field // those that varied
}

// serialShift fits both sides with one model of speed. Its error comes from leaving out a block of requests at a time,
// since neighbours are correlated, with restartNoise added.
// It uses only the requests whose conditions the
// other side met too, and fails if those are too few.
func (s *comparison) serialShift(side, base record.Rows, value string) (shift, bool) {
	side, base = positive(side, value), positive(base, value)
	conditions := s.conditions(side, base, value)
	side, base = overlapping(side, base, conditions), overlapping(base, side, conditions)
	if min(side.Len(), base.Len()) < stats.IntervalRuns {
		return shift{}, false
	}
	var result shift
	var terms [][]float64
	for _, c := range conditions {
		if varying := c.VaryingTerms(slices.Concat(c.Of(base), c.Of(side))); varying != nil {
			terms = append(terms, varying...)
			result.conditions = append(result.conditions, c.Field)
		}
	}
	logs := mapped(slices.Concat(dataset.Column(base, value), dataset.Column(side, value)), math.Log)
	result.Estimate = stats.SerialShift(terms, logs, base.Len()).Widened(restartNoise)
	return result, true
}

// positive returns a sample of the runs that have a value above 0.
func positive(runs record.Rows, value string) record.Rows {
	col := record.Col(value)
	return dataset.Sample(runs, sampleRuns).Where(func(r record.Row) bool {
		x, _ := col.Num(r)
		return x > 0
	})
}

// conditions returns what to hold equal: whatever both sides tell, unless it is the very thing compared.
func (s *comparison) conditions(side, base record.Rows, value string) []dataset.Condition {
	f, own := record.FieldNamed(value)
	if !own {
		return nil
	}
	return slices.DeleteFunc(dataset.ConditionsOf(f), func(c dataset.Condition) bool {
		compared := c.Field == f || c.Field.Name() == s.by || c.Field == record.DraftRate && !sameSpeculation(side, base)
		return compared || !side.Any(c.Field) || !base.Any(c.Field)
	})
}

// sameSpeculation reports whether two servers draft in the same way. If not, their acceptance is part of the result.
func sameSpeculation(a, b record.Rows) bool {
	draftModel := func(rows record.Rows) string {
		if setups := dataset.SetupsOf(rows); len(setups) > 0 {
			return setups[0].DraftModel
		}
		return ""
	}
	draftsPerStep := func(rows record.Rows) float64 {
		return rows.Sum(record.DraftTokens) / max(rows.Sum(record.OutputTokens)-rows.Sum(record.DraftAccepted), 1)
	}
	x, y := draftsPerStep(a), draftsPerStep(b)
	countsSteps := a.Any(record.OutputTokens) && b.Any(record.OutputTokens)
	return draftModel(a) == draftModel(b) && (!countsSteps || max(x, y) <= workGap*min(x, y))
}

// overlapping returns the runs whose every condition lies within, or close to, the other side's range.
func overlapping(runs, other record.Rows, conditions []dataset.Condition) record.Rows {
	outside := make([]bool, runs.Len())
	for _, c := range conditions {
		least, most := c.Of(other).Range()
		for i, x := range c.Of(runs) {
			outside[i] = outside[i] || x < least/workGap-c.Slack || x > most*workGap+c.Slack
		}
	}
	var kept []int32
	for i := range outside {
		if !outside[i] {
			kept = append(kept, int32(i))
		}
	}
	return runs.Pick(kept)
}
