package llamacpp

import (
	"slices"

	"tokscope/internal/model/scan"
)

// An action reads a line, and is given what follows its rule's phrase.
type action func(r *run, m *message, rest []byte)

// A rule reads the lines whose body begins with a phrase.
type rule struct {
	phrase string
	read   action
}

// rules are looked up by their first byte, and tried in order.
type rules [256][]rule

func newRules(lists ...[]rule) *rules {
	var index rules
	for _, r := range slices.Concat(lists...) {
		index[r.phrase[0]] = append(index[r.phrase[0]], r)
	}
	return &index
}

// apply reports whether a rule knew b.
func (index *rules) apply(r *run, m *message, b []byte) bool {
	if len(b) == 0 {
		return false
	}
	for _, rule := range index[b[0]] {
		if rest, ok := scan.Cut(b, rule.phrase); ok {
			rule.read(r, m, rest)
			return true
		}
	}
	return false
}

func ignore(*run, *message, []byte) {}

// ignoring returns rules for lines that say nothing new.
func ignoring(phrases ...string) (list []rule) {
	for _, phrase := range phrases {
		list = append(list, rule{phrase, ignore})
	}
	return list
}
