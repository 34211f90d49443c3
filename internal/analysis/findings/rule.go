package findings

import (
	"cmp"
	"slices"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/doc"
)

// A rule is all that is known about one kind of finding.
type rule struct {
	id      doc.FindingID
	section section
	// check returns a source's findings. It is nil where another rule's check reports this id too.
	check func(*source) []doc.Finding
	// advice is what to try, unless the check knows better and calls report.advise.
	advice []advice.Tip
	// cpuAdvice, if any, replaces advice where the setup shows that the model runs on no GPU.
	cpuAdvice []advice.Tip
	// label stands above an answer that leads with the finding, such as "Slow". A failure has its own.
	label string
	// mark is the label on a chart. A finding about a whole source has none.
	mark string
	// stretch says that the finding lasts from its first line to its last.
	stretch bool
	// normal says that its notes only explain what is usual.
	normal bool
	// symptom says that it shows that work failed, but not why. A finding that names a cause outranks it.
	symptom bool
	manual  manual
}

// A manual is a rule's paragraph in docs/findings.md, in Markdown.
type manual struct {
	sentence   string // what the finding means
	example    string // a title and detail as the user might see them
	thresholds []string
	values     []doc.ValueName
	blindSpots string
}

// A section is a family of rules. Among findings of equal severity and cost, earlier sections come first.
type section int

// The sections.
const (
	Failures    section = iota // work that did not get done
	Setup                      // how the engine was started, and the limits that it met
	Speed                      // slowdowns
	Waste                      // work that need not have been done
	Measurement                // doubts about the figures, which never lead an answer
)

// rules are in the order of their sections. Each file registers its own.
var rules []rule

func register(more ...rule) {
	rules = append(rules, more...)
	slices.SortStableFunc(rules, func(a, b rule) int { return cmp.Compare(a.section, b.section) })
}

func ruleOf(id doc.FindingID) rule {
	if i := slices.IndexFunc(rules, func(r rule) bool { return r.id == id }); i >= 0 {
		return rules[i]
	}
	return rule{id: id}
}

// NamesCause reports whether a finding says why work failed.
func NamesCause(f doc.Finding) bool {
	r := ruleOf(f.ID)
	return r.section == Failures && !r.symptom
}

// LabelOf returns the words above an answer that leads with a finding.
func LabelOf(f doc.Finding) string { return cmp.Or(string(f.Failure), ruleOf(f.ID).label, "Trouble") }
