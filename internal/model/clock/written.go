package clock

import "time"

// A Written is a date or time as a person or program spelt it. Where its date is three bare
// numbers, a Calendar must say which is which.
type Written struct {
	stamp Stamp // with an open date, only the time of day
	parts [3]int16
	open  orders // those that the spelling allows; none where the stamp is complete
	usual order
}

// Open reports whether w needs a Calendar.
func (w Written) Open() bool { return w.open != 0 }

// Present reports whether w is a timestamp at all.
func (w Written) Present() bool { return w.stamp.Form != None }

// Form says how much of the date w gives.
func (w Written) Form() Form { return w.stamp.Form }

// Known returns a Written for a timestamp that has been read already.
func Known(s Stamp) Written { return Written{stamp: s} }

// Read reads a date, a time or both at the start of b, and returns it with its length, or 0.
// Beside what Parse knows, it takes spellings that are too loose to be peeled as a prefix:
//
//	Sun Dec 04 04:47:44 2005      Oct 10, 2023 1:55:36 PM      Tue, 10 Oct 2023 13:55:36 GMT
//	10/Oct/2000:13:55:36 -0700    01/02/2024 10:00             17/06/09 20:10:55
//	20171223-22:15:29:606         081110 083328                2024-01-02
func Read(b []byte) (Written, int) {
	if s, n := Parse(b); n > 0 && s.Form == Dated && (n == len(b) || b[n] != ':') {
		s, width := Amend(s, b[n:])
		return Written{stamp: s}, n + width
	}
	c := cursor{b: b}
	month := 0
	if c.letter(0) {
		month = c.month()
		if month == 0 {
			c.weekday()
			month = c.month()
		}
	}
	var w Written
	if month > 0 {
		w = c.afterMonth(month)
	} else {
		w = c.numeric()
	}
	if !w.Present() || c.digit(0) {
		return Written{}, 0
	}
	if c.zoned {
		w.stamp = w.stamp.inZone(c.offset)
	}
	return w, c.i
}

// Amend reads what may follow a timestamp that Parse has read: " PM", and a zone set apart by a
// space. It returns the corrected timestamp and the length of that.
func Amend(s Stamp, after []byte) (Stamp, int) {
	if len(after) < len(" PM") || after[0] != ' ' || after[1] > 'Z' && after[1] != 'a' && after[1] != 'p' {
		return s, 0
	}
	c := cursor{b: after}
	hour := int(s.TimeOfDay() / 3600)
	s.Seconds += float64(c.meridiem(hour)-hour) * 3600
	offset, width := spacedZone(after[c.i:])
	if s.Form == Dated && width > 0 {
		s = s.inZone(offset)
		c.i += width
	}
	return s, c.i
}

// A number is taken for a Unix time between these, which are in the years 2001 and 2039.
const earliestUnix, latestUnix = 1e9, 2.2e9

// OfUnix returns the timestamp for Unix seconds, or none if they are not of those years.
func OfUnix(seconds float64) Stamp {
	if seconds >= earliestUnix && seconds <= latestUnix {
		return Stamp{Seconds: seconds, Form: Dated}
	}
	return Stamp{}
}

// InLayout reads a whole text by one of package time's layouts, or returns none. It is for a program whose way is known.
func InLayout(layout, text string) Stamp {
	at, err := time.Parse(layout, text)
	if err != nil {
		return Stamp{}
	}
	return Stamp{Seconds: float64(at.Unix()), Form: Dated}
}

// Unix reads Unix seconds, milliseconds, microseconds or nanoseconds of the years 2001 to 2039.
func Unix(b []byte) (Stamp, int) {
	c := cursor{b: b}
	for c.digit(0) {
		c.i++
	}
	seconds := digits(b, 0, 10)
	if c.i < 10 || c.i > 19 || c.i%3 != 1 || seconds < earliestUnix || seconds > latestUnix {
		return Stamp{}, 0
	}
	if c.i == 10 && (!c.digit(1) || !c.take('.')) {
		return Stamp{Seconds: float64(seconds), Form: Dated}, 10
	}
	if b[10] != '.' {
		c.i = 10
	}
	fraction := c.fraction()
	return Stamp{Seconds: float64(seconds) + fraction, Form: Dated}, c.i
}

// afterMonth reads the rest of "Oct 10, 2023 1:55 PM" or "Dec  4 04:47:44 2005".
func (c *cursor) afterMonth(month int) Written {
	c.gap()
	dayOfMonth, width := c.number()
	if width == 0 || width > 2 {
		return Written{}
	}
	afterDay := c.i
	c.gap()
	if year, width := c.number(); width == 4 {
		return c.dated(year, month, dayOfMonth)
	}
	c.i = afterDay
	seconds, ok := c.timeAfterDate()
	if !ok {
		return Written{}
	}
	afterTime := c.i
	if c.take(' ') {
		if year, width := c.number(); width == 4 && plausible(year) && (c.at(0) == ']' || c.at(0) <= ' ' || c.at(0) == ':') {
			return complete(year, month, dayOfMonth, seconds)
		}
	}
	c.i = afterTime
	return withoutYear(month, dayOfMonth, seconds)
}

