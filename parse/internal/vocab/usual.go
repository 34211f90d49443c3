package vocab

import (
	"encoding/binary"
	"math/bits"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// A large log is made of two kinds of cell: short numbers, and values that their column has had before.
// Cells reads both with no call and no loop over their characters, which are what WebAssembly pays most for.

const (
	longestKnown = 16 // bytes
	knownBits    = 6
)

// A Span is a cell's place in its line, and the index of its column.
type Span struct{ Start, End, Column int32 }

// Of returns the cell.
func (s Span) Of(line []byte) []byte { return line[s.Start:s.End] }

// A knownCell is a cell that its column has had, with all that reading it did to its row.
type knownCell struct {
	text     [2]uint64
	context  cellContext
	numbered bool
	tags     tags
	stored   record.Stored
	model    record.Stored
	value    value // with no sense, if it gave none
}

// A cellContext is what, besides its text and its column, decides how a cell is read.
type cellContext struct {
	marks scan.Marks
	use   use
}

// repeatableRoles are those whose whole effect a knownCell holds.
var repeatableRoles = [verbatimRole + 1]bool{
	noRole: true, verbatimRole: true, modelRole: true, statusRole: true, tagRole: true, noteRole: true, runRole: true,
	warmupRole: true, discardRole: true, keepRole: true, successRole: true, errorRole: true, exitRole: true,
}

// Cells is Cell for the cells of a line. It stops at a cell whose column is missing or nil, and returns the cells from that one on.
func (in *Interpreter) Cells(line []byte, cells []Span, columns []*Column) []Span {
	d := in.draft
	d.CiteCurrent()
	for i, s := range cells {
		if uint(s.Column) >= uint(len(columns)) || columns[s.Column] == nil {
			return cells[i:]
		}
		c, start, n := columns[s.Column], int(s.Start), uint(s.End-s.Start)
		if c.known == nil || n-1 >= longestKnown || start+longestKnown > cap(line) {
			in.Cell(c, s.Of(line))
			c.countCell()
			continue
		}
		window := (*[longestKnown]byte)(line[start : start+longestKnown])
		shift := (64 - 8*n) & 63
		w, more := binary.LittleEndian.Uint64(window[:]), uint64(0)
		if n > 8 {
			more = binary.LittleEndian.Uint64(window[8:]) << shift
		} else {
			w <<= shift
		}
		if c.plain && n <= 8 && in.notation.Seen&scan.Comma == 0 {
			if w != c.lastWord {
				digits := w ^ '0'*scan.Ones<<shift
				others := (digits + (0x80-10)*scan.Ones | digits) & scan.Highs
				point := others >> 7 * 0xFF
				first := digits >> shift
				// One point at most, between digits; and no leading zero but that of "0" or "0.5".
				if others&(others-1)|(w^'.'*scan.Ones)&point|others>>63|others>>shift&0x80 == 0 && (first&0xFF != 0 || n == 1 || others>>shift == 0x8000) {
					below := others>>7 - min(others, 1)
					digits = digits&^(below|point) | digits&below<<8
					digits = (digits*10 + digits>>8) & 0x00FF00FF00FF00FF
					digits = (digits*100 + digits>>16) & 0x0000FFFF0000FFFF
					digits = (digits*10000 + digits>>32) & 0xFFFFFFFF
					c.lastWord, c.lastNumber = w, float64(int64(digits))/scan.PowerOfTen(bits.LeadingZeros64(others)>>3&7)
					in.notation.Seen |= scan.Point * scan.Marks(min(others, 1))
				}
			}
			if w == c.lastWord {
				d.PutStored(c.stored, record.StoredNumber(c.lastNumber))
				if c.bare.use != ordinary {
					in.values = append(in.values, value{sense: c.bare, number: c.lastNumber})
				}
				continue
			}
		}
		k := &c.known[(w^w>>32^more>>7)*0x9E3779B97F4A7C15>>(64-knownBits)]
		if k.text[0] != w || k.text[1] != more || k.context.marks != in.notation.Seen || k.context.use != c.bare.use {
			k.text = [2]uint64{w, more}
			in.learnCell(c, s.Of(line), k)
			continue
		}
		d.PutStored(c.stored, k.stored)
		if c.name.role == modelRole {
			d.SetStored(record.Model, k.model)
		}
		in.row.tags |= k.tags
		in.row.numbered = in.row.numbered || k.numbered
		if k.value.sense != nil && k.value.sense.use != ordinary {
			in.values = append(in.values, k.value)
		}
	}
	return nil
}

// learnCell is Cell, and keeps what that did in k.
func (in *Interpreter) learnCell(c *Column, text []byte, k *knownCell) {
	r, d := &in.row, in.draft
	tagsBefore, wasNumbered, values, repeats, put := r.tags, r.numbered, len(in.values), len(in.repeats), d.Len()
	k.context = cellContext{in.notation.Seen, c.bare.use}
	r.tags, r.numbered = 0, false
	in.Cell(c, text)
	k.tags, k.numbered, k.value = r.tags, r.numbered, value{}
	r.tags, r.numbered = r.tags|tagsBefore, r.numbered || wasNumbered
	if len(in.values) > values {
		k.value = in.values[values]
	}
	stored, ok := d.PutSince(put, c.stored)
	k.stored, k.model = stored, d.Stored(record.Model)
	if !ok || len(in.repeats) > repeats {
		k.text = [2]uint64{}
	}
}

// countCell gives c room for known cells, once it has had enough cells to show that this may pay.
func (c *Column) countCell() {
	const leastCells = 256
	c.cells++
	if c.cells == leastCells && c.isRepeatable() {
		c.known, c.plain = new([1 << knownBits]knownCell), c.name.role == noRole
	}
}

// isRepeatable reports whether a knownCell can hold all that one of c's cells does.
func (c *Column) isRepeatable() bool {
	return c.sampled && repeatableRoles[c.name.role] && c.log == noLogField && c.messageRank < 0 && c.fix == nil && c.stored != record.NoName
}
