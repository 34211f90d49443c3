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
	if systems := ds.Systems(); q.By == "" && q.Base == "" && len(systems) == 1 && isOneServer(systems[0]) {
		return nil
	}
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
	if q.By == "" && q.Base == "" && !s.isWorthLeading(best) {
		return nil
	}
	s.compareCompanions(named[:1], record.TotalS)
	best = named[0]
	detail := []string{s.exceptions(best), s.short()}
	if best.closing.Verdict != Better && best.closing.Verdict != Worse {
		detail[0] = s.tally(best)
	}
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

// isOneServer reports, without laying out its runs, that a system is the traffic of one start, and so has no sides.
func isOneServer(s *dataset.System) bool {
	return len(s.Setups) < 2 && s.Summaries.Len() == 0 && s.Requests().Design().Traffic
}

// isIntended reports whether the sides are alternatives, and not sizes of work, one server's models or the parts of its log.
func (s *comparison) isIntended(q view.Comparison) bool {
	switch {
	case q.By != "" || q.Base != "":
		return true
	case s.isWork(s.by) || s.by == s.design.Size || s.by == record.LineField.Name() || s.runs.At(0).Kind() == record.Sample:
		return false
	case s.by == source || s.by == record.Instance.Name():
		return s.ds.Relation() == dataset.Alternatives
	case s.by == record.Section.Name():
		return false
	}
	_, own := record.FieldNamed(s.value)
	return own && (!s.design.Traffic || s.by == setupField)
}

// isWorthLeading reports whether an outcome that nobody asked for should lead. Two logs or two tables were put side by side
// for it, whatever it is. Other sides must be few, and have a clear outcome on like work.
func (s *comparison) isWorthLeading(best sideResult) bool {
	const mostSides = 4
	paired := len(s.sides) == 2 && (s.by == source || s.by == tableField || dataset.IsVersion(s.by))
	settled := best.closing.Verdict != Unsure || best.count(Better)+best.count(Worse) > 0
	switch s.by {
	case record.Model.Name():
		return len(s.sides) == 2 && settled
	case record.Heading.Name():
		return len(s.sides) == 2 && len(best.workGaps) == 0 // more headings are the parts of a write-up
	}
	return paired || len(s.sides) <= mostSides && len(best.workGaps) == 0 && settled
}

// wins counts the settings that agree with a settled verdict, to end a sentence.
func wins(d sideResult) string {
	verb := map[Verdict]string{Better: "wins", Worse: "loses"}[d.closing.Verdict]
	agreeing := d.count(d.closing.Verdict)
	switch n := len(d.settings); {
	case n == 1 || verb == "" || len(d.workGaps) > 0:
		return ""
	case 2*agreeing <= n:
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
