package keyvalue

import (
	"bytes"
	"strings"

	"tokscope/internal/model/scan"
)

// value reads the value of key k at b[start:], which may be padded, quoted or bracketed, and returns
// where it ends.
func (s *splitter) value(b []byte, start int, k int32) int {
	if padded := scan.SkipSpace(b[start:]); len(padded) < len(b)-start {
		if _, n := scan.Float(padded); n > 0 {
			start = len(b) - len(padded)
		}
	}
	if start < len(b) && (b[start] == '"' || b[start] == '\'') {
		end, escaped := quoteEnd(b, start)
		body := b[start+1 : end]
		if escaped {
			body = unescape(body[:0], body)
		}
		s.pairs, s.open = append(s.pairs, pair{Start: int32(start + 1), End: int32(start + 1 + len(body)), Column: k}), false
		return min(end+1, len(b))
	}
	end := bareEnd(b, start)
	s.pairs, s.open = append(s.pairs, pair{Start: int32(start), End: int32(end), Column: k}), end > start
	for end < len(b) && strings.IndexByte(")]}", b[end]) >= 0 {
		end, s.open = end+1, false
	}
	return end
}

// quoteEnd returns the index of the closing quote, or the line's length if it is missing.
func quoteEnd(b []byte, start int) (end int, escaped bool) {
	for end = start + 1; end < len(b) && b[end] != b[start]; end++ {
		if b[end] == '\\' {
			escaped = true
			end++
		}
	}
	return min(end, len(b)), escaped
}

// bareEnd finds the end of a value that may hold a list, as in sizes=[1, 2] and engines=a,b.
func bareEnd(b []byte, start int) int {
	depth := 0
	for i := start; i < len(b); i++ {
		switch c := b[i]; {
		case scan.IsLetter(c) || c-'-' <= ':'-'-':
		case c == '(' && depth == 0 && i > start && scan.IsDigit(b[i-1]), (c == ' ' || c == '\t') && (depth == 0 || i-start > 200):
			return i
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			if depth--; depth < 0 {
				return i
			}
		case depth == 0 && separators[c] && (i+1 == len(b) || separators[b[i+1]] || startsPair(b[i+1:])):
			return i
		}
	}
	return len(b)
}

func startsPair(b []byte) bool {
	for i, c := range b[:min(len(b), longestKey)] {
		if separators[c] {
			break
		}
		if c == '=' {
			return isName(b[:i])
		}
	}
	return false
}

// unescape appends a quoted value's text, which is never longer, so out may be b[:0].
func unescape(out, b []byte) []byte {
	for {
		before, after, ok := bytes.Cut(b, []byte(`\`))
		out = append(out, before...)
		if !ok || len(after) == 0 {
			return out
		}
		if i := strings.IndexByte(`nt"'\`, after[0]); i >= 0 {
			out, b = append(out, "\n\t\"'\\"[i]), after[1:]
		} else {
			out, b = append(out, '\\'), after
		}
	}
}
