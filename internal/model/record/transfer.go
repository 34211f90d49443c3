package record

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"unsafe"
)

// A browser's workers share no memory, so the table of a range goes from one to another as bytes.
// They are in this build's own layout, and are not for keeping.

// A tableHead is the small parts of a table that Join takes.
type tableHead struct {
	Names                   []string
	Problems                []Problem
	Meanings                []Meaning
	Slots                   uint16
	Segments, Scopes, Slabs int
}

// AppendRange appends what Join needs of t to b.
func (t *Table) AppendRange(b []byte) ([]byte, error) {
	head, err := json.Marshal(tableHead{t.names, t.Problems, t.Meanings, t.slots, len(t.segments), len(t.scopes), len(t.slabs)})
	if err != nil {
		return nil, err
	}
	b = appendFlat(b, head)
	for _, slab := range t.slabs {
		b = appendFlat(b, slab)
	}
	b = appendFlat(appendFlat(b, t.columns), t.measuring)
	b = appendFlat(appendFlat(appendFlat(b, t.used.words), t.context.words), t.byEngines.words)
	for _, s := range t.scopes {
		parent := -1
		if s.parent != nil {
			parent = s.parent.index
		}
		b = appendFlat(appendFlat(appendFlat(b, []int{parent}), s.values), s.cited)
	}
	for _, s := range t.segments {
		b = appendFlat(appendFlat(b, s.lines), s.tags)
		for slot := range int(t.slots) + 1 {
			b = s.chunk(column{slot: uint16(slot)}).appendTo(b)
		}
	}
	return b, nil
}

// appendTo appends c, which may be nil, to b.
func (c *chunk) appendTo(b []byte) []byte {
	if c == nil {
		return appendFlat[uint64](b, nil)
	}
	b = appendFlat(b, []uint64{uint64(c.enc), math.Float64bits(c.scale)})
	return appendFlat(appendFlat(appendFlat(appendFlat(b, c.cells), c.codes), c.ints), c.rows)
}

// ReadRange returns the table that AppendRange put at the start of b, whose memory it goes on using, and what follows it.
func ReadRange(b []byte) (t *Table, rest []byte, err error) {
	var head tableHead
	if err := json.Unmarshal(cutFlat[byte](&b), &head); err != nil {
		return nil, nil, err
	}
	t = &Table{names: head.Names, Problems: head.Problems, Meanings: head.Meanings, slots: head.Slots}
	for range head.Slabs {
		t.slabs = append(t.slabs, cutFlat[byte](&b))
	}
	t.columns, t.measuring = cutFlat[column](&b), cutFlat[cell](&b)
	t.used.words, t.context.words, t.byEngines.words = cutFlat[uint64](&b), cutFlat[uint64](&b), cutFlat[uint64](&b)
	for i := range head.Scopes {
		s := &Scope{index: i}
		if parent := cutFlat[int](&b)[0]; parent >= 0 {
			s.parent = t.scopes[parent]
		}
		s.values, s.cited = cutFlat[entry](&b), cutFlat[lineRange](&b)
		t.scopes = append(t.scopes, s)
	}
	for range head.Segments {
		s := &segment{lines: cutFlat[int32](&b), tags: cutFlat[tag](&b)}
		for range int(t.slots) + 1 {
			s.chunks = append(s.chunks, cutChunk(&b))
		}
		t.segments = append(t.segments, s)
	}
	return t, b, nil
}

func cutChunk(b *[]byte) *chunk {
	head := cutFlat[uint64](b)
	if len(head) == 0 {
		return nil
	}
	return &chunk{encoding(head[0]), math.Float64frombits(head[1]), cutFlat[cell](b), cutFlat[uint8](b), cutFlat[int32](b), cutFlat[uint16](b)}
}

const word = 8

// appendFlat appends the memory of items, which hold no pointers. It keeps b's length a multiple of eight.
func appendFlat[T any](b []byte, items []T) []byte {
	size := len(items) * int(unsafe.Sizeof(*new(T)))
	b = binary.LittleEndian.AppendUint64(b, uint64(size))
	b = append(b, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), size)...)
	return append(b, make([]byte, -size&(word-1))...)
}

// cutFlat cuts from *b the items that appendFlat put at its start. They go on sharing its memory.
func cutFlat[T any](b *[]byte) []T {
	size := int(binary.LittleEndian.Uint64(*b))
	data := (*b)[word:][:size]
	*b = (*b)[word+size+-size&(word-1):]
	if size == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), size/int(unsafe.Sizeof(*new(T))))
}
