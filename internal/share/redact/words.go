package redact

import (
	"bytes"
	"strings"
)

// longestName bounds how far a rule looks ahead from one word, which keeps a pass linear. No host name is longer.
const longestName = 255

// findValues finds, in the line up to end, the values that their shape, their key or their place gives away.
func (p *pass) findValues(end int) {
	whole := p.line
	p.line = whole[:end]
	for i := p.findNested(0); i < end; {
		if n := escapeLen(p.line, i); n > 0 || !isWordByte(p.line[i]) {
			i += max(n, 1)
			continue
		}
		wordEnd := i
		for wordEnd < end && isWordByte(p.line[wordEnd]) {
			wordEnd++
		}
		i = max(wordEnd, p.findAtWord(i, wordEnd))
	}
	p.line = whole
}

// A rule looks at or just after the word line[i:end]. If it finds something, it returns where to go on; else 0.
type rule func(p *pass, i, end int) int

var rules = [...]rule{
	(*pass).findAccount, (*pass).findURL, (*pass).findAddress, (*pass).findPrefixedKey, (*pass).findInPath,
	(*pass).findAfterPhrase, (*pass).findKeyed, (*pass).findDomain, (*pass).findNCCLHost, (*pass).findKnownName,
}

func (p *pass) findAtWord(i, end int) int {
	for _, find := range rules {
		if next := find(p, i, end); next > 0 {
			return next
		}
	}
	return 0
}

// findKnownName finds a name that some other line gave away, also as a part of a longer word.
func (p *pass) findKnownName(i, end int) int {
	if len(p.names) == 0 || p.inPlace {
		return 0
	}
	for _, extra := range [...]string{"_.-", "_-", "_"} {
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
func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c >= 0x80 }
