package jsondoc

import (
	"bytes"

	"tokscope/internal/input/text"
)

// Piece streams a document that is one very long line.
func (r *reader) Piece(l *text.Line) bool {
	if l.Piece == text.First {
		b := bytes.TrimLeft(l.Text, " \t\ufeff")
		r.piecesTaken = r.isOpen() || len(b) > 0 && (b[0] == '{' || b[0] == '[')
		if r.piecesTaken && !r.isOpen() {
			r.begin(l)
			r.walker.onlyMeasured = false
		}
		r.parser.line, r.carry, r.endsInDigit = l.Number, r.carry[:0], false
	}
	if !r.piecesTaken {
		return false
	}
	r.carry = append(r.carry, l.Text...)
	b := r.carry
	r.carry = b[:0]
	for o := closed; o == closed; {
		if !r.isOpen() {
			i := bytes.IndexAny(b, "{[")
			if i < 0 {
				break
			}
			b = b[i:]
		}
		b, o = r.parser.feed(b, false)
		switch {
		case o == closed:
			r.lastEnd = l.Number
		case o == invalid, o == unfinished && b[0] != '"' && b[0] != '\'' && len(b) > maxString:
			r.giveUp("The JSON is not valid here, so the rest of this value was skipped.")
			r.piecesTaken = false
		case o == unfinished && l.Piece == text.Last:
			r.cutOff()
		case o == unfinished:
			r.carry = shortened(append(r.carry, b...))
		}
	}
	return true
}

// shortened cuts an unfinished string down to what will be kept of it, so that a string which runs
// through many pieces of a line is not held.
func shortened(open []byte) []byte {
	const keep = maxString + 16
	if len(open) <= 2*keep {
		return open
	}
	dangling := (len(open) - len(bytes.TrimRight(open, `\`))) % 2
	open = append(open[:keep], ' ') // the space ends an escape that the cut split
	return append(open, `\`[:dangling]...)
}
