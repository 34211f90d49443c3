package ingest

import (
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/parse/internal/failure"
	"tokscope/parse/internal/format"
)

// An instance is the readers of one pod, container or host. It offers each line, object and table to them in turn.
type instance struct {
	name     string
	sink     *format.Sink
	engines  []*slot // by bit of Line.Marks; nil where the user chose another format
	general  []*slot
	fallback []*slot
	observer format.Observer
	headings headings

	lastLine, lineBefore int

	awake    []*slot
	objects  []*slot
	previous *slot // the general reader of the last line, which may be within a block
	current  *slot // the general reader now running, whose lines an engine may take over
}

// A slot is one format's reader, and the number of lines that it knew.
type slot struct {
	name    string
	traits  record.Traits
	reader  format.Reader
	lines   format.LineReader
	objects format.ObjectReader
	claimed int
}

func newInstance(name string, sink *format.Sink, only string) *instance {
	in := &instance{name: name, sink: sink, engines: make([]*slot, len(engineFormats)), observer: failure.New(sink)}
	in.headings = headings{b: sink.Builder, afterBreak: true}
	sink.Engines = in
	engineChosen := false
	for i, f := range engineFormats {
		if only != "" && only != f.Name {
			continue
		}
		engineChosen = true
		in.engines[i] = in.open(f)
		if in.engines[i].objects != nil {
			in.objects = append(in.objects, in.engines[i])
		}
	}
	for _, f := range generalFormats {
		if only == f.Name || engineChosen {
			in.general = append(in.general, in.open(f))
		}
	}
	for _, f := range fallbackFormats {
		in.fallback = append(in.fallback, in.open(f))
	}
	return in
}

func (in *instance) open(f format.Format) *slot {
	in.sink.Declare(f.Name, f.Traits)
	s := &slot{name: f.Name, traits: f.Traits, reader: f.New(in.sink)}
	s.lines, _ = s.reader.(format.LineReader)
	s.objects, _ = s.reader.(format.ObjectReader)
	return s
}

// wake shows later lines to the engines that have a bit in marks.
func (in *instance) wake(marks uint64) {
	in.awake = in.awake[:0]
	for i, s := range in.engines {
		if marks&(1<<i) != 0 && s != nil && s.lines != nil {
			in.awake = append(in.awake, s)
		}
	}
	in.sink.Engine = len(in.awake) > 0
}

// follow sets l.Previous.
func (in *instance) follow(l *text.Line) {
	if l.Number != in.lastLine {
		in.lineBefore, in.lastLine = in.lastLine, l.Number
	}
	l.Previous = in.lineBefore
}

func (in *instance) blank(l *text.Line) {
	for _, s := range in.awake {
		if r, ok := s.reader.(format.BlankReader); ok {
			r.Blank(l)
		}
	}
	for _, group := range [...][]*slot{in.general, in.fallback} {
		for _, s := range group {
			s.lines.Line(l)
		}
	}
}

// claim returns the structured format that takes l, or nil.
func (in *instance) claim(l *text.Line) *slot {
	for _, s := range in.awake {
		in.sink.Credited = ""
		if s.lines.Line(l) {
			s = in.credited(s)
			s.claimed++
			in.sink.UseForEngine(l.Number, l.Number)
			return s
		}
	}
	if in.previous != nil && in.offerGeneral(in.previous, l) {
		return in.previous
	}
	for _, s := range in.general {
		if s != in.previous && in.offerGeneral(s, l) {
			in.previous = s
			return s
		}
	}
	in.previous, in.current = nil, nil
	return nil
}

// credited returns the format that the line which s has claimed counts for.
func (in *instance) credited(s *slot) *slot {
	if name := in.sink.Credited; name != "" {
		if i := slices.IndexFunc(in.engines, func(e *slot) bool { return e != nil && e.name == name }); i >= 0 {
			return in.engines[i]
		}
	}
	return s
}

func (in *instance) offerGeneral(s *slot, l *text.Line) bool {
	in.current = s
	return s.offer(l)
}

// claimPlain reports whether a reader of last resort takes l. Such a line may be the wrapper's own, so it keeps that prefix.
func (in *instance) claimPlain(l *text.Line) bool {
	peeled := l.Text
	l.Text = l.Full[len(l.Full)-len(peeled)-int(l.Wrapper):]
	claimed := false
	for i := 0; i < len(in.fallback) && !claimed; i++ {
		claimed = in.fallback[i].offer(l)
	}
	l.Text = peeled
	return claimed
}

func (s *slot) offer(l *text.Line) bool {
	ok := s.lines.Line(l)
	if ok {
		s.claimed++
	}
	return ok
}

// claimPiece returns the format that takes a piece of an over-long line, or nil.
func (in *instance) claimPiece(l *text.Line) *slot {
	for _, s := range in.general {
		in.current = s
		if r, ok := s.reader.(format.PieceReader); ok && r.Piece(l) {
			if l.Piece == text.First {
				s.claimed++
			}
			return s
		}
	}
	return nil
}

// OfferObject implements format.Engines.
func (in *instance) OfferObject(o *format.JSON) bool {
	from, at := in.sink.From, in.sink.At
	in.sink.From, in.sink.At = o.Line, o.EndLine
	i := slices.IndexFunc(in.objects, func(s *slot) bool { return s.objects.Object(o) })
	in.sink.From, in.sink.At = from, at
	if i >= 0 {
		in.takeOver(in.objects[i], o.Line, o.EndLine)
	}
	return i >= 0
}

// OfferHeader implements format.Engines.
func (in *instance) OfferHeader(h format.Header) format.RowReader {
	in.sink.UseAsContext(h.Line)
	for _, s := range in.engines {
		if s == nil {
			continue
		}
		if r, ok := s.reader.(format.HeaderReader); ok {
			if rows := r.Header(h); rows != nil {
				in.takeOver(s, h.Line, h.Line+1) // with the rule below it
				return &engineRows{in, s, rows}
			}
		}
	}
	return nil
}

// engineRows reads the rows of a table for an engine, and credits it with them.
type engineRows struct {
	in     *instance
	engine *slot
	rows   format.RowReader
}

func (e *engineRows) Row(cells []string, l *text.Line) {
	e.in.takeOver(e.engine, l.Number, l.Number)
	e.rows.Row(cells, l)
}

// takeOver credits an engine with lines that a general reader only carried.
func (in *instance) takeOver(s *slot, first, last int) {
	in.sink.UseForEngine(first, last)
	lines := last - first + 1
	s.claimed += lines
	if in.current != nil {
		in.current.claimed -= lines
	}
}

// close ends what the readers have open, and returns how many lines each knew.
func (in *instance) close() []record.Claim {
	// The general readers close first, since they may still hand something to an engine.
	slots := slices.DeleteFunc(slices.Concat(in.general, in.engines, in.fallback), func(s *slot) bool { return s == nil })
	for _, s := range slots {
		in.current = s
		s.reader.Close()
	}
	in.observer.Close()
	var claims []record.Claim
	for _, s := range slots {
		if s.claimed > 0 {
			claims = append(claims, record.Claim{Format: s.name, Lines: s.claimed, Traits: in.sink.Traits(s.name)})
		}
	}
	return claims
}
