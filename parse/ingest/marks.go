package ingest

import (
	"encoding/binary"
	"sync"

	"tokscope/internal/input/text"
	"tokscope/parse/internal/failure"
	"tokscope/parse/internal/format"
)

const (
	gramSize   = 4
	gramStride = format.MinMark - gramSize + 1
	gramBits   = 16
)

// A markFinder looks for every engine's marks in one pass. Each mark holds gramStride grams of four
// bytes in a row, so testing the gram at every gramStride-th byte of a line cannot miss it.
type markFinder struct {
	buckets [1 << gramBits]uint16 // an index into grams; 0 for none
	grams   [][]gram
}

type gram struct {
	mark   string
	offset int
	// head and tail are the mark's first and last four bytes, which turn most lines away without a call.
	head, tail uint32
	bit        uint64 // of Line.Marks
}

var signatures = sync.OnceValue(func() *markFinder {
	m := &markFinder{grams: make([][]gram, 1)}
	for i, f := range engineFormats {
		m.add(f.Marks, 1<<i)
	}
	m.add(figurePhrases, figureMark)
	m.add(failure.Marks(), format.FaultMark)
	return m
})

func (m *markFinder) add(marks []string, bit uint64) {
	for _, mark := range marks {
		start := rarestWindow(mark)
		head, tail := binary.LittleEndian.Uint32([]byte(mark)), binary.LittleEndian.Uint32([]byte(mark[len(mark)-gramSize:]))
		for offset := start; offset < start+gramStride; offset++ {
			bucket := &m.buckets[gramHash([]byte(mark[offset:]))]
			if *bucket == 0 {
				*bucket = uint16(len(m.grams))
				m.grams = append(m.grams, nil)
			}
			m.grams[*bucket] = append(m.grams[*bucket], gram{mark, offset, head, tail, bit})
		}
	}
}

// rarestWindow returns where a mark has the grams that other lines are least likely to share: those that span its words.
func rarestWindow(mark string) (start int) {
	most := -1
	for i := 0; i+format.MinMark <= len(mark); i++ {
		rare := 0
		for k := i; k < i+gramStride; k++ {
			if !isInName(mark[k+1]) || !isInName(mark[k+2]) {
				rare++
			}
		}
		if rare > most {
			start, most = i, rare
		}
	}
	return start
}

func isInName(c byte) bool { return c >= 'a' && c <= 'z' || c == '_' || c == '=' }

func gramHash(b []byte) uint64 {
	return uint64(binary.LittleEndian.Uint32(b)) * 0x9E3779B97F4A7C15 >> (64 - gramBits)
}

// find sets a bit of l.Marks for each engine format that has a mark in l.
func (m *markFinder) find(l *text.Line) {
	b, i := l.Text, 0
	const span = 3*gramStride + gramSize
	for ; i+span <= len(b); i += 4 * gramStride {
		w := (*[span]byte)(b[i:])
		if m.buckets[gramHash(w[:])]|m.buckets[gramHash(w[gramStride:])]|m.buckets[gramHash(w[2*gramStride:])]|m.buckets[gramHash(w[3*gramStride:])] != 0 {
			m.findFrom(l, i, i+span)
		}
	}
	m.findFrom(l, i, len(b))
}

// findFrom tests the grams of l from byte i up to end.
func (m *markFinder) findFrom(l *text.Line, i, end int) {
	for b := l.Text; i+gramSize <= end; i += gramStride {
		bucket := m.buckets[gramHash(b[i:])]
		if bucket == 0 {
			continue
		}
		grams := m.grams[bucket]
		for k := range grams {
			g := &grams[k]
			start := i - g.offset
			if l.Marks&g.bit != 0 || start < 0 || start+len(g.mark) > len(b) {
				continue
			}
			found := b[start : start+len(g.mark)]
			if binary.LittleEndian.Uint32(found) == g.head && binary.LittleEndian.Uint32(found[len(found)-gramSize:]) == g.tail && string(found) == g.mark {
				l.Marks |= g.bit
			}
		}
	}
}
