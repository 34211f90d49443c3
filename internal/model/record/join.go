package record

import (
	"cmp"
	"math"
	"slices"
)

// A source whose lines stand alone can be read in ranges, each with a builder of its own. Each builder first
// reads some lines before its range, to learn their context. Join makes one table of what they found.

// A Mark is a place between two of a builder's records.
type Mark struct{ segment, scopes int }

// Mark returns the place after the records added so far.
func (b *Builder) Mark() Mark {
	b.stager.seal()
	b.stager.collect()
	return Mark{len(b.t.segments), len(b.t.scopes)}
}

// BeginRange is Mark at the start of the builder's own range. It forgets the problems so far.
func (b *Builder) BeginRange() Mark {
	b.t.Problems = nil
	b.rangeStart = b.Mark()
	return b.rangeStart
}

// ReachedBack reports whether a scope from before the range has got a value since, which another range's records would lack.
func (b *Builder) ReachedBack() bool { return b.reachedBack }

// Problems returns those reported so far.
func (b *Builder) Problems() []Problem { return slices.Clone(b.t.Problems) }

// Between returns a table of the records added between two marks. With no second mark it goes on to the end.
func (t *Table) Between(from Mark, to ...Mark) *Table {
	part := *t
	part.segments = t.segments[from.segment:]
	if len(to) > 0 {
		part.segments = t.segments[from.segment:to[0].segment]
	}
	part.count()
	part.sortByLine()
	return &part
}

func (t *Table) count() {
	t.rows, t.uncounted, t.counts = 0, 0, [kinds]int{}
	for _, s := range t.segments {
		for _, tag := range s.tags {
			t.tally(tag)
		}
	}
}

func shiftTime(seconds, by float64) float64 { return math.Round((seconds+by)*1e6) / 1e6 }

// A Range is the table of a later part of a source, with what makes it fit the whole.
type Range struct {
	Table *Table
	// Its lines up to SharedLines are the source's own first ones. Later ones lie LineShift further on in the source.
	SharedLines, LineShift int
	TimeShift              float64
	// Opening sums up the records just before it, and Closing its own last ones.
	Opening, Closing Digest
}

func (r Range) line(n int) int {
	if n <= r.SharedLines {
		return n
	}
	return n + r.LineShift
}

// Join returns one table of the ranges of a source, none of which may have a setup. It takes over their
// segments. It joins what a builder collects, and reports false if there are too many names or problems for one table.
func Join(ranges []Range) (*Table, bool) {
	b := NewBuilder(ranges[0].Table.Source)
	b.t.traits = ranges[0].Table.traits
	var open *Scope
	for _, r := range ranges {
		if len(b.t.names)+len(r.Table.names) >= MaxNames || len(b.t.Problems)+len(r.Table.Problems) > maxProblems {
			return nil, false
		}
		open = b.appendRange(r, open)
	}
	b.t.count()
	return b.Finish(), true
}

// appendRange is given the scope that is open where r begins, and returns the one that is open where it ends. Either may be nil.
func (b *Builder) appendRange(r Range, open *Scope) *Scope {
	t, from := b.t, r.Table
	names := make([]Name, len(from.columns))
	for col, c := range from.columns {
		names[col] = Name(col)
		if col >= ownColumns {
			names[col] = b.Name(from.names[col-ownColumns])
		}
		t.columns[names[col]].inherited = t.columns[names[col]].inherited || c.inherited
	}
	slabs, scopes := len(t.slabs), len(t.scopes)
	t.slabs = append(t.slabs, from.slabs...)
	for _, c := range from.measuring {
		t.measuring = append(t.measuring, c.moved(slabs))
	}
	// A reading that skipped a repeated header has its values from an earlier copy, and would cite that.
	known := map[*Scope]*Scope{}
	for own := r.Opening.scopeIn(from.scopes); own != nil && open != nil; own, open = own.parent, open.parent {
		known[own] = open
	}
	for _, s := range from.scopes {
		t.scopes = append(t.scopes, cmp.Or(known[s], r.movedScope(s, t.scopes[scopes:], names, slabs)))
	}
	for _, s := range from.segments {
		var columns []packed
		for col, c := range from.columns {
			if chunk := s.chunk(c); chunk != nil {
				columns = append(columns, packed{names[col], r.movedChunk(chunk, Name(col), len(s.lines), slabs, scopes)})
			}
		}
		lines := slices.Clone(s.lines)
		for i := range lines {
			lines[i] += int32(r.LineShift)
		}
		t.addSegment(lines, s.tags, columns)
	}
	for _, sets := range [][2]*LineSet{{&t.used, &from.used}, {&t.context, &from.context}, {&t.byEngines, &from.byEngines}} {
		for line := range sets[1].All() {
			sets[0].Add(r.line(line))
		}
	}
	for _, p := range from.Problems {
		if i := slices.IndexFunc(t.Problems, func(q Problem) bool { return q.Message == p.Message }); i >= 0 {
			t.Problems[i].Count += p.Count
		} else {
			t.Problems = append(t.Problems, Problem{r.line(p.Line), p.Message, p.Count})
		}
	}
	for _, m := range from.Meanings {
		b.Explain(m)
	}
	return r.Closing.scopeIn(t.scopes[scopes:])
}

// movedScope copies a scope. earlier is the copies of those before it.
func (r Range) movedScope(s *Scope, earlier []*Scope, names []Name, slabs int) *Scope {
	moved := &Scope{}
	if s.parent != nil {
		moved.parent = earlier[s.parent.index]
	}
	for _, e := range s.values {
		moved.values = append(moved.values, entry{names[e.col], e.cell.moved(slabs)})
	}
	for _, lines := range s.cited {
		moved.cited = append(moved.cited, lineRange{r.line(lines.first), r.line(lines.last)})
	}
	return moved
}

// movedChunk returns c itself if nothing in it changes.
func (r Range) movedChunk(c *chunk, col Name, rows, slabs, scopes int) *chunk {
	switch {
	case col == scopeColumn && scopes > 0:
		return c.mapNumbers(rows, func(index float64) float64 { return index + float64(scopes) })
	case (col == Name(TimeS) || col == Name(StartS)) && r.TimeShift != 0:
		return c.mapNumbers(rows, func(seconds float64) float64 { return shiftTime(seconds, r.TimeShift) })
	case slabs == 0 || c.enc == decimal:
		return c
	}
	moved := *c
	moved.cells = slices.Clone(c.cells)
	for i := range moved.cells {
		moved.cells[i] = moved.cells[i].moved(slabs)
	}
	return &moved
}

func (c *chunk) mapNumbers(rows int, change func(float64) float64) *chunk {
	cells := make([]cell, rows)
	for i := range cells {
		if v := c.at(i); v.isNumber() {
			cells[i] = numberCell(change(v.number()))
		}
	}
	return packChunk(cells)
}
