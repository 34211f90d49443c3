package vocab

import (
	"bytes"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// wordStarts marks the letters that begin no number, flag or stand-in such as "null".
var wordStarts = func() (starts [256]bool) {
	for c := range starts {
		lower := byte(c) | 0x20
		starts[c] = scan.IsLetter(byte(c)) && lower != 'n' && lower != 'i' && lower != 't' && lower != 'f'
	}
	return starts
}()

// Cell gives the row a value as it was printed. It does not keep the bytes.
func (in *Interpreter) Cell(c *Column, text []byte) {
	if len(text) == 0 {
		return
	}
	last := text[len(text)-1]
	isWord := wordStarts[text[0]] || c.verbatim && scan.IsDigit(text[0]) || len(text) > len("infinity") && scan.IsLetter(text[0])
	if last > '*' && last != '`' && isWord || c.name.role.isTime() && startsLikeTime(text) {
		in.text(c, text)
		return
	}
	v, n, hasPoint := scan.Short(text)
	switch {
	case n == 0 || hasPoint && in.notation.Seen&scan.Comma != 0 || c.verbatim:
		in.otherCell(c, text)
	case n == len(text):
		in.notePoint(hasPoint)
		in.Number(c, v)
	default:
		if u := c.unitOf(text[n:]); u != nil && c.accepts(u) {
			in.notePoint(hasPoint)
			in.figure(c, scan.Figure{Value: v, Unit: u}, text)
		} else {
			in.otherCell(c, text)
		}
	}
}

// startsLikeTime reports whether text begins as a date or a time of day does: up to four digits, and a separator.
func startsLikeTime(text []byte) bool {
	n := 0
	for n < len("2026") && n < len(text)-1 && scan.IsDigit(text[n]) {
		n++
	}
	return n > 0 && (text[n] == '-' || text[n] == ':' || text[n] == '/')
}

func (in *Interpreter) otherCell(c *Column, text []byte) {
	text = scan.TrimCell(text)
	if len(text) == 0 {
		return
	}
	if scan.IsLongInteger(text) && !scan.IsPadded(text) && !c.verbatim {
		in.Exact(c, record.Integer(string(text)))
		return
	}
	if f, ok := in.readFigure(c, text); ok {
		in.figure(c, f, text)
		return
	}
	var lower [len("false")]byte
	switch word := scan.Lower(lower[:], text); {
	case string(word) == "true" || string(word) == "false":
		in.Flag(c, len(word) == len("true"))
	case scan.IsBlank(text) && (string(word) != "none" || c.isMeaningful()):
	default:
		in.text(c, text)
	}
}

func (in *Interpreter) readFigure(c *Column, text []byte) (scan.Figure, bool) {
	if scan.IsLetter(text[0]) || c.verbatim || scan.IsPadded(text) && c.bare.use == ordinary {
		return scan.Figure{}, false
	}
	if c.isMeaningful() {
		text = undecorated(text)
	}
	f, ok := in.notation.Figure(text, c.isCount())
	if in.notation.Guessed && in.guessLine == 0 {
		in.guessLine = in.sink.At
	}
	return f, ok && c.accepts(f.Unit) && (f.Form != scan.Range || c.sense(f.Unit).use != ordinary && !c.name.hasStat && c.name.role == noRole)
}

func (in *Interpreter) figure(c *Column, f scan.Figure, text []byte) {
	if f.Unit == nil && f.Form == scan.Single {
		in.Number(c, f.Value)
		return
	}
	in.use(c)
	if !c.sampled {
		c.sample(string(text))
	}
	switch {
	case f.Form == scan.Range:
		in.draft.PutBytes(c.stored, text)
	case f.Unit == nil:
		in.draft.PutNum(c.stored, f.Value)
	default:
		in.draft.PutNum(c.stored, c.inShownUnit(f))
	}
	if c.log != noLogField {
		in.noteLogNumber(c, f.Value, f.Unit)
	}
	if s := c.sense(f.Unit); s.use != ordinary {
		in.values = append(in.values, value{s, f.Value, f.Other, f.Form})
	}
}

func (in *Interpreter) text(c *Column, text []byte) {
	if len(text) == 0 {
		return
	}
	in.use(c)
	if c.name.role.isTime() {
		in.draft.PutRare(c.stored, text)
	} else {
		in.draft.PutBytes(c.stored, text)
	}
	if !c.sampled {
		c.sample(string(text))
	}
	if c.log != noLogField || c.messageRank >= 0 {
		in.noteLogText(c, text)
	}
	if scan.IsDigit(text[len(text)-1]) && !c.name.role.isTime() {
		in.noteRepeatLabel(c, text)
	}
	if c.name.role != noRole {
		in.applyTextRole(c, text)
	} else if c.bare.use != ordinary && IsFailure(text) {
		in.row.tags |= failedTag
	}
}

func (in *Interpreter) notePoint(hasPoint bool) {
	if hasPoint {
		in.notation.Seen |= scan.Point
	}
}

// undecorated drops a footnote's mark or a medal from the end of a figure.
func undecorated(b []byte) []byte {
	return bytes.TrimRightFunc(b, func(r rune) bool {
		return r == '*' || r == ' ' || r == '†' || r >= '←' && r <= '⯿' || r >= '\U0001F000' || r == '\uFE0F'
	})
}
