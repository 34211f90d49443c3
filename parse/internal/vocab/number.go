package vocab

import (
	"bytes"
	"strconv"

	"tokscope/internal/model/scan"
)

// marks is what a source has shown of its decimal mark.
type marks struct {
	point, comma bool
	guessed      bool // a number such as 1,234 came before either
}

// number reads a number at the start of b, whichever marks it uses, and returns its length or 0.
func (m *marks) number(b []byte, isCount bool) (float64, int) {
	v, n := scan.Float(b)
	if n == 0 {
		return 0, 0
	}
	end := n
	for end < len(b) && (scan.IsDigit(b[end]) || (b[end] == ',' || b[end] == '.') && end+1 < len(b) && scan.IsDigit(b[end+1])) {
		end++
	}
	text := b[:end]
	last := bytes.LastIndexAny(text, ".,")
	switch {
	case last < 0:
		return v, n
	case end == n && (!m.comma || m.point || !isGrouped(text, '.')):
		m.point = true
		return v, n
	case text[last] == '.' && isGrouped(text[:last], ','):
		m.point = true
		return ungrouped(text, ',')
	case text[last] == ',' && isGrouped(text[:last], '.'):
		m.comma = true
		return ungrouped(text, '.')
	case m.comma && isGrouped(text, '.'):
		return ungrouped(text, '.')
	case isGrouped(text, ',') && (isCount || !m.comma || last != n):
		m.guessed = m.guessed || !isCount && !m.point && last == n
		return ungrouped(text, ',')
	case last == n && text[last] == ',' && !isCount && (m.comma || !m.point || end < len(b)):
		m.comma = true // with points elsewhere and no unit after it, "0,1" is a list
		return scan.Measure(b)
	}
	return 0, 0
}

// isGrouped reports whether b is a whole number with mark between its thousands.
func isGrouped(b []byte, mark byte) bool {
	b = bytes.TrimLeft(b, "+-")
	first := bytes.IndexByte(b, mark)
	if first < 1 || first > 3 || b[0] == '0' || (len(b)-first)%4 != 0 {
		return false
	}
	for i, c := range b {
		if atMark := (len(b)-i)%4 == 0; atMark && c != mark || !atMark && !scan.IsDigit(c) {
			return false
		}
	}
	return true
}

func ungrouped(b []byte, mark byte) (float64, int) {
	plain := make([]byte, 0, 32)
	for _, c := range b {
		switch c {
		case mark:
		case ',':
			plain = append(plain, '.')
		default:
			plain = append(plain, c)
		}
	}
	v, err := strconv.ParseFloat(string(plain), 64)
	if err != nil {
		return 0, 0
	}
	return v, len(b)
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// plainNumber reads what most cells are: up to 15 digits with one point at most, and no leading
// zero that would make it an identifier. It returns the length read, or 0.
func plainNumber(b []byte) (v float64, n int, hasPoint bool) {
	var mantissa int64
	point := 0
	for ; n < len(b); n++ {
		if d := b[n] - '0'; d < 10 {
			mantissa = mantissa*10 + int64(d)
		} else if b[n] == '.' && point == 0 && n > 0 {
			point = n
		} else {
			break
		}
	}
	switch {
	case n == 0 || n >= len(powersOfTen) || n > 1 && b[0] == '0' && point != 1 || point == n-1 && point > 0:
		return 0, 0, false
	case point == 0:
		return float64(mantissa), n, false
	}
	return float64(mantissa) / powersOfTen[n-1-point], n, true
}

// isIdentifier reports whether digits would lose something as a number: 007, or a 19-digit id.
func isIdentifier(b []byte) bool {
	_, n := scan.Int(b)
	return len(b) > 1 && b[0] == '0' && n > 1 || len(b) > 15 && len(bytes.Trim(b, "0123456789")) == 0
}
