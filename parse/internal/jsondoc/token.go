package jsondoc

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

const (
	// maxString is how much of a string is kept. Longer ones are prompts, replies and pictures.
	maxString = 64 << 10
	arenaSize = 32 << 10
)

// stringEnd returns the index of the quote that closes the string at b[0], or -1, and whether the
// string can be used as it stands.
func stringEnd(b []byte) (end int, plain bool) {
	quote := b[0]
	plain = true
	for i := 1; i < len(b); i++ {
		switch c := b[i]; {
		case c == quote:
			return i, plain && i <= maxString
		case c == '\\':
			plain = false
			i++
		case c >= utf8.RuneSelf:
			plain = false
		}
	}
	return -1, false
}

// unescape appends the text of a string's body, in valid UTF-8.
func unescape(out, body []byte) []byte {
	body = body[:min(len(body), maxString)]
	for len(body) > 0 {
		r, n := utf8.DecodeRune(body)
		if r == '\\' && len(body) > 1 {
			r, n = escaped(body)
		}
		out, body = utf8.AppendRune(out, r), body[n:]
	}
	return out
}

func escaped(b []byte) (rune, int) {
	if i := strings.IndexByte(`nrtbf"'/\`, b[1]); i >= 0 {
		return rune("\n\r\t\b\f\"'/\\"[i]), 2
	}
	r, ok := hexRune(b)
	if !ok {
		return '\\', 1 // as in a Windows path that nobody escaped
	}
	if low, ok := hexRune(b[6:]); ok && utf16.IsSurrogate(r) {
		return utf16.DecodeRune(r, low), 12
	}
	return r, 6
}

func hexRune(b []byte) (rune, bool) {
	if len(b) < 6 || b[0] != '\\' || b[1] != 'u' {
		return 0, false
	}
	v, err := strconv.ParseUint(string(b[2:6]), 16, 16)
	return rune(v), err == nil
}

// An arena makes strings with one allocation for many. They stay valid, so an engine may keep them.
type arena struct{ block strings.Builder }

func (a *arena) text(b []byte) string {
	if a.block.Cap()-a.block.Len() < len(b) {
		a.block = strings.Builder{}
		a.block.Grow(max(arenaSize, len(b)))
	}
	start := a.block.Len()
	a.block.Write(b)
	return a.block.String()[start:]
}

func endsWord(c byte) bool { return c <= ' ' || c == ',' || c == '}' || c == ']' }

// wordValue reads a value that has no quotes and is not a plain number.
func wordValue(word []byte) (record.Value, bool) {
	switch string(word) {
	case "true", "True":
		return record.Flag(true), true
	case "false", "False":
		return record.Flag(false), true
	case "null", "None", "NaN", "nan", "-nan", "Infinity", "-Infinity", "inf", "-inf", "undefined":
		return record.Value{}, true
	}
	if _, inner, ok := bytes.Cut(word, []byte("(")); ok && scan.HasPrefix(word, "np.") { // np.float64(1.5)
		word = bytes.TrimSuffix(inner, []byte(")"))
	}
	if scan.IsLongInteger(word) {
		return record.Integer(string(word)), true
	}
	v, n := scan.Float(word)
	if n == 0 || n < len(bytes.TrimSuffix(word, []byte("."))) {
		return record.Value{}, scan.IsBlank(word) || scan.NumeralLen(word) == len(word) && n == 0 // too large for a float64
	}
	return record.Num(v), true
}
