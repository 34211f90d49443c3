// Package record is the one model that every format is read into.
//
// A reader fills a Draft and adds it to a Builder, which derives what follows from it and
// stores it in the chunked columns of a Table. Analysis sees Rows, a selection from one or more
// tables, and never learns which engine wrote them.
//
// A record has two sets of values: Fields, which are tokscope's own and have fixed units, and
// the source's, under the source's own names. Either may be inherited from a Scope.
package record

import (
	"maps"
	"slices"
)

// A Table holds the records of one source. It does not change once it is built.
type Table struct {
	// ID is the source's identity. Tables with one ID are snapshots of one reading, or differ in their roles.
	ID       SourceID
	Source   string    // the source's name, unique among those loaded
	Lines    int       // lines in the source
	Unknown  int       // lines, other than blank ones, that no format knew
	Formats  []Claim   // the formats that knew some line, the one with most lines first
	Setups   []*Setup  // in order of appearance
	Problems []Problem // what could not be read
	Faults   []Fault   // the failures that its lines tell of, in line order
	Meanings []Meaning // how the general readers understood the source's names

	// LineText returns a line without its colour codes. It resolves values stored by Draft.SetTail.
	LineText func(line int) string

	columns []column // Fields first, then the source's names
	byName  map[string]Name
	strings []string
	scopes  []*Scope
	lines   [][]int32 // by chunk
	tags    [][]tag   // by chunk
	roles   map[int32]Role
	order   []int32 // the rows by line; nil where they were added in that order
	counts  [kinds]int
	rows    int
	traits  map[string]Traits // by format
	used    LineSet
}

// A SourceID identifies one reading of a source.
type SourceID int64

// A Claim says how many lines a format knew.
type Claim struct {
	Format string
	Lines  int
	Traits Traits
}

// A Problem is a part of a source that could not be read, or that is ambiguous.
type Problem struct {
	Line    int    // 0 for the source as a whole
	Message string // a sentence that names the cause
	Count   int    // how often it occurred; Line is the first time
}

// A Meaning says how one of the source's names was understood.
type Meaning struct {
	Name   string // the source's
	Field  string // ours, or "" where it stays an ordinary field
	Unit   string // the unit that the source's values were taken to be in
	Reason string // a few words on why, or on what is unsure
	ByUser bool
	// Doubt is what the user could say to have the name used.
	Doubt Doubt `json:",omitempty"`
}

// A Doubt is why a name that looks like a measurement stays an ordinary field.
type Doubt string

// The doubts.
const (
	WhichSpeed    Doubt = "speed"
	WhichTimeUnit Doubt = "unit"
)

// A Name is one of the source's field names, resolved for one table.
type Name int32

type column struct {
	name      string
	chunks    []*chunk // nil where a chunk is all absent; may be shorter than the table
	inherited bool     // some scope holds it
	recent    recent
}

func (c *column) at(row int32) cell {
	if k := int(row >> chunkBits); k < len(c.chunks) && c.chunks[k] != nil {
		return c.chunks[k].at(int(row & (chunkRows - 1)))
	}
	return absent
}

func (c *column) used() bool { return c.inherited || len(c.chunks) > 0 }

// Len returns the number of records.
func (t *Table) Len() int { return t.rows }

// Count returns the number of records of a kind.
func (t *Table) Count(k Kind) int { return t.counts[k] }

// Has reports whether any record may hold f. It costs nothing, so ask before scanning.
func (t *Table) Has(f Field) bool { return f <= StatusField || t.columns[f].used() }

// Format returns the name of the format that knew most lines, or "".
func (t *Table) Format() string {
	if len(t.Formats) == 0 {
		return ""
	}
	return t.Formats[0].Format
}

// Names returns the source's field names in order of appearance.
func (t *Table) Names() []string {
	var names []string
	for i := ownColumns; i < len(t.columns); i++ {
		if t.columns[i].used() {
			names = append(names, t.columns[i].name)
		}
	}
	return names
}

// OwnFields returns the Fields that some record may hold, statistics included, in output order.
func (t *Table) OwnFields() []Field {
	var fields []Field
	for f := range Field(len(fieldInfos) * statSlots) {
		if t.columns[f].used() || f <= StatusField && f.Stat() == Mean {
			fields = append(fields, f)
		}
	}
	return fields
}

// WithRoles returns a table that shares t's records and ID, and in which each record for which
// role returns true has that role. It does not change t.
func (t *Table) WithRoles(role func(Row) (Role, bool)) *Table {
	overlaid := *t
	overlaid.roles = maps.Clone(t.roles)
	for i := range int32(t.rows) {
		if r, ok := role(Row{t, i}); ok {
			if overlaid.roles == nil {
				overlaid.roles = map[int32]Role{}
			}
			overlaid.roles[i] = r
		}
	}
	return &overlaid
}

// SetRoles overrides the role of each record for which role returns true, and
// undoes earlier overrides. A nil function only undoes them.
func (t *Table) SetRoles(role func(Row) (Role, bool)) {
	t.roles = nil
	if role == nil {
		return
	}
	roles := map[int32]Role{}
	for i := range int32(t.rows) {
		if r, ok := role(Row{t, i}); ok {
			roles[i] = r
		}
	}
	t.roles = roles
}

func (t *Table) line(row int32) int32 { return t.lines[row>>chunkBits][row&(chunkRows-1)] }
func (t *Table) tag(row int32) tag    { return t.tags[row>>chunkBits][row&(chunkRows-1)] }

func (t *Table) scope(row int32) *Scope {
	if c := t.columns[scopeColumn].at(row); c != absent {
		return t.scopes[int(c.number())]
	}
	return nil
}

func (t *Table) cell(col Name, row int32) cell {
	c := &t.columns[col]
	// This is column.at written out, which spares a call on the commonest path of all.
	if k := int(row >> chunkBits); k < len(c.chunks) && c.chunks[k] != nil {
		if v := c.chunks[k].at(int(row & (chunkRows - 1))); v != absent {
			return v
		}
	}
	if c.inherited {
		return t.scope(row).cell(col)
	}
	return absent
}

func (t *Table) value(c cell, row int32) Value {
	switch {
	case c == absent:
		return Value{}
	case c.isNumber():
		return Value{num: c.number(), typ: Number}
	case c.isText():
		return Value{text: t.strings[c.payload()], typ: Text}
	case c.isLong():
		return Integer(t.strings[c.payload()])
	case c&^payloadMask == boolCell:
		return Flag(c.payload() == 1)
	case t.LineText == nil:
		return Value{}
	}
	line := t.LineText(int(t.line(row)))
	return Str(line[max(0, len(line)-c.payload()):])
}

// sortByLine works out the order of the rows. Readers add a request and its progress points
// only when it ends, so rows are nearly, but not quite, in line order.
func (t *Table) sortByLine() {
	sorted := true
	for i := int32(1); int(i) < t.rows && sorted; i++ {
		sorted = t.line(i-1) <= t.line(i)
	}
	if sorted {
		return
	}
	var last int32
	for _, lines := range t.lines {
		last = max(last, slices.Max(lines))
	}
	starts := make([]int32, last+2)
	for i := range int32(t.rows) {
		starts[t.line(i)+1]++
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	t.order = make([]int32, t.rows)
	for i := range int32(t.rows) {
		t.order[starts[t.line(i)]] = i
		starts[t.line(i)]++
	}
}
