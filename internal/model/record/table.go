// Package record is the one model that every format is read into.
//
// A reader fills a Draft and adds it to a Builder, which derives what follows from it and
// stores it in the sealed segments of a Table. Analysis sees Rows, a selection from one or more
// tables, and never learns which engine wrote them.
//
// A record has two sets of values: Fields, which are tokscope's own and have fixed units, and
// the source's, under the source's own names. Either may be inherited from a Scope.
package record

import (
	"maps"
	"slices"
	"sync/atomic"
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

	// Growing says that the source is being followed, so its last line is not its end.
	// SilentS is then the seconds for which nothing has been added to it.
	Growing bool
	SilentS float64

	// LineText returns a line without its colour codes. It resolves values stored by Draft.SetTail.
	LineText func(line int) string

	// A snapshot copies the builder and its table, but for the parts that are only added to.
	segments []*segment        `copy:"shared"`
	slabs    [][]byte          `copy:"shared"` // hold its texts
	traits   map[string]Traits `copy:"shared"` // by format

	columns   []column // by Name: Fields first, then the source's names
	slots     uint16   // how many columns the segments hold
	names     []string // the source's, from Name ownColumns on
	ownFields []Field  // see OwnFields
	byName    map[string]Name
	scopes    []*Scope
	roles     map[int32]Role
	order     []int32 // the rows by line
	counts    [kinds]int
	rows      int
	uncounted int    // rows whose own role or status keeps them from counting
	measuring []cell // the formats that yielded a measurement
	byEngines LineSet
	context   LineSet
	used      LineSet
}

// A SourceID identifies one reading of a source.
type SourceID int64

var lastSourceID atomic.Int64

func newSourceID() SourceID { return SourceID(lastSourceID.Add(1)) }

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
	// Samples are the first few distinct values, as printed.
	Samples []string `json:",omitempty"`
	// Doubt is what the user could say to have the name used.
	Doubt Doubt `json:",omitempty"`
}

// A Doubt is why a name that looks like a measurement stays an ordinary field.
type Doubt string

// The doubts.
const (
	WhichSpeed Doubt = "speed"
	WhichUnit  Doubt = "unit"
	Unused     Doubt = "unused" // the user's meaning gave no value; Reason says why
)

// A Name is one of the source's field names, resolved for one table.
type Name int32

// Len returns the number of records.
func (t *Table) Len() int { return t.rows }

// Count returns the number of records of a kind.
func (t *Table) Count(k Kind) int { return t.counts[k] }

func (t *Table) tally(tag tag) {
	t.rows++
	t.counts[tag.kind()]++
	if !tag.counts() {
		t.uncounted++
	}
}

// Has reports whether any record may hold f. It costs nothing, so ask before scanning.
func (t *Table) Has(f Field) bool { return f <= StatusField || t.columns[f].used() }

// Format returns the name of the format that knew most lines, or "".
func (t *Table) Format() string {
	if len(t.Formats) == 0 {
		return ""
	}
	return t.Formats[0].Format
}

// Measures reports whether a format yielded a record that is neither an event nor a plain row.
func (t *Table) Measures(format string) bool {
	return slices.ContainsFunc(t.measuring, func(c cell) bool { return t.text(c) == format })
}

// Names returns the source's field names in order of appearance.
func (t *Table) Names() []string {
	var names []string
	for i, name := range t.names {
		if t.columns[ownColumns+i].used() {
			names = append(names, name)
		}
	}
	return names
}

// OwnFields returns the Fields that some record may hold, statistics included, in output order.
func (t *Table) OwnFields() []Field { return slices.Clone(t.ownFields) }

func (t *Table) findOwnFields() []Field {
	var fields []Field
	for f := range Field(len(fieldInfos) * statSlots) {
		if t.columns[f].used() || f <= StatusField && f.Stat() == Mean {
			fields = append(fields, f)
		}
	}
	return fields
}

// Renamed returns a table of another source that has the same records.
func (t *Table) Renamed(source string) *Table {
	renamed := *t
	renamed.ID, renamed.Source = newSourceID(), source
	return &renamed
}

// WithRoles returns a table that shares t's records and ID, and in which each record for which
// role returns true has that role. It does not change t.
func (t *Table) WithRoles(role func(Row) (Role, bool)) *Table {
	overlaid := *t
	overlaid.roles = maps.Clone(t.roles)
	for i := range t.indices() {
		if r, ok := role(Row{t, i}); ok {
			if overlaid.roles == nil {
				overlaid.roles = map[int32]Role{}
			}
			overlaid.roles[i] = r
		}
	}
	return &overlaid
}

func (t *Table) value(c cell, row int32) Value {
	switch {
	case c == absent:
		return Value{}
	case c.isNumber():
		return Value{num: c.number(), typ: Number}
	case c.isText():
		return Value{text: t.text(c), typ: Text}
	case c.isLong():
		return Integer(t.text(c))
	case c&^payloadMask == boolCell:
		return Flag(c.payload() == 1)
	case t.LineText == nil:
		return Value{}
	}
	line := t.LineText(int(t.line(row)))
	return Str(line[max(0, len(line)-c.payload()):])
}
