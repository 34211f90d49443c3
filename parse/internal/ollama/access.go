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
	statusClientLeft = 499
	statusBusy       = 503
)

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
	seconds, n := dialect.Duration(cells[2])
	method, path := dialect.Word(cells[4])
	if stamp.Form == clock.None || status == 0 || n == 0 {
		return
	}
	stamp.Seconds -= s.localZone(l)
	s.tick(l, stamp)
	if string(method) != "POST" {
		return
	}
	if path = bytes.TrimPrefix(path, []byte(`"`)); bytes.ContainsAny(path, `"?`) {
		path = path[:bytes.IndexAny(path, `"?`)]
	}
	switch string(path) {
	case "/api/embed", "/api/embeddings", "/v1/embeddings":
		if s.load.unused() {
			s.load.used = true
		}
	case "/api/chat", "/api/generate", "/v1/chat/completions", "/v1/completions", "/v1/responses", "/v1/messages":
		d := s.request(l, stamp, status, seconds)
		d.PutBytes(s.sink.Name("path"), path)
		s.sink.Add(d)
	}
}

func (s *server) request(l *text.Line, stamp clock.Stamp, status int, seconds float64) *record.Draft {
	// The line names no model. The likeliest is the last one loaded for a reply, so its setup is
	// used; but several can be loaded at once, so the request is not given that model's name.
	if s.load.unused() {
		s.load.used, s.serving = true, s.load.scope
	}
	d := s.sink.Draft(serverName, record.Request, l.Number)
	if d.Scope = s.serving; d.Scope == nil {
		d.Scope = s.current(l)
	}
	s.stamp(d, stamp)
	at, _ := d.Num(record.TimeS)
	d.Set(record.StartS, at-seconds)
	d.Set(record.TotalS, seconds)
	d.PutNum(s.sink.Name("status"), float64(status))
	switch {
	case status == statusClientLeft:
		d.Status = record.Cancelled
	case status >= 400:
		d.Status = record.Failed
	}
	if status == statusBusy {
		busy := dialect.Event(s.sink, serverName, l, record.Warning, l.Text)
		busy.Scope = d.Scope
		s.stamp(busy, stamp)
		busy.SetText(record.Topic, record.TopicOverloaded)
		s.sink.Add(busy)
	}
	return d
}

// localZone returns the server's offset from UTC, from the entries before l or else those soon after it.
func (s *server) localZone(l *text.Line) float64 {
	if s.zoneKnown || s.timed {
		return s.zone
	}
	for next := range l.Ahead() {
		if e, ok := readEntry(next); ok && e.stamp.Form != clock.None {
			s.zone, s.zoneKnown = e.zone, true
			break
		}
	}
	return s.zone
}
