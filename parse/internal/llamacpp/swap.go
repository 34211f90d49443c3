package llamacpp

import (
	"bytes"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// swapLine reads the lines of llama-swap, which passes its servers' output through with no tag.
func (s *source) swapLine(m *message) bool {
	b := m.text
	switch {
	case m.tag != 0 && scan.HasPrefix(b, "Request ") && has(b, ` HTTP/`), scan.HasPrefix(b, "[llama-swap] "):
		s.runOf(m).swapAccess(m)
	case m.tag != 0 && scan.HasPrefix(b, "<") && has(b, "> "):
		s.runOf(m).swapNotice(m)
	default:
		return false
	}
	return true
}

func (r *run) swapNotice(m *message) {
	name, notice, _ := bytes.Cut(m.text[1:], []byte("> "))
	level, topic := record.Warning, ""
	switch {
	case scan.HasPrefix(notice, "Health check passed"):
		r.alias = string(name)
		if !r.loadTold {
			r.loaded(m.text, missing)
		}
		r.started = true
		return
	case scan.HasPrefix(notice, "Unloading model"):
		level, topic = record.Info, record.TopicUnload
	case has(notice, "exited unexpectedly") && !r.crashed:
		level, topic = record.Error, record.TopicCrash
	case m.tag == 'E', has(notice, "health check timed out"):
		level = record.Error
	case m.tag != 'W':
		return
	}
	r.s.Add(r.event(level, topic, m.text, noTask))
	if topic != "" {
		r.end(m.line.Number + 1)
	}
}

// swapAccess reads `Request IP "POST /v1/chat/completions HTTP/1.1" 200 781 "AGENT" 17.09s`.
// It is a request only where the server's own lines are not in the log.
func (r *run) swapAccess(m *message) {
	b := m.text
	generates := has(b, `"POST `) && (has(b, "completion") || has(b, "/v1/messages") || has(b, "/v1/responses") || has(b, "/infill"))
	_, rest, _ := bytes.Cut(b, []byte(" HTTP/"))
	status, hasStatus := scan.IntAfter(rest, `"`)
	last := b[bytes.LastIndexByte(b, ' ')+1:]
	seconds, n := scan.Duration(last)
	if !generates || !hasStatus || n == 0 || !bytes.HasSuffix(last, []byte("s")) {
		return
	}
	if len(r.slots) > 0 || r.loose != nil {
		if status >= 500 {
			r.s.Add(r.event(record.Error, "", b, noTask))
		}
		return
	}
	d := r.draft(serverFormat, record.Request, r.now)
	if status >= 400 {
		d.Status = record.Failed
	}
	d.Set(record.TotalS, seconds)
	d.Put("http_status", record.Num(float64(status)))
	r.s.Add(d)
}
