package clock

// Parse reads a timestamp at the start of b, and returns it with its length, or 0. It knows
//
//	2026-01-03T15:36:53.507+01:00   with T, a space, _ or " - " between, - or / in the date, and any zone
//	Jan  3 15:36:53                 syslog's, with no year
//	01-03 15:36:53.507              with no year
//	15:36:53.507                    with no date
//
// The fraction may follow a point or a comma.
func Parse(b []byte) (Stamp, int) {
	switch {
	case len(b) < len("00:00:00"):
		return Stamp{}, 0
	case b[2] == ':':
		return withTime(b, 0, 0, TimeOfDay)
	case b[4] == '-' || b[4] == '/':
		return parseDated(b)
	case b[2] == '-' && b[5] == ' ':
		return yearless(b, 6, digits(b, 0, 2), digits(b, 3, 2))
	case b[3] == ' ' && b[1] >= 'a':
		return parseSyslog(b)
	}
	return Stamp{}, 0
}

func parseDated(b []byte) (Stamp, int) {
	if len(b) < len("2006-01-02T15:04:05") {
		return Stamp{}, 0
	}
	century, year, month, dayOfMonth := pair(b[0], b[1]), pair(b[2], b[3]), pair(b[5], b[6]), pair(b[8], b[9])
	year += century * 100
	if century < 0 || year < earliestYear || b[7] != b[4] || !validDate(month, dayOfMonth) {
		return Stamp{}, 0
	}
	i := 11
	switch {
	case string(b[10:13]) == " - ":
		i = 13
	case b[10] != 'T' && b[10] != ' ' && b[10] != '_':
		return Stamp{}, 0
	}
	s, n := withTime(b, i, Midnight(year, month, dayOfMonth), Dated)
	if n == 0 {
		return s, 0
	}
	offset, width := zone(b[n:])
	if width > 0 {
		s = s.inZone(offset)
	}
	return s, n + width
}

func parseSyslog(b []byte) (Stamp, int) {
	month := Month(b[:3])
	i := 4
	if b[i] == ' ' {
		i++
	}
	width := 2
	if b[i+1] == ' ' {
		width = 1
	}
	if b[i+width] != ' ' {
		return Stamp{}, 0
	}
	return yearless(b, i+width+1, month, digits(b, i, width))
}

func yearless(b []byte, i, month, dayOfMonth int) (Stamp, int) {
	if !validDate(month, dayOfMonth) {
		return Stamp{}, 0
	}
	return withTime(b, i, dayOfYear(month, dayOfMonth), Yearless)
}

// dayOfYear returns the seconds from the start of a leap year to a day's.
func dayOfYear(month, dayOfMonth int) float64 {
	const aLeapYear = 1972
	return Midnight(aLeapYear, month, dayOfMonth) - Midnight(aLeapYear, 1, 1)
}

// withTime reads hh:mm:ss and a fraction at b[i:], and adds them to midnight.
func withTime(b []byte, i int, midnight float64, form Form) (Stamp, int) {
	if len(b) < i+8 {
		return Stamp{}, 0
	}
	t := (*[8]byte)(b[i:])
	h, m, s := pair(t[0], t[1]), pair(t[3], t[4]), pair(t[6], t[7])
	if uint(h) > 23 || uint(m) > 59 || uint(s) > 60 || t[2] != ':' || t[5] != ':' {
		return Stamp{}, 0
	}
	seconds := midnight + float64(h*3600+m*60+s)
	i += 8
	// After a comma only milliseconds count, since it may as well end a cell.
	if i+1 < len(b) && b[i+1]-'0' < 10 && (b[i] == '.' || b[i] == ',' && isMillis(b[i+1:])) {
		c := cursor{b: b, i: i + 1}
		seconds += c.fraction()
		i = c.i
	}
	return Stamp{Seconds: seconds, Form: form}, i
}

func isMillis(b []byte) bool {
	return digits(b, 0, 3) >= 0 && (len(b) == 3 || b[3] == ' ' || b[3] == ']' || b[3] == ':' || b[3] == '+' || b[3] == 'Z')
}

// zone reads Z, +hh:mm or +hhmm, and returns its offset in seconds and its length.
func zone(b []byte) (float64, int) {
	switch {
	case len(b) > 0 && b[0] == 'Z':
		return 0, 1
	case len(b) < 5 || b[0] != '+' && b[0] != '-':
		return 0, 0
	}
	at := 3
	if b[3] == ':' {
		at = 4
	}
	h, m := digits(b, 1, 2), digits(b, at, 2)
	if h < 0 || h > furthestZone || m < 0 || m > 59 {
		return 0, 0
	}
	if b[0] == '-' {
		h, m = -h, -m
	}
	return float64(h*3600 + m*60), at + 2
}

// Month returns the number of an English three-letter month, or 0.
func Month(name []byte) int {
	const months = "JanFebMarAprMayJunJulAugSepOctNovDec"
	for m := range 12 {
		if string(name) == months[3*m:3*m+3] {
			return m + 1
		}
	}
	return 0
}

// Midnight returns the Unix time at which a day begins in UTC. It is time.Date at a tenth of the cost.
func Midnight(year, month, dayOfMonth int) float64 {
	if month <= 2 {
		year, month = year-1, month+12
	}
	days := year*365 + year/4 - year/100 + year/400 + (153*(month-3)+2)/5 + dayOfMonth - 719469
	return float64(days) * day
}

func validDate(month, dayOfMonth int) bool {
	return month >= 1 && month <= 12 && dayOfMonth >= 1 && dayOfMonth <= 31
}

// pair returns the number that two digits make, or one far below zero.
func pair(tens, units byte) int {
	if tens-'0' > 9 || units-'0' > 9 {
		return -10_000
	}
	return int(tens-'0')*10 + int(units-'0')
}

// digits returns the number in b[i:i+n], or -1.
func digits(b []byte, i, n int) int {
	if i+n > len(b) {
		return -1
	}
	v := 0
	for _, c := range b[i : i+n] {
		if c < '0' || c > '9' {
			return -1
		}
		v = v*10 + int(c-'0')
	}
	return v
}
