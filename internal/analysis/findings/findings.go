// Package findings says what a log means. Each rule is a pure function of one system's records and
// knows no engine; only its advice is spelled for one. A false alarm is worse than none, so a rule
// stays silent unless the log itself shows the fault. docs/findings.md is generated from the rules.
package findings

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
)

// Judge returns the findings of the whole log, whatever the dataset shows of it: problems, then
// warnings, then notes, each the most costly first.
func Judge(d *dataset.Dataset) []doc.Finding {
	var all []doc.Finding
	for _, system := range d.Systems() {
		all = append(all, newSource(d, system).findings()...)
	}
	slices.SortStableFunc(all, func(a, b doc.Finding) int {
		return cmp.Or(a.Severity.Compare(b.Severity), cmp.Compare(b.CostS, a.CostS))
	})
	return all
}

// aboutTheEnd lists the rules that judge by what a log lacks, which one that still grows may yet get.
var aboutTheEnd = []doc.FindingID{doc.IDUnfinished, doc.IDUnfinishedStart, doc.IDNoMeasurements, doc.IDIncomplete, doc.IDFewRuns}

func (s *source) findings() []doc.Finding {
	var all []doc.Finding
	for _, r := range rules {
		if r.check == nil || s.lastPart().Growing && slices.Contains(aboutTheEnd, r.id) {
			continue
		}
		for _, f := range r.check(s) {
			all = append(all, s.finished(f))
		}
	}
	return all
}

// finished adds what follows from a finding's rule and its place.
func (s *source) finished(f doc.Finding) doc.Finding {
	r := ruleOf(f.ID)
	if name := s.InstanceAt(f.At); name != "" && !strings.Contains(f.Title, name) {
		f.Title += " (" + name + ")"
		f.Detail = strings.TrimSpace(f.Detail + " These lines are from " + name + ".")
	}
	if f.Mark.Label == "" && r.mark != "" {
		f.Mark = doc.FindingMark{Label: r.mark, Detail: f.Title, Stretch: r.stretch}
	}
	f.Caveat = f.Caveat || r.section == measurementRules
	f.Minor = f.Minor || f.Severity == doc.Warning && (NamesCause(f) || f.ID == doc.IDUnfinishedStart)
	f.Normal = r.normal && f.Severity == doc.Note

	// Sums of absurd figures can overflow.
	maps.DeleteFunc(f.Values, func(_ doc.ValueName, v float64) bool { return !finite(v) })
	if !finite(f.CostS) {
		f.CostS = 0
	}
	return f
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
