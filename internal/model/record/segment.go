package record

import (
	"iter"
)

// A segment is up to chunkRows records, in packed columns. It never changes once it is in a
// table, so the snapshots of a growing source share their segments.
//
// A record's index in its table is that of its segment, followed by chunkBits bits for its place there.
type segment struct {
	lines  []int32
	tags   []tag
	chunks []*chunk // by column.slot; nil, or missing at the end, where the column is all absent
}

// A column says where a table keeps the values of one name.
type column struct {
	slot      uint16 // 0 where no segment holds it
	inherited bool   // some scope holds it
}

func (c column) used() bool { return c.inherited || c.slot != 0 }

func (s *segment) chunk(c column) *chunk {
	if int(c.slot) < len(s.chunks) {
		return s.chunks[c.slot]
	}
	return nil
}

// isUniform reports, from the chunks' encodings alone, that every record has the same value in a column.
func (t *Table) isUniform(col Name) bool {
	c := t.columns[col]
	var first cell
	for k, s := range t.segments {
		only := absent
		if chunk := s.chunk(c); chunk != nil {
			if chunk.enc != constant {
				return false
			}
			only = chunk.cells[0]
		}
		if k == 0 {
			first = only
		}
		if only != first || only.isTail() {
			return false
		}
	}
	return first != absent || !c.inherited || t.isUniform(scopeColumn)
}

// addSegment seals packed columns as the table's next segment.
func (t *Table) addSegment(lines []int32, tags []tag, columns []packed) {
	for _, p := range columns {
		if c := &t.columns[p.col]; c.slot == 0 {
			t.slots++
			c.slot = t.slots
		}
	}
	s := &segment{lines: lines, tags: tags, chunks: make([]*chunk, int(t.slots)+1)}
	for _, p := range columns {
		s.chunks[t.columns[p.col].slot] = p.chunk
	}
	t.segments = append(t.segments, s)
}

// indices yields the index of each record, in the order added.
func (t *Table) indices() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for k, s := range t.segments {
			for i := range s.lines {
				if !yield(int32(k<<chunkBits + i)) {
					return
				}
			}
		}
	}
}

// span returns a number above every record's index.
func (t *Table) span() int32 { return int32(len(t.segments) << chunkBits) }

func (t *Table) line(row int32) int32 { return t.segments[row>>chunkBits].lines[row&(chunkRows-1)] }
func (t *Table) tag(row int32) tag    { return t.segments[row>>chunkBits].tags[row&(chunkRows-1)] }

// ownCell returns what a record holds in a column, leaving out what it inherits.
func (t *Table) ownCell(col Name, row int32) cell {
	if c := t.segments[row>>chunkBits].chunk(t.columns[col]); c != nil {
		return c.at(int(row & (chunkRows - 1)))
	}
	return absent
}

func (t *Table) cell(col Name, row int32) cell {
	// This is ownCell written out, which spares a call on the commonest path of all.
	column := t.columns[col]
	if c := t.segments[row>>chunkBits].chunk(column); c != nil {
		if v := c.at(int(row & (chunkRows - 1))); v != absent {
			return v
		}
	}
	if column.inherited {
		return t.scope(row).cell(col)
	}
	return absent
}

func (t *Table) scope(row int32) *Scope {
	if c := t.ownCell(scopeColumn, row); c != absent {
		return t.scopes[int(c.number())]
	}
	return nil
}

// sortByLine works out the order of the rows. Readers add a request and its progress points
// only when it ends, so rows are nearly, but not quite, in line order.
func (t *Table) sortByLine() {
	t.order = make([]int32, 0, t.rows)
	sorted := true
	var last int32
	for k, s := range t.segments {
		for i, line := range s.lines {
			t.order = append(t.order, int32(k<<chunkBits+i))
			sorted = sorted && line >= last
			last = max(last, line)
		}
	}
	if sorted {
		return
	}
	starts := make([]int32, last+2)
	for i := range t.indices() {
		starts[t.line(i)+1]++
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	for i := range t.indices() {
		t.order[starts[t.line(i)]] = i
		starts[t.line(i)]++
	}
}
