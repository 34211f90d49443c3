package record

// A Scope holds values that its records inherit: those of a header, an enclosing object or a
// server's start-up lines. They are stored once, and may arrive after the records do.
// A record's own value wins over its scope's, and a scope's over its parent's.
type Scope struct {
	b      *Builder
	parent *Scope
	index  int
	values []entry
	setup  *Setup
	cited  citations
}

type entry struct {
	col  Name
	cell cell
}

// NewScope returns a scope inside parent, which may be nil.
func (b *Builder) NewScope(parent *Scope) *Scope {
	s := &Scope{b: b, parent: parent, index: len(b.t.scopes)}
	if parent != nil {
		s.setup = parent.setup
	}
	b.t.scopes = append(b.t.scopes, s)
	return s
}

// Set gives the scope's records one of our fields, such as Model.
func (s *Scope) Set(f Field, v Value) { s.put(Name(f), v) }

// Put gives the scope's records a value under the source's name.
func (s *Scope) Put(name string, v Value) { s.put(s.b.Name(name), v) }

// Setup returns the setup that the scope lies in, or nil.
func (s *Scope) Setup() *Setup {
	if s == nil {
		return nil
	}
	return s.setup
}

func (s *Scope) put(col Name, v Value) {
	if col == NoName || !v.Present() {
		return
	}
	s.b.reachedBack = s.b.reachedBack || s.index < s.b.rangeStart.scopes
	s.cited.add(s.b.reading())
	c := s.b.cell(col, v)
	s.b.t.columns[col].inherited = true
	for i := range s.values {
		if s.values[i].col == col {
			s.values[i].cell = c
			return
		}
	}
	s.values = append(s.values, entry{col, c})
}

func (s *Scope) cell(col Name) cell {
	for ; s != nil; s = s.parent {
		for _, e := range s.values {
			if e.col == col {
				return e.cell
			}
		}
	}
	return absent
}
