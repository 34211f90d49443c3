package filter

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// An operand is a value in a filter, which may stand for a number as well as for its text.
type operand struct {
	text    string
	number  record.Value // absent if it is none
	search  text.Search
	anyCase bool
}

func operandsOf(values []string) []operand {
	operands := make([]operand, len(values))
	for i, s := range values {
		operands[i] = operand{text: s, number: number(s), search: text.NewSearch(s)}
	}
	return operands
}

// number reads a long id exactly.
func number(s string) record.Value {
	if strings.TrimLeft(strings.TrimPrefix(s, "-"), "0123456789") == "" {
		return record.Integer(s)
	}
	v, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return record.Value{}
	}
	return record.Num(v)
}

// anyOf tests a value against each operand. An absent value meets no operator.
func anyOf(op string, operands []operand) func(record.Value) bool {
	return func(v record.Value) bool {
		for i := 0; i < len(operands) && v.Present(); i++ {
			if operands[i].holds(op, v) {
				return true
			}
		}
		return false
	}
}

func (o *operand) holds(op string, v record.Value) bool {
	if op == "~" {
		return o.search.In(v.String())
	}
	if v.Type() != record.Number && o.number.Present() {
		v = number(v.String())
	}
	switch {
	case (v.Type() == record.Number) != o.number.Present():
		return false
	case o.number.Present():
		return meets(op, v.Compare(o.number))
	case o.anyCase && op == "=":
		return strings.EqualFold(v.String(), o.text)
	}
	return meets(op, strings.Compare(v.String(), o.text))
}

// meets reports whether the result of a comparison is one that an operator asks for.
func meets(op string, order int) bool {
	switch {
	case order < 0:
		return op[0] == '<'
	case order > 0:
		return op[0] == '>'
	}
	return strings.HasSuffix(op, "=")
}

// fixedValues lists the values of those of our fields that have only a few.
var fixedValues = map[record.Field][]string{
	record.Level:       {record.Info, record.Warning, record.Error},
	record.KindField:   namesOf(record.Other, record.Request, record.Progress, record.Summary, record.Interval, record.Sample, record.Event),
	record.RoleField:   namesOf(record.Measured, record.Warmup, record.Discarded),
	record.StatusField: namesOf(record.OK, record.Cancelled, record.Failed, record.Unfinished),
}

func namesOf[T fmt.Stringer](values ...T) []string {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = v.String()
	}
	return names
}

// fixedValueTests look for each value in our field if that can have it, and else in the source's field of that name.
func fixedValueTests(t term, field record.Field) []columnTest {
	var ours, theirs []operand
	for _, o := range operandsOf(t.values) {
		o.anyCase = true
		if level := scan.LevelNamed(o.text); field == record.Level && level >= scan.Warning && strings.HasPrefix(level.String(), strings.ToLower(o.text)) {
			o.text = level.String() // WARN and ERR
		}
		isOurs := slices.Contains(fixedValues[field], strings.ToLower(o.text))
		if isOurs || t.op == "~" {
			ours = append(ours, o)
		}
		if !isOurs {
			theirs = append(theirs, o)
		}
	}
	var tests []columnTest
	if ours != nil {
		tests = append(tests, columnTest{t.name, anyOf(t.op, ours)})
	}
	if theirs != nil {
		tests = append(tests, columnTest{record.NameOf(t.name), anyOf(t.op, theirs)})
	}
	if theirs != nil && field == record.StatusField {
		tests = append(tests, columnTest{record.HTTPStatus.Name(), anyOf(t.op, theirs)})
	}
	return tests
}

// byTime compares the wall clock: with a date as an instant, and without one as the log prints it.
func (f *Filter) byTime(t term) (step, error) {
	var tests []func(record.Row) bool
	for _, s := range t.values {
		if from, length, ok := timeOfDay(s); ok {
			tests = append(tests, func(r record.Row) bool { return meetsTimeOfDay(r, t.op, from, length) })
			continue
		}
		at := instant(s)
		if !at.Present() {
			return step{}, f.badValue(t, s, "time takes a time of day such as 13:00, or a date such as 2026-03-02T13:00.")
		}
		unix, _ := at.Num()
		inAnyYear := clock.WithoutYear(time.UnixMilli(int64(unix * 1000)).UTC())
		tests = append(tests, func(r record.Row) bool {
			if stamp := r.Clock(); stamp.Form == clock.Yearless {
				return meets(t.op, cmp.Compare(stamp.Seconds, inAnyYear))
			}
			v := r.Value(record.Time)
			return v.Present() && meets(t.op, v.Compare(at))
		})
	}
	return byRow(t.not, func(r record.Row) bool {
		return slices.ContainsFunc(tests, func(holds func(record.Row) bool) bool { return holds(r) })
	}), nil
}

// meetsTimeOfDay takes = to mean anywhere within the minute or second that was typed.
func meetsTimeOfDay(r record.Row, op string, from, length float64) bool {
	stamp := r.Clock()
	if stamp.Form == clock.None {
		return false
	}
	seconds := stamp.TimeOfDay()
	if op == "=" {
		return seconds >= from && seconds < from+length
	}
	return meets(op, cmp.Compare(seconds, from))
}

// timeOfDay reads 13:00 or 13:00:05.5 as seconds since midnight, with the length of its last unit.
func timeOfDay(s string) (seconds, length float64, ok bool) {
	layout, unit := time.TimeOnly, time.Second
	if strings.Count(s, ":") == 1 {
		layout, unit = "15:04", time.Minute
	}
	t, err := time.Parse(layout, s)
	midnight := time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC)
	return t.Sub(midnight).Seconds(), unit.Seconds(), err == nil
}

// instant reads Unix seconds, or a date with or without a time.
func instant(s string) record.Value {
	for _, rest := range []string{"", ":00", "T00:00:00"} {
		if stamp, n := clock.Parse([]byte(s + rest)); n == len(s+rest) && stamp.Form == clock.Dated {
			return record.Num(stamp.Seconds)
		}
	}
	return number(s)
}

func (f *Filter) badValue(t term, value, format string, args ...any) error {
	return &Error{f.text, t.valueOffset, min(len(value), len(f.text)-t.valueOffset), fmt.Sprintf(format, args...)}
}
