package filter

import (
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
)

// Apply returns the rows that pass. A name that is neither ours nor in any of the sources is
// an *Error, since a typing mistake would otherwise pass for an empty result.
func (f *Filter) Apply(rows record.Rows) (record.Rows, error) {
	passed := make([]record.Rows, len(f.alternatives))
	for i, terms := range f.alternatives {
		steps, err := f.compileAll(terms, rows)
		if err != nil {
			return rows, err
		}
		passed[i] = rows
		// Reading lines is slow, so it is left until the fields have thinned the rows.
		for _, readsText := range [...]bool{false, true} {
			for _, s := range steps {
				if s.readsText == readsText {
					passed[i] = s.keep(passed[i])
				}
			}
		}
	}
	return union(rows, passed), nil
}

// union returns those of all that are in some part. Each part is in the order of all.
func union(all record.Rows, parts []record.Rows) record.Rows {
	if len(parts) == 1 {
		return parts[0]
	}
	next := make([]int, len(parts))
	return all.Where(func(r record.Row) bool {
		found := false
		for i, part := range parts {
			if next[i] < part.Len() && part.At(next[i]) == r {
				next[i]++
				found = true
			}
		}
		return found
	})
}

// A step applies one term.
type step struct {
	keep      func(record.Rows) record.Rows
	readsText bool
}

func (f *Filter) compileAll(terms []term, rows record.Rows) ([]step, error) {
	steps := make([]step, len(terms))
	for i, t := range terms {
		s, err := f.compile(t, rows)
		if err != nil {
			return nil, err
		}
		steps[i] = s
	}
	return steps, nil
}

func (f *Filter) compile(t term, rows record.Rows) (step, error) {
	col := record.Col(t.name)
	field, own := col.Field()
	known := own || slices.ContainsFunc(rows.Tables(), col.In)
	switch {
	case t.op == "" && (t.quoted || !known):
		return inLine(t.name, t.not), nil
	case t.op == "":
		return byColumns(t.not, []columnTest{{t.name, record.Value.Present}}), nil
	case !known:
		return step{}, &Error{f.text, t.offset, t.length, noSuchField(t.name, rows.Names())}
	}
	if t.op == "!=" {
		t.op, t.not = "=", !t.not
	}
	switch {
	case own && fixedValues[field] != nil:
		return byColumns(t.not, fixedValueTests(t, field)), nil
	case own && field == record.Time && t.op != "~":
		return f.byTime(t)
	}
	operands := operandsOf(t.values)
	for _, o := range operands {
		if own && field.Unit() != record.Words && !o.number.Present() && t.op != "~" {
			return step{}, f.badValue(t, o.text, "%s is a number, and %q is not.", t.name, o.text)
		}
	}
	return byColumns(t.not, []columnTest{{t.name, anyOf(t.op, operands)}}), nil
}

// A columnTest asks something of the values of one field.
type columnTest struct {
	name  string
	holds func(record.Value) bool
}

// byColumns keeps the records for which some test holds, or where not is set, none.
func byColumns(not bool, tests []columnTest) step {
	return step{keep: func(rows record.Rows) record.Rows {
		if not {
			for _, t := range tests {
				rows = rows.Matching(t.name, func(v record.Value) bool { return !t.holds(v) })
			}
			return rows
		}
		parts := make([]record.Rows, len(tests))
		for i, t := range tests {
			parts[i] = rows.Matching(t.name, t.holds)
		}
		return union(rows, parts)
	}}
}

func byRow(not bool, holds func(record.Row) bool) step {
	return step{keep: func(rows record.Rows) record.Rows {
		return rows.Where(func(r record.Row) bool { return holds(r) != not })
	}}
}

func inLine(phrase string, not bool) step {
	search := text.NewSearch(phrase)
	s := byRow(not, func(r record.Row) bool {
		lineText := r.Table().LineText
		return lineText != nil && search.In(lineText(r.Line()))
	})
	s.readsText = true
	return s
}
