package patterns

import (
	"bytes"

	"tokscope/internal/model/scan"
)

// A number is a figure in a message: 0.43, 1,024, 12ms or 3/10.
type number struct {
	value, total float64
	hasTotal     bool
	unit         []byte
	end          int
}

// readNumber reads the word b[from:to] as a number. Addresses, times, versions and ids are none.
func readNumber(b []byte, from, to int) (number, bool) {
	if traits[b[from]]&(hasLower|hasUpper) != 0 {
		return number{}, false
	}
	if from > 1 && b[from-1] == ':' && traits[b[from-2]] == hasDigit || to+1 < len(b) && b[to] == ':' && traits[b[to+1]] == hasDigit {
		return number{}, false
	}
	value, end := readFloat(b, from)
	if end == from {
		return number{}, false
	}
	n := number{value: value, end: end}
	if end > to {
		_, to, _, _ = nextWord(b, end-1)
	}
	if end < to && b[end] == '/' {
		if total, totalEnd := readFloat(b, end+1); totalEnd > end+1 {
			n.total, n.hasTotal, end = total, true, totalEnd
		}
	}
	n.unit, n.end = b[end:max(end, to)], max(end, to)
	return n, len(n.unit) == 0 || string(n.unit) == "%" || isUnit(n.unit) || bytes.HasSuffix(n.unit, []byte("/s")) || string(n.unit) == "s/it"
}

// readFloat reads the number at b[from:], with any commas between its thousands, and returns where it ends.
func readFloat(b []byte, from int) (float64, int) {
	if n := scan.NumeralAt(b[from:]); n.Marks&scan.Point != 0 && !bytes.Contains(b[from:from+n.Len], []byte(" ")) {
		if v, ok := scan.ValueWith(b[from:from+n.Len], scan.Point); ok {
			return v, from + n.Len
		}
	}
	v, n := scan.Float(b[from:])
	return v, from + n
}

// scaledUnit returns the unit of time or memory that a word spells, or nil. A program may choose
// those by the size of the number before them.
func scaledUnit(word []byte) *scan.Unit {
	if u := scan.UnitSpelled(word); u != nil && (!u.Vague || string(word) == "B") && (u.Dimension == scan.Time || u.Dimension == scan.Memory) {
		return u
	}
	return nil
}

// inBaseUnit returns n in seconds or bytes, if it is a time or a size.
func (n number) inBaseUnit() number {
	if u := scaledUnit(n.unit); u != nil {
		n.value, n.total, n.unit = u.Convert(n.value), u.Convert(n.total), []byte(u.Dimension.Units()[0].Name)
	}
	return n
}
