package vocab

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

// Cell gives the row a value as it was printed. It does not keep the bytes.
//
// Most cells are numbers of up to eight characters. Where the slice has room to load a whole word,
// they are read without a loop, since Go's WebAssembly pays heavily for each branch taken.
func (in *Interpreter) Cell(c *Column, text []byte) {
	n := uint(len(text))
	if n-1 >= 8 || cap(text) < 8 {
		in.longCell(c, text)
		return
	}
	shift := (64 - 8*n) & 63
	w := binary.LittleEndian.Uint64(text[:8]) << shift
	if wordStarts[text[0]] && text[n-1] > ' ' {
		in.text(c, text)
		return
	}
	if w != c.lastWord || w == 0 {
		digits := w ^ '0'*ones<<shift
		others := (digits + (0x80-10)*ones | digits) & highs
		point := others >> 7 * 0xFF
		below := others>>7 - 1
		if others == 0 {
			below = 0
		}
		first := digits >> shift
		// One point at most, between digits; and no leading zero but that of "0" or "0.5".
		if others&(others-1)|(w^'.'*ones)&point|others>>63|others>>shift&0x80 != 0 || first&0xFF == 0 && n > 1 && others>>shift != 0x8000 ||
			c.verbatim || in.notation.Seen&scan.Comma != 0 {
			in.longCell(c, text)
			return
		}
		digits = digits&^(below|point) | digits&below<<8
		digits = (digits*10 + digits>>8) & 0x00FF00FF00FF00FF
		digits = (digits*100 + digits>>16) & 0x0000FFFF0000FFFF
		digits = (digits*10000 + digits>>32) & 0xFFFFFFFF
		c.lastWord, c.lastNumber = w, float64(int64(digits))/scan.PowerOfTen(bits.LeadingZeros64(others)>>3&7)
		in.notation.Seen |= scan.Point * scan.Marks(min(others, 1))
	}
	switch {
	case !c.sampled:
		in.Number(c, c.lastNumber)
	case c.used && c.quiet:
		c.repeats = w
		in.draft.PutNum(c.stored, c.lastNumber)
	case c.used && c.name.role == noRole && c.log == noLogField:
		in.draft.PutNum(c.stored, c.lastNumber)
		in.values = append(in.values, value{sense: c.bare, number: c.lastNumber})
	default:
		in.Number(c, c.lastNumber)
	}
}

// A Span is a cell's place in its line, and the index of its column.
type Span struct{ Start, End, Column int32 }

// Of returns the cell.
func (s Span) Of(line []byte) []byte { return line[s.Start:s.End] }

// Cells is Cell for the cells of a line, and faster where they repeat the row before. It stops at
// a cell whose column is missing or nil, and returns the cells from that one on.
func (in *Interpreter) Cells(line []byte, cells []Span, columns []*Column) []Span {
	d := in.draft
	for i, s := range cells {
		if int(s.Column) >= len(columns) || columns[s.Column] == nil {
			return cells[i:]
		}
		c, text := columns[s.Column], line[s.Start:s.End]
		if n := uint(len(text)); n-1 < 8 && cap(text) >= 8 && binary.LittleEndian.Uint64(text[:8])<<((64-8*n)&63) == c.repeats {
			d.PutNum(c.stored, c.lastNumber)
			continue
		}
		in.Cell(c, text)
	}
	return nil
}

// wordStarts marks the letters that begin no number, flag or stand-in such as "null".
var wordStarts = func() (starts [256]bool) {
	for c := range starts {
		lower := byte(c) | 0x20
		starts[c] = scan.IsLetter(byte(c)) && lower != 'n' && lower != 'i' && lower != 't' && lower != 'f'
	}
	return starts
}()

func (in *Interpreter) longCell(c *Column, text []byte) {
	if len(text) == 0 {
		return
	}
	if last := text[len(text)-1]; last > '*' && last != '`' && (wordStarts[text[0]] || c.verbatim && scan.IsDigit(text[0]) || len(text) > len("infinity") && scan.IsLetter(text[0])) {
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
	case c.name.role.isTime() && n <= len("2026") && (text[n] == '-' || text[n] == ':' || text[n] == '/'):
		in.text(c, text)
	default:
		if u := c.unitOf(text[n:]); u != nil && c.accepts(u) {
			in.notePoint(hasPoint)
			in.figure(c, scan.Figure{Value: v, Unit: u}, text)
		} else {
			in.otherCell(c, text)
		}
	}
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
	in.draft.PutBytes(c.stored, text)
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
