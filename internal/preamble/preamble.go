// Package preamble finds what a logger puts before a message: the time, the level, and the host,
// process and thread around them. It goes by shape alone and knows no program.
package preamble

import (
	"bytes"
	"strings"

	"tokscope/internal/clock"
	"tokscope/internal/text"
)

// A Preamble is the start of one line.
type Preamble struct {
	Time  clock.Written
	Spelt []byte // Time as written, unless it was peeled as a prefix
	Level Level
	End   int // where the message begins in Line.Text
}

const (
	mostWords      = 12 // in a preamble
	mostPlainWords = 3  // with only lower-case letters; more make a sentence
)

// Read returns the preamble of l.
func Read(l *text.Line) Preamble {
	s := scanner{b: l.Text, Preamble: Preamble{Time: clock.Known(l.Time)}}
	if len(s.b) == 0 || s.b[0] == '{' {
		return s.Preamble
	}
	if start := len(l.Full) - len(l.Text); start > 0 && l.Time.Form != clock.None && isDigit(l.Full[max(start-2, 0)]) {
		if stamp, n := clock.Amend(l.Time, l.Full[start-1:]); n > 0 {
			s.Time, s.End = clock.Known(stamp), n-1
		}
	}
	if !s.glog() {
		named := l.Stream != nil && l.Time.Form != clock.None
		s.left, s.leads, s.wantsStamp, s.syslog = mostWords, true, true, l.Time.Form == clock.Yearless && !named
		if named {
			s.sinceStamp, s.left = 2, mostWords/2
		}
		s.words()
	}
	if s.End > 0 {
		s.trailer()
	}
	return s.Preamble
}

type scanner struct {
	Preamble
	b []byte

	left       int  // words that may still be read
	plain      int  // lower-case words so far
	sinceStamp int  // words since the last timestamp
	numbers    int  // numbers in a row just before
	depth      int  // of square brackets
	leads      bool // the next word is the first of the line, or after its time or its program
	wantsStamp bool
	syslog     bool // a host and a program come next
}

// What a byte says about its word. Those with none of these part the words of a preamble.
const (
	lowerByte = 1 << iota
	digitByte
	upperByte
	colonByte
	otherByte
)

var classes = func() (t [256]uint8) {
	for i := range t {
		switch c := byte(i); {
		case isLower(c):
			t[i] = lowerByte
		case isDigit(c):
			t[i] = digitByte
		case isUpper(c):
			t[i] = upperByte
		case c == ':':
			t[i] = colonByte
		case strings.IndexByte(" \t|[]()<>,;", c) < 0:
			t[i] = otherByte
		}
	}
	return t
}()

func isDigit(c byte) bool { return c-'0' < 10 }
func isLower(c byte) bool { return c-'a' < 26 }
func isUpper(c byte) bool { return c-'A' < 26 }

// words reads word after word until the level, or until they look like a message.
func (s *scanner) words() {
	for i := s.End; s.left > 0 && s.plain <= mostPlainWords; s.left-- {
		if i = s.skip(i); i == len(s.b) || s.b[i] == '"' {
			return
		}
		if end := s.stamp(i); end > i {
			i = end
			continue
		}
		b, start, seen := s.b, i, uint8(0)
		for ; i < len(b) && classes[b[i]] != 0; i++ {
			seen |= classes[b[i]]
		}
		mayBeLevel := s.Level == None && seen&(lowerByte|upperByte) != 0 &&
			(seen&colonByte != 0 || seen&digitByte == 0 && levelInitials[b[start]|0x20])
		switch {
		case !mayBeLevel || !s.level(start, i):
			s.pass(i, seen)
		case s.Time.Present():
			return
		default:
			s.plain, s.leads = mostPlainWords-1, false // the time may still follow
		}
	}
}

// skip returns where the next word begins.
func (s *scanner) skip(i int) int {
	for b := s.b; i < len(b) && classes[b[i]] == 0; i++ {
		if b[i] == '[' {
			s.depth++
		} else if b[i] == ']' {
			s.depth--
		}
	}
	return i
}

// pass takes note of a word that is neither a time nor a level, and ends at b[end].
func (s *scanner) pass(end int, seen uint8) {
	if s.leads = false; s.b[end-1] == ':' && (end == len(s.b) || s.b[end] == ' ') && s.depth <= 0 {
		if s.syslog && s.sinceStamp > 0 && s.sinceStamp < 6 { // the host and the program end here
			s.End, s.syslog, s.wantsStamp, s.leads, s.plain = end, false, false, true, mostPlainWords
			return
		}
		s.plain = max(s.plain, mostPlainWords-1)
	}
	if s.sinceStamp++; seen == digitByte {
		s.numbers++
	} else {
		s.numbers = 0
	}
	if seen == lowerByte && s.depth <= 0 && !s.syslog {
		s.plain++
	}
}

