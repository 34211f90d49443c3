package llamacpp

import (
	"bytes"

	"tokscope/internal/model/scan"
)

var earlySlotTexts = []string{"is processing [", "released (", "in cache:", "kv cache rm -", "context shift -", "we have to evaluate"}

// isEarlySlotLine knows the first server's lines, such as "slot 0 is processing [task id: 2]", and takes them apart.
func (m *message) isEarlySlotLine() bool {
	rest, ok := bytes.CutPrefix(m.text, []byte("slot "))
	id, n := scan.Int(rest)
	rest = bytes.TrimLeft(rest[n:], " :")
	if !ok || n == 0 || !scan.HasAnyPrefix(rest, earlySlotTexts...) {
		return false
	}
	m.slot, m.body = min(id, maxSlots-1), rest
	return true
}

func (s *source) earlySlotLine(m *message) bool {
	if !m.isEarlySlotLine() {
		return false
	}
	r := s.runOf(m)
	if m.starts("is processing") {
		r.launch(m.slot, m.count("task id:"))
		return true
	}
	if m.slot >= len(r.slots) || r.slots[m.slot] == nil {
		return true
	}
	t := r.slots[m.slot]
	t.cite(r.now.line)
	switch {
	case m.starts("released"):
		r.takeUnslotted(t)
		r.release(t, m, unknown, false)
	case m.starts("kv cache rm"):
		t.resumeAt(m.count("["))
	case m.starts("context shift"):
		r.shift(t, m, m.count("n_discard ="))
	}
	return true
}

// takeUnslotted gives a task the block that was printed just before its release, while other slots were busy too.
func (r *run) takeUnslotted(t *task) {
	if unslotted := r.unslotted; unslotted != nil && !t.released && !t.timings.any() {
		t.timings, t.last, unslotted.timings = unslotted.timings, unslotted.last, block{}
		t.lines = append(t.lines, unslotted.lines...)
		r.flush(unslotted)
	}
}
