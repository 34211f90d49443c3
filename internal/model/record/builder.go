package record

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/deep"
)

const (
	// MaxNames is the limit on a source's distinct field names.
	MaxNames = 10_000
	// NoName stands for a name past MaxNames. Values put under it are dropped.
	NoName Name = -1

	maxProblems = 50
	usualNames  = 32 // that a builder has room for at first
)

// A Builder collects the records of one source.
type Builder struct {
	// At is the line being read, or 0. A value that is set cites it. A reader that
	// goes back over lines that it held sets At to each in turn.
	At int
	// From, unless it is 0, says that all the lines from it to At are being read as one.
	From int
	// Instance names the pod, container or host whose line is being read, or is "". Drafts begun now get it.
	Instance string

	t           *Table
	stager      stager
	recent      []*recent // by Name
	explained   map[[3]string]bool
	rangeStart  Mark
	reachedBack bool
	keptTails   int // bytes; see Draft.SetTail
	measured    LineSet
	headings    map[string][]heading // by instance
	timeline    clock.Timeline

	// A copy of the builder does without these.
	interned map[string]cell `copy:"skip"`
	slabSize int             `copy:"skip"` // of the slab being filled
	room     []byte          `copy:"skip"` // what is free of it
	scratch  []byte          `copy:"skip"`
	spare    []*Draft        `copy:"skip"`
}

// NewBuilder starts the table of the named source.
func NewBuilder(source string) *Builder {
	t := &Table{
		ID: newSourceID(), Source: source,
		columns: make([]column, ownColumns, ownColumns+usualNames), byName: map[string]Name{}, traits: map[string]Traits{},
	}
	return &Builder{
		t: t, recent: make([]*recent, ownColumns, ownColumns+usualNames), explained: map[[3]string]bool{}, headings: map[string][]heading{},
		stager: stager{t: t, open: &stage{}, offsets: make([]int32, ownColumns, ownColumns+usualNames)},
	}
}

// Name resolves one of the source's field names.
func (b *Builder) Name(name string) Name {
	if n, ok := b.t.byName[name]; ok {
		return n
	}
	if len(b.t.byName) == MaxNames {
		b.Problem(b.At, "The log has more than 10,000 different field names; further ones were dropped.")
		return NoName
	}
	n := Name(len(b.t.columns))
	name = strings.Clone(name)
	b.t.columns = append(b.t.columns, column{})
	b.t.names = append(b.t.names, name)
	b.recent = append(b.recent, nil)
	b.t.byName[name] = n
	b.stager.offsets = append(b.stager.offsets, 0)
	return n
}

// Problem reports something that could not be read. Repeats of a message are counted.
func (b *Builder) Problem(line int, format string, args ...any) {
	message := format
	if len(args) > 0 {
		message = fmt.Sprintf(format, args...)
	}
	i := slices.IndexFunc(b.t.Problems, func(p Problem) bool { return p.Message == message })
	switch n := len(b.t.Problems); {
	case i >= 0:
		b.t.Problems[i].Count++
	case n < maxProblems:
		b.t.Problems = append(b.t.Problems, Problem{line, message, 1})
	case n == maxProblems:
		b.t.Problems = append(b.t.Problems, Problem{line, "More could not be read from here on.", 1})
	default:
		b.t.Problems[n-1].Count++
	}
}

// Explain notes how one of the source's names was understood. A repeat is dropped.
func (b *Builder) Explain(m Meaning) {
	key := [3]string{m.Name, m.Field, m.Unit}
	if !b.explained[key] && len(b.t.Meanings) < MaxNames {
		b.explained[key] = true
		b.t.Meanings = append(b.t.Meanings, m)
	}
}

// InstanceWith returns the value of Instance for a data-parallel rank, such as "DP1", of the instance being read.
func (b *Builder) InstanceWith(rank string) string { return strings.TrimSpace(b.Instance + " " + rank) }

// Drop takes back a draft that is not wanted.
func (b *Builder) Drop(d *Draft) { b.spare = append(b.spare, d) }

// Add stores a record, after deriving what follows from it: a speed from tokens and time or a
// time from tokens and speed, OtherS, ContextTokens and DraftRate. A rate over no time, or a
// decode rate over one token, is removed and counted in SetAside. Records may be added in any
// order. The draft must not be used afterwards.
func (b *Builder) Add(d *Draft) {
	d.citedAt = b.At // what is derived comes from no line
	d.storeCitations()
	d.derive()
	if d.instance != "" && !d.Has(Instance) && d.Scope.cell(Name(Instance)) == absent {
		d.SetText(Instance, d.instance)
	}
	if len(b.headings) > 0 && !d.Has(Heading) {
		if h := b.headingOf(d.instance, d.Line); h.text != "" {
			d.SetText(Heading, h.text)
			b.UseAsContext(h.readAt)
		}
	}
	if d.Scope != nil {
		d.entries = append(d.entries, entry{scopeColumn, numberCell(float64(d.Scope.index))})
	}
	d.entries = append(d.entries, entry{Name(FormatField), d.format})
	tag := makeTag(d.Kind, d.Role, d.Status)
	b.stager.put(int32(max(d.Line, 0)), tag, d.entries)
	b.t.tally(tag)
	if d.Kind != Other && d.Kind != Event {
		b.noteMeasurement(d)
	}
	b.Drop(d)
}

// Count returns the number of records of a kind added so far.
func (b *Builder) Count(k Kind) int { return b.t.counts[k] }

// Fork returns a deep copy of state, which holds b and the readers that fill it. The copy can be
// read on and finished while b goes on unchanged; the two share their sealed segments.
// A function in state is not copied, so it must capture nothing that changes.
func Fork[T any](b *Builder, state *T, shared ...reflect.Type) *T {
	b.stager.collect()
	// With no room to spare, what either side appends goes to a list of its own.
	b.t.segments, b.t.slabs = slices.Clip(b.t.segments), slices.Clip(b.t.slabs)
	return deep.Copy(state, shared...)
}

// Finish returns the table. The builder must not be used afterwards.
func (b *Builder) Finish() *Table {
	t := b.t
	b.stager.seal()
	b.stager.collect()
	t.sortByLine()
	t.ownFields = t.findOwnFields()
	*b = Builder{} // the scopes still point at it
	return t
}

func (b *Builder) cell(col Name, v Value) cell {
	switch {
	case v.typ == Number && v.text != "":
		return longCell | cell(b.text(col, v.text).payload())
	case v.typ == Number:
		return numberCell(v.num)
	case v == Flag(true):
		return boolCell | 1
	case v.typ == Bool:
		return boolCell
	}
	return b.text(col, v.text)
}
