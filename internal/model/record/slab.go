package record

import (
	"encoding/binary"
	"unsafe"
)

// A table's texts lie end to end in slabs, each after its length. So the collector has few objects to mark,
// and a worker can hand them over whole. A text's cell says which slab, and where in it.
const (
	offsetBits = 18
	lengthSize = 4

	firstSlab   = 256
	largestSlab = 1 << offsetBits // but for one that holds a single longer text
)

// store copies a text, which is not empty, into the table.
func (b *Builder) store(text []byte) cell {
	t, size := b.t, lengthSize+len(text)
	if size > len(b.room) {
		b.slabSize = max(min(2*b.slabSize, largestSlab), firstSlab, size)
		b.room = make([]byte, b.slabSize)
		t.slabs = append(t.slabs, b.room)
	}
	offset := b.slabSize - len(b.room)
	binary.LittleEndian.PutUint32(b.room, uint32(len(text)))
	copy(b.room[lengthSize:], text)
	b.room = b.room[size:]
	return textCell | cell(len(t.slabs)-1)<<offsetBits | cell(offset)
}

// text returns what store was given for c. Those bytes of the slab never change.
func (t *Table) text(c cell) string {
	stored := t.slabs[c.payload()>>offsetBits][c.payload()&(largestSlab-1):]
	return unsafe.String(&stored[lengthSize], binary.LittleEndian.Uint32(stored))
}

// moved returns c for a table in which so many slabs come before its own.
func (c cell) moved(slabs int) cell {
	if c.isText() || c.isLong() {
		return c + cell(slabs)<<offsetBits
	}
	return c
}
