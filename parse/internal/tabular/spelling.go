package tabular

import (
	"bytes"
	"fmt"
	"math"
	"time"

	"tokscope/internal/clock"
	"tokscope/parse/internal/scan"
)

// marks has a bit for each decimal mark.
type marks uint8

const (
	point marks = 1 << iota
	comma
	eitherMark = point | comma
)

// A numeralForm is what the spelling of one number says.
type numeralForm struct {
	length  int
	decimal marks // those that it can be read with; none if it is no number, as 1.2.3 is
	plain   bool  // it has no mark at all
}

// formOf examines the number that c begins with.
func formOf(c []byte) numeralForm {
	n := numeral(c)
	digits := c[:n]
	plain := true
	for i, b := range digits {
		if b|0x20 == 'e' {
			digits = digits[:i]
			break
		}
		plain = plain && b != '.' && b != ',' && b != ' ' && b != '\''
	}
	f := numeralForm{length: n, plain: plain, decimal: eitherMark}
	if plain {
		return f
	}
	if !scan.IsDigit(digits[0]) && digits[0] != '.' {
		digits = digits[1:]
	}
	if !readsWith(digits, '.') {
		f.decimal &^= point
	}
	if !readsWith(digits, ',') {
		f.decimal &^= comma
	}
	return f
}

// readsWith reports whether digits make a number with that decimal mark, any other parting thousands.
func readsWith(digits []byte, mark byte) bool {
	run, groups, decimals := 0, 0, false
	for _, b := range digits {
		switch {
		case scan.IsDigit(b):
			run++
		case decimals, groups > 0 && run != 3:
			return false
		case b == mark:
			decimals = true
		case run == 0 || run > 3 || digits[0] == '0':
			return false
		default:
			run, groups = 0, groups+1
		}
	}
	// Four groups between points are likelier an address.
	return decimals || run == 3 && (groups != 3 || mark == '.')
}

// A spelling works out how one table writes numbers and dates, and rewrites its cells in the one
// way that the vocabulary cannot mistake.
type spelling struct {
	columns []columnSpelling
	usual   marks // what the separator suggests
	sure    bool  // the separator settles that 1.234 has a decimal point
	seen    marks // in any column
	scratch []byte
}

type columnSpelling struct {
	seen     marks  // that its numbers have proved
	doubtful string // its first number that either mark fits
	line     int    // of that, or of its first date
	guessed  marks  // what such numbers were read with

	probed, dates bool
	firstDate     string
	calendar      clock.Calendar
}

func newSpelling(t *table) spelling {
	s := spelling{columns: make([]columnSpelling, len(t.names)), usual: point, sure: t.sep == ','}
	if t.sep == ';' {
		s.usual = comma
	}
	return s
}

// observe learns from a row, and reports whether it can be read without waiting for more.
func (s *spelling) observe(cells row, line int) bool {
	for i, c := range cells {
		col := &s.columns[i]
		if len(c) == 0 {
			continue
		}
		if !col.probed && !isBlank(c) {
			_, n := clock.Read(c)
			if col.probed, col.dates = true, n == len(c); col.dates {
				col.firstDate, col.line = string(c), line
			}
		}
		if col.dates {
			if !col.calendar.Settled() || line == col.line {
				w, _ := clock.Read(c)
				col.calendar.Observe(w)
			}
		} else if col.seen == 0 {
			s.observeNumber(col, c, line)
		}
	}
	for i := range s.columns {
		if col := &s.columns[i]; s.inDoubt(col) || col.dates && !col.calendar.Settled() {
			return false
		}
	}
	return true
}

func (s *spelling) observeNumber(col *columnSpelling, c []byte, line int) {
	f := formOf(c)
	switch {
	case f.plain || f.decimal == 0 || shapeOf(c) != number:
	case f.decimal != eitherMark:
		col.seen, s.seen = f.decimal, s.seen|f.decimal
	case bytes.ContainsAny(c[:f.length], ".,"):
		if s.sure && bytes.IndexByte(c[:f.length], '.') >= 0 {
			col.seen, s.seen = point, s.seen|point
		} else if col.doubtful == "" {
			col.doubtful, col.line = string(c[:f.length]), line
		}
	}
}

