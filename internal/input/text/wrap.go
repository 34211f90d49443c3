package text

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"tokscope/internal/model/scan"
)

// JoinedMark stands, alone on a line, for a part of the line above it that has been joined to that.
// It keeps the numbers of the lines in a copy of a wrapped log.
const JoinedMark = "↩"

// A wrapping is how a terminal or a shell broke a source's long lines. Whether two lines are joined
// depends on those two alone, so a chunk can end between any that are not.
type wrapping struct {
	width   int
	byWords bool // it breaks between words, and not at the last column
	inBytes bool // it counted bytes, and not characters
	trimmed bool // the spaces before a break were dropped
	// starts holds the startKey of each line that was seen to begin an entry.
	starts map[string]bool
}

// widestGap is the most spaces that a trimmed break in a table's row is taken to have lost.
const widestGap = 32

// columns returns how wide a raw line was on the screen.
func (w *wrapping) columns(raw []byte) int {
	if _, dirty := lineEnd(raw); w.inBytes || !dirty {
		return len(raw)
	}
	return utf8.RuneCount(appendClean(nil, raw))
}

// isFull reports whether line is so long that next may be the rest of it.
func (w *wrapping) isFull(line, next []byte) bool {
	n := w.columns(line)
	switch {
	case n > w.width || n == 0 || len(next) == 0 || bytes.IndexByte(line, '\r') >= 0:
		return false
	case len(scan.SkipSpace(next)) == 0:
		return n == w.width && !w.trimmed
	case w.byWords && !w.trimmed && line[len(line)-1] != ' ':
		return n == w.width && bytes.IndexByte(scan.SkipSpace(line), ' ') < 0 // only a word as wide as the screen is cut
	case n == w.width:
		return true
	case w.trimmed && n > w.width-widestGap && (isOpenRow(line) || w.byWords && isPadded(line, next)):
		return true
	case !w.byWords:
		return w.trimmed && n == w.width-1
	case w.trimmed:
		return n+1+w.columns(firstWord(next)) > w.width
	}
	return n+w.columns(firstWord(next)) >= w.width
}

// isPadded reports whether a break lies where logs put runs of spaces, to line up their values.
func isPadded(line, next []byte) bool {
	return endsOpen(line) || next[0] == '=' && !isRule(next) || line[len(line)-1] == '|' && !startsWithBar(line) && !startsWithBar(next)
}

// endsOpen reports whether a line ends in a sign that more must follow.
func endsOpen(line []byte) bool {
	line = trimEnd(line)
	return len(line) > 0 && strings.IndexByte("=({/,", line[len(line)-1]) >= 0
}

// isRule reports whether b begins with a drawn line.
func isRule(b []byte) bool {
	return len(b) > 4 && strings.IndexByte("=-*#~", b[0]) >= 0 && bytes.Count(b[:4], b[:1]) == 4
}

// joins reports whether next is the rest of line.
func (w *wrapping) joins(line, next []byte) bool {
	switch {
	case !w.isFull(line, next):
		return false
	case isOpenRow(line) && startsWithBar(next):
		return true
	case line[len(line)-1] == '}' && scan.HasPrefix(next, `{"`):
		return false
	case isRule(line) && len(bytes.Trim(line, string(line[:1]))) == 0, isRule(next):
		return line[len(line)-1] == next[0] || isOpenRow(line) || bytes.HasSuffix(trimEnd(line), []byte("|"))
	}
	return !w.beginsEntry(line, next)
}

// gap returns the spaces that were lost between two lines that are joined.
func (w *wrapping) gap(line, next []byte) []byte {
	n := w.columns(line)
	if !w.byWords {
		return bytes.Repeat([]byte(" "), w.width-n)
	}
	lastWord := line[bytes.LastIndexByte(line, ' ')+1:]
	withinWord := n == w.width && len(lastWord)+len(firstWord(next)) > w.width && line[len(line)-1] != '}'
	atHyphen := len(lastWord) > 1 && lastWord[len(lastWord)-1] == '-' && isLetter(lastWord[len(lastWord)-2])
	if !w.trimmed || withinWord || atHyphen {
		return nil
	}
	return []byte(" ")
}

// firstWord returns b up to the end of its first word.
func firstWord(b []byte) []byte {
	start := len(b) - len(scan.SkipSpace(b))
	if end := bytes.IndexByte(b[start:], ' '); end >= 0 {
		return b[:start+end]
	}
	return b
}

const bars = "|│┃"

func isBar(r rune) bool { return r == '|' || r == '│' || r == '┃' }

func startsWithBar(b []byte) bool {
	r, _ := utf8.DecodeRune(scan.SkipSpace(b))
	return isBar(r)
}

