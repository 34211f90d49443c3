package text

import (
	"bytes"
	"slices"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/scan"
)

// A grepStyle says what grep put before each line.
type grepStyle struct {
	named, numbered bool
	severalFiles    bool
}

// cut returns the file's name and the line's number in such a prefix of b, and its length, or 0.
// Lines of context have dashes where matches have colons.
func (g grepStyle) cut(b []byte) (name []byte, number, width int) {
	if g.named {
		for width < len(b) && b[width] != ':' && b[width] != ' ' && (b[width] != '-' || !isLogName(b[:width])) {
			width++
		}
		if width == len(b) || b[width] == ' ' || !isLogName(b[:width]) {
			return nil, 0, 0
		}
		name = b[:width]
		width++
	}
	if g.numbered {
		var digits int
		number, digits = scan.Int(b[width:])
		width += digits
		if digits == 0 || width == len(b) || b[width] != ':' && b[width] != '-' {
			return nil, 0, 0
		}
		width++
	}
	return name, number, width
}

// peel returns b without grep's prefix. Each of several files is an instance.
func (g grepStyle) peel(l *Line, b []byte) []byte {
	if string(b) == grepGap {
		return b[len(b):]
	}
	name, _, width := g.cut(b)
	if g.severalFiles {
		l.Instance = name
	}
	return b[width:]
}

var logExtensions = []string{".log", ".txt", ".out", ".err", ".jsonl", ".json", ".csv", ".md", "/syslog", "/messages"}

// isLogName tells a log's name from that of a source file, which a compiler puts before its messages in the same way.
func isLogName(name []byte) bool {
	name = bytes.TrimRight(bytes.TrimSuffix(name, []byte(".gz")), "0123456789.")
	return slices.ContainsFunc(logExtensions, func(ext string) bool { return bytes.HasSuffix(name, []byte(ext)) })
}

// learnGrep returns the style of the prefix that nearly all lines have, or the zero style.
func learnGrep(lines []Line) grepStyle {
	for _, g := range []grepStyle{{named: true, numbered: true}, {named: true}, {numbered: true}} {
		var first []byte
		total, fitting, last := 0, 0, 0
		for i := range lines {
			b := lines[i].Text
			if len(b) == 0 || string(b) == grepGap {
				continue
			}
			total++
			name, number, width := g.cut(b)
			if width == 0 || !g.named && (number <= last || beginsWithClock(b)) {
				continue
			}
			if fitting == 0 {
				first = name
			}
			fitting++
			last = number
			g.severalFiles = g.severalFiles || !bytes.Equal(name, first)
		}
		if fitting*5 >= total*4 && (fitting > 1 || fitting > 0 && g.named) {
			return g
		}
	}
	return grepStyle{}
}

// grepGap stands between the stretches of lines that grep shows with their context.
const grepGap = "--"

// beginsWithClock tells "10:15:00 text" and "2026-03-02" from a line's number, which a clock may in turn follow.
func beginsWithClock(b []byte) bool {
	_, n := clock.Read(b)
	_, digits := scan.Int(b)
	_, afterNumber := clock.Parse(b[digits+1:])
	minutes, width := scan.Int(b[digits+1:])
	isMinutes := digits <= 2 && width == 2 && minutes < 60
	return (n > 0 || isMinutes) && afterNumber == 0 || b[digits] == '-' && digits+1 < len(b) && isDigit(b[digits+1]) && afterNumber == 0
}
