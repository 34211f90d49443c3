package llamacpp

import (
	"encoding/json"
	"strings"

	"tokscope/internal/input/text"
)

const jsonOpening = `{"type":"log"`

// A jsonEntry is a line that --log-jsonl prints.
type jsonEntry struct {
	Micros  float64 `json:"time"` // since the logger started
	Level   string  `json:"level"`
	Message string  `json:"msg"`
}

// cutJSONL reads such a line. A router wraps each of its children's in one of its own, after the child's port.
func cutJSONL(b []byte) (entry jsonEntry, port string, ok bool) {
	if json.Unmarshal(b, &entry) != nil {
		return entry, "", false
	}
	var child jsonEntry
	port, inner, _ := strings.Cut(entry.Message, "] ")
	if strings.HasPrefix(inner, jsonOpening) && json.Unmarshal([]byte(inner), &child) == nil {
		return child, port + "] ", true
	}
	return entry, "", true
}

// readJSONL reads a line of --log-jsonl, whose message may hold several lines. It reports whether l was one.
func (s *source) readJSONL(l *text.Line, first *tool) bool {
	entry, port, ok := cutJSONL(l.Text)
	// Other programs print the same keys, but do not end each message with a newline.
	if !ok || !s.adjacent && !strings.HasSuffix(entry.Message, "\n") {
		return false
	}
	s.owner, s.known, s.adjacent = s.ownerOfCommon(first), true, true
	level := levelNamed([]byte(strings.ToUpper(entry.Level)))
	for part := range strings.Lines(entry.Message) {
		m := &s.m
		m.parse(l, []byte(port+strings.TrimRight(part, " \r\n")))
		if !m.clocked { // else a child that logs as text
			m.clock, m.clocked, m.level = entry.Micros/1e6, true, level
		}
		level = noLevel
		if owner := s.readMessage(m, first); owner != nil {
			s.owner = owner
		}
	}
	return true
}
