// Package format is what a format must provide, and what it is given.
//
// Each line is offered to the engines' readers and then to the general ones, until one claims it.
// The general JSON and table readers in turn offer each object and each header to the engines,
// so a format that is only JSON or a table with known names has no syntax of its own.
package format

import (
	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
)

// A Format is one entry of a family's table.
type Format struct {
	Name  string // as in the records' format field and -as
	Title string // as people call it
	// How says how to get such a log, Reads what is read from it, and Means what its numbers
	// mean, each in a sentence or two with commands in backticks. The start screen shows the
	// first, and docs/formats.md all three.
	How, Reads, Means string
	// Traits are all that later stages may know of the format.
	Traits record.Traits
	// Marks wake an engine's LineReader, which sleeps so that other logs do not pay for it. It
	// gets every line if a mark is in the first 256 KiB, else every line from the first mark on.
	// Each has at least MinMark bytes and no two spaces together.
	Marks []string
	// New returns the reader for one source. It is a LineReader, an ObjectReader,
	// a TableReader, or several of them.
	New func(*Sink) Reader
}

// MinMark is the length of the shortest mark.
const MinMark = 8

// FaultMark is the bit of Line.Marks for a line that has a mark of some failure.
const FaultMark = 1 << 63

// A Reader reads what one instance printed in one source.
//
// A snapshot of a growing source is made by closing a deep copy of the readers. So a reader's state holds no closure
// or method value, and no pointer into the middle of a struct or a slice; and it compares no pointer with a package's own.
type Reader interface {
	// Close adds the records that are still open, as the source has ended.
	Close()
}

// A LineReader reads lines.
type LineReader interface {
	Reader
	// Line reports whether l is the format's. A reader is not shown the lines that an earlier one
	// claimed. An empty line belongs to none, and is shown only to the general readers.
	Line(l *text.Line) bool
}

// A BlankReader is an engine's reader to which empty lines matter.
type BlankReader interface {
	Blank(l *text.Line)
}

// An Observer sees every line of a source, whichever reader claims it.
type Observer interface {
	Reader
	// Observe is called after l has been offered to the readers. by is the traits of the
	// structured format that claimed it, or nil where it is empty, plain text or unknown.
	Observe(l *text.Line, by *record.Traits)
	// Faults returns the failures that the lines tell of.
	Faults() []record.Fault
}

// A PieceReader can stream a line over text.MaxLine.
type PieceReader interface {
	// Piece reports whether it takes the piece.
	Piece(l *text.Line) bool
}

// An ObjectReader reads JSON objects.
type ObjectReader interface {
	Reader
	// Object reports whether o is the format's. It is offered each top-level object, each object
	// in a top-level array, and each "data: {...}" event. o is valid only during the call.
	// Every object of a large log comes by, so refuse a foreign one with a look-up or two.
	Object(o *JSON) bool
}

// A HeaderReader reads tables, whatever their separators.
type HeaderReader interface {
	Reader
	// Header returns a reader for the table's rows, or nil if the header is not the format's.
	Header(h Header) RowReader
}

// A RowReader reads the rows of one table.
type RowReader interface {
	// Row reads a row, which may have fewer or more cells than the header.
	// The slice is valid only during the call.
	Row(cells []string, l *text.Line)
}

// A Header is a table's first row. Cells, here and in rows, have no quotes and no outer spaces.
type Header struct {
	Cells []string
	Line  int
}

// Engines asks each engine's reader in turn.
type Engines interface {
	// OfferObject reports whether some engine took o.
	OfferObject(o *JSON) bool
	// OfferHeader returns an engine's reader for a table's rows, or nil.
	OfferHeader(h Header) RowReader
}

// A Sink is where the readers of one instance of a source put what they read.
type Sink struct {
	*record.Builder
	// Meanings is the user's corrections for the general readers; see view.Reading.
	Meanings map[string]string
	// Engine says that the marks of some engine have been seen.
	Engine bool
	// Engines is for the general JSON and table readers to ask first.
	Engines
	// Credited is the format that CreditTo named for the line being read.
	Credited string

	shared []any
}

// CreditTo counts the line being claimed as another format's, as where one engine runs inside another.
func (s *Sink) CreditTo(format string) { s.Credited = format }

// Shared returns the instance's one value of type T, in which readers that work together keep their state.
// It begins as the zero T.
func Shared[T any](s *Sink) *T {
	for _, v := range s.shared {
		if state, ok := v.(*T); ok {
			return state
		}
	}
	state := new(T)
	s.shared = append(s.shared, state)
	return state
}
