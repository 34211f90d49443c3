package clock

// A cursor walks through a timestamp. A method that finds nothing leaves it where it was.
type cursor struct {
	b []byte
	i int
	// zoned says that a zone has been read, which lies offset seconds east of UTC.
	zoned  bool
	offset float64
}

func (c *cursor) at(ahead int) byte {
	if c.i+ahead < len(c.b) {
		return c.b[c.i+ahead]
	}
	return 0
}

func (c *cursor) digit(ahead int) bool  { return c.at(ahead)-'0' < 10 }
func (c *cursor) letter(ahead int) bool { return (c.at(ahead)|0x20)-'a' < 26 }

func (c *cursor) take(b byte) bool {
	ok := c.at(0) == b
	if ok {
		c.i++
	}
	return ok
}

// gap passes over what stands between the parts of a date that has a month's name.
func (c *cursor) gap() {
	_ = c.take('-') || c.take('/') || c.take('.') || c.take(',')
	for c.take(' ') {
	}
}

// number reads up to nine digits.
func (c *cursor) number() (v, width int) {
	for ; c.digit(0) && width < 9; width++ {
		v = v*10 + int(c.at(0)-'0')
		c.i++
	}
	return v, width
}

func (c *cursor) fraction() float64 {
	b, i, v, scale := c.b, c.i, 0, 1
	for ; i < len(b) && b[i]-'0' < 10; i++ {
		if scale < 1e9 {
			v, scale = v*10+int(b[i]-'0'), scale*10
		}
	}
	c.i = i
	return float64(v) / float64(scale)
}

var (
	monthNames   = []string{"january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november", "december"}
	weekdayNames = []string{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}
)

// name reads one of names, or three or more of its first letters, and returns its number from 1.
func (c *cursor) name(names []string) int {
	if !c.letter(0) {
		return 0
	}
	initial := c.at(0) | 0x20
	for k, name := range names {
		if name[0] != initial {
			continue
		}
		n := 0
		for n < len(name) && c.at(n)|0x20 == name[n] {
			n++
		}
		if n >= 3 && !c.letter(n) {
			c.i += n
			return k + 1
		}
	}
	return 0
}

func (c *cursor) month() int { return c.name(monthNames) }

func (c *cursor) weekday() {
	if c.name(weekdayNames) > 0 {
		c.gap()
	}
}

// timeAfterDate reads what joins a time to its date, the time and its zone.
// It returns the seconds from the date's midnight, as printed.
func (c *cursor) timeAfterDate() (float64, bool) {
	start := c.i
	_ = c.take('T') || c.take(':') || c.take('-') || c.take('_') || c.take(',')
	for c.take(' ') {
	}
	if c.i > start {
		if seconds, ok := c.timeOfDay(); ok {
			offset, width := zone(c.b[c.i:])
			if width == 0 {
				offset, width = spacedZone(c.b[c.i:])
			}
			c.i += width
			c.zoned, c.offset = width > 0, offset
			return seconds, true
		}
	}
	c.i = start
	return 0, false
}

// timeOfDay reads 15:04, 3:04:05 PM, 15:04:05.123, 15:04:05:123 or 15.04.05.123456.
func (c *cursor) timeOfDay() (float64, bool) {
	h, width := c.number()
	sep := c.at(0)
	if width == 0 || width > 2 || h > 23 || !c.take(':') && !c.take('.') {
		return 0, false
	}
	m, width := c.number()
	s, sWidth := 0, 0
	if c.digit(1) && c.take(sep) {
		s, sWidth = c.number()
	}
	if width == 0 || width > 2 || sWidth > 2 || m > 59 || s > 60 || sWidth == 0 && (sep == '.' || width == 1) {
		return 0, false
	}
	seconds := float64(m*60 + s)
	switch mark := c.at(0); {
	case sWidth == 0 || !c.digit(1):
	case mark == '.' || mark == ',' && isMillis(c.b[c.i+1:]):
		c.i++
		seconds += c.fraction()
	case mark == ':' && !c.digit(4): // milliseconds, which such logs do not pad
		c.i++
		millis, _ := c.number()
		seconds += float64(millis) / 1000
	}
	return seconds + float64(c.meridiem(h)*3600), true
}

// meridiem returns the hour of the day, given any AM or PM that follows.
func (c *cursor) meridiem(hour int) int {
	at := 0
	if c.at(0) == ' ' {
		at = 1
	}
	half := c.at(at) | 0x20
	if hour > 12 || half != 'a' && half != 'p' || c.at(at+1)|0x20 != 'm' || c.letter(at+2) {
		return hour
	}
	c.i += at + 2
	if half == 'p' {
		return hour%12 + 12
	}
	return hour % 12
}

// zoneHours are the zones that have one meaning in practice. CST and IST have several, and are left out.
var zoneHours = map[string]float64{
	"UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "SAST": 2,
	"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10,
	"HKT": 8, "SGT": 8, "AWST": 8, "JST": 9, "KST": 9, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}

// spacedZone reads " +0100", " CET" or " GMT+0100".
func spacedZone(b []byte) (float64, int) {
	if len(b) < 4 || b[0] != ' ' {
		return 0, 0
	}
	c := cursor{b: b}
	end := 1
	for c.letter(end) && end <= len("AEST") {
		end++
	}
	if last := b[end-1]; end > len("ET") && (last == 'T' || last == 'C' || last == 'K') && !c.letter(end) && c.at(end) != '_' && c.at(end) != '=' {
		if hours, ok := zoneHours[string(b[1:end])]; ok {
			offset, width := zone(b[end:])
			return hours*3600 + offset, end + width
		}
	}
	if offset, width := zone(b[1:]); width > 1 && int(offset)%zoneStep == 0 && !c.digit(1+width) && c.at(1+width) != '.' {
		return offset, 1 + width
	}
	return 0, 0
}
