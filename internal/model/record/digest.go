package record

import "hash/crc64"

// A Digest sums up records, so that two readings of the same lines can be compared.
type Digest struct {
	Records int
	Sum     uint64
	// TimeS is the last record's that has one. A reading that began later has not seen every midnight.
	TimeS float64
	// Scope is 1 + the index of the scope of the last record that has one, or 0.
	Scope int
}

// Digest sums up every value of t's records. It counts their lines back from lastLine, and their times from the last.
func (t *Table) Digest(lastLine int) Digest {
	rows := All(t)
	d := Digest{Records: t.rows}
	if times := rows.Nums(TimeS); len(times) > 0 {
		d.TimeS = times[len(times)-1]
	}
	polynomial := crc64.MakeTable(crc64.ECMA)
	var text []byte
	add := func(r Row, name string, v Value) { // in any order, since the readings met the names in different ones
		text = v.AppendJSON(append(appendNumber(text[:0], float64(lastLine-r.Line())), name...))
		d.Sum += crc64.Checksum(text, polynomial)
	}
	fields := t.OwnFields()
	for r := range rows.All() {
		if s := t.scope(r.i); s != nil {
			d.Scope = 1 + s.index
		}
		for _, f := range fields {
			switch v := r.Value(f); {
			case f == Message && r.Has(f): // one reading may have kept it, and the other only its length
				add(r, f.Name(), Num(float64(t.length(t.cell(Name(f), r.i)))))
			case !v.Present(), f == LineField:
			case f == TimeS, f == StartS:
				add(r, f.Name(), Num(shiftTime(v.num, -d.TimeS)))
			default:
				add(r, f.Name(), v)
			}
		}
		for name, v := range r.SourceFields() {
			add(r, name, v)
		}
	}
	return d
}

// length returns the bytes in a text or a tail, or 0.
func (t *Table) length(c cell) int {
	if c.isTail() {
		return c.payload()
	}
	return len(t.value(c, 0).text)
}

func (d Digest) scopeIn(scopes []*Scope) *Scope {
	if d.Scope == 0 {
		return nil
	}
	return scopes[d.Scope-1]
}
