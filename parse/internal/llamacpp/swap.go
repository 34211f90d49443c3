package llamacpp

import (
	"bytes"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// swapLine reads the lines of llama-swap, which passes its servers' output through with no tag.
func (s *source) swapLine(m *message) bool {
	b := m.text
	switch {
	case m.tag != noLevel && scan.HasPrefix(b, "Request ") && dialect.Has(b, ` HTTP/`), scan.HasPrefix(b, "[llama-swap] "):
		s.runOf(m).swapAccess(m)
	case m.tag != noLevel && scan.HasPrefix(b, "<") && dialect.Has(b, "> "):
		s.runOf(m).swapNotice(m)
	default:
		return false
	}
	return true
}

func (r *run) swapNotice(m *message) {
	name, notice, _ := bytes.Cut(m.text[1:], []byte("> "))
	level, topic := record.Warning, ""
	exited := dialect.Has(notice, "exited unexpectedly")
	switch {
	case scan.HasPrefix(notice, "Health check passed"):
		r.alias = string(name)
		if !r.loadTold {
			r.loaded(m.text, missing)
		}
		r.started = true
		r.reach(record.Ready)
		return
	case scan.HasPrefix(notice, "Unloading model"):
		level, topic = record.Info, record.TopicUnload
	case exited, m.tag == errorLevel, dialect.Has(notice, "health check timed out"):
		level = record.Error
	case m.tag != warningLevel:
		return
	}
	r.s.Add(r.event(level, topic, m.text, noTask))
	if exited || topic == record.TopicUnload {
		r.end(m.line.Number + 1)
	}
}

// swapAccess reads `Request IP "POST /v1/chat/completions HTTP/1.1" 200 781 "AGENT" 17.09s`.
func (r *run) swapAccess(m *message) {
	b := bytes.TrimPrefix(bytes.TrimPrefix(m.text, []byte("Request ")), []byte("[llama-swap] "))
	a, ok := dialect.ReadAccess(b)
	last := b[bytes.LastIndexByte(b, ' ')+1:]
	seconds, n := scan.Duration(last)
	if ok && n > 0 && bytes.HasSuffix(last, []byte("s")) {
		r.access(m, a, seconds)
	}
}
