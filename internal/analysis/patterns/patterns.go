// Package patterns groups the lines of a log into templates, in one pass and with no settings.
//
//  1. The preamble is dropped, and the message is cut into words. Those that look like values
//     become wildcards, and lines with the same shape form a group.
//  2. Groups that differ in one place are merged once that place has shown many words.
//  3. A line of a new shape joins a merged group that describes it, as in Drain.
package patterns

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/scan"
)

const (
	// Max is the most patterns that a Set has. The rarest beyond it share OtherLines.
	Max = 5000
	// Wildcard stands in a template for a value.
	Wildcard = "<*>"
	// EmptyLines is the template of the lines that have no text.
	EmptyLines = "(empty line)"
	// OtherLines is the template of the lines that had no room.
	OtherLines = "(other lines)"
)

// A Pattern is the lines that one statement in a program may have printed.
type Pattern struct {
	Template string // unique in its Set
	Count    int
	First    int    // its first line
	Level    string // the commonest record.Level that its lines state, or ""
}

// A Set is the patterns of one source. Each line is in exactly one.
type Set struct {
	Patterns []Pattern // the commonest first
	lines    []uint16
}

// Find reads src and returns its patterns. Progress, which may be nil, is told how many bytes are done.
func Find(ctx context.Context, src *text.Source, progress func(done int64)) (*Set, error) {
	m := newMiner()
	if err := src.Scan(ctx, text.Options{Progress: progress}, m.line); err != nil {
		return nil, err
	}
	m.repeatUpTo(src.Len())
	return m.set(), nil
}

// Len returns the number of lines.
func (s *Set) Len() int { return len(s.lines) }

// Of returns the index in Patterns of a line's pattern, or -1 if there is no such line.
func (s *Set) Of(line int) int {
	if line < 1 || line > len(s.lines) {
		return -1
	}
	return int(s.lines[line-1])
}

// Index returns the index in Patterns of a template, or -1.
func (s *Set) Index(template string) int {
	return slices.IndexFunc(s.Patterns, func(p Pattern) bool { return p.Template == template })
}

// A draft is a pattern whose groups are still being added up.
type draft struct {
	Pattern
	levels [scan.Error + 1]int
	ids    []groupID
}

// set merges the groups for the last time, and returns them as patterns.
func (m *miner) set() *Set {
	m.merge()
	ids := append(m.live(), emptyGroup, otherGroup)
	ids = slices.DeleteFunc(ids, func(id groupID) bool { return m.groups[id].count == 0 })
	slices.SortStableFunc(ids, func(a, b groupID) int { return m.groups[b].count - m.groups[a].count })
	var drafts []*draft
	byTemplate := map[string]*draft{}
	for _, id := range ids {
		g, template := &m.groups[id], OtherLines
		if id == emptyGroup {
			template = EmptyLines
		} else if id != otherGroup && len(drafts) < Max-2 {
			template = g.template()
		}
		d := byTemplate[template]
		if d == nil {
			d = &draft{Pattern: Pattern{Template: template, First: g.first}}
			drafts = append(drafts, d)
			byTemplate[template] = d
		}
		d.Count += g.count
		d.First = min(d.First, g.first)
		d.ids = append(d.ids, id)
		for level, n := range g.levels {
			d.levels[level] += n
		}
	}
	slices.SortFunc(drafts, func(a, b *draft) int { return cmp.Or(b.Count-a.Count, a.First-b.First) })
	s, index := &Set{lines: m.lines}, make([]uint16, len(m.groups))
	for k, d := range drafts {
		d.Level = scan.Level(slices.Index(d.levels[:], slices.Max(d.levels[:]))).String()
		s.Patterns = append(s.Patterns, d.Pattern)
		for _, id := range d.ids {
			index[id] = uint16(k)
		}
	}
	for id := range index {
		index[id] = index[m.root(groupID(id))]
	}
	for i, id := range s.lines {
		s.lines[i] = index[id]
	}
	return s
}

// template writes the group's first message with a Wildcard for each value.
func (g *group) template() string {
	var b []byte
	var at int32
	for _, t := range g.tokens {
		if t.hash == wildcard {
			b = g.appendValues(append(b, g.text(at, t.from)...), t)
		} else {
			b = append(b, g.text(at, t.to)...)
		}
		at = t.to
	}
	if len(g.example) == longestExample || len(g.tokens) == mostTokens {
		b = append(b, " …"...)
	} else {
		b = append(b, g.text(at, longestExample)...)
	}
	return cmp.Or(strings.ToValidUTF8(strings.Join(strings.Fields(string(b)), " "), ""), EmptyLines)
}

// appendValues writes a run of values with its punctuation, so that brackets still pair up.
// Values that only a space or a colon parts, as in a date or an address, are one.
func (g *group) appendValues(b []byte, t token) []byte {
	run := g.text(t.from, t.to)
	for at, afterWildcard := 0, false; ; {
		from, to, seen, _ := nextWord(run, at)
		if seen == 0 {
			return b
		}
		between, steady := run[at:from], g.steadyAt(t.from+int32(from))
		switch {
		case steady:
			b = append(b, run[at:to]...)
		case !afterWildcard || len(bytes.Trim(between, " :")) > 0 || string(between) == ": ":
			b = append(append(b, between...), Wildcard...)
		}
		at, afterWildcard = to, !steady
	}
}
