package vocab

import (
	"bytes"

	"tokscope/internal/model/scan"
)

// A figure is a cell that holds a number: 118ms, 0.7 GB, 12.3 ± 0.4, 1,024, 1m30s.
type figure struct {
	value, spread float64
	hasSpread     bool
	unit          *unit
}

// IsFigure reports whether a cell is a number, with or without a unit and a spread.
func IsFigure(cell []byte) bool {
	var m marks
	_, ok := m.figure(trimCell(cell), false)
	return ok
}

// trimCell drops a cell's padding and Markdown emphasis.
func trimCell(b []byte) []byte {
	for len(b) > 0 && (b[0] == ' ' || b[0] == '\t') {
		b = b[1:]
	}
	for len(b) > 0 && (b[len(b)-1] == ' ' || b[len(b)-1] == '\t') {
		b = b[:len(b)-1]
	}
	for len(b) > 2 && (b[0] == '*' || b[0] == '`') && b[len(b)-1] == b[0] {
		b = b[1 : len(b)-1]
	}
	return b
}

// undecorated drops a footnote's mark or a medal from the end of a figure.
func undecorated(b []byte) []byte {
	return bytes.TrimRightFunc(b, func(r rune) bool {
		return r == '*' || r == ' ' || r == '†' || r >= '←' && r <= '⯿' || r >= '\U0001F000' || r == '\uFE0F'
	})
}

// figure reads a whole cell. In a count, a mark before three digits always groups thousands.
func (m *marks) figure(b []byte, isCount bool) (f figure, ok bool) {
	b = bytes.TrimPrefix(bytes.TrimPrefix(b, []byte("~")), []byte("≈"))
	trial := *m
	v, n := trial.number(b, isCount)
	if n == 0 {
		return f, false
	}
	f.value = v
	rest := scan.SkipSpace(b[n:])
	before, after, hasSpread := cutSpread(rest)
	if len(before) > 0 {
		if f.unit = unitSpelled(before); f.unit == nil {
			if v, n := scan.Duration(b); n == len(b) {
				return figure{value: v, unit: seconds}, true
			}
			return f, false
		}
	}
	if hasSpread && !trial.readSpread(&f, after) {
		return f, false
	}
	*m = trial
	return f, true
}

func cutSpread(b []byte) (before, after []byte, ok bool) {
	if len(b) > 2 {
		for _, sign := range [...]string{"±", "+/-", "+-"} {
			if before, after, ok = bytes.Cut(b, []byte(sign)); ok {
				return bytes.TrimRight(before, " ("), bytes.Trim(after, " )"), true
			}
		}
	}
	return b, nil, false
}

func (m *marks) readSpread(f *figure, b []byte) bool {
	v, n := m.number(b, false)
	rest := scan.SkipSpace(b[n:])
	u := unitSpelled(rest)
	switch {
	case n == 0 || len(rest) > 0 && u == nil:
		return false
	case u == percent && f.unit != percent:
		v *= f.value / 100
	case f.unit == nil:
		f.unit = u
	case u != nil && u != f.unit:
		v = u.convert(v) / f.unit.convert(1)
	}
	f.spread, f.hasSpread = v, true
	return true
}

var blanks = invert(map[bool]string{true: "- -- --- – — ? n/a [n/a] na nan -nan null nil none inf +inf -inf infinity -infinity #n/a"})

// isBlank reports whether a cell stands for no value.
func isBlank(b []byte) bool {
	var lower [len("-infinity")]byte
	return len(b) == 0 || blanks[string(fold(lower[:], b))]
}
