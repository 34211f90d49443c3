package preamble

import (
	"bytes"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/scan"
)

// stamp reads any timestamp at b[i:], and returns where it ends. The first in the text is the
// line's, unless a prefix gave one. Only a bare time of day there gives way to a date.
func (s *scanner) stamp(i int) int {
	b := s.b[i:]
	if !s.wantsStamp || s.Time.Present() && (s.sinceStamp > 2 || s.plain > 1) ||
		!scan.IsDigit(b[0]) && (len(b) < len("Jan 1 0:00") || !isUpper(b[0]) || b[3] != ' ' && b[3] != ',') {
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
	if s.plain > 0 && n == len("2006-01-02") && b[4] == '-' {
		return i // a bare date after a word is what the line speaks of
	}
	if s.Spelt == nil && (w.Form() == clock.Dated && s.Time.Form() == clock.TimeOfDay || !s.Time.Present()) {
		s.Time, s.Spelt = w, b[:n]
	}
	s.End, s.wantsStamp, s.syslog = i+n, !complete, w.Form() == clock.Yearless && !scan.IsDigit(b[0])
	s.leads, s.sinceStamp, s.numbers = true, 0, 0
	return s.End
}

// bareSeconds reads a Unix time or an uptime at b[i:].
func (s *scanner) bareSeconds(i int) (clock.Written, int) {
	stamp, n := clock.Unix(s.b[i:])
	if n == 0 {
		stamp, n = uptime(s.b[:i], s.b[i:])
	} else if (isLower(s.b[0]) || isLower(s.b[1])) && s.Level == scan.NoLevel {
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
		if scan.IsDigit(c) {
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
	if len(b) < len("I0102 15:04:05") || !scan.IsDigit(b[1]) || scan.LevelOfLetter(b[0]) == scan.NoLevel {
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
	s.Time, s.Spelt, s.Level, s.End = w, b[1:1+n], scan.LevelOfLetter(b[0]), 1+n
	if i := bytes.IndexByte(b[:min(len(b), 120)], ']'); i > s.End {
		s.End = i + 1
	}
	return true
}
