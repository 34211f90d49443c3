package llamacpp

import (
	"encoding/json"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/scan"
)

// A jsonEntry is a line that --log-jsonl prints.
type jsonEntry struct {
	Micros  float64 `json:"time"` // since the logger started
	Level   string  `json:"level"`
	Message string  `json:"msg"`
}

// readJSONL reads a line of --log-jsonl, whose message may hold several lines. It reports whether l was one.
func (s *source) readJSONL(l *text.Line, first *tool) bool {
	var entry jsonEntry
	if !scan.HasPrefix(l.Text, `{"type":"log"`) || json.Unmarshal(l.Text, &entry) != nil {
		return false
	}
	s.owner, s.known, s.adjacent = s.ownerOfCommon(first), true, true
	level := levelNamed([]byte(strings.ToUpper(entry.Level)))
	for part := range strings.Lines(entry.Message) {
		m := &s.m
		m.parse(l, []byte(strings.TrimRight(part, " \r\n")))
		m.clock, m.clocked, m.level = entry.Micros/1e6, true, level
		level = 0
		if owner := s.readMessage(m, first); owner != nil {
			s.owner = owner
		}
	}
	return true
}
