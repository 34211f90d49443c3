package llamacpp

import (
	"bytes"

	"tokscope/internal/model/scan"
)

// A dump is a message of several lines, of which only the first has a prefix.
type dump struct {
	kind  dumpKind
	depth int // of a document
	left  int // lines, so that a dump whose end was cut off does not swallow the rest of the paste
}

type dumpKind uint8

const (
	noDump   dumpKind = iota
	template          // a chat template, up to its example
	example           // the example dialogue, up to its closing quote
	document          // indented JSON, up to its closing brace
	debug             // a debugging message, up to the next prefix
)

func (r *run) beginDump(m *message) {
	r.dump = dump{}
	switch {
	case m.level == debugLevel:
		r.dump = dump{kind: debug, left: 200}
	case !m.starts("chat template"):
	case has(m.body, "example_format: '") || has(m.body, "chat_example: '"):
		if !closesExample(m.body) {
			r.dump = dump{kind: example, left: 60}
		}
	case has(m.body, "chat_template:"):
		r.dump = dump{kind: template, left: 1000}
	}
}

func closesExample(b []byte) bool {
	return bytes.HasSuffix(b, []byte("'")) && !bytes.HasSuffix(b, []byte(": '"))
}

// inDump reports whether an unprefixed line continues a dump.
func (s *source) inDump(m *message) bool {
	p := s.find(m.line.Stream, m.port)
	if p == nil || p.run.dump.kind == noDump {
		return false
	}
	d := &p.run.dump
	if d.left--; d.left < 0 || m.tag != noLevel || m.isOwn() || d.kind != document && m.line.Marks != 0 && m.unwrap(m.text) ||
		d.kind == debug && !prefixFollows(m) {
		*d = dump{}
		return false
	}
	if d.kind == document {
		d.follow(m.line.Text)
		return true
	}
	if has(m.text, "example_format: '") {
		*d = dump{kind: example, left: 60}
	}
	if d.kind == example && closesExample(m.text) {
		*d = dump{}
	}
	return true
}

// follow counts the brackets at the ends of a document's line, where no string can hold them.
func (d *dump) follow(b []byte) {
	b = scan.SkipSpace(b)
	if len(b) == 0 {
		return
	}
	if b[0] == '}' || b[0] == ']' {
		d.depth--
	}
	if last := b[len(b)-1]; last == '{' || last == '[' {
		d.depth++
	}
	if d.depth <= 0 {
		*d = dump{}
	}
}

func prefixFollows(m *message) bool {
	var next message
	for l := range m.line.Ahead() {
		if next.parse(l, l.Text); next.level != noLevel {
			return true
		}
	}
	return false
}
