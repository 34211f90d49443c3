package compare

import (
	"fmt"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// Below is a gate for CI. It returns a sentence for each reason to fail, and none if the gate passes.
// A side fails if its geometric mean is below limit, if it lacks a setting of the baseline's, or if it broke,
// as its runs or the findings show. Where less is better the limit applies to baseline ÷ side.
func (r Result) Below(limit float64, findings []doc.Finding) []string {
	s := r.comparison
	if s == nil {
		return []string{"Nothing could be compared, so the gate fails."}
	}
	var reasons []string
	for _, d := range s.results {
		switch gain := s.gain(d.overall.ratio); {
		case d.overall.count < len(d.settings):
			reasons = append(reasons, fmt.Sprintf("%s has no ratio at %s, since %s is not above zero on both sides.",
				d.side.label, human.Plural(len(d.settings)-d.overall.count, "setting"), dataset.Term(s.value)))
		case gain < limit:
			reasons = append(reasons, fmt.Sprintf("%s is %.3f× as good as %s in %s, below the limit of %g.",
				d.side.label, gain, s.baseline().label, dataset.Term(s.value), limit))
		}
	}
	for i := range s.sides {
		reasons = append(reasons, s.lacks(i, s.base), s.failsMore(i))
	}
	for _, f := range findings {
		if f.Failure != "" && !s.holdsOnlyBaseline(f.At.Source) {
			reasons = append(reasons, fmt.Sprintf("%s failed at line %d: %s.", f.At.Source, f.At.Line, f.Title))
		}
	}
	if s.by == source {
		reasons = append(reasons, s.unusedSources())
	}
	return append(withoutEmpty(reasons), s.whollyFailed()...)
}

// failureMargin is how much larger than the baseline's a side's share of failed runs may be.
const failureMargin = 0.02

// failures returns how many of a side's runs failed, and their share.
func (s *comparison) failures(i int) (failed int, share float64) {
	codes, values := s.split(s.by, s.group.Failed)
	for _, code := range codes {
		if values[code] == s.sides[i].value {
			failed++
		}
	}
	return failed, float64(failed) / float64(failed+s.sides[i].runs.Len())
}

func (s *comparison) failsMore(i int) string {
	failed, share := s.failures(i)
	if _, usual := s.failures(s.base); share <= usual+failureMargin {
		return ""
	}
	return fmt.Sprintf("%s of the %s of %s failed.", human.Count(failed), human.Plural(failed+s.sides[i].runs.Len(), s.noun()), s.sides[i].label)
}

// whollyFailed names the values that would be sides, had any of their runs succeeded.
func (s *comparison) whollyFailed() []string {
	var sentences []string
	_, values := s.split(s.by, s.group.Failed)
	for _, v := range values {
		if v.Present() && s.sideOf(v) < 0 {
			sentences = append(sentences, fmt.Sprintf("Every %s of %s failed.", s.noun(), dataset.Label(s.by, v)))
		}
	}
	return sentences
}

func (s *comparison) holdsOnlyBaseline(sourceName string) bool {
	for i, d := range s.sides {
		holds := slices.ContainsFunc(dataset.BySource(d.runs), func(rows record.Rows) bool { return rows.At(0).Source() == sourceName })
		if holds != (i == s.base) {
			return false
		}
	}
	return true
}
