package patterns

import (
	"bytes"
	"strconv"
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

// readFloat reads the number at b[from:], with any thousands separators, and returns where it ends.
func readFloat(b []byte, from int) (float64, int) {
	isDigit := func(i int) bool { return i < len(b) && traits[b[i]] == hasDigit }
	var buffer [32]byte
	digits, i, whole := buffer[:0], from, true
	for ; i < len(b) && len(digits) < len(buffer); i++ {
		switch c := b[i]; {
		case isDigit(i), (c == '-' || c == '+') && (i == from || b[i-1]|0x20 == 'e'):
		case c == '.' && isDigit(i+1), c|0x20 == 'e' && i > from && (isDigit(i+1) || isDigit(i+2) && traits[b[i+1]] == hasJoiner):
			whole = false
		case c == ',' && whole && i > from && i-from <= 11 && (i-from <= 3 || b[i-4] == ',') && isDigit(i+1) && isDigit(i+2) && isDigit(i+3) && !isDigit(i+4):
			continue
		default:
			return parseFloat(digits, from, i)
		}
		digits = append(digits, b[i])
	}
	return parseFloat(digits, from, i)
}

func parseFloat(digits []byte, from, end int) (float64, int) {
	if len(digits) == 0 {
		return 0, from
	}
	v, err := strconv.ParseFloat(string(digits), 64)
	if err != nil {
		return 0, from
	}
	return v, end
}

var baseUnits = map[string]struct {
	factor float64
	unit   []byte
}{
	"ns": {1e-9, seconds}, "us": {1e-6, seconds}, "µs": {1e-6, seconds}, "ms": {1e-3, seconds}, "sec": {1, seconds}, "secs": {1, seconds},
	"min": {60, seconds}, "mins": {60, seconds},
	"B": {1, inBytes}, "KB": {1e3, inBytes}, "kB": {1e3, inBytes}, "MB": {1e6, inBytes}, "GB": {1e9, inBytes}, "TB": {1e12, inBytes},
	"KiB": {1 << 10, inBytes}, "MiB": {1 << 20, inBytes}, "GiB": {1 << 30, inBytes}, "TiB": {1 << 40, inBytes},
}

var seconds, inBytes = []byte("s"), []byte("bytes")

// inBaseUnit returns n in seconds or bytes, if it is a time or a size.
func (n number) inBaseUnit() number {
	if base, ok := baseUnits[string(n.unit)]; ok {
		n.value, n.total, n.unit = n.value*base.factor, n.total*base.factor, base.unit
	}
	return n
}