// inSentence reports whether what comes after before is the object of a preposition or follows an article.
func inSentence(before []byte) bool {
	n := len(before)
	if n < 4 || before[n-1] != ' ' || !isLower(before[n-2]) {
		return false
	}
	switch string(before[bytes.LastIndexByte(before[:n-1], ' ')+1 : n-1]) {
	case "at", "on", "since", "until", "from", "to", "by", "of", "is", "in", "for", "before", "after", "an", "the", "no", "with", "as", "was":
		return true
	}
	return false
}

// stamp reads any timestamp at b[i:], and returns where it ends. The first in the text is the
// line's, unless a prefix gave one and it has no date.
func (s *scanner) stamp(i int) int {
	b := s.b[i:]
	if !s.wantsStamp || s.Time.Present() && (s.sinceStamp > 2 || s.plain > 1) ||
		!isDigit(b[0]) && (len(b) < len("Jan 1 0:00") || !isUpper(b[0]) || b[3] != ' ' && b[3] != ',') {
		return i
	}
	w, n := clock.Read(b)
	complete := n > len("2006.01.02") && w.Form() == clock.Dated
	if n == 0 {
		w, n = s.bareSeconds(i)
	}
	if n == 0 || n < len(b) && classes[b[n]]&^colonByte != 0 || inSentence(s.b[:i]) {
		return i
	}
	if s.Spelt == nil && (w.Form() == clock.Dated || !s.Time.Present()) {
		s.Time, s.Spelt = w, b[:n]
	}
	s.End, s.wantsStamp, s.syslog = i+n, !complete, w.Form() == clock.Yearless && !isDigit(b[0])
	s.leads, s.sinceStamp, s.numbers = true, 0, 0
	return s.End
}

// bareSeconds reads a Unix time or an uptime at b[i:].
func (s *scanner) bareSeconds(i int) (clock.Written, int) {
	stamp, n := clock.Unix(s.b[i:])
	if n == 0 {
		stamp, n = uptime(s.b[:i], s.b[i:])
	} else if (isLower(s.b[0]) || isLower(s.b[1])) && s.Level == None {
		n = 0 // after a word, ten digits are likelier a size or an id
	}
	return clock.Known(stamp), n
}

// uptime reads the seconds in a kernel's "[  12.345678]".
func uptime(before, b []byte) (clock.Stamp, int) {
	const decimals = 6
	if len(before) == 0 || before[0] != '[' || len(bytes.TrimRight(before, " ")) > 1 {
		return clock.Stamp{}, 0
	}
	end := bytes.IndexByte(b[:min(len(b), 16)], ']')
	if end < decimals+2 || b[end-decimals-1] != '.' {
		return clock.Stamp{}, 0
	}
	micros := 0.0
	for i, c := range b[:end] {
		if isDigit(c) {
			micros = micros*10 + float64(c-'0')
		} else if i != end-decimals-1 {
			return clock.Stamp{}, 0
		}
	}
	return clock.Stamp{Seconds: micros / 1e6, Form: clock.TimeOfDay}, end
}

// glog reads "I0102 15:04:05.123456 1234 file.go:56] ".
func (s *scanner) glog() bool {
	b := s.b
	if len(b) < len("I0102 15:04:05") || !isDigit(b[1]) || levelOfLetter(b[0]) == None {
		return false
	}
	var w clock.Written
	var n int
	if b[5] == ' ' {
		var spelt [32]byte
		spelt[0], spelt[1], spelt[2] = b[1], b[2], '-'
		stamp, width := clock.Parse(spelt[:3+copy(spelt[3:], b[3:])])
		w, n = clock.Known(stamp), width-1
	} else {
		w, n = clock.Read(b[1:])
	}
	if n <= 0 {
		return false
	}
	s.Time, s.Spelt, s.Level, s.End = w, b[1:1+n], levelOfLetter(b[0]), 1+n
	if i := bytes.IndexByte(b[:min(len(b), 120)], ']'); i > s.End {
		s.End = i + 1
	}
	return true
}

// trailer passes over the punctuation, and any thread in brackets, between the preamble and the message.
func (s *scanner) trailer() {
	b, i := s.b, s.End
	for thread := s.Level != None; i < len(b); i++ {
		switch c := b[i]; {
		case c == '[' && thread:
			end := bytes.Index(b[i:min(len(b), i+160)], []byte("] "))
			if thread = false; end < 0 {
				s.End = i
				return
			}
			i += end
		case c == ' ' || c == '\t' || c == ']' || c == ')' || c == '>' || c == '|' || c == ':' || c == ',':
		case c != '-' || i+1 < len(b) && b[i+1] != ' ' && b[i+1] != '-':
			s.End = i
			return
		}
	}
	s.End = i
}
