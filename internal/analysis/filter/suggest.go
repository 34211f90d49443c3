package filter

import (
	"fmt"
	"strings"
)

// noSuchField says that name is not among names, and offers the nearest one.
func noSuchField(name string, names []string) string {
	best, bestDistance := "", len(name)/3+2
	for _, candidate := range names {
		if abs := max(len(candidate)-len(name), len(name)-len(candidate)); abs >= bestDistance {
			continue
		}
		if d := distance(strings.ToLower(name), strings.ToLower(candidate)); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	if best == "" {
		return fmt.Sprintf("No record has a field named %q.", name)
	}
	return fmt.Sprintf("No record has a field named %q. Did you mean %q?", name, best)
}

// distance counts the edits that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal = 1 + min(diagonal, row[j], row[j+1])
			}
			diagonal, row[j+1] = row[j+1], diagonal
		}
	}
	return row[len(b)]
}
