package filter

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
)

// Apply returns the rows for which every term holds. A name that is neither ours nor in any of
// the sources is an *Error, since a slip of the keys would otherwise pass for an empty result.
func (f *Filter) Apply(rows record.Rows) (record.Rows, error) {
	type fieldTest struct {
		name string
		test func(record.Value) bool
	}
	var byField []fieldTest
	var byText []func(record.Row) bool
	for _, t := range f.terms {
		col := record.Col(t.name)
		_, known := col.Field()
		known = known || slices.ContainsFunc(rows.Tables(), col.In)
		switch {
		case t.op == "" && (t.quoted || !known):
			byText = append(byText, inLine(t.name, t.not))
		case t.op == "":
			byField = append(byField, fieldTest{t.name, func(v record.Value) bool { return v.Present() != t.not }})
		case !known:
			return rows, &Error{f.text, t.offset, t.length, NoSuchField(t.name, rows.Names())}
		default:
			test, err := f.compile(t, col)
			if err != nil {
				return rows, err
			}
			byField = append(byField, fieldTest{t.name, test})
		}
	}
	for _, t := range byField {
		rows = rows.Matching(t.name, t.test)
	}
	// Reading lines is slow, so it is left until the fields have thinned the rows.
	for _, test := range byText {
		rows = rows.Where(test)
	}
	return rows, nil
}

func inLine(phrase string, not bool) func(record.Row) bool {
	search := text.NewSearch(phrase)
	return func(r record.Row) bool {
		lineText := r.Table().LineText
		return (lineText != nil && search.In(lineText(r.Line()))) != not
	}
}

// An operand is a value in a filter, which may stand for a number as well as for its text.
type operand struct {
	text     string
	number   float64
	isNumber bool
	search   text.Search
}

func (f *Filter) compile(t term, col *record.Column) (func(record.Value) bool, error) {
	field, own := col.Field()
	operands := make([]operand, len(t.values))
	for i, s := range t.values {
		o := operand{text: s, search: text.NewSearch(s)}
		o.number, o.isNumber = number(s)
		if own && field.Unit() == record.Instant && !o.isNumber {
			o.number, o.isNumber = instant(s)
		}
		if own && field.Unit() != record.Words && !o.isNumber && t.op != "~" {
			length := min(len(s), len(f.text)-t.valueOffset)
			return nil, &Error{f.text, t.valueOffset, length, fmt.Sprintf("%s is a number, and %q is not.", t.name, s)}
		}
		operands[i] = o
	}
	op, not := t.op, t.not
	if op == "!=" {
		op, not = "=", !not
	}
	holds := tests[op]
	return func(v record.Value) bool {
		for i := 0; i < len(operands) && v.Present(); i++ { // an absent value meets no operator
			if holds(v, &operands[i]) {
				return !not
			}
		}
		return not
	}, nil
}

var tests = map[string]func(record.Value, *operand) bool{
	"=":  func(v record.Value, o *operand) bool { return order(v, o) == 0 },
	"<":  func(v record.Value, o *operand) bool { return order(v, o) == -1 },
	">":  func(v record.Value, o *operand) bool { return order(v, o) == 1 },
	"<=": func(v record.Value, o *operand) bool { return order(v, o) <= 0 },
	">=": func(v record.Value, o *operand) bool { c := order(v, o); return c == 0 || c == 1 },
	"~":  func(v record.Value, o *operand) bool { return o.search.In(v.String()) },
}

// order returns -1, 0 or 1, or 2 where a number meets a text.
func order(v record.Value, o *operand) int {
	n, isNumber := v.Num()
	if !isNumber && o.isNumber {
		n, isNumber = number(v.String())
	}
	switch {
	case isNumber != o.isNumber:
		return 2
	case isNumber:
		return cmp.Compare(n, o.number)
	}
	return strings.Compare(v.String(), o.text)
}

func number(s string) (float64, bool) {
	v, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return 0, false
	}
	return record.Num(v).Num()
}

// instant reads a date, with or without a time.
func instant(s string) (float64, bool) {
	for _, rest := range []string{"", ":00", "T00:00:00"} {
		if stamp, n := clock.Parse([]byte(s + rest)); n == len(s+rest) && stamp.Form == clock.Dated {
			return stamp.Seconds, true
		}
	}
	return 0, false
}
