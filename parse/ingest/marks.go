package ingest

import (
	"encoding/binary"
	"math/bits"
	"sync"

	"tokscope/internal/input/text"
	"tokscope/parse/internal/failure"
	"tokscope/parse/internal/format"
)

const (
	windowSize = 8 // no more than format.MinMark
	gramSize   = 4
	gramStride = windowSize - gramSize + 1
	hashBits   = 15
)

// A markFinder looks for every engine's marks in one pass. It knows each by a window of eight of its bytes. A window
// holds gramStride grams of four bytes in a row, so testing the gram at every gramStride-th byte of a line cannot miss it.
type markFinder struct {
	offsets [1 << hashBits]uint8  // by a gram's hash: a bit for each place that it has in some window
	windows [1 << hashBits]uint16 // by a window's hash: an index into marks, or 0
	marks   [][]mark
}

type mark struct {
	text   string
	window uint64
	before int    // the bytes before the window
	bit    uint64 // of Line.Marks
}

var signatures = sync.OnceValue(func() *markFinder {
	m := &markFinder{marks: make([][]mark, 1)}
	for i, f := range engineFormats {
		m.add(f.Marks, 1<<i)
	}
	m.add(figurePhrases, figureMark)
	m.add(failure.Marks(), format.FaultMark)
	return m
})

func (m *markFinder) add(texts []string, bit uint64) {
	for _, text := range texts {
		before := rarestWindow(text)
		window := binary.LittleEndian.Uint64([]byte(text[before : before+windowSize]))
		for offset := range gramStride {
			m.offsets[hash(uint64(uint32(window>>(8*offset))))] |= 1 << offset
		}
		index := &m.windows[hash(window)]
		if *index == 0 {
			*index = uint16(len(m.marks))
			m.marks = append(m.marks, nil)
		}
		m.marks[*index] = append(m.marks[*index], mark{text, window, before, bit})
	}
}

// rarestWindow returns where a mark has the grams that other lines are least likely to share: those that span its words.
func rarestWindow(mark string) (start int) {
	most := -1
	for i := 0; i+windowSize <= len(mark); i++ {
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

func hash(w uint64) uint64 { return w * 0x9E3779B97F4A7C15 >> (64 - hashBits) }

// find sets a bit of l.Marks for each engine format that has a mark in l.
func (m *markFinder) find(l *text.Line) {
	b := l.Text
	for i := gramStride - 1; i+gramSize <= len(b); i += gramStride {
		gram := binary.LittleEndian.Uint32(b[i : i+gramSize : i+gramSize])
		for offsets := uint64(m.offsets[hash(uint64(gram))]); offsets != 0; offsets &= offsets - 1 {
			at := i - bits.TrailingZeros64(offsets)
			if at+windowSize > len(b) {
				continue
			}
			window := binary.LittleEndian.Uint64(b[at : at+windowSize : at+windowSize])
			if index := m.windows[hash(window)]; index != 0 {
				match(l, m.marks[index], window, at)
			}
		}
	}
}

// match tests some marks against a window of l.
func match(l *text.Line, marks []mark, window uint64, at int) {
	for i := range marks {
		k := &marks[i]
		start := at - k.before
		end := start + len(k.text)
		if k.window == window && l.Marks&k.bit == 0 && start >= 0 && end <= len(l.Text) && string(l.Text[start:end]) == k.text {
			l.Marks |= k.bit
		}
	}
}
