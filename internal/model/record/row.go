package record

import (
	"iter"
	"strings"
)

// A Row is one record. Rows compare with ==.
type Row struct {
	t *Table
	i int32
}

// Table returns the table that holds r.
func (r Row) Table() *Table { return r.t }

// Source returns the name of r's source.
func (r Row) Source() string { return r.t.Source }

// Line returns r's line in its source, from 1.
func (r Row) Line() int { return int(r.t.line(r.i)) }

// Kind returns what r describes.
func (r Row) Kind() Kind { return r.t.tag(r.i).kind() }

// Status returns how a request ended.
func (r Row) Status() Status { return r.t.tag(r.i).status() }

// Role returns whether r counts as a measurement.
func (r Row) Role() Role {
	if r.t.roles != nil {
		if role, ok := r.t.roles[r.i]; ok {
			return role
		}
	}
	return r.t.tag(r.i).role()
}

// Counts reports whether r is a measurement, and ended well.
func (r Row) Counts() bool {
	return r.Role() == Measured && r.Status() == OK
}

// Format returns the name of the format that read r.
func (r Row) Format() string { return r.Text(FormatField) }

// Setup returns the start of the engine that r belongs to, or nil.
func (r Row) Setup() *Setup { return r.t.scope(r.i).Setup() }

// Num returns the number in a measured field.
func (r Row) Num(f Field) (float64, bool) {
	if c := r.t.cell(Name(f), r.i); c.isNumber() {
		return c.number(), true
	}
	return 0, false
}

// Or returns the number in f, or fallback where there is none.
func (r Row) Or(f Field, fallback float64) float64 {
	if c := r.t.cell(Name(f), r.i); c.isNumber() {
		return c.number()
	}
	return fallback
}

// Has reports whether r holds f.
func (r Row) Has(f Field) bool {
	if f <= StatusField {
		return r.Value(f).Present()
	}
	return r.t.cell(Name(f), r.i) != absent
}

// Text returns f as text, or "".
func (r Row) Text(f Field) string { return r.Value(f).String() }

// Value returns one of our fields.
func (r Row) Value(f Field) Value {
	if f <= StatusField {
		switch isRequest := r.Kind() == Request; {
		case f == SourceField:
			return Str(r.t.Source)
		case f == KindField:
			return Str(r.Kind().String())
		case f == LineField:
			return Num(float64(r.Line()))
		case f == RoleField && (isRequest || r.Role() != Measured):
			return Str(r.Role().String())
		case f == StatusField && isRequest:
			return Str(r.Status().String())
		}
	}
	return r.t.value(r.t.cell(Name(f), r.i), r.i)
}

// Get returns the value under one of the source's names. In a loop, use a Column.
func (r Row) Get(name string) Value {
	if n, ok := r.t.byName[name]; ok {
		return r.t.value(r.t.cell(n, r.i), r.i)
	}
	return Value{}
}

// SourceFields yields every value under the source's own name, inherited ones included.
func (r Row) SourceFields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for n := Name(ownColumns); int(n) < len(r.t.columns); n++ {
			if c := r.t.cell(n, r.i); c != absent && !yield(r.t.names[n-ownColumns], r.t.value(c, r.i)) {
				return
			}
		}
	}
}

// SourcePrefix marks a name as the source's where it equals one of ours.
const SourcePrefix = "fields."

// A Column reads a field from any row by the name that a user would type: ours, else the source's.
// It is not safe for concurrent use.
type Column struct {
	name, sourceName string
	field            Field
	own, fromSource  bool

	table *Table // that source was resolved for
	col   Name
}

// Col returns the column with that name.
func Col(name string) *Column {
	c := &Column{name: name, sourceName: strings.TrimPrefix(name, SourcePrefix)}
	c.field, c.own = FieldNamed(name)
	c.fromSource = !c.own || c.field > Runs.With(Max)
	return c
}

// NameOf returns the name by which Col finds one of the source's fields.
func NameOf(sourceName string) string {
	if _, own := FieldNamed(sourceName); own {
		return SourcePrefix + sourceName
	}
	return sourceName
}

// Name returns the name that c was made with.
func (c *Column) Name() string { return c.name }

// Field returns our field of that name, if there is one.
func (c *Column) Field() (Field, bool) { return c.field, c.own }

// In reports whether some record of t may hold the column.
func (c *Column) In(t *Table) bool {
	n := c.resolve(t)
	return c.own && t.Has(c.field) || n != NoName && t.columns[n].used()
}

// Of returns the column's value in r.
func (c *Column) Of(r Row) Value {
	if c.virtual() {
		return r.Value(c.field)
	}
	return r.t.value(c.cell(r), r.i)
}

// Printed is Of as output shows it; see Row.Printed.
func (c *Column) Printed(r Row) Value {
	if c.own && c.field == Time {
		return r.Printed(Time)
	}
	return c.Of(r)
}

// Num returns the column's number in r.
func (c *Column) Num(r Row) (float64, bool) {
	if c.virtual() {
		return r.Value(c.field).Num()
	}
	switch v := c.cell(r); {
	case v.isNumber():
		return v.number(), true
	case v.isLong():
		return r.t.value(v, r.i).Num()
	}
	return 0, false
}

// virtual reports whether the column is worked out, and so has no cells.
func (c *Column) virtual() bool { return c.own && c.field <= StatusField && c.field != FormatField }

func (c *Column) resolve(t *Table) Name {
	if !c.fromSource {
		return NoName
	}
	if t != c.table {
		c.table, c.col = t, NoName
		if n, ok := t.byName[c.sourceName]; ok {
			c.col = n
		}
	}
	return c.col
}

func (c *Column) cell(r Row) cell {
	if c.own {
		if v := r.t.cell(Name(c.field), r.i); v != absent || !c.fromSource {
			return v
		}
	}
	if n := c.resolve(r.t); n != NoName {
		return r.t.cell(n, r.i)
	}
	return absent
}
