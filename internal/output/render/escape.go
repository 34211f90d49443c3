// Package render writes documents and tables for a terminal, for Markdown and for other programs.
// Whatever a log holds stays text in each: it starts no escape sequence, markup or formula.
package render

import (
	"strconv"
	"strings"
	"unicode"
)

// Printable returns s on one line, with nothing in it that a terminal would act on.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029':
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// markdown escapes s for a paragraph or a table cell.
func markdown(s string) string {
	s = Printable(s)
	var b strings.Builder
	for i, r := range s {
		switch {
		case r == '_' && i > 0 && i+1 < len(s) && isAlphanumeric(s[i-1]) && isAlphanumeric(s[i+1]):
			// Within a word it is no emphasis, and field names are full of it.
		case strings.ContainsRune("\\`*_[]<>|~&$", r),
			r == '#' && (i == 0 || i+1 < len(s) && isAlphanumeric(s[i+1])),
			i == 0 && (r == '-' || r == '+' || r == '=') && (len(s) == 1 || !isAlphanumeric(s[1])),
			r == ':' && strings.HasPrefix(s[i:], "://"),
			r == '.' && strings.HasSuffix(s[:i], "www"):
			b.WriteByte('\\')
		}
		b.WriteRune(r)
		if r == '@' && i+1 < len(s) && isAlphanumeric(s[i+1]) {
			b.WriteRune('\u200b') // or it would notify whoever has that name
		}
	}
	return b.String()
}

// SplitCode cuts a sentence at its backticks: the parts at odd places are code, such as an option.
// Where the backticks do not pair up, as in text from a log, it is one part.
func SplitCode(s string) []string {
	parts := strings.Split(s, "`")
	if len(parts)%2 == 0 || strings.Contains(s, "``") {
		return []string{s}
	}
	return parts
}

// markdownProse escapes a sentence, but keeps its code as code.
func markdownProse(s string) string {
	parts := SplitCode(s)
	for i, part := range parts {
		if i%2 == 0 {
			parts[i] = markdown(part)
		} else {
			parts[i] = Printable(part)
		}
	}
	return strings.Join(parts, "`")
}

func isAlphanumeric(c byte) bool { return c-'0' < 10 || (c|0x20)-'a' < 26 }

// spreadsheet keeps a spreadsheet from running s as a formula.
func spreadsheet(s string) string {
	s = Printable(s)
	if rest := strings.TrimLeft(s, " "); rest == "" || !strings.ContainsRune("=+-@", rune(rest[0])) {
		return s
	}
	if _, err := strconv.ParseFloat(s, 64); err == nil {
		return s
	}
	return "'" + s
}
