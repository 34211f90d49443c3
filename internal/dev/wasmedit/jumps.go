package wasmedit

import "slices"

const (
	// returnIfUnwinding does what a branch out of the loop does. Unlike that branch it is the same after every call, so it gzips to nothing.
	returnIfUnwinding = opIf + opI32Const + "\x01" + opReturn + opEnd
	opI32Eqz          = "\x45"
	opI32Sub          = "\x6b"
)

// A region is the pieces of the whole function, or of one loop in it, from first up to end.
type region struct {
	first, end int
	loops      []*region // directly within it, in order
	// entries are the pieces that its top passes control to when the program counter names them. A counter of 0 goes on to the first.
	entries []int
}

// withDirectJumps returns the function with a loop for each of Go's loops, and each jump as one branch.
// The browser's compiler can then keep values in registers. The program counter is left only for
// resuming a goroutine, and for a jump into the middle of a loop.
func (f function) withDirectJumps() []byte {
	w := jumpWriter{function: f, labelled: make([]bool, len(f.pieces)), out: slices.Clone(f.before)}
	w.whole = f.nestLoops()
	for i, p := range f.pieces {
		if p.resumable && i > 0 {
			w.whole.addEntry(i)
		}
		for _, s := range p.steps {
			if s.branch == jump || s.branch == jumpIf {
				w.addJump(i, s.target)
			}
		}
	}
	w.writeRegion(w.whole)
	return append(w.out, f.after...)
}

// nestLoops returns the whole function, with a loop from the target of each backward jump to the jump.
// Loops that would overlap are made to nest, by extending the earlier one.
func (f function) nestLoops() *region {
	ends := make([]int, len(f.pieces)) // by a loop's first piece
	for i, p := range f.pieces {
		for _, s := range p.steps {
			if (s.branch == jump || s.branch == jumpIf) && s.target <= i {
				ends[s.target] = i + 1
			}
		}
	}
	var nest func(r *region, from int) *region
	nest = func(r *region, from int) *region {
		for i := from; i < r.end; i++ {
			if ends[i] > 0 {
				loop := nest(&region{first: i, end: ends[i]}, i+1)
				r.loops, r.end, i = append(r.loops, loop), max(r.end, loop.end), loop.end-1
			}
		}
		return r
	}
	return nest(&region{end: len(f.pieces)}, 0)
}

func (r *region) holds(piece int) bool { return piece >= r.first && piece < r.end }

// loopAround returns the loop directly within r that holds a piece, or nil.
func (r *region) loopAround(piece int) *region {
	if i := slices.IndexFunc(r.loops, func(loop *region) bool { return loop.holds(piece) }); i >= 0 {
		return r.loops[i]
	}
	return nil
}

// addEntry lets control reach a piece from the top of r, through the loops around it.
func (r *region) addEntry(piece int) {
	for ; r != nil; r = r.loopAround(piece) {
		if !slices.Contains(r.entries, piece) {
			r.entries = append(r.entries, piece)
		}
	}
}

// startOf returns the piece before which a branch within r must land, to reach the given one.
func (r *region) startOf(piece int) int {
	if loop := r.loopAround(piece); loop != nil {
		return loop.first
	}
	return piece
}

type jumpWriter struct {
	function
	whole    *region
	labelled []bool // by piece: a forward jump lands before it, or before the loop that it begins
	open     []label
	out      []byte
}

// A label is the end of a block, which lies before a piece, or the top of a loop that begins with it.
type label struct {
	piece  int
	isLoop bool
}

// route returns the label that a jump branches to, and the loop whose top it then reaches, if any.
func (w *jumpWriter) route(from, to int) (label, *region) {
	r := w.whole
	for loop := r.loopAround(from); loop != nil && loop.holds(to); loop = r.loopAround(from) {
		r = loop
		if to == r.first {
			return label{to, true}, r
		}
	}
	return label{r.startOf(to), false}, r.loopAround(to)
}

