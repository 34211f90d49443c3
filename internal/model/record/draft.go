package record

// A Draft is a record being put together. Get one from Builder.Draft; it may be kept
// until the rest of its lines arrive. Setting NaN, infinity or "" does nothing.
type Draft struct {
	Kind   Kind
	Role   Role
	Status Status // of a request
	Line   int    // from 1
	Scope  *Scope // what it inherits; may be nil

	b        *Builder
	format   cell
	instance string
	entries  []entry
	cited    citations
	citedAt  int                   // the line being read when a value was last set
	where    [maxBaseFields]uint16 // 1 + the index in entries of each plain field
}

// Draft returns an empty record of a format. Builder.Add takes it back for reuse.
func (b *Builder) Draft(format string, kind Kind, line int) *Draft {
	var d *Draft
	if n := len(b.spare); n > 0 {
		d, b.spare = b.spare[n-1], b.spare[:n-1]
		*d = Draft{entries: d.entries[:0], cited: d.cited[:0]}
	} else {
		d = &Draft{}
	}
	d.b, d.Kind, d.Line, d.format = b, kind, line, b.text(Name(FormatField), format)
	d.instance = b.Instance
	return d
}

// Set stores a number in one of our fields, in that field's unit.
func (d *Draft) Set(f Field, v float64) { d.set(f, numberCell(v)) }

// SetText stores a text in one of our fields.
func (d *Draft) SetText(f Field, s string) { d.set(f, d.b.text(Name(f), s)) }

// SetBytes is SetText for bytes, which it does not keep.
func (d *Draft) SetBytes(f Field, s []byte) { d.set(f, d.b.bytes(Name(f), s)) }

// maxKeptTails is the most bytes of events' messages that a table holds itself.
const maxKeptTails = 8 << 20

// SetTail stores the end of the record's line. Use it for the message of every line of a log: it is not copied, but
// read from the source when asked for. An event's is copied while there is room, since the Overview reads all of those.
func (d *Draft) SetTail(f Field, tail []byte) {
	switch {
	case len(tail) == 0:
	case d.Kind == Event && d.b.keptTails+len(tail) <= maxKeptTails:
		d.b.keptTails += len(tail)
		d.SetBytes(f, tail)
	default:
		d.set(f, tailCell|cell(len(tail)))
	}
}

// Unset removes one of our fields.
func (d *Draft) Unset(f Field) {
	if i := d.find(f); i >= 0 {
		d.entries[i].cell = absent
	}
}

// Num returns the number that was set for f.
func (d *Draft) Num(f Field) (float64, bool) {
	if i := d.find(f); i >= 0 && d.entries[i].cell.isNumber() {
		return d.entries[i].cell.number(), true
	}
	return 0, false
}

// Has reports whether f was set.
func (d *Draft) Has(f Field) bool {
	i := d.find(f)
	return i >= 0 && d.entries[i].cell != absent
}

// Put stores a value under the source's own name. A later value for a name replaces an earlier one.
func (d *Draft) Put(name string, v Value) { d.PutValue(d.b.Name(name), v) }

// PutValue is Put for a name resolved by Builder.Name, which hot paths keep.
func (d *Draft) PutValue(n Name, v Value) {
	if n != NoName && v.Present() {
		d.CiteCurrent()
		d.entries = append(d.entries, entry{n, d.b.cell(n, v)})
	}
}

// PutNum is PutValue for a number.
func (d *Draft) PutNum(n Name, v float64) {
	if n != NoName {
		d.CiteCurrent()
		d.entries = append(d.entries, entry{n, numberCell(v)})
	}
}

// PutBytes is PutValue for a text, whose bytes it does not keep.
func (d *Draft) PutBytes(n Name, s []byte) {
	if n != NoName {
		d.CiteCurrent()
		d.entries = append(d.entries, entry{n, d.b.bytes(n, s)})
	}
}

// PutRare is PutBytes for a text that is seldom repeated, as a timestamp is. It spares the search for an earlier copy.
func (d *Draft) PutRare(n Name, s []byte) {
	if n != NoName && len(s) > 0 {
		d.CiteCurrent()
		d.entries = append(d.entries, entry{n, d.b.store(s)})
	}
}

// plain returns the cell of a field that is no statistic.
func (d *Draft) plain(f Field) cell {
	if at := d.where[f/statSlots]; at > 0 {
		return d.entries[at-1].cell
	}
	return absent
}

// plainNum is Num for a field that is no statistic, and is small enough to be inlined.
func (d *Draft) plainNum(f Field) (float64, bool) {
	if c := d.plain(f); c.isNumber() {
		return c.number(), true
	}
	return 0, false
}

func (d *Draft) find(f Field) int {
	if f.Stat() == Mean {
		return int(d.where[f/statSlots]) - 1
	}
	for i := range d.entries {
		if d.entries[i].col == Name(f) {
			return i
		}
	}
	return -1
}

func (d *Draft) set(f Field, c cell) {
	if c == absent {
		return
	}
	d.CiteCurrent()
	if i := d.find(f); i >= 0 {
		d.entries[i].cell = c
		return
	}
	d.entries = append(d.entries, entry{Name(f), c})
	if f.Stat() == Mean && len(d.entries) < 1<<16 {
		d.where[f/statSlots] = uint16(len(d.entries))
	}
}
