package exports

import (
	"fmt"
	"slices"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// own reads the CSV and the JSON Lines of `tokscope records`.
type own struct {
	sink     *format.Sink
	columns  []string
	notation scan.Notation
}

func (*own) Close() {}

// leadingNames are what every export begins with.
var leadingNames = []string{"source", "format", "kind", "line"}

func (o *own) Header(h format.Header) format.RowReader {
	keys := dialect.Keys(h.Cells)
	if slices.ContainsFunc(leadingNames, func(name string) bool { return !slices.Contains(keys, name) }) {
		return nil
	}
	o.columns = slices.Clone(h.Cells)
	for i, key := range keys {
		if _, isOurs := record.FieldNamed(key); isOurs && !slices.Contains(o.columns, key) {
			o.columns[i] = key
		}
	}
	return o
}

func (o *own) Row(cells []string, l *text.Line) {
	if at := slices.Index(o.columns, "kind"); at >= 0 && (at >= len(cells) || cells[at] == "") {
		o.sink.Problem(l.Number, "A row with no kind, such as a spreadsheet's total, was left out.")
		return
	}
	d := o.sink.Draft(ownName, record.Other, l.Number)
	var elapsed record.Value
	for i, cell := range cells[:min(len(cells), len(o.columns))] {
		v := record.Str(cell)
		if !scan.IsPadded(cell) {
			v = dialect.Scalar([]byte(cell))
		}
		o.put(d, o.columns[i], v, &elapsed)
	}
	o.add(d, elapsed)
}

func (o *own) Object(j *format.JSON) bool {
	if len(j.Items) < len(leadingNames) || !slices.EqualFunc(j.Items[:len(leadingNames)], leadingNames, func(m format.JSON, name string) bool { return m.Key == name }) {
		return false
	}
	d := o.sink.Draft(ownName, record.Other, j.Line)
	var elapsed record.Value
	j.EachScalar("", func(name string, v record.Value) { o.put(d, name, v, &elapsed) })
	o.add(d, elapsed)
	return true
}

// add stores a record. Its time_s is set last, since setting its clock also sets that.
func (o *own) add(d *record.Draft, elapsed record.Value) {
	if seconds, ok := elapsed.Num(); ok {
		d.Set(record.TimeS, seconds)
	}
	o.sink.Add(d)
}

func (o *own) put(d *record.Draft, name string, v record.Value, elapsed *record.Value) {
	f, isOurs := record.FieldNamed(name)
	n, isNumber := v.Num()
	if v.Type() == record.Text {
		n, isNumber = o.notation.Cell(v.String(), f.Unit() == record.Tokens) // as a spreadsheet saved it
	}
	switch {
	case !v.Present():
	case !isOurs:
		d.Put(strings.TrimPrefix(name, "fields."), v)
	case f == record.FormatField, f == record.LineField:
	case f == record.SourceField:
		d.Put("log", v)
	case f == record.KindField:
		d.Kind = named(v, record.Event)
	case f == record.RoleField:
		d.Role = named(v, record.Discarded)
	case f == record.StatusField:
		d.Status = named(v, record.Unfinished)
	case f == record.Time:
		d.Stamp(dialect.Stamp(v.String()))
	case f == record.TimeS:
		*elapsed = v
	case f.Unit() == record.Words:
		d.SetText(f, v.String())
	case isNumber:
		d.Set(f, n)
	default:
		d.Put(name, v)
	}
}

// named returns the constant up to last that v names, or the first.
func named[T interface {
	~uint8
	fmt.Stringer
}](v record.Value, last T) T {
	for c := range last + 1 {
		if c.String() == v.String() {
			return c
		}
	}
	return 0
}
