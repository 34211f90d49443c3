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
)

// A Line is one line of a source, in valid UTF-8, with no colour codes, spinner residue or
// control characters but tabs, with ordinary spaces for non-breaking ones, and with no space at
// its end. It and its bytes are valid only until the call that received it returns.
type Line struct {
	// Number counts from 1. Where bare carriage returns redraw a line, each part
	// is a Line of its own with the same number, and all but the last are Redrawn.
	Number  int
	Redrawn bool
	// Unended says that the source ends within this line, with no newline.
	Unended bool
	// Text is the line without outer prefixes. It keeps its indentation. A Markdown fence is empty.
	Text []byte
	// Full is the line with its prefixes. Text is its end.
	Full []byte
	// Stream names the service, pod or process that a prefix gave.
	Stream []byte
	// Time is the innermost timestamp that a prefix gave.
	Time clock.Stamp
	// Piece says that this is a raw part of a line over MaxLine.
	Piece Piece
	// Marks is for Options.Mark to set.
	Marks uint32
	// Prepared and Index are for a Preparer to set: itself, and where it has its work on this line.
	Index    int32
	Prepared Preparer

	next *Line
}

// A Preparer works on one batch of lines after another, on some other core, before they are visited.
// It is not given the next batch until the last has been visited.
type Preparer interface {
	Prepare(lines []Line)
	// AppendWork and TakeWork carry the work on a batch from a Split to the Scan that it feeds.
	AppendWork(b []byte) []byte
	TakeWork(b []byte)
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

// Ahead yields up to Lookahead lines that follow l, wherever the chunks break.
func (l *Line) Ahead() iter.Seq[*Line] {
	return func(yield func(*Line) bool) {
		for n, next := 0, l.next; n < Lookahead && next != nil && next.Piece == Whole; n, next = n+1, next.next {
			if !yield(next) {
				return
			}
		}
	}
}

// Next returns the line after l, or nil. Use Ahead to look further.
func (l *Line) Next() *Line {
	if l.next == nil || l.next.Piece != Whole {
		return nil
	}
	return l.next
}
