package jsondoc

import (
	"bytes"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/scan"
)

// startsValue reports whether b, the end of l, begins an object or an array of objects.
func startsValue(l *text.Line, b []byte) bool {
	switch rest := scan.SkipSpace(b[1:]); {
	case b[0] == '{' && len(rest) == 0:
		return nextStartsWith(l, `"'/`) || l.Next() == nil && len(l.Text) == 1
	case b[0] == '[' && len(rest) == 0:
		return nextStartsWith(l, "{[")
	case b[0] == '[':
		rest = bytes.TrimLeft(rest, "[ ")
		if len(rest) == 0 {
			return nextStartsWith(l, "{")
		}
		return rest[0] == '{' && startsValue(l, rest)
	}
	return startsObject(b)
}

func startsObject(b []byte) bool {
	rest := scan.SkipSpace(b[1:])
	return b[0] == '{' && len(rest) > 0 && (rest[0] == '"' || rest[0] == '\'' || string(rest) == "}")
}

// nextStartsWith reports whether the next line that is not blank begins with one of the characters.
func nextStartsWith(l *text.Line, characters string) bool {
	for next := range l.Ahead() {
		if b := scan.SkipSpace(next.Text); len(b) > 0 {
			return strings.IndexByte(characters, b[0]) >= 0
		}
	}
	return false
}

// isMember reports whether a line is `"name": value` among others of a printed object.
func isMember(l *text.Line, b []byte) bool {
	if b[0] != '"' {
		return false
	}
	end, _ := stringEnd(b)
	if end < 0 || !scan.HasPrefix(scan.SkipSpace(b[end+1:]), ":") {
		return false
	}
	return strings.IndexByte(",{[", b[len(b)-1]) >= 0 && nextStartsWith(l, `"{`) || nextStartsWith(l, "}")
}

// endsAsRow reports whether the members from l on are the end of one of an array's objects.
func endsAsRow(l *text.Line) bool {
	closed := false
	for next := range l.Ahead() {
		switch b := scan.SkipSpace(next.Text); {
		case len(b) == 0:
		case closed:
			return b[0] == '{' || b[0] == ']' || b[0] == ','
		case b[0] == '}':
			closed = true
		case b[len(b)-1] == '{' || b[len(b)-1] == '[':
			return false
		}
	}
	return false
}
