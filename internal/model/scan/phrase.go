package scan

import (
	"bytes"
)

// HasPrefix reports whether b begins with s.
func HasPrefix[T Chars](b T, s string) bool { return len(b) >= len(s) && string(b[:len(s)]) == s }

// SkipSpace returns b without its leading spaces and tabs.
func SkipSpace(b []byte) []byte { return b[spaceEnd(b, 0):] }

// spaceEnd returns the index of the first byte from i on that is no space or tab.
func spaceEnd(b []byte, i int) int {
	for i < len(b) && (b[i] == ' ' || b[i] == '\t') {
		i++
	}
	return i
}

// Cut reports whether b begins with phrase, and returns what follows. Padding varies between
// versions and pastes, so a space in phrase matches any number of spaces, or none, and the spaces
// before and after it are skipped.
func Cut(b []byte, phrase string) (rest []byte, ok bool) {
	at := spaceEnd(b, 0)
	for i := range len(phrase) {
		switch c := phrase[i]; {
		case c == ' ':
			at = spaceEnd(b, at)
		case at < len(b) && b[at] == c:
			at++
		default:
			return b, false
		}
	}
	return b[spaceEnd(b, at):], true
}

// After is Cut for the first place in b where phrase stands. The phrase must not begin with a space.
func After(b []byte, phrase string) (rest []byte, ok bool) {
	for from := b; ; from = from[1:] {
		i := bytes.IndexByte(from, phrase[0])
		if i < 0 {
			return b, false
		}
		from = from[i:]
		rest, ok = Cut(from, phrase)
		if ok {
			return rest, true
		}
	}
}

// Contains reports whether phrase stands in b, by the rules of Cut.
func Contains(b []byte, phrase string) bool {
	_, ok := After(b, phrase)
	return ok
}

// MeasureAfter returns the Measure that follows phrase in b.
func MeasureAfter(b []byte, phrase string) (float64, bool) {
	rest, ok := After(b, phrase)
	v, n := Measure(rest)
	return v, ok && n > 0
}

// IntAfter returns the Int that follows phrase in b.
func IntAfter(b []byte, phrase string) (int, bool) {
	rest, ok := After(b, phrase)
	v, n := Int(rest)
	return v, ok && n > 0
}

// Trim returns b without the spaces and tabs at its ends.
func Trim(b []byte) []byte {
	for len(b) > 0 && (b[len(b)-1] == ' ' || b[len(b)-1] == '\t') {
		b = b[:len(b)-1]
	}
	return SkipSpace(b)
}

// Lower copies text into buffer in lower case. It returns nothing if text does not fit.
func Lower[T Chars](buffer []byte, text T) []byte {
	if len(text) > len(buffer) {
		return nil
	}
	for i := range len(text) {
		c := text[i]
		if c-'A' < 26 {
			c += 'a' - 'A'
		}
		buffer[i] = c
	}
	return buffer[:len(text)]
}

// HasAnyPrefix reports whether b begins with one of the prefixes, none of which is empty.
func HasAnyPrefix(b []byte, prefixes ...string) bool {
	for _, s := range prefixes {
		if len(b) >= len(s) && b[0] == s[0] && string(b[:len(s)]) == s {
			return true
		}
	}
	return false
}

// HasAnySuffix reports whether b ends with one of the suffixes, none of which is empty.
func HasAnySuffix(b []byte, suffixes ...string) bool {
	for _, s := range suffixes {
		if at := len(b) - len(s); at >= 0 && b[at] == s[0] && string(b[at:]) == s {
			return true
		}
	}
	return false
}

// HasFullWidth reports whether b may hold the full-width forms that an East Asian input method types for digits and brackets.
func HasFullWidth(b []byte) bool {
	const firstByte = 0xEF // of each of them in UTF-8
	return bytes.IndexByte(b, firstByte) >= 0
}

// Narrow returns a copy of a cell with ASCII for its full-width forms.
func Narrow(cell []byte) []byte {
	return bytes.Map(func(r rune) rune {
		if r >= '！' && r <= '～' {
			return r - '！' + '!'
		}
		return r
	}, cell)
}

// Quoted returns what stands between the quote that b begins with and its end, with escapes as written.
// It reports whether the text was closed; if not, it runs to the end of b.
func Quoted(b []byte) (text []byte, closed bool) {
	for i := 1; i < len(b); i++ {
		switch b[i] {
		case '\\':
			i++
		case b[0]:
			return b[1:i], true
		}
	}
	return b[1:], false
}
