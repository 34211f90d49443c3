package record

import (
	"math"
)

// Matching returns the records whose value in the named field passes test, which must depend on nothing else.
func (rs Rows) Matching(name string, test func(Value) bool) Rows {
	col, kept := Col(name), newMask(rs.Len())
	var known memo[bool]
	var passed [blockRows]bool
	for b := range rs.blocks() {
		known.apply(b, col, passed[:], test)
		for i := range b.rows {
			kept.set(b.at+i, passed[i])
		}
	}
	return rs.masked(kept)
}

// isUniform reports that the records agree in a column, where their table shows that at less cost than a scan.
func (rs Rows) isUniform(c *Column) bool {
	if len(rs.Tables()) != 1 || rs.Len() <= len(rs.Tables()[0].segments) {
		return false
	}
	t := rs.Tables()[0]
	if c.virtual() {
		return c.field == SourceField
	}
	n := c.resolve(t)
	return (!c.own || t.isUniform(Name(c.field))) && (n == NoName || t.isUniform(n))
}

// Varies reports whether the records differ in the named field.
func (rs Rows) Varies(name string) bool {
	col := Col(name)
	if rs.Len() == 0 || rs.isUniform(col) {
		return false
	}
	first := col.Of(rs.At(0))
	for b := range rs.blocks() {
		b.readColumn(col)
		last := tailCell // equals no record's
		for i, c := range b.cells {
			if c == last {
				continue
			}
			if col.Of(Row{b.t, b.rows[i]}) != first {
				return true
			}
			if !c.isTail() {
				last = c
			}
		}
	}
	return false
}

// Holding reports for each record whether it has a value in the named field.
func (rs Rows) Holding(name string) []bool {
	col, holds := Col(name), make([]bool, rs.Len())
	for b := range rs.blocks() {
		b.readColumn(col)
		part, virtual := holds[b.at:][:len(b.cells)], col.virtual()
		for i, c := range b.cells {
			part[i] = c != absent
			if virtual {
				part[i] = col.Of(Row{b.t, b.rows[i]}).Present()
			}
		}
	}
	return holds
}

// Floats returns each record's number in the named field, or NaN where it has none.
// onlyNumbers says that no record holds anything else there.
func (rs Rows) Floats(name string) (floats []float64, onlyNumbers bool) {
	col := Col(name)
	floats = make([]float64, rs.Len())
	var others cell
	for b := range rs.blocks() {
		b.readColumn(col)
		part := floats[b.at:][:len(b.cells)]
		for i, c := range b.cells {
			switch {
			case c.isNumber():
				part[i] = c.number()
			case c.isLong():
				part[i] = b.t.value(c, b.rows[i]).num
			default:
				part[i], others = math.NaN(), others|c
			}
		}
	}
	return floats, others == absent && (!col.virtual() || col.field == LineField)
}
