package redact

import (
	"bytes"
	"math/bits"
	"strings"
)

// longestName bounds how far a rule looks ahead from one word, which keeps a pass linear. No host name is longer.
const longestName = 255

// findValues finds, in the line up to end, the values that some of the rules give away. It reports whether any rule applied.
func (p *pass) findValues(end int, among ruleSet) (applied bool) {
	whole, line := p.line, p.line[:end]
	p.line = line
	applied = p.nested.depth > 0
	among = p.rulesForLine(among)
	for i := p.findNested(0); i < end && among != 0; {
		if !wordBytes[line[i]] {
			i += max(escapeLen(line, i), 1)
			continue
		}
		wordEnd := i
		for wordEnd < end && wordBytes[line[wordEnd]] {
			wordEnd++
		}
		next := 0
		fitting := among & ruleIndex.before[p.at(i-1)] & ruleIndex.first[line[i]] & ruleIndex.after[p.at(wordEnd)]
		for ; fitting != 0 && next == 0; fitting &= fitting - 1 {
			next = rules[bits.TrailingZeros16(uint16(fitting))].find(p, i, wordEnd)
		}
		applied = applied || next > 0
		i = max(wordEnd, next)
	}
	p.line = whole
	return applied
}

// findKnownName finds a name that some other line gave away, also as a part of a longer word.
func (p *pass) findKnownName(i, end int) int {
	for _, extra := range [...]string{"_.-", "_-", "_"} {
		if !p.nameStarts[p.line[i]] {
			break
		}
		if to := span(p.line, i, extra); (to > end || extra == "_") && p.hideIfKnown(i, to) {
			return to
		}
	}
	if bytes.IndexByte(p.line[i:end], '_') < 0 {
		return 0
	}
	for part := range bytes.SplitSeq(p.line[i:end], []byte("_")) {
		p.hideIfKnown(i, i+len(part))
		i += len(part) + 1
	}
	return 0
}

func (p *pass) hideIfKnown(from, to int) bool {
	if to == from || !p.nameStarts[p.line[from]] {
		return false
	}
	var buffer [longestName]byte
	k, known := p.names[string(appendLower(buffer[:0], p.line[from:to]))]
	if known {
		p.hide(from, to, k)
	}
	return known
}

func appendLower(dst, word []byte) []byte {
	for _, c := range word {
		switch {
		case c >= 0x80:
			return append(dst[:0], bytes.ToLower(word)...)
		case isLetter(c):
			c |= 0x20
		}
		dst = append(dst, c)
	}
	return dst
}

// escapeLen returns the length of a JSON escape at line[i:], whose letter starts no word.
func escapeLen(line []byte, i int) int {
	if line[i] == '\\' && i+2 < len(line) && line[i+1] == 'n' && !isLower(line[i+2]) {
		return 2
	}
	return 0
}

// span returns where the letters, digits and extra characters from line[i] end, less a final full stop.
func span(line []byte, i int, extra string) int {
	from, limit := i, min(len(line), i+longestName)
	for i < limit && (isLetter(line[i]) || isDigit(line[i]) || line[i] >= 0x80 || strings.IndexByte(extra, line[i]) >= 0) {
		i++
	}
	for i > from && line[i-1] == '.' {
		i--
	}
	return i
}

// at returns line[i], or 0 outside the line.
func (p *pass) at(i int) byte {
	if i < 0 || i >= len(p.line) {
		return 0
	}
	return p.line[i]
}

func hasPrefix(b []byte, s string) bool { return len(b) >= len(s) && string(b[:len(s)]) == s }
func hasSuffix(b []byte, s string) bool { return len(b) >= len(s) && string(b[len(b)-len(s):]) == s }

func isDigit(c byte) bool    { return c-'0' < 10 }
func isLower(c byte) bool    { return c-'a' < 26 }
func isLetter(c byte) bool   { return isLower(c | 0x20) }
func isSlash(c byte) bool    { return c == '/' || c == '\\' }
func isWordByte(c byte) bool { return wordBytes[c] }

var wordBytes = func() (set [256]bool) {
	for c := range set {
		set[c] = isLetter(byte(c)) || isDigit(byte(c)) || c == '_' || c >= 0x80
	}
	return set
}()