// numeric reads a timestamp that begins with a digit.
func (c *cursor) numeric() Written {
	start := c.i
	first, firstWidth := c.number()
	sep := c.at(0)
	switch {
	case firstWidth == 8:
		return c.compact(first)
	case firstWidth == 6 && sep == ' ':
		return c.compact(20_000_000 + first)
	case firstWidth == 0 || firstWidth == 3 || firstWidth > 4:
		return Written{}
	case sep == ':':
		c.i = start
		if seconds, ok := c.timeOfDay(); ok && c.i-start >= len("0:00:00") {
			return Written{stamp: Stamp{Seconds: seconds, Form: TimeOfDay}}
		}
		return Written{}
	case sep != '-' && sep != '/' && sep != '.' && sep != ' ':
		return Written{}
	}
	c.i++
	if month := c.month(); month > 0 {
		return c.aroundMonth(first, firstWidth, month)
	}
	second, secondWidth := c.number()
	if sep == ' ' || secondWidth == 0 || secondWidth > 2 {
		return Written{}
	}
	if !c.take(sep) {
		if seconds, ok := c.timeAfterDate(); ok && firstWidth == 2 && secondWidth == 2 {
			return withoutYear(first, second, seconds)
		}
		return Written{}
	}
	third, thirdWidth := c.number()
	switch {
	case firstWidth == 4 && thirdWidth > 0 && thirdWidth <= 2:
		return c.dated(first, second, third)
	case firstWidth == 4 || thirdWidth != 2 && thirdWidth != 4:
		return Written{}
	}
	return c.unordered([3]int16{int16(first), int16(second), int16(third)}, sep, firstWidth+secondWidth+thirdWidth == 6)
}

// aroundMonth reads the rest of "10/Oct/2000", "10 Oct 23" or "2023-Oct-10".
func (c *cursor) aroundMonth(first, firstWidth, month int) Written {
	c.gap()
	switch last, width := c.number(); {
	case firstWidth == 4 && width > 0:
		return c.dated(first, month, last)
	case width == 4:
		return c.dated(last, month, first)
	case width == 2 && c.at(0) != ':':
		return c.dated(2000+last, month, first)
	}
	return Written{}
}

// compact reads the time that must follow a date with no separators.
func (c *cursor) compact(date int) Written {
	seconds, ok := c.timeAfterDate()
	if !ok && (c.take(' ') || c.take('T') || c.take('_') || c.take('-')) {
		v, width := c.number()
		h, m, s := v/10000, v/100%100, v%100
		seconds, ok = float64(h*3600+m*60+s), width == 6 && h < 24 && m < 60 && s < 60
		c.take('Z')
	}
	if !ok {
		return Written{}
	}
	return complete(date/10000, date/100%100, date%100, seconds)
}

// unordered returns a date whose year is not plainly first, with any time that follows it.
func (c *cursor) unordered(parts [3]int16, sep byte, twoDigitsEach bool) Written {
	seconds, timed := c.timeAfterDate()
	w := Written{stamp: Stamp{Seconds: seconds, Form: Dated}, parts: parts, open: 1<<dayFirst | 1<<monthFirst, usual: monthFirst}
	switch {
	case sep == '.' && parts[2] < 100 && !timed, c.at(0) == '.' && c.digit(1):
		return Written{} // a version or an address
	case sep == '.':
		w.open, w.usual = 1<<dayFirst, dayFirst
	case twoDigitsEach && timed && c.b[c.i-1] != 'M':
		w.open, w.usual = w.open|1<<yearFirst, yearFirst
	}
	for o := range orderCount {
		if _, ok := w.midnight(o); !ok {
			w.open &^= 1 << o
		}
	}
	if w.open == 0 {
		return Written{}
	}
	return w
}

func (c *cursor) dated(year, month, dayOfMonth int) Written {
	seconds, _ := c.timeAfterDate()
	return complete(year, month, dayOfMonth, seconds)
}

func plausible(year int) bool { return year >= earliestYear && year <= latestYear }

func complete(year, month, dayOfMonth int, seconds float64) Written {
	if !plausible(year) || !validDate(month, dayOfMonth) {
		return Written{}
	}
	return Written{stamp: Stamp{Seconds: Midnight(year, month, dayOfMonth) + seconds, Form: Dated}}
}

func withoutYear(month, dayOfMonth int, seconds float64) Written {
	if !validDate(month, dayOfMonth) {
		return Written{}
	}
	return Written{stamp: Stamp{Seconds: dayOfYear(month, dayOfMonth) + seconds, Form: Yearless}}
}
