package patterns

import (
	"tokscope/internal/input/text"
	"tokscope/internal/model/scan"
)

// A Grouper sorts loose messages, such as a log's errors, into patterns as Find does a source's lines.
type Grouper struct{ m *miner }

// NewGrouper returns an empty Grouper.
func NewGrouper() *Grouper { return &Grouper{newMiner()} }

// Add takes the next message. Set numbers them from 1.
func (g *Grouper) Add(message []byte) { g.m.add(g.m.place(message), scan.NoLevel, len(g.m.lines)+1) }

// Set returns the patterns of the messages. The Grouper must not be used afterwards.
func (g *Grouper) Set() *Set { return g.m.set() }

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
func (s *Shaper) ReadLine(l *text.Line) uint64 {
	message, _ := messageOf(l)
	return s.Read(message)
}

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
