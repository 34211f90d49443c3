package filter

import (
	"slices"
	"strings"
)

// And returns the filter that keeps what both a and b keep. There are no brackets, so each
// alternative of a gets the terms of each of b. A filter that does not parse is left out.
func And(a, b string) string {
	var alternatives []string
	for _, first := range alternativesOf(a) {
		for _, second := range alternativesOf(b) {
			terms := slices.Clone(first)
			for _, t := range second {
				if !slices.Contains(terms, t) {
					terms = append(terms, t)
				}
			}
			alternatives = append(alternatives, strings.Join(terms, " "))
		}
	}
	return strings.Join(alternatives, " or ")
}

func alternativesOf(text string) [][]string {
	f, err := Parse(text)
	if err != nil {
		return [][]string{nil}
	}
	alternatives := make([][]string, len(f.alternatives))
	for i, terms := range f.alternatives {
		for _, t := range terms {
			alternatives[i] = append(alternatives[i], strings.TrimSpace(t.text))
		}
	}
	return alternatives
}
