package redact

import (
	"slices"

	"tokscope/internal/model/record"
)

// sampleEvery is the stride at which records are checked for the source's own fields, which is slow.
const sampleEvery = 97

// SameResults reports whether a redacted copy has the original's measurements, events and faults on the
// same lines, grouped alike. If not, it returns the line where they first differ.
func SameResults(original, redacted *record.Table) (line int, same bool) {
	as, bs := record.All(original).Where(isResult), record.All(redacted).Where(isResult)
	numbers := slices.DeleteFunc(original.OwnFields(), func(f record.Field) bool { return f.Unit() == record.Words })
	labels := map[record.Field]*renaming{}
	for _, f := range []record.Field{record.Model, record.Instance, record.Series, record.Heading, record.Section, record.Topic} {
		if original.Has(f) {
			labels[f] = &renaming{map[record.Value]record.Value{}, map[record.Value]record.Value{}}
		}
	}
	for i := range min(as.Len(), bs.Len()) {
		a, b := as.At(i), bs.At(i)
		if !sameRecord(a, b, numbers, labels) || (i < sampleEvery || i%sampleEvery == 0) && sourceFields(a) != sourceFields(b) {
			return min(a.Line(), b.Line()), false
		}
	}
	switch {
	case as.Len() > bs.Len():
		return as.At(bs.Len()).Line(), false
	case as.Len() < bs.Len():
		return bs.At(as.Len()).Line(), false
	}
	if len(redacted.Problems) > len(original.Problems) {
		return redacted.Problems[len(redacted.Problems)-1].Line, false
	}
	return sameFaults(original.Faults, redacted.Faults)
}

func sameRecord(a, b record.Row, numbers []record.Field, labels map[record.Field]*renaming) bool {
	if a.Kind() != b.Kind() || a.Status() != b.Status() || a.Role() != b.Role() {
		return false
	}
	for f, names := range labels {
		if !names.allows(a.Value(f), b.Value(f)) {
			return false
		}
	}
	return !slices.ContainsFunc(numbers, func(f record.Field) bool { return a.Value(f) != b.Value(f) })
}

// sourceFields counts the values under the source's own names, which a lost header takes with it.
func sourceFields(r record.Row) (n int) {
	for range r.SourceFields() {
		n++
	}
	return n
}

// A renaming holds what each value of a field became. Records are grouped as before if it is one to one.
type renaming struct{ to, from map[record.Value]record.Value }

func (r *renaming) allows(a, b record.Value) bool {
	if became, seen := r.to[a]; seen {
		return became == b
	}
	if _, taken := r.from[b]; taken {
		return false
	}
	r.to[a], r.from[b] = b, a
	return true
}

// sameFaults allows the copy fewer faults than the original has, since an error's words may stand in a prompt,
// but it must have each that ended the work.
func sameFaults(original, redacted []record.Fault) (line int, same bool) {
	for _, f := range original {
		if f.Fatal && !slices.ContainsFunc(redacted, func(g record.Fault) bool { return g.Line == f.Line && g.Cause == f.Cause }) {
			return f.Line, false
		}
	}
	return 0, true
}
