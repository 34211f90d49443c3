package compare

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/decision/builds"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A side is the runs that share a value of the field compared across.
type side struct {
	value record.Value
	label string
	runs  record.Rows
}

const (
	maxSides = 100
	// noValue names the side whose runs lack the field. A table often leaves out a setting at its default.
	noValue = "(none)"
)

func (d side) name() record.Value {
	if !d.value.Present() {
		return record.Str(noValue)
	}
	return d.value
}

// is reports whether a user means this side: by its value, or a source by its name without the folder.
func (d side) is(name string) bool {
	if x, ok := d.value.Num(); ok {
		typed, err := strconv.ParseFloat(name, 64)
		return err == nil && typed == x
	}
	return d.name().String() == name || d.label == name
}

// findSides splits the runs, or says why they have no sides.
func (s *comparison) findSides() (whyNot string) {
	codes, values := s.split(s.by, s.runs)
	switch term := dataset.Term(s.by); {
	case len(values) == 1 && !values[0].Present():
		return fmt.Sprintf("No %s with %s has the field %s. Compare across another field.", s.noun(), dataset.Term(s.value), s.by)
	case len(values) == 1:
		return fmt.Sprintf("Every %s with %s has the same %s (%s). Compare across another field, or add a second log.",
			s.noun(), dataset.Term(s.value), term, human.Value(s.by, values[0]))
	case len(values) > maxSides:
		return fmt.Sprintf("The field %s has %s values, and at most %d sides can be compared. Filter some out, or compare across another field.",
			s.by, human.Count(len(values)), maxSides)
	}
	labels := s.labels(values)
	for i, runs := range s.runs.Split(codes, len(values)) {
		s.sides = append(s.sides, side{values[i], labels[i], runs})
	}
	if dataset.IsVersion(s.by) {
		place := builds.Places(s.runs)
		slices.SortStableFunc(s.sides, func(a, b side) int { return place[a.runs.At(0)] - place[b.runs.At(0)] })
	}
	if !slices.ContainsFunc(values, func(v record.Value) bool { return v.Type() == record.Text }) {
		// Absent stands for a default, and "false" sorts before "true".
		slices.SortStableFunc(s.sides, func(a, b side) int {
			if !a.value.Present() || !b.value.Present() {
				return b.value.Compare(a.value)
			}
			return a.value.Compare(b.value)
		})
	}
	return ""
}

// labels words the sides. Paths lose their folders where the rest still tells them apart.
func (s *comparison) labels(values []record.Value) []string {
	full := mapped(values, func(v record.Value) string { return dataset.Label(s.by, v) })
	short := slices.Clone(full)
	for i := range full {
		if !strings.Contains(full[i], " ") || s.by == source {
			short[i] = full[i][strings.LastIndexAny(full[i], `/\`)+1:]
		}
		if short[i] == "" || slices.Contains(short[:i], short[i]) {
			return full
		}
	}
	return short
}

func mapped[A, B any](list []A, f func(A) B) []B {
	out := make([]B, len(list))
	for i, a := range list {
		out[i] = f(a)
	}
	return out
}

func (s *comparison) sideOf(value record.Value) int {
	return slices.IndexFunc(s.sides, func(d side) bool { return d.value == value })
}

func withoutEmpty(sentences []string) []string {
	return slices.DeleteFunc(sentences, func(s string) bool { return s == "" })
}
