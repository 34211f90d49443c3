package keyvalue

import (
	"bytes"
	"sync/atomic"

	"tokscope/internal/text"
	"tokscope/parse/internal/scan"
)

// mostKeysAhead keeps a log of ever new names to the reader's own splitter, which enforces their limit.
const mostKeysAhead = 1000

// An ahead splits a batch of lines on another core, before the reader comes to them.
// How a line splits does not depend on the lines before it.
type ahead struct {
	splitter
	wanted *atomic.Bool

	lines    []parts // their slices lie in the two below
	allPairs []pair
	allWords []span
	taken    bool    // by the reader
	touched  int32   // keeps the compiler from dropping the sweep in take
	theirs   []int32 // the reader's key for each of ours, or 0
}

// NewPreparer implements format.PreparingReader.
func (r *reader) NewPreparer() text.Preparer {
	return &ahead{splitter: newSplitter(), wanted: &r.claimsLines}
}

func (a *ahead) Prepare(lines []text.Line) {
	if !a.wanted.Load() {
		return
	}
	a.lines, a.allPairs, a.allWords, a.taken = a.lines[:0], a.allPairs[:0], a.allWords[:0], false
	for i := 0; i < len(lines) && len(a.keys) < mostKeysAhead; i++ {
		// Splitting rewrites an escape in its copy of the line, which is not kept.
		b := scan.SkipSpace(lines[i].Text)
		if bytes.IndexByte(b, '=') < 0 || bytes.IndexByte(b, '\\') >= 0 {
			continue
		}
		a.split(b)
		p := a.parts
		a.allPairs, a.allWords = append(a.allPairs, p.pairs...), append(a.allWords, p.words...)
		p.pairs, p.words = a.allPairs[len(a.allPairs)-len(p.pairs):], a.allWords[len(a.allWords)-len(p.words):]
		if !a.full {
			lines[i].Prepared, lines[i].Index = a, int32(len(a.lines))
			a.lines = append(a.lines, p)
		}
	}
}

// take readies a batch for the reader. One sweep brings it from the other core's cache far
// sooner than a miss for each line does.
func (a *ahead) take() {
	a.taken, a.theirs = true, append(a.theirs, make([]int32, len(a.keys)-len(a.theirs))...)
	var sum int32
	for i := range a.lines {
		sum += int32(len(a.lines[i].pairs) + a.lines[i].joined)
	}
	for i := 0; i < len(a.allPairs); i += 4 {
		sum += a.allPairs[i].Column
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
	p := a.lines[l.Index]
	p.pairs, p.words = append(r.pairs[:0], p.pairs...), append(r.words[:0], p.words...)
	r.parts = p
	for i, own := range p.pairs {
		k := a.theirs[own.Column]
		if k == 0 {
			if k = r.lookUp([]byte(a.keys[own.Column].name)); k == 0 {
				return r.split(b)
			}
			a.theirs[own.Column] = k
		}
		p.pairs[i].Column = k
	}
	return b
}
