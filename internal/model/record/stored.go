package record

import "math"

// A Stored is a value as one builder holds it, which a reader may keep for later drafts of that builder.
type Stored cell

// StoredNumber returns v, which must be finite and not negative, as any builder holds it.
func StoredNumber(v float64) Stored { return Stored(math.Float64bits(v) ^ nanBits) }

// PutStored is PutValue for a hot path. The name must not be NoName, and the caller must call CiteCurrent.
func (d *Draft) PutStored(n Name, s Stored) { d.entries = append(d.entries, entry{n, cell(s)}) }

// Len returns a count that grows with each value given to the draft, as a place for PutSince.
func (d *Draft) Len() int { return len(d.entries) }

// PutSince returns the value that was put under a name after Len gave a count, if one was.
func (d *Draft) PutSince(count int, n Name) (Stored, bool) {
	for _, e := range d.entries[count:] {
		if e.col == n {
			return Stored(e.cell), true
		}
	}
	return 0, false
}

// SetStored stores a value in one of our fields.
func (d *Draft) SetStored(f Field, s Stored) { d.set(f, cell(s)) }

// Stored returns what was set for f, which must be no statistic.
func (d *Draft) Stored(f Field) Stored { return Stored(d.plain(f)) }
