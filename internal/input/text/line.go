// Package text turns bytes into clean lines, once, below every format: it unpacks, decodes,
// splits, drops colour codes and peels the prefixes that containers, journals and CI jobs add.
// The text itself stays in its Blob; a Source keeps only a sparse index into it.
package text

import (
	"iter"

	"tokscope/internal/model/clock"
)

const (
	// MaxLine is the longest line that is read whole.
	MaxLine = 16 << 20
	// Lookahead is how many lines Line.Ahead can yield.
	Lookahead = 24
	// maxInterleaved is how many lines of other instances Line.Next looks past.
	maxInterleaved = 32
)

// A Line is one line of a source, in valid UTF-8, with no colour codes, spinner residue or
// control characters but tabs, with ordinary spaces for non-breaking ones, and with no space at
// its end. It and its bytes are valid only until the call that received it returns.
type Line struct {
	// Number counts from 1. Where bare carriage returns redraw a line, each part
	// is a Line of its own with the same number, and all but the last are Redrawn.
	Number  int
	Redrawn bool
	// Last is the number of the last line that a wrapped line was joined from, and else Number. Those after the first are not visited.
	Last int
	// Previous is for the dispatcher to set, on the line being read: the Number of the line that its instance
	// printed before it, or 0. Where instances alternate or lines were wrapped, that is not Number-1.
	Previous int
	// Unended says that the source ends within this line, with no newline.
	Unended bool
	// Undecoded says that it had bytes that are not UTF-8, each of which is now U+FFFD.
	Undecoded bool
	// Text is the line without outer prefixes. It keeps its indentation. A Markdown fence is empty.
	Text []byte
	// Full is the line with its prefixes. Text is its end.
	Full []byte
	// Wrapper is the length of a wrapper's prefix that stands just before Text, and may hold a level.
	Wrapper int32
	// Stream names the service, pod or process that a prefix gave.
	Stream []byte
	// Instance names the pod, container or host that a prefix gave. A line that only continues the last has that one's.
	Instance []byte
	// Time is the outermost timestamp that a prefix gave, since that clock is on every line.
	Time clock.Stamp
	// InnerTime is the innermost one, which is the program's own where a journal or a container adds another.
	InnerTime clock.Stamp
	// Piece says that this is a raw part of a line over MaxLine.
	Piece Piece
	// Marks is for Options.Mark to set.
	Marks uint64

	next *Line `copy:"skip"` // a reader may still point at a line, but not use it, when it is copied
}

// A Piece says which part of an over-long line a Line is.
type Piece uint8

// The pieces.
const (
	Whole Piece = iota
	First
	Middle
	Last
)

// Ahead yields up to Lookahead of the lines that l's instance printed next, wherever the chunks break.
func (l *Line) Ahead() iter.Seq[*Line] {
	return func(yield func(*Line) bool) {
		next := l
		for range Lookahead {
			next = next.Next()
			if next == nil || !yield(next) {
				return
			}
		}
	}
}

// Next returns the line that l's instance printed next, or nil. Use Ahead to look further.
func (l *Line) Next() *Line {
	next := l.next
	for skipped := 0; next != nil && next.Piece == Whole && skipped < maxInterleaved; skipped++ {
		if string(next.Instance) == string(l.Instance) {
			return next
		}
		next = next.next
	}
	return nil
}

// AppendEnd appends what must follow l's text for it to be read back as l, and for the next line to keep its number.
func (l *Line) AppendEnd(b []byte) []byte {
	switch {
	case l.Redrawn:
		return append(b, '\r')
	case l.Piece == First, l.Piece == Middle:
		return b
	}
	for range l.Last - l.Number {
		b = append(b, "\n"+JoinedMark...)
	}
	if l.Unended {
		return b
	}
	return append(b, '\n')
}