func (s *spelling) inDoubt(col *columnSpelling) bool {
	return col.doubtful != "" && col.seen == 0 && (s.seen == 0 || s.seen == eitherMark)
}

// mark returns the decimal mark for a number of a column that either would fit.
func (s *spelling) mark(col *columnSpelling) marks {
	switch {
	case col.seen != 0:
		return col.seen
	case s.seen == point || s.seen == comma:
		return s.seen
	}
	return s.usual
}

// rewrite returns a cell of column i with a decimal point and no thousands separators, or as an
// ISO date with its moment. The bytes are valid until the next call.
func (s *spelling) rewrite(i int, c []byte) ([]byte, clock.Stamp) {
	col := &s.columns[i]
	if col.dates {
		return s.rewriteDate(col, c)
	}
	if rest, ok := bytes.CutPrefix(c, []byte("−")); ok {
		c = append([]byte{'-'}, rest...)
	}
	if len(c) == 0 || scan.IsLetter(c[0]) || isPlain(c) && (s.sure || s.seen == point) || shapeOf(c) != number {
		return c, clock.Stamp{}
	}
	s.scratch = s.scratch[:0]
	for rest := c; len(rest) > 0; { // a spread is a second number
		f := formOf(rest)
		switch {
		case f.length == 0:
			f.length, f.decimal = 1, 0
		case f.decimal == eitherMark && !f.plain:
			if f.decimal = s.mark(col); col.guessed == 0 {
				col.guessed = f.decimal
			}
		}
		s.scratch, rest = appendNumeral(s.scratch, rest[:f.length], f.decimal), rest[f.length:]
	}
	return s.scratch, clock.Stamp{}
}

// isPlain reports whether c has only digits and points.
func isPlain(c []byte) bool {
	for _, b := range c {
		if !scan.IsDigit(b) && b != '.' {
			return false
		}
	}
	return true
}

func appendNumeral(out, digits []byte, decimal marks) []byte {
	if decimal == 0 {
		return append(out, digits...)
	}
	for _, b := range digits {
		switch {
		case b == '.' && decimal == point, b == ',' && decimal == comma:
			out = append(out, '.')
		case b != '.' && b != ',' && b != ' ' && b != '\'':
			out = append(out, b)
		}
	}
	return out
}

func (s *spelling) rewriteDate(col *columnSpelling, c []byte) ([]byte, clock.Stamp) {
	if stamp, n := clock.Parse(c); n == len(c) {
		return c, stamp
	}
	w, n := clock.Read(c)
	if n == 0 || n < len(c) {
		return c, clock.Stamp{}
	}
	stamp := col.calendar.Stamp(w)
	layout := "2006-01-02 15:04:05.999999"
	switch {
	case stamp.Form == clock.Yearless:
		return c, stamp
	case stamp.Form == clock.TimeOfDay:
		layout = "15:04:05.999999"
	case bytes.IndexByte(c, ':') < 0 && math.Mod(stamp.Seconds, 24*60*60) == 0:
		layout = time.DateOnly
	}
	s.scratch = time.UnixMicro(int64(math.Round(stamp.Seconds*1e6))).UTC().AppendFormat(s.scratch[:0], layout)
	if layout == time.DateOnly {
		stamp = clock.Stamp{} // its time may be in another column
	}
	return s.scratch, stamp
}

// doubt returns a sentence on what had to be guessed in column i, and its line; or "".
func (s *spelling) doubt(i int, name string) (string, int) {
	col := &s.columns[i]
	if col.dates {
		return col.calendar.Doubt(col.firstDate), col.line
	}
	if col.doubtful == "" || col.guessed == 0 {
		return "", 0
	}
	readAs := func(decimal marks) []byte { return appendNumeral(nil, []byte(col.doubtful), decimal) }
	taken, other := readAs(col.guessed), readAs(eitherMark&^col.guessed)
	switch {
	case s.inDoubt(col):
		return fmt.Sprintf("In the column %q, %s is ambiguous: it was read as %s, but may be %s. Numbers with no thousands separator and other than three decimals leave no doubt.",
			name, col.doubtful, taken, other), col.line
	case s.mark(col) != col.guessed:
		return fmt.Sprintf("In the column %q, %s was read as %s, but much later rows show that it is %s. Figures before those are wrong.",
			name, col.doubtful, taken, other), col.line
	}
	return "", 0
}
