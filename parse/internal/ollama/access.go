package ollama

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

const (
	// leavingLines is how far above its access line the server says that a client has left.
	leavingLines = 12
	// abortedRequest is printed once for each request, whereas a load that is given up is told in several lines.
	abortedRequest = "request due to client closing"
)

// departures are the clients that have left, and whose access lines are still to come.
type departures struct{ count, line, usedAt int }

func (d *departures) add(e *entry) {
	if !d.near(e.line.Number) || !dialect.Has(e.message, abortedRequest) {
		d.count = 0
	}
	d.count++
	d.line, d.usedAt = e.line.Number, e.line.Number
}

func (d *departures) near(line int) bool { return d.count > 0 && line-d.usedAt <= leavingLines }

// access reads `[GIN] 2025/02/25 - 02:15:20 | 200 | 19.3s | 127.0.0.1 | POST "/api/chat"`, printed as a request ends.
func (s *server) access(l *text.Line, b []byte) {
	var cells [5][]byte
	rest, _ := scan.Cut(b, "[GIN]")
	for i := range cells {
		cells[i], rest, _ = bytes.Cut(rest, []byte("|"))
		cells[i] = bytes.TrimSpace(cells[i])
	}
	stamp, _ := clock.Parse(cells[0])
	status, _ := scan.Int(cells[1])
	seconds, n := scan.Duration(cells[2])
	method, path := dialect.Word(cells[4])
	if stamp.Form == clock.None || status == 0 || n == 0 {
		dialect.Unread(s.sink, l, "An access line of Ollama")
		return
	}
	local := s.entryStamp(l)
	stamp.Seconds, stamp.Zone, stamp.Zoned = stamp.Seconds-60*float64(local.Zone), local.Zone, local.Zoned
	s.tick(l, stamp)
	a := dialect.Access{Client: cells[3], Method: method, Path: bytes.Trim(path, "\"`"), Status: status}
	switch {
	case a.Generates():
		s.request(l, stamp, a, seconds)
	case a.Embeds() && s.load.unused():
		s.load.used = true
		s.load.scope.Cite(l.Number)
	}
}

// request adds the request of an access line, as one with what its runner said of it.
func (s *server) request(l *text.Line, stamp clock.Stamp, a dialect.Access, seconds float64) {
	var d *record.Draft
	run := s.answerRun(seconds)
	if run != nil {
		d = run.draft
	} else {
		d = s.sink.Draft(serverName, record.Request, l.Number)
	}
	// The line names no model. The likeliest is the last one loaded for a reply, so its setup is
	// used; but several can be loaded at once, so the request is not given that model's name.
	if s.load.unused() {
		s.load.used, s.serving = true, s.load.scope
		if load := s.serving.Setup().LoadS; load > 0 && load <= seconds {
			d.Set(record.LoadS, load)
		}
	}
	scope := s.serving
	if scope == nil {
		scope = s.current(l)
	}
	d.Scope = scope
	s.stamp(d, stamp)
	d.Set(record.TotalS, seconds)
	dialect.SetStart(d)
	a.Fill(d)
	d.PutBytes(s.sink.Name("path"), a.Path)
	if d.Status == record.OK {
		dialect.Reach(scope.Setup(), record.Ready, l.Number)
	}
	if s.left.near(l.Number) && !a.Overloaded() {
		d.Cite(s.left.line)
		d.Status = record.Cancelled
		s.left.count, s.left.usedAt = s.left.count-1, l.Number
	}
	switch {
	case run != nil && (run.ended || len(s.runs) > 1):
		s.flushRuns(len(s.runs) - 1)
	case run == nil && (s.host.Runner == nil || !s.host.Runner.Answer(d, l)):
		s.sink.Add(d)
	}
	if a.Overloaded() {
		busy := dialect.Event(s.sink, serverName, l, scope, record.Warning, l.Text)
		s.stamp(busy, stamp)
		busy.SetText(record.Topic, record.TopicOverloaded)
		s.sink.Add(busy)
	}
}

// entryStamp returns the time of the last entry before l, or else of one soon after it.
func (s *server) entryStamp(l *text.Line) clock.Stamp {
	if s.timed {
		return s.lastStamp
	}
	for next := range l.Ahead() {
		if e, ok := readEntry(next); ok && e.stamp.Form != clock.None {
			s.lastStamp = e.stamp
			break
		}
	}
	return s.lastStamp
}
