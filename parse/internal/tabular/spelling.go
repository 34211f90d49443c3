package tabular

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/scan"
)

// A spelling works out how one table writes numbers and dates, and rewrites its cells in the one
// way that the vocabulary cannot mistake.
type spelling struct {
	columns []columnSpelling
	usual   scan.Marks // what the separator suggests
	sure    bool       // the separator settles that 1.234 has a decimal point
	seen    scan.Marks // in any column
	scratch []byte
}

type columnSpelling struct {
	seen     scan.Marks // that its numbers have proved
	doubtful string     // its first number that either mark fits
	line     int        // of that, or of its first date
	guessed  scan.Marks // what such numbers were read with

	probed, dates            bool
	mayCountDays, countsDays bool // as a spreadsheet writes a date that has lost its format
	firstDate                string
	calendar                 clock.Calendar
}

func newSpelling(t *table) spelling {
	s := spelling{columns: make([]columnSpelling, len(t.names)), usual: scan.Point, sure: t.sep == ','}
	for i, name := range t.names {
		name = strings.ToLower(name)
		s.columns[i].mayCountDays = strings.HasPrefix(name, "date") || name == "timestamp" ||
			slices.Contains([]string{"start_time", "start time", "end_time", "end time"}, name)
	}
	if t.sep == ';' {
		s.usual = scan.Comma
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
		if !col.probed && !scan.IsBlank(c) {
			_, n := clock.Read(c)
			_, isSerial := serialDate(c)
			col.probed, col.dates, col.countsDays = true, n == len(c), col.mayCountDays && isSerial
			if col.dates || col.countsDays {
				col.firstDate, col.line = string(c), line
			}
		}
		if col.dates {
			if !col.calendar.Settled() || line == col.line {
				w, _ := clock.Read(c)
				col.calendar.Observe(w)
			}
		} else if col.seen == 0 && !col.countsDays {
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
	f := scan.NumeralAt(c)
	switch {
	case !f.Punctuated || f.Marks == 0 || shapeOf(c) != number:
	case f.Marks != scan.EitherMark:
		col.seen, s.seen = f.Marks, s.seen|f.Marks
	default:
		if s.sure && bytes.IndexByte(c[:f.Len], '.') >= 0 {
			col.seen, s.seen = scan.Point, s.seen|scan.Point
		} else if col.doubtful == "" {
			col.doubtful, col.line = string(c[:f.Len]), line
		}
	}
}

func (s *spelling) inDoubt(col *columnSpelling) bool {
	return col.doubtful != "" && col.seen == 0 && (s.seen == 0 || s.seen == scan.EitherMark)
}

// mark returns the decimal mark for a number of a column that either would fit.
func (s *spelling) mark(col *columnSpelling) scan.Marks {
	switch {
	case col.seen != 0:
		return col.seen
	case s.seen == scan.Point || s.seen == scan.Comma:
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
	if col.countsDays {
		if stamp, ok := serialDate(c); ok {
			return s.write(stamp, time.DateTime), stamp
		}
	}
	if len(c) == 0 || scan.IsLetter(c[0]) || isPlain(c) && (s.sure || s.seen == scan.Point) || shapeOf(c) != number {
		return c, clock.Stamp{}
	}
	s.scratch = s.scratch[:0]
	for rest := c; len(rest) > 0; { // a spread is a second number
		f := scan.NumeralAt(rest)
		switch {
		case f.Len == 0 || f.Marks == 0:
			n := max(f.Len, 1)
			s.scratch, rest = append(s.scratch, rest[:n]...), rest[n:]
			continue
		case f.Marks == scan.EitherMark && f.Punctuated:
			f.Marks = s.mark(col)
			col.guessed = cmp.Or(col.guessed, f.Marks)
		}
		s.scratch, rest = scan.AppendPlain(s.scratch, rest[:f.Len], f.Marks), rest[f.Len:]
	}
	return s.scratch, clock.Stamp{}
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
	if layout == time.DateOnly {
		return s.write(stamp, layout), clock.Stamp{} // its time may be in another column
	}
	return s.write(stamp, layout), stamp
}

func (s *spelling) write(stamp clock.Stamp, layout string) []byte {
	s.scratch = time.UnixMicro(int64(math.Round(stamp.Seconds*1e6))).UTC().AppendFormat(s.scratch[:0], layout)
	return s.scratch
}

// serialDate reads the days since 1900 of a date from 2015 to 2040, to the second.
func serialDate(c []byte) (clock.Stamp, bool) {
	const first, last, unixEpoch = 42005, 51501, 25569
	days, n := scan.Measure(c)
	return clock.Stamp{Seconds: math.Round((days - unixEpoch) * 24 * 60 * 60), Form: clock.Dated}, n == len(c) && days >= first && days < last
}

// doubt returns a sentence on what had to be guessed in column i, and its line; or "".
func (s *spelling) doubt(i int, name string) (string, int) {
	col := &s.columns[i]
	if col.dates {
		return col.calendar.Doubt(col.firstDate), col.line
	}
	if col.countsDays {
		stamp, _ := serialDate([]byte(col.firstDate))
		return fmt.Sprintf("In the column %q, %s was read as a spreadsheet's count of days: %s.", name, col.firstDate, s.write(stamp, time.DateTime)), col.line
	}
	if col.doubtful == "" || col.guessed == 0 {
		return "", 0
	}
	readAs := func(decimal scan.Marks) []byte { return scan.AppendPlain(nil, []byte(col.doubtful), decimal) }
	taken, other := readAs(col.guessed), readAs(scan.EitherMark&^col.guessed)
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

// isPlain reports whether c has only digits and points.
func isPlain(c []byte) bool {
	for _, b := range c {
		if !scan.IsDigit(b) && b != '.' {
			return false
		}
	}
	return true
}
