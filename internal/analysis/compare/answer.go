package compare

import (
	"fmt"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// Answer returns the outcome of the comparison that q asks for, or nil if the logs were not made to be compared.
func Answer(ds *dataset.Dataset, q view.Comparison) *doc.Answer {
	s := propose(ds, q).comparison
	if s == nil || !s.isIntended(q) {
		return nil
	}
	s.compareSides()
	named := s.named()
	if len(named) == 0 {
		return nil
	}
	best := named[0]
	if s.by == setupField && q.By == "" && best.closing.Verdict == Unsure {
		return nil // a server that was merely started again
	}
	detail := []string{s.exceptions(best), s.short(), s.fewRuns()}
	if len(best.settings) == 1 {
		detail = []string{s.single(best)}
	}
	detail = append(detail, s.others(), s.failedRuns(), s.differentWork(best), s.lacks(best.index, s.base), s.outsideTime(best), s.alsoDiffer(), s.setupsDiffer())
	const sentences = 4 // the Compare tab has the rest
	detail = withoutEmpty(detail)
	return &doc.Answer{
		Verdict: doc.Result, Label: "Comparison", More: view.Compare,
		Text:   s.outcome(best) + wins(best) + ".",
		Detail: strings.Join(detail[:min(len(detail), sentences)], " "),
	}
}

// isIntended reports whether the sides are alternatives, and not sizes of work, one server's models or the parts of its log.
func (s *comparison) isIntended(q view.Comparison) bool {
	switch {
	case q.By != "" || q.Base != "":
		return true
	case s.isWork(s.by) || s.by == s.design.Size || s.runs.At(0).Kind() == record.Sample:
		return false
	case s.by == source:
		return len(s.ds.Systems()) > 1
	case s.by == record.Section.Name():
		return false
	}
	_, own := record.FieldNamed(s.value)
	return own && (!s.design.Traffic || s.by == setupField)
}

// wins counts the settings that agree with a settled verdict, to end a sentence.
func wins(d sideResult) string {
	verb := map[Verdict]string{Better: "wins", Worse: "loses"}[d.closing.Verdict]
	agreeing := d.count(d.closing.Verdict)
	switch n := len(d.settings); {
	case n == 1 || verb == "" || len(d.workGaps) > 0:
		return ""
	case agreeing == 0:
		return " over " + human.Plural(n, "setting")
	case agreeing == n && n == 2:
		return fmt.Sprintf(", and %s at both settings", verb)
	case agreeing == n:
		return fmt.Sprintf(", and %s at all %s settings", verb, human.Count(n))
	default:
		return fmt.Sprintf(", and %s at %s of %s settings", verb, human.Count(agreeing), human.Count(n))
	}
}

// others gives the ratios of the sides after the best.
func (s *comparison) others() string {
	rest := mapped(s.ranked()[1:], func(d sideResult) string { return d.side.label + " has " + human.Ratio(d.overall.ratio) })
	if len(rest) == 0 {
		return ""
	}
	return "Against " + s.baseline().label + ", " + dataset.Some(rest, namedSides) + "."
}
