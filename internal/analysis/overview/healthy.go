package overview

import (
	"slices"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
)

// A tally counts what a part looked at.
type tally struct {
	n    int
	noun string
}

// healthy says what was looked at, so that a log of one request does not read as a clean bill of health.
func healthy(parts []part, findings []doc.Finding) string {
	if slices.ContainsFunc(findings, func(f doc.Finding) bool { return f.Severity != doc.Note }) {
		return ""
	}
	var nouns []string
	counts := map[string]int{}
	for _, p := range parts {
		if p.seen.n > 0 && counts[p.seen.noun] == 0 {
			nouns = append(nouns, p.seen.noun)
		}
		counts[p.seen.noun] += p.seen.n
	}
	if len(nouns) == 0 {
		return ""
	}
	for i, noun := range nouns {
		nouns[i] = human.Plural(counts[noun], noun)
	}
	// Whether a request without an end is a fault, the log does not tell.
	if slices.ContainsFunc(findings, func(f doc.Finding) bool { return f.ID == "unfinished" }) {
		return "No problem or warning was found in " + human.List(nouns) + "."
	}
	return "This looks healthy: no problem or warning was found in " + human.List(nouns) + "."
}
