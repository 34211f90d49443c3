package findings

import (
	"cmp"
	"slices"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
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
	example    string // the start of a title, as the user might see it
	thresholds []string
	values     []doc.ValueName // none where it has at most a count
	blindSpots string
}

// A section is a family of rules. Among findings of equal severity and cost, earlier sections come first.
type section int

const (
	failureRules     section = iota // work that did not get done
	setupRules                      // how the engine was started, and the limits that it met
	speedRules                      // slowdowns
	wasteRules                      // work that need not have been done
	measurementRules                // doubts about the figures, which never lead an answer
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
	return r.section == failureRules && !r.symptom
}

// LabelOf returns the words above an answer that leads with a finding.
func LabelOf(f doc.Finding) string { return cmp.Or(string(f.Failure), ruleOf(f.ID).label, "Trouble") }

// onTopic makes a check that runs where a source has events on a topic.
func onTopic(topic string, check func(*source, record.Rows) *report) func(*source) []doc.Finding {
	return func(s *source) []doc.Finding {
		if events := s.Topic(topic); events.Len() > 0 {
			return check(s, events).done()
		}
		return nil
	}
}
