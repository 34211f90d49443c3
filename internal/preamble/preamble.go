// Package preamble finds what a logger puts before a message: the time, the level, and the host,
// process and thread around them. It goes by shape alone and knows no program.
package preamble

import (
	"bytes"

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
		s.words(l.Time.Form == clock.Yearless && l.Stream == nil, l.Stream != nil)
	}
	if s.End > 0 {
		s.trailer()
	}
	return s.Preamble
}

type scanner struct {
	Preamble
	b []byte
}

// Bytes that part the words of a preamble.
var parts = [256]bool{' ': true, '\t': true, '|': true, '[': true, ']': true, '(': true, ')': true, '<': true, '>': true, ',': true, ';': true}

func isDigit(c byte) bool { return c-'0' < 10 }
func isLower(c byte) bool { return c-'a' < 26 }
func isUpper(c byte) bool { return c-'A' < 26 }

// words reads word after word until the level, or until they look like a message.
// After syslog's stamp, a host and a program come next.
func (s *scanner) words(syslog, named bool) {
	b := s.b
	plain, sinceStamp, numbers, depth := 0, 0, 0, 0
	for i, n := s.End, 0; n < mostWords && plain <= mostPlainWords; n++ {
		for ; i < len(b) && parts[b[i]]; i++ {
			if b[i] == '[' {
				depth++
			} else if b[i] == ']' {
				depth--
			}
		}
		if i == len(b) || b[i] == '"' {
			return
		}
		// Without this, the time in "closed at 10:00:00" would end a preamble.
		if (!s.Time.Present() || sinceStamp < 3 && plain < 2 && !named) && !inSentence(b[:i]) {
			if width, yearless := s.stamp(i); width > 0 {
				i += width
				s.End, syslog, sinceStamp, numbers = i, yearless && !isDigit(b[i-width]), 0, 0
				continue
			}
		}
		start, lower, digits := i, true, true
		for ; i < len(b) && !parts[b[i]]; i++ {
			lower, digits = lower && isLower(b[i]), digits && isDigit(b[i])
		}
		if s.Level == None && s.level(start, i, n == 0 || s.Time.Present() && sinceStamp == 0, numbers) {
			if s.Time.Present() {
				return
			}
			plain = mostPlainWords - 1 // the time may still follow
			continue
		}
		if b[i-1] == ':' && (i == len(b) || b[i] == ' ') && depth <= 0 {
			if syslog && sinceStamp > 0 && sinceStamp < 6 {
				s.End, syslog, named, sinceStamp, plain = i, false, true, 0, mostPlainWords
				continue
			}
			plain = max(plain, mostPlainWords-1)
		}
		if sinceStamp++; digits {
			numbers++
		} else {
			numbers = 0
		}
		if lower && depth <= 0 && !syslog {
			plain++
		}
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

// stamp reads a timestamp at b[i:]. The first in the text is the line's, unless a prefix gave a fuller one.
func (s *scanner) stamp(i int) (width int, yearless bool) {
	b := s.b[i:]
	if !isDigit(b[0]) && (len(b) < len("Jan 1 0:00") || !isUpper(b[0]) || b[3] != ' ' && b[3] != ',') {
		return 0, false
	}
	w, n := clock.Read(b)
	if n == 0 {
		stamp, width := clock.Unix(b)
		if width > 0 && (isLower(s.b[0]) || isLower(s.b[1])) && s.Level == None {
			width = 0 // after a word, ten digits are likelier a size or an id
		}
		if width == 0 && i > 0 {
			stamp, width = uptime(s.b[:i], b)
		}
		w, n = clock.Known(stamp), width
	}
	if n == 0 || n < len(b) && !parts[b[n]] && b[n] != ':' {
		return 0, false
	}
	if s.Spelt == nil && (w.Form() == clock.Dated || !s.Time.Present()) {
		s.Time, s.Spelt = w, b[:n]
	}
	return n, w.Form() == clock.Yearless
}

// uptime reads the seconds in a kernel's "[  12.345678]".
func uptime(before, b []byte) (clock.Stamp, int) {
	const decimals = 6
	end := bytes.IndexByte(b[:min(len(b), 16)], ']')
	if end < decimals+2 || b[end-decimals-1] != '.' || string(bytes.TrimRight(before, " ")) != "[" {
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
