package llamacpp

import (
	"bytes"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// A speaker is the part of the server that a line names as its origin.
type speaker uint8

const (
	plain  speaker = iota // none: the library or a tool
	server                // "srv  FUNC: ", and the same with cmn, que and res
	slot                  // "slot FUNC: id  0 | task 7 | "
)

// A message is a line taken apart:
//
//	[34255] 0.07.631.911 I slot launch_slot_: id  1 | task 0 | processing task
//	port    clock    level speaker  function   slot      task   body
type message struct {
	line    *text.Line
	stamp   clock.Stamp
	port    int // of a router's child, or 0
	clock   float64
	clocked bool
	level   level
	tag     level // of a wrapper's "[INFO]"

	speaker    speaker
	slot, task int
	text       []byte // all that follows the level
	function   []byte
	body       []byte
}

// parse takes apart b, which is the text of l or a part of it.
func (m *message) parse(l *text.Line, b []byte) {
	*m = message{line: l, stamp: l.Time}
	b = scan.SkipSpace(b)
	for len(b) > 0 && b[0] == '.' { // the loader's dots, which end in no newline if it is interrupted
		b = b[1:]
	}
	if len(b) > 0 && b[0] == '[' {
		b = m.brackets(b)
	}
	seconds, n := elapsed(b)
	rest := scan.SkipSpace(b[n:])
	level := leadingLevel(rest)
	// LM Studio gives the clock a line of its own when it reads the server's output between the two.
	if n > 0 && (level != noLevel || len(rest) == 0 && precedesStudioHeader(l)) {
		m.clock, m.clocked, b = seconds, l.Number > 1 || !clockIsCut(l, seconds), rest
	}
	if level != noLevel {
		m.level, b = level, scan.SkipSpace(rest[1:])
	}
	m.text = b
	if !m.parseSpeaker(b) {
		m.function, m.body = cutFunction(b)
	}
}

// brackets reads a router's port, and the tags of llama-swap and LM Studio.
func (m *message) brackets(b []byte) []byte {
	for len(b) > 0 && b[0] == '[' {
		end := bytes.IndexByte(b[:min(len(b), 32)], ']')
		if end < 0 {
			break
		}
		inner := scan.SkipSpace(b[1:end])
		if port, n := scan.Int(inner); n == len(inner) && n >= 4 && n <= 5 {
			m.port = port
		} else if level := levelNamed(inner); level != noLevel {
			m.tag = level
		} else if stamp, n := clock.Parse(inner); n > 0 {
			m.stamp = stamp
		} else {
			break
		}
		b = scan.SkipSpace(b[end+1:])
	}
	return b
}

// A level is the letter that llama.cpp's logger prints. Unlike scan.Level it tells debugging lines apart, which may be dumps.
type level byte

const (
	noLevel      level = 0
	debugLevel   level = 'D'
	infoLevel    level = 'I'
	warningLevel level = 'W'
	errorLevel   level = 'E'
)

// levelNamed returns the level that a word in capitals names.
func levelNamed(name []byte) level {
	if string(name) == "VERB" {
		return debugLevel
	}
	if scan.LevelNamed(name) == scan.NoLevel || name[1] >= 'a' {
		return noLevel
	}
	return leadingLevel(name[:1])
}

// leadingLevel returns the level whose letter is the first word of b.
func leadingLevel(b []byte) level {
	if len(b) == 1 || len(b) > 1 && b[1] == ' ' {
		switch l := level(b[0]); l {
		case debugLevel, infoLevel, warningLevel, errorLevel:
			return l
		}
	}
	return noLevel
}

// elapsed reads the logger's clock, M.SS.mmm.uuu or MM:SS.cc.
func elapsed(b []byte) (seconds float64, width int) {
	minutes, n := scan.Int(b)
	if n == 0 || n > 9 || len(b) < n+len(":SS.cc I") {
		return 0, 0
	}
	whole, digits := scan.Int(b[n+1:])
	fraction, decimals := scan.Int(b[n+4:])
	if digits != 2 || b[n+3] != '.' && b[n+3] != ',' {
		return 0, 0
	}
	width = n + 4 + decimals
	micros := 0
	switch {
	case b[n] == ':' && decimals == 2:
		micros = fraction * 1e4
	case decimals == 3 && len(b) >= width+4:
		micros, digits = scan.Int(b[width+1:])
		if digits != 3 {
			return 0, 0
		}
		micros, width = micros+fraction*1e3, width+4
	default:
		return 0, 0
	}
	return float64((minutes*60+whole)*1e6+micros) / 1e6, width
}

// precedesStudioHeader reports whether the next line is a header of LM Studio's with no message.
func precedesStudioHeader(l *text.Line) bool {
	return l.Next() != nil && bytes.HasSuffix(l.Next().Text, []byte("[DEBUG]"))
}

// clockIsCut reports whether a log's first line seems to have lost the first digits of its minutes.
func clockIsCut(l *text.Line, seconds float64) bool {
	if l.Next() == nil {
		return false
	}
	const leastLost = 10 * 60 // seconds: the tens of the minutes
	next, _ := elapsed(l.Next().Text)
	return next-seconds >= leastLost
}

func (m *message) parseSpeaker(b []byte) bool {
	if len(b) < len("srv f:") {
		return false
	}
	switch string(b[:4]) {
	case "slot":
		return m.parseSlot(b[4:])
	case "srv ", "cmn ", "que ", "res ":
		function, body := cutFunction(scan.SkipSpace(b[4:]))
		if function == nil {
			return false
		}
		// The name is cut to 12 characters, and some messages repeat it in full.
		if inner, rest := cutFunction(body); bytes.HasPrefix(inner, function) {
			body = rest
		}
		m.speaker, m.function, m.body = server, function, body
		return true
	}
	return false
}

// parseSlot reads " FUNC: id  0 | task 7 | " or the compact "- 0 FUNC | task 7 | ".
func (m *message) parseSlot(b []byte) bool {
	const longestHead = 64
	bar, idAt := 1, 0
	if b[0] == '-' {
		idAt = 1
	}
	for end := min(len(b), longestHead); bar < end && b[bar] != '|'; bar++ {
		if b[bar] == ':' && idAt == 0 && bar+3 < end && string(b[bar:bar+4]) == ": id" {
			idAt = bar + len(": id")
		}
	}
	id, n := scan.Int(scan.SkipSpace(b[idAt:]))
	rest, ok := scan.Cut(b[bar:], "| task")
	if idAt == 0 || n == 0 || !ok {
		return false
	}
	task, n := scan.Int(rest)
	if n == 0 && scan.HasPrefix(rest, "-1") {
		task, n = noTask, len("-1")
	}
	body, ok := scan.Cut(rest[n:], "|")
	if ok && n > 0 {
		m.speaker, m.slot, m.task, m.body = slot, id, task, body
	}
	return m.speaker == slot
}

// cutFunction splits "name: body". Where there is no such name, the body is all of b.
func cutFunction(b []byte) (function, body []byte) {
	for i, c := range b[:min(len(b), 64)] {
		switch {
		case 'a' <= c && c <= 'z', c == '_':
		case c == ':' && i > 0 && (i+1 == len(b) || b[i+1] == ' ' || b[i+1] == '\t'):
			return b[:i], scan.SkipSpace(b[i+1:])
		case !scan.IsLetter(c) && !scan.IsDigit(c) && strings.IndexByte("()~-.", c) < 0:
			return nil, b
		}
	}
	return nil, b
}

// textAfter returns the next line that is not empty, or nothing.
func textAfter(l *text.Line) []byte {
	for next := range l.Ahead() {
		if len(next.Text) > 0 {
			return scan.SkipSpace(next.Text)
		}
	}
	return nil
}

// number reads the number at the start of b, which is an end of the line. It refuses one that
// runs to the end of a log that was cut, since digits may be missing.
func (m *message) number(b []byte) (float64, bool) {
	v, n := scan.Measure(b)
	if n == 0 || n >= len(b)-1 && (n == len(b) || b[n] == '.' || b[n] == ',') && m.line.Unended {
		return 0, false
	}
	return v, true
}

// after returns the number that follows the first of some phrases that the body holds.
func (m *message) after(phrases ...string) (float64, bool) {
	for _, phrase := range phrases {
		if rest, ok := scan.After(m.body, phrase); ok {
			return m.number(rest)
		}
	}
	return 0, false
}

// count is after for a whole number, and returns unknown if there is none.
func (m *message) count(phrases ...string) int {
	return toCount(m.after(phrases...))
}

// unknown stands for a count that the log did not give.
const unknown = -1

func toCount(v float64, ok bool) int {
	if !ok || v < 0 || v > 1e12 {
		return unknown
	}
	return int(v)
}

// starts reports whether the body begins with phrase, however it is padded.
func (m *message) starts(phrase string) bool {
	if len(m.body) == 0 || m.body[0] != phrase[0] {
		return false
	}
	_, ok := scan.Cut(m.body, phrase)
	return ok
}

// between returns what stands between the first left in b and the last right, or "".
func between(b []byte, left, right string) string {
	_, rest, _ := bytes.Cut(b, []byte(left))
	end := bytes.LastIndex(rest, []byte(right))
	return string(bytes.TrimSpace(rest[:max(end, 0)]))
}

func firstWord(b []byte) []byte {
	word, _ := dialect.Word(b)
	return word
}
