package serving

import (
	"bytes"
	"cmp"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// uvicornLevel reads the "INFO:     " that Uvicorn and TabbyAPI put before a message.
func uvicornLevel(b []byte) (level string, message []byte, ok bool) {
	word, message := dialect.Word(b)
	word, ok = bytes.CutSuffix(word, []byte(":"))
	if ok {
		level, ok = levelOf(word)
	}
	return level, message, ok
}

// uvicorn reads a line of the web server.
func (s *server) uvicorn(l *text.Line, stamp clock.Stamp, level string, message []byte) {
	if s.access(l, stamp, message) {
		return
	}
	if scan.HasPrefix(message, "Application startup complete") {
		s.warmingUp = s.warmsItself
		if s.warmingUp {
			s.reach(l, record.WarmingUp)
		} else {
			s.reach(l, record.Ready)
		}
	}
	s.message(l, stamp, level, message)
}

// access reads an access line, and reports whether the message was one. It has no duration, and mostly
// no time, for which that of the last line with one stands. A stream's is printed as the stream begins.
func (s *server) access(l *text.Line, stamp clock.Stamp, message []byte) bool {
	a, ok := dialect.ReadAccess(message)
	if !ok {
		return dialect.Has(message, " HTTP/1.")
	}
	if !a.Generates() || s.logsRequests && a.Status < 400 {
		return true
	}
	stamp = cmp.Or(stamp, s.lastStamp)
	d := s.sink.Draft(s.name, record.Request, l.Number)
	d.Scope = s.start(l)
	d.Cite(s.stampLine)
	d.Stamp(stamp)
	a.Fill(d)
	if s.warmingUp {
		d.Role, s.warmingUp = record.Warmup, false
	}
	if d.Status == record.OK {
		s.serves(l)
	}
	s.sink.Add(d)
	if a.Overloaded() {
		s.report(l, stamp, record.TopicOverloaded, message)
	}
	return true
}
