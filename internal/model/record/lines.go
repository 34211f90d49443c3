package record

import (
	"cmp"
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
)

// A LineSet is a set of line numbers, at one bit a line. The zero LineSet is empty.
type LineSet struct{ words []uint64 }

// Add puts a line in the set.
func (s *LineSet) Add(line int) {
	for line/64 >= len(s.words) {
		s.words = append(s.words, 0)
	}
	s.words[line/64] |= 1 << (line % 64)
}

// Has reports whether a line is in the set.
func (s LineSet) Has(line int) bool {
	return line >= 0 && line/64 < len(s.words) && s.words[line/64]&(1<<(line%64)) != 0
}

// All yields the lines in order.
func (s LineSet) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for k, word := range s.words {
			for ; word != 0; word &= word - 1 {
				if !yield(k*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// Use notes that the records depend on a line, though it may have given none of them a value.
func (b *Builder) Use(line int) {
	if line > 0 {
		b.t.used.Add(line)
	}
}

// UsedLines returns the lines that a structured format claimed, and those that served as context:
// headings, a format's signature, and timestamps that set the clock. It leaves out the lines
// that only the reader of plain text knew, each of which is its own record's line.
func (t *Table) UsedLines() LineSet { return LineSet{slices.Clone(t.used.words)} }

// UseAsContext is Use for a line without which other lines would be read differently.
func (b *Builder) UseAsContext(line int) {
	if line > 0 {
		b.t.used.Add(line)
		b.t.context.Add(line)
	}
}

// ContextLines returns the lines that no record cites, but that its values depend on: the headers and rules
// of tables, the headings that some record got, and the timestamps from which time is counted.
func (t *Table) ContextLines() LineSet { return LineSet{slices.Clone(t.context.words)} }

// UseForEngine notes lines that a format other than a general one read.
func (b *Builder) UseForEngine(first, last int) {
	for line := max(first, 1); line <= last; line++ {
		b.t.byEngines.Add(line)
	}
}

// EngineLines returns the lines that a format other than a general one read, be it as an object, a header or a row.
func (t *Table) EngineLines() LineSet { return LineSet{slices.Clone(t.byEngines.words)} }

// Repeats notes a line that was understood, and whose figures are counted elsewhere or not at all.
func (b *Builder) Repeats(line int) { b.measured.Add(line) }

// Measured reports whether a line gave a value to a measurement that has been added, or only repeats one.
func (b *Builder) Measured(line int) bool { return b.measured.Has(line) }

// noteMeasurement notes the format and the lines of a record that is neither an event nor a plain row.
func (b *Builder) noteMeasurement(d *Draft) {
	if d.format != absent && !slices.Contains(b.t.measuring, d.format) {
		b.t.measuring = append(b.t.measuring, d.format)
	}
	b.measured.Add(max(d.Line, 0))
	for _, r := range d.cited {
		for line := max(r.first, 1); line <= r.last; line++ {
			b.measured.Add(line)
		}
	}
}

// A lineRange is the lines from first to last.
type lineRange struct{ first, last int }

// citations are the lines that gave a record or a scope its values.
type citations []lineRange

func (c *citations) add(first, last int) {
	if last <= 0 {
		return
	}
	if n := len(*c); n > 0 {
		if previous := &(*c)[n-1]; first >= previous.first && first <= previous.last+1 {
			previous.last = max(previous.last, last)
			return
		}
	}
	*c = append(*c, lineRange{first, last})
}

func (c citations) appendLines(lines []int) []int {
	for _, r := range c {
		for n := r.first; n <= r.last; n++ {
			lines = append(lines, n)
		}
	}
	return lines
}

// reading returns the lines that are being read.
func (b *Builder) reading() (first, last int) { return cmp.Or(b.From, b.At), b.At }

// Cite notes a line that gave the record a value. Setting a value cites the line being read,
// so only a reader that holds values back, or that sets just a role or a status, need call it.
func (d *Draft) Cite(line int) { d.cited.add(line, line) }

// CiteCurrent cites the line being read.
func (d *Draft) CiteCurrent() {
	if d.citedAt != d.b.At {
		d.citeNew()
	}
}

// citeNew stands apart so that CiteCurrent, which runs for every value, is inlined.
//
//go:noinline
func (d *Draft) citeNew() {
	d.citedAt = d.b.At
	d.cited.add(d.b.reading())
}

// storeCitations stores the cited lines as distances from the record's own. Records of one
// shape then share a text, and a record of one line stores nothing.
func (d *Draft) storeCitations() {
	if len(d.cited) == 0 || len(d.cited) == 1 && d.cited[0] == (lineRange{d.Line, d.Line}) {
		return
	}
	packed := d.b.scratch[:0]
	for _, r := range d.cited {
		packed = binary.AppendVarint(packed, int64(r.first-d.Line))
		packed = binary.AppendVarint(packed, int64(r.last-r.first))
	}
	d.b.scratch = packed
	d.entries = append(d.entries, entry{linesColumn, d.b.bytes(linesColumn, packed)})
}

// Cite notes a line that gave the scope or its setup a value. Set and Put cite the line being read.
func (s *Scope) Cite(line int) { s.cited.add(line, line) }

// Lines returns, in order, r's line and every other that gave it a value of its own.
func (r Row) Lines() []int {
	own := r.Line()
	cited := citations{{own, own}}
	packed := []byte(r.t.value(r.t.cell(linesColumn, r.i), r.i).text)
	for len(packed) > 0 {
		distance, n := binary.Varint(packed)
		more, m := binary.Varint(packed[n:])
		cited = append(cited, lineRange{own + int(distance), own + int(distance+more)})
		packed = packed[n+m:]
	}
	return inOrder(cited.appendLines(nil))
}

// InheritedLines returns, in order, the lines that gave values to r's scopes and its setup.
func (r Row) InheritedLines() []int {
	var lines []int
	for s := r.t.scope(r.i); s != nil; s = s.parent {
		lines = s.cited.appendLines(lines)
	}
	return inOrder(lines)
}

// SetupLines returns, in order, the lines that describe one of t's setups.
func (t *Table) SetupLines(setup *Setup) []int {
	lines := []int{setup.Line}
	if i := slices.IndexFunc(t.scopes, func(s *Scope) bool { return s.setup == setup }); i >= 0 {
		lines = t.scopes[i].cited.appendLines(lines)
	}
	return inOrder(lines)
}

func inOrder(lines []int) []int {
	slices.Sort(lines)
	return slices.Compact(lines)
}