func (w *jumpWriter) addJump(from, to int) {
	l, loop := w.route(from, to)
	if loop != nil && to != loop.first {
		loop.addEntry(to)
	}
	w.labelled[l.piece] = w.labelled[l.piece] || !l.isLoop
}

func (w *jumpWriter) write(code string) { w.out = append(w.out, code...) }

func (w *jumpWriter) depthOf(l label) int {
	for depth := range w.open {
		if w.open[len(w.open)-1-depth] == l {
			return depth
		}
	}
	panic("no such label")
}

func (w *jumpWriter) pcOf(piece int) int { return slices.Index(w.table, piece) }

// setPC names the piece that control is about to reach through a loop's top, if that has a choice.
func (w *jumpWriter) setPC(loop *region, piece int) {
	if loop == nil || len(loop.entries) == 0 {
		return
	}
	pc := 0
	if piece != loop.first {
		pc = w.pcOf(piece)
	}
	w.out = append(appendSigned(append(w.out, opI32Const...), pc), setPC...)
}

func (w *jumpWriter) writeRegion(r *region) {
	if r == w.whole {
		w.write(opBlock)
	} else {
		w.write(opLoop)
	}
	w.open = append(w.open, label{r.first, true})
	for i := r.end - 1; i >= r.first; i-- {
		entered := slices.ContainsFunc(r.entries, func(piece int) bool { return r.startOf(piece) == i })
		if r.startOf(i) == i && (i > r.first && (entered || w.labelled[i]) || i == r.first && len(r.entries) > 0) {
			w.write(opBlock)
			w.open = append(w.open, label{i, false})
		}
	}
	w.writeDispatch(r)
	for i := r.first; i < r.end; i++ {
		loop := r.loopAround(i)
		if i > r.first {
			w.setPC(loop, i)
		}
		if w.open[len(w.open)-1] == (label{i, false}) {
			w.write(opEnd)
			w.open = w.open[:len(w.open)-1]
		}
		if loop != nil {
			w.writeRegion(loop)
			i = loop.end - 1
		} else {
			w.writePiece(i)
		}
	}
	w.write(opEnd)
	w.open = w.open[:len(w.open)-1]
}

// writeDispatch branches to the entry that the program counter names. The first, which is the usual one, is spared the table.
func (w *jumpWriter) writeDispatch(r *region) {
	if len(r.entries) == 0 {
		return
	}
	to := func(entry int) int { return w.depthOf(label{r.startOf(entry), false}) }
	last := slices.Max(r.entries)
	if len(r.entries) == 1 {
		w.out = appendNumber(append(w.out, getPC+opBrIf...), to(last))
		return
	}
	w.write(getPC + opI32Eqz + opBrIf + "\x00")
	low := w.pcOf(slices.Min(r.entries))
	w.out = append(appendSigned(append(w.out, getPC+opI32Const...), low), opI32Sub...)
	table := w.table[low : w.pcOf(last)+1]
	w.out = appendNumber(append(w.out, opBrTable...), len(table)-1)
	depth := 0
	for _, piece := range table {
		if slices.Contains(r.entries, piece) {
			depth = to(piece)
		}
		w.out = appendNumber(w.out, depth)
	}
}

func (w *jumpWriter) writePiece(i int) {
	for _, s := range w.pieces[i].steps {
		w.out = append(w.out, s.code...)
		switch s.branch {
		case noBranch:
		case leave:
			w.write(opReturn) // with the call's own result
		case unwindIf:
			w.write(returnIfUnwinding)
		default:
			l, loop := w.route(i, s.target)
			w.setPC(loop, s.target)
			op := opBr
			if s.branch == jumpIf {
				op = opBrIf
			}
			w.out = appendNumber(append(w.out, op...), w.depthOf(l)+s.depth)
		}
	}
}

// appendSigned appends a number that is not negative where a signed one is expected.
func appendSigned(b []byte, n int) []byte {
	for ; n >= 0x40; n >>= 7 {
		b = append(b, byte(n)|0x80)
	}
	return append(b, byte(n))
}