// isOpenRow reports whether b is a part of a table's row that its closing bar has not ended.
func isOpenRow(b []byte) bool {
	last, _ := utf8.DecodeLastRune(trimEnd(b))
	return !isBar(last) && bytes.Count(b, []byte("|"))+bytes.Count(b, []byte("│"))+bytes.Count(b, []byte("┃")) > 1
}

// beginsEntry reports whether the raw line after line begins as the entries of this log, or of logs in general, do.
func (w *wrapping) beginsEntry(line, raw []byte) bool {
	b := cleanStart(raw)
	if len(scan.SkipSpace(b)) == 0 {
		return false
	}
	// A break within a word leaves many a fragment that looks like a function's name.
	return w.starts[startKey(b)] || hasLoggersHeader(b) || w.byWords && hasFunctionName(b) && !endsOpen(line)
}

// cleanStart returns enough of a raw line, cleaned, to tell how it begins.
func cleanStart(raw []byte) []byte {
	const enough = 128
	start := raw[:min(len(raw), enough)]
	if _, dirty := lineEnd(start); dirty {
		return appendClean(nil, start)
	}
	return start
}

var entryStarts = []string{"time=", "[GIN", "Traceback (", `  File "`, "At line:", "+ ~", "```", "$ ", ">>> "}

func hasLoggersHeader(b []byte) bool {
	for _, start := range entryStarts {
		if scan.HasPrefix(b, start) {
			return true
		}
	}
	word := bytes.Trim(firstWord(b), "[]:")
	isLevel := scan.LevelNamed(word) != scan.NoLevel && len(word) > 3 && bytes.Equal(word, bytes.ToUpper(word))
	isElapsed := len(word) >= len("0.00.000.000") && startKey(word) == "0.0.0.0"
	return isLevel || isElapsed || b[0] != '>' && b[0] != '`' && PrefixLen(b) > 0
}

// hasFunctionName reports whether b begins as "load_tensors: " or "I srv" does.
func hasFunctionName(b []byte) bool {
	name, isLabel := bytes.CutSuffix(firstWord(b), []byte(":"))
	if len(name) == 1 && strings.IndexByte("IWED", name[0]) >= 0 && len(b) > 2 { // llama.cpp's level
		return true
	}
	return isLabel && bytes.IndexByte(name, '_') > 0 && isLetter(name[0]) && !bytes.ContainsAny(name, `"',=`)
}

// startKey returns how a line begins: its first word or two, up to any value, with each number as 0.
func startKey(b []byte) string {
	const shortest, longest = 4, 12
	key := make([]byte, 0, longest)
	for i := 0; i < len(b) && len(key) < longest; i++ {
		c := b[i]
		if isDigit(c) {
			c = '0'
		}
		if i > 0 && (c == '0' || c == ' ') && key[len(key)-1] == c {
			continue
		}
		key = append(key, c)
		if c == '=' || (c == ',' || c == ':') && len(key) > 2 || string(key) == "0: " || c == ' ' && len(key) >= shortest {
			break
		}
	}
	return string(key)
}

// continues reports whether the raw line next belongs to the line above it.
func (s *splitter) continues(line, next []byte) bool {
	return string(next) == JoinedMark || s.wrap != nil && s.wrap.joins(line, next)
}

// cutLine cuts the first raw line from b, without what ends it.
func cutLine(b []byte) (line, rest []byte) {
	line, rest, _ = bytes.Cut(b, []byte("\n"))
	return bytes.TrimSuffix(line, []byte("\r")), rest
}

// rejoin cuts the first line from b together with those that continue it, and returns how many they were.
func (s *splitter) rejoin(b []byte) (joined, rest []byte, count int) {
	line, rest := cutLine(b)
	joined = line[:len(line):len(line)]
	for count = 1; len(rest) > 0; count++ {
		next, after := cutLine(rest)
		if !s.continues(line, next) {
			break
		}
		if string(next) != JoinedMark {
			joined = append(append(joined, s.wrap.gap(line, next)...), next...)
		}
		line, rest = next, after
	}
	return joined, rest, count
}

// lastBreak returns where the last whole line of b that continues no other begins, or 0.
func (s *splitter) lastBreak(b []byte) int {
	start := bytes.LastIndexByte(b[:max(bytes.LastIndexByte(b, '\n'), 0)], '\n') + 1
	for start > 0 {
		before := bytes.LastIndexByte(b[:start-1], '\n') + 1
		line, _ := cutLine(b[before:])
		next, _ := cutLine(b[start:])
		if !s.continues(line, next) {
			break
		}
		start = before
	}
	return start
}
