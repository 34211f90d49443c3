package scan

import (
	"bytes"
	"strings"
)

// Marks is a set of decimal marks.
type Marks uint8

// The decimal marks.
const (
	Point Marks = 1 << iota
	Comma
	EitherMark = Point | Comma
)

// A Numeral is how one number is written, in any locale: 1,234.5 or 1.234,5 or 1'234.5 or 1 234,5.
type Numeral struct {
	Len int
	// Marks are the decimal marks that it can be read with. 1,234 has both, and 1.2.3 none.
	Marks Marks
	// Punctuated says that it holds a point or a comma.
	Punctuated bool
}

// NumeralAt examines the number that b begins with.
func NumeralAt(b []byte) Numeral {
	n := Numeral{Len: NumeralLen(b), Marks: EitherMark}
	digits, grouped := b[:n.Len], false
	for i, c := range digits {
		if c|0x20 == 'e' {
			digits = digits[:i]
			break
		}
		n.Punctuated = n.Punctuated || c == '.' || c == ','
		grouped = grouped || c == ' ' || c == '\''
	}
	if !n.Punctuated && !grouped {
		return n
	}
	if digits[0] == '-' || digits[0] == '+' {
		digits = digits[1:]
	}
	if !readsWith(digits, '.') {
		n.Marks &^= Point
	}
	if !readsWith(digits, ',') {
		n.Marks &^= Comma
	}
	return n
}

// NumeralLen returns the length of the number that b begins with, however it is grouped, or 0.
func NumeralLen(b []byte) int {
	i, end := 0, 0
	if len(b) > 1 && (b[0] == '-' || b[0] == '+') {
		i++
	}
	for ; i < len(b); i++ {
		switch c := b[i]; {
		case IsDigit(c):
			end = i + 1
		case i+1 == len(b):
			return end
		case (c == '.' || end > 0 && (c == ',' || c == '\'')) && IsDigit(b[i+1]):
		case end > 0 && c == ' ' && isGroup(b[i+1:]):
		case end > 0 && c|0x20 == 'e':
			return exponentEnd(b, i)
		default:
			return end
		}
	}
	return end
}

// isGroup reports whether b begins with exactly three digits.
func isGroup[T Chars](b T) bool {
	_, n := Int(b)
	return n == 3
}

// readsWith reports whether digits make a number with that decimal mark, any other parting thousands.
func readsWith(digits []byte, mark byte) bool {
	run, groups, decimals := 0, 0, false
	for _, c := range digits {
		switch {
		case IsDigit(c):
			run++
		case decimals, groups > 0 && run != 3:
			return false
		case c == mark:
			decimals = true
		case run == 0 || run > 3 || digits[0] == '0':
			return false
		default:
			run, groups = 0, groups+1
		}
	}
	return decimals || run == 3 && (groups != 3 || mark == '.' || !isAddress(digits))
}

// isAddress reports whether four groups between points can be an IP address.
func isAddress(digits []byte) bool {
	for group := range bytes.SplitSeq(digits, []byte(".")) {
		if v, _ := Int(group); v > 255 || group[0] == '0' {
			return false
		}
	}
	return true
}

// AppendPlain appends a numeral that has the given decimal mark, with a point and no thousands separators.
func AppendPlain(out, numeral []byte, mark Marks) []byte {
	for _, c := range numeral {
		switch {
		case c == '.' && mark == Point, c == ',' && mark == Comma:
			out = append(out, '.')
		case c != '.' && c != ',' && c != ' ' && c != '\'':
			out = append(out, c)
		}
	}
	return out
}

// ValueWith returns the value of a numeral that has the given decimal mark.
func ValueWith(numeral []byte, mark Marks) (float64, bool) {
	var buffer [32]byte
	v, n := Float(AppendPlain(buffer[:0], numeral, mark))
	return v, n > 0
}

// A Notation reads the numbers of one source, and learns its decimal mark from them.
// The zero Notation has seen none.
type Notation struct {
	Seen    Marks // those that some number has proved
	Guessed bool  // a number such as 1,234 came before any, and was read as thousands
}

// Number reads a number at the start of b, however it is written, and returns it with its length,
// or 0. In a count, a comma before three digits always parts thousands.
func (t *Notation) Number(b []byte, isCount bool) (float64, int) {
	n := NumeralAt(b)
	mark := n.Marks
	switch {
	case n.Len == 0 || mark == 0:
		return 0, 0
	case !n.Punctuated:
		mark = Point
	case mark == EitherMark:
		mark = t.choose(b[:n.Len], isCount)
	case mark == Comma && !bytes.ContainsAny(b[:n.Len], ".' ") && (isCount || t.Seen == Point && n.Len == len(b)):
		return 0, 0 // with points elsewhere and no unit after it, "0,1" is a list
	default:
		t.Seen |= mark
	}
	v, ok := ValueWith(b[:n.Len], mark)
	if !ok {
		return 0, 0
	}
	return v, n.Len
}

// Cell is Number for a cell that holds nothing else.
func (t *Notation) Cell(cell string, isCount bool) (float64, bool) {
	if point := strings.LastIndexByte(cell, '.'); isCount && point > 0 && len(cell)-point == len(".000") {
		t = &Notation{Seen: Comma} // a count has no fraction
	}
	v, n := t.Number([]byte(cell), isCount)
	return v, n > 0 && n == len(cell)
}

// choose returns the decimal mark for 1,234 or 1.234.
func (t *Notation) choose(numeral []byte, isCount bool) Marks {
	if bytes.IndexByte(numeral, '.') >= 0 {
		if t.Seen == Comma {
			return Comma
		}
		t.Seen |= Point
		return Point
	}
	if t.Seen&Comma != 0 && !isCount {
		return Comma
	}
	t.Guessed = t.Guessed || !isCount && t.Seen == 0
	return Point
}
