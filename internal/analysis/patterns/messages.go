package patterns

import (
	"tokscope/internal/input/preamble"
	"tokscope/internal/input/text"
)

// A Grouper sorts loose messages, such as a log's errors, into patterns as Find does a source's lines.
type Grouper struct{ m *miner }

// NewGrouper returns an empty Grouper.
func NewGrouper() *Grouper { return &Grouper{newMiner()} }

// Add takes the next message. Set numbers them from 1.
func (g *Grouper) Add(message []byte) {
	id := g.m.place(message)
	g.m.lines = append(g.m.lines, id)
	group := &g.m.groups[id]
	group.count++
	if group.count == 1 {
		group.first = len(g.m.lines)
	}
	if len(g.m.groups) == g.m.mergeAt {
		g.m.merge()
	}
}

// Set returns the patterns of the messages. The Grouper must not be used afterwards.
func (g *Grouper) Set() *Set {
	g.m.merge()
	return g.m.set()
}

// A Shaper takes the values out of single messages. Unlike a pattern, a shape never takes a plain word for a value.
type Shaper struct {
	phrase
	message []byte
}

// Read returns a hash that is the same for messages that differ only in their values.
// The message must not change while Words or Template is still to be called for it.
func (s *Shaper) Read(message []byte) uint64 {
	s.message = message
	return s.read(message)
}

// ReadLine is Read for the part of a line that its pattern describes.
func (s *Shaper) ReadLine(l *text.Line) uint64 { return s.Read(message(l, preamble.Read(l))) }

// Words returns a hash of each word of the last message that is no value.
func (s *Shaper) Words() []uint64 {
	var words []uint64
	for _, t := range s.tokens {
		if t.hash != wildcard {
			words = append(words, t.hash)
		}
	}
	return words
}

// Template returns the last message with a Wildcard for each value.
func (s *Shaper) Template() string {
	var template []byte
	done := int32(0)
	for _, t := range s.tokens {
		if t.hash == wildcard {
			template = append(append(template, s.message[done:t.from]...), Wildcard...)
			done = t.to
		}
	}
	return string(append(template, s.message[done:]...))
}

// Message returns the last message.
func (s *Shaper) Message() string { return string(s.message) }
