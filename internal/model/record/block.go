package record

import (
	"iter"
	"slices"
)

// Reading a column a block at a time makes no call for each record, which is most of the cost as WebAssembly.

const blockRows = 512

// A block is a stretch of a selection that lies in one table.
type block struct {
	t      *Table
	at     int     // the position of its first record in the selection
	rows   []int32 // in the table
	cells  []cell
	scopes []cell // room for inherit
}

// blocks yields the selection in blocks, which are reused. Their cells are for the caller to fill.
func (rs Rows) blocks() iter.Seq[*block] {
	return func(yield func(*block) bool) {
		size := min(len(rs.ids), blockRows)
		b, cells := block{}, make([]cell, size)
		var local []int32
		for ; b.at < len(rs.ids); b.at += len(b.rows) {
			b.rows = rs.ids[b.at:min(b.at+size, len(rs.ids))]
			first := rs.set.row(b.rows[0])
			b.t = first.t
			if len(rs.set.tables) > 1 {
				local = local[:0]
				for _, id := range b.rows {
					row := id - b.rows[0] + first.i
					if row < 0 || row >= b.t.span() {
						break
					}
					local = append(local, row)
				}
				b.rows = local
			}
			b.cells = cells[:len(b.rows)]
			if !yield(&b) {
				return
			}
		}
	}
}

// read fills the cells from a column of the table.
func (b *block) read(col Name) {
	c := b.t.columns[col]
	b.gather(c, b.cells)
	if c.inherited {
		b.inherit(col)
	}
}

// gather sets cells to what the records themselves hold in a column.
func (b *block) gather(c column, cells []cell) {
	if c.slot == 0 {
		clear(cells)
		return
	}
	for i := 0; i < len(b.rows); {
		chunk := b.t.segments[b.rows[i]>>chunkBits].chunk(c)
		if chunk == nil {
			chunk = emptyChunk
		}
		i += chunk.gather(b.rows[i:], cells[i:])
	}
}

func (b *block) inherit(col Name) {
	b.scopes = slices.Grow(b.scopes[:0], len(b.rows))[:len(b.rows)]
	b.gather(b.t.columns[scopeColumn], b.scopes)
	var last, inherited cell
	cells := b.cells[:len(b.scopes)]
	for i, scope := range b.scopes {
		if scope != last {
			last, inherited = scope, b.t.scope(b.rows[i]).cell(col)
		}
		if cells[i] == absent {
			cells[i] = inherited
		}
	}
}

// readColumn fills the cells so that two are equal only if the column's values are, unless they are tails.
// It holds each number as a number.
func (b *block) readColumn(c *Column) {
	n := c.resolve(b.t)
	switch {
	case c.virtual() && c.field == LineField:
		for i, row := range b.rows {
			b.cells[i] = numberCell(float64(b.t.line(row)))
		}
	case c.virtual() && b.t.roles == nil:
		for i, row := range b.rows {
			b.cells[i] = cell(b.t.tag(row))
		}
	case c.virtual():
		for i, row := range b.rows {
			b.cells[i] = cell(makeTag(b.t.tag(row).kind(), Row{b.t, row}.Role(), b.t.tag(row).status()))
		}
	case !c.own && n == NoName:
		clear(b.cells)
	case !c.own:
		b.read(n)
	default:
		b.read(Name(c.field))
		for i := 0; n != NoName && i < len(b.cells); i++ {
			if b.cells[i] == absent {
				b.cells[i] = b.t.cell(n, b.rows[i])
			}
		}
	}
}

// A memo holds what was worked out for recent cells. Most fields have few values, so it spares nearly all the work.
type memo[T any] struct {
	t     *Table
	slots [256]struct {
		cell   cell
		filled bool
		result T
	}
}

// fewestMemoised is the size of block that is worth clearing a memo for.
const fewestMemoised = 8

// apply sets results[i] to what work gives for the column's value in record i of b.
func (m *memo[T]) apply(b *block, c *Column, results []T, work func(Value) T) {
	if len(b.rows) < fewestMemoised {
		for i, row := range b.rows {
			results[i] = work(c.Of(Row{b.t, row}))
		}
		return
	}
	b.readColumn(c)
	if m.t != b.t {
		*m = memo[T]{t: b.t}
	}
	results = results[:len(b.cells)]
	for i, v := range b.cells {
		slot := &m.slots[uint64(v^v>>32)*0x9E3779B97F4A7C15>>56]
		if slot.cell != v || !slot.filled {
			slot.cell, slot.filled, slot.result = v, !v.isTail(), work(c.Of(Row{b.t, b.rows[i]}))
		}
		results[i] = slot.result
	}
}
