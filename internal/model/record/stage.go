package record

import (
	"cmp"
	"runtime"
	"slices"
)

const (
	// The padding keeps the columns from competing for one set of the processor's cache.
	stagePadding = 8
	// A table's first stage has room for so many rows, and grows, since most logs are small.
	firstStageRows = 16
	// Columns past this many in a chunk are staged as a list, so that a new name on every line costs little.
	maxStaged = 512
)

// A stage holds the cells of the segment being built, and then the chunks packed from them.
type stage struct {
	lines []int32
	tags  []tag
	room  int    // for rows
	cells []cell // a stride for each of cols
	cols  []Name
	spill []spilled

	packed []packed
	done   chan struct{} // closed when another goroutine has packed it; nil otherwise
}

type spilled struct {
	entry
	row uint16
}

type packed struct {
	col   Name
	chunk *chunk
}

// A stager builds the segments of a table. Where there is a second core, it packs
// one while the next is being filled.
type stager struct {
	t       *Table
	open    *stage
	closing *stage  `copy:"skip"`
	offsets []int32 // by column: 1 + where its cells start in the open stage, or 0
}

func (s *stager) put(line int32, t tag, entries []entry) {
	row := len(s.open.lines)
	if row == s.open.room {
		s.widen(max(4*row, firstStageRows))
	}
	s.open.lines = append(s.open.lines, line)
	s.open.tags = append(s.open.tags, t)
	offsets, cells := s.offsets, s.open.cells
	for _, e := range entries {
		offset := int(offsets[e.col])
		if offset == 0 {
			offset = s.admit(row, e)
			if offset == 0 {
				continue
			}
			cells = s.open.cells
		}
		cells[offset-1+row] = e.cell
	}
	if row == chunkRows-1 {
		s.seal()
	}
}

func (st *stage) stride() int { return st.room + stagePadding }

// widen makes room for more rows in the open stage.
func (s *stager) widen(room int) {
	st := s.open
	old, oldStride := st.cells, st.stride()
	st.room = min(room, chunkRows)
	st.cells = make([]cell, len(st.cols)*st.stride())
	for k, col := range st.cols {
		copy(st.cells[k*st.stride():], old[k*oldStride:][:oldStride])
		s.offsets[col] = int32(k*st.stride() + 1)
	}
}

// admit gives a column a place in the open stage and returns its offset, or else deals with e and returns 0.
func (s *stager) admit(row int, e entry) int {
	st := s.open
	switch {
	case e.cell == absent:
		return 0
	case len(st.cols) == maxStaged:
		st.spill = append(st.spill, spilled{e, uint16(row)})
		return 0
	}
	offset := len(st.cols) * st.stride()
	if len(st.cells) == offset {
		st.cells = append(st.cells, make([]cell, max(offset/st.stride()/2, 1)*st.stride())...)
	}
	st.cols = append(st.cols, e.col)
	s.offsets[e.col] = int32(offset + 1)
	return offset + 1
}

// seal ends the open segment, if it has any rows.
func (s *stager) seal() {
	s.collect()
	st := s.open
	if len(st.lines) == 0 {
		return
	}
	for _, col := range st.cols {
		s.offsets[col] = 0
	}
	if len(st.lines) < chunkRows || runtime.GOMAXPROCS(0) == 1 {
		st.pack()
		s.store(st)
		return
	}
	st.done = make(chan struct{})
	go func() {
		defer close(st.done)
		st.pack()
	}()
	s.open, s.closing = cmp.Or(s.closing, &stage{room: chunkRows}), st
}

// collect waits for the segment that is being packed, if there is one.
func (s *stager) collect() {
	if st := s.closing; st != nil && st.done != nil {
		<-st.done
		st.done = nil
		s.store(st)
	}
}

func (s *stager) store(st *stage) {
	s.t.addSegment(slices.Clone(st.lines), slices.Clone(st.tags), st.packed)
	st.lines, st.tags = st.lines[:0], st.tags[:0]
	st.packed = st.packed[:0]
}

// pack encodes every column, and leaves the stage empty.
func (st *stage) pack() {
	for k, col := range st.cols {
		cells := st.cells[k*st.stride():][:len(st.lines)]
		st.packed = append(st.packed, packed{col, packChunk(cells)})
		clear(cells)
	}
	slices.SortStableFunc(st.spill, func(a, b spilled) int { return cmp.Compare(a.col, b.col) })
	for rest := st.spill; len(rest) > 0; {
		cells, col := st.cells[:len(st.lines)], rest[0].col
		for ; len(rest) > 0 && rest[0].col == col; rest = rest[1:] {
			cells[rest[0].row] = rest[0].cell
		}
		st.packed = append(st.packed, packed{col, packChunk(cells)})
		clear(cells)
	}
	st.cols, st.spill = st.cols[:0], st.spill[:0]
}
