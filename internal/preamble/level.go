package preamble

import "tokscope/internal/record"

// A Level is how serious a line says that it is. Debug and trace lines count as Info.
type Level uint8

// The levels, in rising order.
const (
	None Level = iota
	Info
	Warning
	Error
)

// String returns the value for record.Level, or "".
func (l Level) String() string { return [...]string{"", record.Info, record.Warning, record.Error}[l] }

// levelNamed returns the level that a word names, in any case.
func levelNamed(word []byte) Level {
	var lower [len("information")]byte
	if len(word) < 3 || len(word) > len(lower) {
		return None
	}
	for i, c := range word {
		lower[i] = c | 0x20
	}
	switch string(lower[:len(word)]) {
	case "info", "inf", "information", "notice", "debug", "dbg", "debu", "trace", "trc", "verbose", "fine", "finer", "finest", "success":
		return Info
	case "warn", "warning", "wrn":
		return Warning
	case "error", "err", "erro", "fatal", "ftl", "fata", "critical", "crit", "severe", "panic", "alert", "emerg":
		return Error
	}
	return None
}

func levelOfLetter(c byte) Level {
	switch c {
	case 'V', 'D', 'I':
		return Info
	case 'W':
		return Warning
	case 'E', 'F':
		return Error
	}
	return None
}
