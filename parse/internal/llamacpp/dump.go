package llamacpp

import (
	"bytes"

	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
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

// longestDumps are in lines.
var longestDumps = [...]int{template: 1000, example: 60, document: 100_000, debug: 200}

func newDump(kind dumpKind) dump { return dump{kind: kind, depth: 1, left: longestDumps[kind]} }

func (r *run) beginDump(m *message) {
	r.dump = dump{}
	switch {
	case m.level == debugLevel:
		r.dump = newDump(debug)
	case !m.starts("chat template"):
	case dialect.HasAny(m.body, "example_format: '", "chat_example: '"):
		if !closesExample(m.body) {
			r.dump = newDump(example)
		}
	case dialect.Has(m.body, "chat_template:"):
		r.dump = newDump(template)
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
	d.left--
	if d.left < 0 || m.tag != noLevel || m.isOwn() || d.kind != document && m.line.Marks != 0 && m.unwrap(m.text) ||
		d.kind == debug && !prefixFollows(m) {
		*d = dump{}
		return false
	}
	if d.kind == document {
		d.follow(m.line.Text)
		return true
	}
	if dialect.Has(m.text, "example_format: '") {
		*d = newDump(example)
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
		next.parse(l, l.Text)
		if next.level != noLevel {
			return true
		}
	}
	return false
}
