package parse

import (
	"cmp"
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
)

// A dispatcher offers each line, object and table of one source to the readers in turn.
type dispatcher struct {
	sink      *format.Sink
	engines   []*slot // by bit of Line.Marks; nil where the user chose another format
	general   []*slot
	fallback  []*slot
	observers []format.Observer
	claimant  *slot // of the line being read

	marks    uint32
	seen     uint32 // the marks of the lines read so far
	awake    []*slot
	objects  []*slot
	previous *slot // the general reader of the last line, which may be within a block
	current  *slot // the general reader now running, whose lines an engine may take over
	headings headings
	unknown  int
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

func newDispatcher(sink *format.Sink, only string) *dispatcher {
	d := &dispatcher{sink: sink, headings: headings{b: sink.Builder, afterBreak: true}}
	sink.OfferObject, sink.OfferTable = d.object, d.table
	sink.OfferHeader = func(h format.Header) format.RowReader {
		if read := d.table(h); read != nil {
			return read
		}
		return nil
	}
	open := func(f format.Format) *slot {
		s := &slot{name: f.Name, traits: f.Traits, reader: f.New(sink)}
		sink.Declare(f.Name, f.Traits)
		s.lines, _ = s.reader.(format.LineReader)
		s.objects, _ = s.reader.(format.ObjectReader)
		return s
	}
	d.engines = make([]*slot, len(engineFormats))
	var chosen uint32
	for i, f := range engineFormats {
		if only != "" && only != f.Name {
			continue
		}
		if d.engines[i] = open(f); d.engines[i].objects != nil {
			d.objects = append(d.objects, d.engines[i])
		}
		if only != "" {
			chosen |= 1 << i
		}
	}
	for _, f := range generalFormats {
		if only == "" || only == f.Name || chosen != 0 {
			d.general = append(d.general, open(f))
		}
	}
	for _, f := range fallbackFormats {
		d.fallback = append(d.fallback, open(f))
	}
	for _, observe := range observers {
		d.observers = append(d.observers, observe(sink))
	}
	d.wake(chosen)
	return d
}

func (d *dispatcher) head(lines []text.Line) {
	for i := range lines {
		d.wake(lines[i].Marks)
	}
}

func (d *dispatcher) wake(marks uint32) {
	if marks&^d.marks == 0 {
		return
	}
	d.marks |= marks
	d.awake = d.awake[:0]
	for i, s := range d.engines {
		if d.marks&(1<<i) != 0 && s != nil && s.lines != nil {
			d.awake = append(d.awake, s)
		}
	}
	d.sink.Engine = len(d.awake) > 0
}

func (d *dispatcher) line(l *text.Line) {
	d.sink.At, d.claimant = l.Number, nil
	if l.Marks&^d.seen != 0 {
		d.seen |= l.Marks
		d.sink.Use(l.Number)
		d.wake(l.Marks)
	}
	d.offer(l)
	var by *record.Traits
	if d.claimant != nil {
		by = &d.claimant.traits
		d.sink.Use(l.Number)
	}
	for _, o := range d.observers {
		o.Observe(l, by)
	}
}

func (d *dispatcher) offer(l *text.Line) {
	switch {
	case l.Piece != text.Whole:
		d.piece(l)
	case len(l.Text) == 0:
		d.headings.blank()
		for _, group := range [...][]*slot{d.awake, d.general, d.fallback} {
			for _, s := range group {
				s.lines.Line(l)
			}
		}
	case d.claim(l):
		d.headings.claimed()
	case d.headings.unclaimed(l):
	case !slices.ContainsFunc(d.fallback, func(s *slot) bool { return s.offer(l) }) && !l.Redrawn:
		d.unknown++
	}
}

func (d *dispatcher) claim(l *text.Line) bool {
	for _, s := range d.awake {
		if s.offer(l) {
			d.claimant = s
			return true
		}
	}
	if d.current = d.previous; d.current != nil && d.current.offer(l) {
		d.claimant = d.current
		return true
	}
	for _, d.current = range d.general {
		if d.current != d.previous && d.current.offer(l) {
			d.previous, d.claimant = d.current, d.current
			return true
		}
	}
	d.previous, d.current = nil, nil
	return false
}

func (s *slot) offer(l *text.Line) bool {
	ok := s.lines.Line(l)
	if ok {
		s.claimed++
	}
	return ok
}

func (d *dispatcher) piece(l *text.Line) {
	for _, d.current = range d.general {
		if r, ok := d.current.reader.(format.PieceReader); ok && r.Piece(l) {
			d.claimant = d.current
			if l.Piece == text.First {
				d.current.claimed++
			}
			return
		}
	}
	if l.Piece == text.First {
		d.unknown++
		d.sink.Problem(l.Number, "A line longer than 16 MiB was skipped.")
	}
}

func (d *dispatcher) object(o *format.JSON) bool {
	at := d.sink.At
	d.sink.From, d.sink.At = o.Line, o.EndLine
	defer func() { d.sink.From, d.sink.At = 0, at }()
	for _, s := range d.objects {
		if s.objects.Object(o) {
			d.takeOver(s, o.EndLine-o.Line+1)
			return true
		}
	}
	return false
}

func (d *dispatcher) table(h format.Header) format.RowFunc {
	for _, s := range d.engines {
		if s == nil {
			continue
		}
		if r, ok := s.reader.(format.HeaderReader); ok {
			if rows := r.Header(h); rows != nil {
				d.takeOver(s, 2)
				return func(cells []string, l *text.Line) {
					d.takeOver(s, 1)
					rows.Row(cells, l)
				}
			}
		}
		if r, ok := s.reader.(format.TableReader); ok {
			if read := r.Table(h); read != nil {
				d.takeOver(s, 2)
				return func(cells []string, l *text.Line) {
					d.takeOver(s, 1)
					read(cells, l)
				}
			}
		}
	}
	return nil
}

// takeOver credits an engine with lines that a general reader only carried.
func (d *dispatcher) takeOver(s *slot, lines int) {
	s.claimed += lines
	if d.current != nil {
		d.current.claimed -= lines
	}
}

func (d *dispatcher) finish() *record.Table {
	// The general readers close first, since they may still hand something to an engine.
	slots := slices.DeleteFunc(slices.Concat(d.general, d.engines, d.fallback), func(s *slot) bool { return s == nil })
	d.sink.At = 0
	for _, d.current = range slots {
		d.current.reader.Close()
	}
	for _, o := range d.observers {
		o.Close()
	}
	t := d.sink.Finish()
	t.Unknown = d.unknown
	t.Formats = rankClaims(t, slots)
	return t
}

// rankClaims orders the formats that knew some line: those that yielded measurements first,
// then the engines, each by its number of lines.
func rankClaims(t *record.Table, slots []*slot) []record.Claim {
	var claims []record.Claim
	for _, s := range slots {
		if i := slices.IndexFunc(claims, func(c record.Claim) bool { return c.Format == s.name }); i >= 0 {
			claims[i].Lines += max(s.claimed, 0)
		} else if s.claimed > 0 {
			claims = append(claims, record.Claim{Format: s.name, Lines: s.claimed, Traits: s.traits})
		}
	}
	if len(claims) < 2 {
		return claims
	}
	rank := map[string]int{}
	for _, f := range engineFormats {
		rank[f.Name] = 1
	}
	last := ""
	for r := range record.All(t).All() {
		if k := r.Kind(); k != record.Other && k != record.Event && r.Format() != last {
			last = r.Format()
			rank[last] = 2
		}
	}
	slices.SortStableFunc(claims, func(a, b record.Claim) int {
		return cmp.Or(cmp.Compare(rank[b.Format], rank[a.Format]), cmp.Compare(b.Lines, a.Lines))
	})
	return claims
}
