// Package preamble finds what a logger puts before a message: the time, the level, and the host,
// process and thread around them. It goes by shape alone and knows no program.
package preamble

import (
	"bytes"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/scan"
)

// A Preamble is the start of one line.
type Preamble struct {
	Time  clock.Written
	Spelt []byte // Time as written, unless it was peeled as a prefix
	Level scan.Level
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
	if start := len(l.Full) - len(l.Text); start > 0 && l.Time.Form != clock.None && scan.IsDigit(l.Full[max(start-2, 0)]) {
		if stamp, n := clock.Amend(l.Time, l.Full[start-1:]); n > 0 {
			s.Time, s.End = clock.Known(stamp), n-1
		}
	}
	s.priority()
	if !s.glog() {
		named := l.Stream != nil && l.Time.Form != clock.None
		s.left, s.leads, s.wantsStamp, s.syslog = mostWords, true, true, l.Time.Form == clock.Yearless && !named
		if named {
			s.sinceStamp, s.left = 2, mostWords/2
		}
		s.words()
	}
	if s.structured {
		s.skipSyslogHeader()
	} else if s.End > 0 {
		s.trailer()
		s.End += nginxIDs(s.b[s.End:])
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
	structured bool // the line is in the form of RFC 5424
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
		case scan.IsDigit(c):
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

func isLower(c byte) bool { return c-'a' < 26 }
func isUpper(c byte) bool { return c-'A' < 26 }

// words reads word after word until the level, or until they look like a message.
func (s *scanner) words() {
	for i := s.End; s.left > 0 && s.plain <= mostPlainWords; s.left-- {
		i = s.skip(i)
		if i == len(s.b) || s.b[i] == '"' {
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
		mayBeLevel := s.Level == scan.NoLevel && seen&(lowerByte|upperByte) != 0 &&
			(seen&colonByte != 0 || seen&digitByte == 0 && scan.MayBeginLevel(b[start]))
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
		switch b[i] {
		case '[':
			s.depth++
		case ']':
			s.depth--
		}
	}
	return i
}

// pass takes note of a word that is neither a time nor a level, and ends at b[end].
func (s *scanner) pass(end int, seen uint8) {
	s.leads = false
	if s.b[end-1] == ':' && (end == len(s.b) || s.b[end] == ' ') && s.depth <= 0 {
		if s.syslog && s.sinceStamp > 0 && s.sinceStamp < 6 { // the host and the program end here
			s.End, s.syslog, s.wantsStamp, s.leads, s.plain = end, false, false, true, mostPlainWords
			return
		}
		s.plain = max(s.plain, mostPlainWords-1)
	}
	s.sinceStamp++
	if seen == digitByte {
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

// trailer passes over the punctuation, and any thread in brackets, between the preamble and the message.
func (s *scanner) trailer() {
	b, i := s.b, s.End
	for thread := s.Level != scan.NoLevel; i < len(b); i++ {
		switch c := b[i]; {
		case c == '[' && thread:
			end := bytes.Index(b[i:min(len(b), i+160)], []byte("] "))
			thread = false
			if end < 0 {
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

// nginxIDs returns the length of the "31#31: *7 " that nginx puts before a message, or 0: its process, thread and connection.
func nginxIDs(b []byte) int {
	_, process := scan.Int(b)
	if process == 0 || !scan.HasPrefix(b[process:], "#") {
		return 0
	}
	_, thread := scan.Int(b[process+1:])
	n := process + 1 + thread
	if thread == 0 || !scan.HasPrefix(b[n:], ": ") {
		return 0
	}
	n += len(": ")
	if scan.HasPrefix(b[n:], "*") {
		_, connection := scan.Int(b[n+1:])
		n = len(b) - len(scan.SkipSpace(b[n+1+connection:]))
	}
	return n
}
