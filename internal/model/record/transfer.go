package record

import (
	"bufio"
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

// WriteRange writes what Join needs of t. The buffer keeps any error in writing.
func (t *Table) WriteRange(w *bufio.Writer) error {
	head, err := json.Marshal(tableHead{t.names, t.Problems, t.Meanings, t.slots, len(t.segments), len(t.scopes), len(t.slabs)})
	if err != nil {
		return err
	}
	writeFlat(w, head)
	writeFlat(w, t.slabs...)
	writeFlat(w, t.columns)
	writeFlat(w, t.measuring)
	writeFlat(w, t.used.words, t.context.words, t.byEngines.words)
	for _, s := range t.scopes {
		parent := -1
		if s.parent != nil {
			parent = s.parent.index
		}
		writeFlat(w, []int{parent})
		writeFlat(w, s.values)
		writeFlat(w, s.cited)
	}
	for _, s := range t.segments {
		writeFlat(w, s.lines)
		writeFlat(w, s.tags)
		for slot := range int(t.slots) + 1 {
			writeChunk(w, s.chunk(column{slot: uint16(slot)}))
		}
	}
	return nil
}

// writeChunk writes c, which may be nil.
func writeChunk(w *bufio.Writer, c *chunk) {
	if c == nil {
		writeFlat(w, []uint64{})
		return
	}
	writeFlat(w, []uint64{uint64(c.enc), math.Float64bits(c.scale)})
	writeFlat(w, c.cells)
	writeFlat(w, c.codes)
	writeFlat(w, c.ints)
	writeFlat(w, c.rows)
}

// ReadRange returns the table that WriteRange put at the start of b, whose memory it goes on using, and what follows it.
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

// writeFlat writes the memory of each list, whose items hold no pointers, after its size. It pads each to a multiple of eight bytes.
func writeFlat[T any](w *bufio.Writer, lists ...[]T) {
	for _, items := range lists {
		writeBytes(w, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(*new(T)))))
	}
}

func writeBytes(w *bufio.Writer, b []byte) {
	_, _ = w.Write(binary.LittleEndian.AppendUint64(w.AvailableBuffer(), uint64(len(b))))
	_, _ = w.Write(b)
	_, _ = w.Write(append(w.AvailableBuffer(), make([]byte, -len(b)&(word-1))...))
}

// cutFlat cuts from *b the items that writeFlat put at its start. They go on sharing its memory.
func cutFlat[T any](b *[]byte) []T {
	size := int(binary.LittleEndian.Uint64(*b))
	data := (*b)[word:][:size]
	*b = (*b)[word+size+-size&(word-1):]
	if size == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), size/int(unsafe.Sizeof(*new(T))))
}
