package keyvalue

import (
	"bytes"
	"strings"
	"sync/atomic"

	"tokscope/internal/input/flat"
	"tokscope/internal/input/text"
	"tokscope/internal/model/scan"
)

// mostKeysAhead keeps a log of ever new names to the reader's own splitter, which enforces their limit.
const mostKeysAhead = 1000

// An ahead splits a batch of lines on another core, before the reader comes to them.
// How a line splits does not depend on the lines before it.
type ahead struct {
	own    splitter
	wanted *atomic.Bool // nil for always

	lines []splitAhead
	pairs []pair // their Column is an index into names
	words []span
	names []string

	taken   bool    // by the reader
	touched int32   // keeps the compiler from dropping the sweep in take
	theirs  []int32 // the reader's key for each name, or 0
}

// A splitAhead is where a line's pairs and words lie, and its traits.
type splitAhead struct {
	pairs, words span
	traits
}

// NewPreparer returns one for a worker that has no reader.
func NewPreparer() text.Preparer { return &ahead{own: newSplitter()} }

// NewPreparer implements format.PreparingReader.
func (r *reader) NewPreparer() text.Preparer {
	return &ahead{own: newSplitter(), wanted: &r.claimsLines}
}

func (a *ahead) Prepare(lines []text.Line) {
	if a.wanted != nil && !a.wanted.Load() {
		return
	}
	a.lines, a.pairs, a.words, a.taken = a.lines[:0], a.pairs[:0], a.words[:0], false
	s := &a.own
	for i := 0; i < len(lines) && len(s.keys) < mostKeysAhead; i++ {
		// Splitting rewrites an escape in its copy of the line, which is not kept.
		b := scan.SkipSpace(lines[i].Text)
		if bytes.IndexByte(b, '=') < 0 || bytes.IndexByte(b, '\\') >= 0 {
			continue
		}
		if s.split(b); !s.full {
			lines[i].Prepared, lines[i].Index = a, int32(len(a.lines))
			a.lines = append(a.lines, splitAhead{extend(&a.pairs, s.pairs), extend(&a.words, s.words), s.traits})
		}
	}
	for _, k := range s.keys[len(a.names):] {
		a.names = append(a.names, k.name)
	}
}

// extend appends to a list, and returns where.
func extend[T any](list *[]T, more []T) span {
	*list = append(*list, more...)
	return span{int32(len(*list) - len(more)), int32(len(*list))}
}

func (a *ahead) AppendWork(b []byte) []byte {
	return flat.Append(flat.Append(flat.Append(flat.Append(b, a.lines), a.pairs), a.words), []byte(strings.Join(a.names, "\n")))
}

func (a *ahead) TakeWork(b []byte) {
	a.lines, b = flat.Cut[splitAhead](b)
	a.pairs, b = flat.Cut[pair](b)
	a.words, b = flat.Cut[span](b)
	names, _ := flat.Cut[byte](b)
	a.names, a.taken = strings.Split(string(names), "\n"), false
}

// take readies a batch for the reader. One sweep brings it from the other core's cache far
// sooner than a miss for each line does.
func (a *ahead) take() {
	a.taken, a.theirs = true, append(a.theirs, make([]int32, len(a.names)-len(a.theirs))...)
	var sum int32
	for i := range a.lines {
		sum += a.lines[i].pairs.end
	}
	for i := 0; i < len(a.pairs); i += 4 {
		sum += a.pairs[i].Column
	}
	a.touched = sum
}

// splitLine is split for b, the text of l, and takes over what was done ahead.
func (r *reader) splitLine(l *text.Line, b []byte) []byte {
	a, ok := l.Prepared.(*ahead)
	if !ok {
		return r.split(b)
	}
	if !a.taken {
		a.take()
	}
	done := &a.lines[l.Index]
	r.pairs = append(r.pairs[:0], a.pairs[done.pairs.start:done.pairs.end]...)
	r.words, r.traits = append(r.words[:0], a.words[done.words.start:done.words.end]...), done.traits
	for i, p := range r.pairs {
		k := a.theirs[p.Column]
		if k == 0 {
			k = r.lookUp([]byte(a.names[p.Column]))
			if k == 0 {
				return r.split(b)
			}
			a.theirs[p.Column] = k
		}
		r.pairs[i].Column = k
	}
	return b
}
