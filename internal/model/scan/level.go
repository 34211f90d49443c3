package scan

// A Level is how serious a line says that it is. Debug and trace lines count as Info.
type Level uint8

// The levels, in rising order.
const (
	NoLevel Level = iota
	Info
	Warning
	Error
)

// String returns the value for a record's level field, or "".
func (l Level) String() string { return [...]string{"", "info", "warning", "error"}[l] }

// LevelNamed returns the level that a word names, in any letter case.
func LevelNamed[T Chars](word T) Level {
	var lower [len("informational")]byte
	switch string(Lower(lower[:], word)) {
	case "info", "inf", "information", "informational", "notice", "debug", "dbg", "debu", "trace", "trc", "trac",
		"verbose", "vrb", "fine", "finer", "finest", "success":
		return Info
	case "warn", "warning", "wrn":
		return Warning
	case "error", "err", "erro", "fatal", "ftl", "fata", "critical", "crit", "severe", "panic", "pani", "dpanic",
		"alert", "emerg", "emergency":
		return Error
	}
	return NoLevel
}

// MayBeginLevel reports whether some level's name begins with c, which spares most words a closer look.
func MayBeginLevel(c byte) bool { return levelInitials[c|0x20] }

var levelInitials = [256]bool{
	'a': true, 'c': true, 'd': true, 'e': true, 'f': true, 'i': true, 'n': true, 'p': true, 's': true, 't': true, 'v': true, 'w': true,
}

// LevelOfLetter returns the level that glog, logcat or llama.cpp write as one capital.
func LevelOfLetter(c byte) Level {
	switch c {
	case 'V', 'D', 'I':
		return Info
	case 'W':
		return Warning
	case 'E', 'F':
		return Error
	}
	return NoLevel
}

// LevelOfNumber returns the level that pino and Bunyan write as a number.
func LevelOfNumber(v float64) Level {
	switch v {
	case 10, 20, 30:
		return Info
	case 40:
		return Warning
	case 50, 60:
		return Error
	}
	return NoLevel
}

// LevelOfPriority returns the level of a syslog priority, with or without its facility.
func LevelOfPriority(priority int) Level {
	const severities, facilities, warning = 8, 24, 4
	switch severity := priority % severities; {
	case priority < 0 || priority >= severities*facilities:
		return NoLevel
	case severity < warning:
		return Error
	case severity == warning:
		return Warning
	}
	return Info
}

// LevelOfStatus returns the level of an HTTP status. Only the server's own faults are errors.
func LevelOfStatus(status int) Level {
	switch {
	case status < 100 || status > 599:
		return NoLevel
	case status >= 500:
		return Error
	}
	return Info
}
