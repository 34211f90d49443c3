package text

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"tokscope/internal/model/scan"
)

const esc = 0x1b

// lineEnd returns the index of the first newline in b, or len(b), and whether the line needs
// more cleaning than a trim. It tests eight bytes at a time, as WebAssembly has no fast IndexByte.
func lineEnd(b []byte) (end int, dirty bool) {
	for i := 0; i < len(b); i++ {
		for ; i+8 <= len(b); i += 8 {
			w := binary.LittleEndian.Uint64(b[i:])
			if special := (w | (w - ' '*scan.Ones) | scan.Zeros(w^'['*scan.Ones)) & scan.Highs; special != 0 {
				i += bits.TrailingZeros64(special) / 8
				break
			}
		}
		if i == len(b) {
			break
		}
		switch c := b[i]; {
		case c == '\n':
			return i, dirty
		case c == '\r' && i+1 < len(b) && b[i+1] == '\n':
			return i + 1, dirty
		case c == '[' && colourLen(b[i:]) > 0, c >= 0x80, c < ' ' && c != '\t':
			if n := bytes.IndexByte(b[i:], '\n'); n >= 0 {
				return i + n, true
			}
			return len(b), true
		}
	}
	return len(b), dirty
}

// colourLen returns the length of a colour code less its ESC, such as "[1;32m", at the start of b, or 0.
// It leaves alone what only looks like one: "[5m]", "[12ms]", "[0m30s]".
func colourLen(b []byte) int {
	i := 1
	for i < len(b) && i < 24 && (isDigit(b[i]) || b[i] == ';') {
		i++
	}
	if i == 1 || i == len(b) || b[i] != 'm' {
		return 0
	}
	rest := bytes.TrimLeft(b[i+1:min(len(b), i+12)], "0123456789.")
	if len(rest) > 0 && (rest[0] == ']' || rest[0] == 's' && (len(rest) == 1 || !isLetter(rest[1]))) {
		return 0
	}
	return i + 1
}

// escapeSpellings are what is left of ESC after it passes through a pager, a journal or a clipboard.
var escapeSpellings = []string{"^[", `\u001b`, `\u001B`, `\x1b`, `\x1B`, `\033`, "#033", `\e`, "ESC", "←", "␛", "\uFFFD"}

// appendClean appends the line b to dst without escape sequences, control characters and
// spinner frames. It keeps tabs and carriage returns. A byte that is not UTF-8 becomes U+FFFD.
func appendClean(dst, b []byte) []byte {
	start := len(dst)
	// A colour that has lost its ESC is believed only at the start of a line, or beside a reset.
	coloured := len(b) > 0 && b[0] == '[' && colourLen(b) > 0 ||
		bytes.Contains(b, []byte("[0m")) || bytes.Contains(b, []byte("[39m"))
	for i := 0; i < len(b); {
		plain := i
		for i < len(b) && b[i] >= ' ' && b[i] < 0x7f && b[i] != '[' {
			i++
		}
		dst = append(dst, b[plain:i]...)
		if i == len(b) {
			break
		}
		switch c := b[i]; {
		case c == '[':
			n, spelled := colourLen(b[i:]), spelledEscape(dst[start:])
			if spelled > 0 && (bytes.HasPrefix(b[i:], []byte("[m")) || bytes.HasPrefix(b[i:], []byte("[K"))) {
				n = 2
			}
			if n > 0 && (coloured || spelled > 0) {
				dst, i = dst[:len(dst)-spelled], i+n
			} else {
				dst, i = append(dst, c), i+1
			}
		case c == esc:
			i += escapeLen(b[i:])
		case c == '\t' || c == '\r':
			dst, i = append(dst, c), i+1
		case c < 0x80:
			i++
		default:
			r, n := utf8.DecodeRune(b[i:])
			i += n
			switch {
			case r >= 0x2800 && r <= 0x28ff: // a spinner frame, with the space after it
				if i < len(b) && b[i] == ' ' {
					i++
				}
			case r == 0xa0 || r == 0x202f || r >= 0x2000 && r <= 0x200a:
				dst = append(dst, ' ')
			case r < 0xa0 || r == 0xfeff || r == 0x200b || r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069:
			default:
				dst = utf8.AppendRune(dst, r)
			}
		}
	}
	return dst
}

func spelledEscape(before []byte) int {
	for _, s := range escapeSpellings {
		if len(before) >= len(s) && string(before[len(before)-len(s):]) == s {
			return len(s)
		}
	}
	return 0
}

// escapeLen returns the length of the terminal escape sequence that starts b.
func escapeLen(b []byte) int {
	if len(b) < 2 {
		return 1
	}
	i := 2
	switch b[1] {
	case '[':
		for i < len(b) && b[i] >= 0x20 && b[i] < 0x40 {
			i++
		}
		if i < len(b) && b[i] >= 0x40 && b[i] < 0x7f {
			i++
		}
	case ']': // a window title or a link, ended by BEL or by the next sequence
		if n := bytes.IndexAny(b[2:], "\a\x1b"); n >= 0 {
			i += n
		}
	case '(', ')':
		i = min(3, len(b))
	default:
		if b[1] >= 0x7f || b[1] < ' ' {
			return 1
		}
	}
	return i
}

func trimEnd(b []byte) []byte {
	for n := len(b); n > 0 && (b[n-1] == ' ' || b[n-1] == '\r'); n-- {
		b = b[:n-1]
	}
	return b
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
