package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sort"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/errorgroup"
	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// A lineID names a line of one of the engine's sources.
type lineID struct{ source, line int32 }

// matches is the lines that the Log tab shows, in order.
type matches struct {
	data  *dataset.Dataset
	place view.Place    // without what does not choose lines
	rows  []record.Rows // all those of each source that is shown

	lines  []lineID
	whole  lineID // where lines is nil: a source that is shown whole, and its length
	merged bool
}

func (m *matches) len() int { return len(m.lines) + int(m.whole.line) }

func (m *matches) at(i int) lineID {
	if m.lines == nil {
		return lineID{m.whole.source, int32(i + 1)}
	}
	return m.lines[i]
}

// position returns where a line is shown, or else the next one of its source.
func (m *matches) position(id lineID) int {
	if !m.merged {
		return min(sort.Search(m.len(), func(i int) bool { return m.at(i).line >= id.line }), max(0, m.len()-1))
	}
	best := -1
	for i := 0; i < len(m.lines) && id.line > 0; i++ {
		if l := m.lines[i]; l.source == id.source && l.line >= id.line && (best < 0 || l.line < m.lines[best].line) {
			best = i
		}
	}
	return max(best, 0)
}

func (e *Engine) matching(ctx context.Context, v view.View, search *lineSearch) (*matches, error) {
	data, err := e.Dataset(v)
	if err != nil {
		return nil, err
	}
	place := v.Log
	place.Wrap = false
	// A line that the user went to stays in view, though the filter hides it.
	if !data.Filtered() || search != nil || place.Pattern != "" || place.Like > 0 {
		place.Line = 0
	}
	if e.matches != nil && e.matches.data == data && e.matches.place == place {
		return e.matches, nil
	}
	m := &matches{data: data, place: place, rows: make([]record.Rows, len(e.sources)), merged: place.Merged && len(e.sources) > 1}
	chosen := max(0, e.index(place.Source))
	passed, narrowed := passedLines(data, place, e.sources[chosen].info.Name)
	for i, s := range e.sources {
		if i != chosen && !m.merged {
			continue
		}
		m.rows[i] = record.All(s.table)
		if !m.merged && !narrowed && search == nil && place.Pattern == "" {
			m.whole = lineID{int32(i), int32(s.text.Len())}
			break
		}
		keep := func(line int) bool {
			return !narrowed || passed[s.info.Name].Has(line) || i == chosen && line == place.Line
		}
		if err := e.addMatches(ctx, m, i, keep, search); err != nil {
			return nil, err
		}
	}
	if m.merged {
		m.sortByTime()
	}
	e.matches = m
	return m, nil
}

// passedLines returns, by source, the lines that the filter, the time span and a chosen error leave. narrowed is false where that is all.
func passedLines(data *dataset.Dataset, place view.Place, source string) (passed map[string]record.LineSet, narrowed bool) {
	rows := data.Matched
	if place.Like > 0 {
		rows = sameError(rows, source, place.Like)
	} else if !data.Filtered() {
		return nil, false
	}
	// A count of patterns or of errors is one of records, so it opens on one line for each.
	counted := place.Like > 0 || place.Pattern != ""
	passed = map[string]record.LineSet{}
	for _, own := range dataset.BySource(rows) {
		table := own.At(0).Table()
		var lines record.LineSet
		for r := range own.All() {
			lines.Add(r.Line())
			if !counted && data.View.Filter != "" {
				addOtherLines(&lines, r)
			}
		}
		if !counted && data.View.Filter == "" {
			addLinesInSpan(&lines, data, table)
		}
		passed[table.Source] = lines
	}
	return passed, true
}

// sameError returns the group of the error or the warning at a line.
func sameError(rows record.Rows, source string, line int) record.Rows {
	isAt := func(r record.Row) bool { return r.Line() == line && r.Source() == source }
	for r := range rows.Where(isAt).All() {
		for _, g := range errorgroup.Find(rows, r.Text(record.Level)) {
			if g.Where(isAt).Len() > 0 {
				return g.Rows
			}
		}
	}
	return record.Rows{}
}

// addOtherLines adds the lines that gave a record its values, and its stack trace.
func addOtherLines(lines *record.LineSet, r record.Row) {
	if r.Kind() != record.Event && r.Kind() != record.Other {
		for _, line := range r.Lines() {
			lines.Add(line)
		}
	}
	for line, last := r.Line(), errorgroup.LastLine(r); line <= last; line++ {
		lines.Add(line)
	}
}

// addLinesInSpan adds the lines with no time of their own that follow a record in the time span.
func addLinesInSpan(lines *record.LineSet, data *dataset.Dataset, table *record.Table) {
	timed := record.All(table).Having(record.TimeS)
	for i := range timed.Len() {
		r, end := timed.At(i), table.Lines+1
		if i+1 < timed.Len() {
			end = timed.At(i + 1).Line()
		}
		if seconds, _ := data.Time(r); seconds < data.View.Time.From || seconds > data.View.Time.To {
			continue
		}
		for line := r.Line(); line < end; line++ {
			lines.Add(line)
		}
	}
}

// addMatches adds those of a source's lines that are kept, follow the pattern and hold the search.
func (e *Engine) addMatches(ctx context.Context, m *matches, index int, kept func(line int) bool, search *lineSearch) error {
	s, shown := e.sources[index], kept
	if m.place.Pattern != "" {
		set, err := e.patternsOf(ctx, s)
		if err != nil {
			return err
		}
		pattern := set.Index(m.place.Pattern)
		shown = func(line int) bool { return pattern >= 0 && set.Of(line) == pattern && kept(line) }
	}
	if search == nil {
		for line := 1; line <= s.text.Len(); line++ {
			if shown(line) {
				m.lines = append(m.lines, lineID{int32(index), int32(line)})
			}
		}
		return nil
	}
	last := 0
	err := s.text.Scan(ctx, text.Options{Progress: e.progress(s)}, func(l *text.Line) {
		if l.Number != last && shown(l.Number) && search.matches(l.Full) {
			m.lines, last = append(m.lines, lineID{int32(index), int32(l.Number)}), l.Number
		}
	})
	if err != nil {
		return fmt.Errorf("%s: %w", s.info.Name, err)
	}
	return nil
}

// sortByTime merges the sources. A line with no time stays after the last one that had one, and a log with no times comes last.
func (m *matches) sortByTime() {
	timeOf := m.data.Time
	if !slices.ContainsFunc(m.rows, func(rows record.Rows) bool { return rows.MayHave(record.TimeS) && !rows.MayHave(record.Time) }) {
		timeOf = func(r record.Row) (float64, bool) { return r.Num(record.Time) }
	}
	type timedLine struct {
		lineID
		time float64
	}
	timed := make([]timedLine, len(m.lines))
	next, now := 0, 0.0
	for i, id := range m.lines {
		rows := m.rows[id.source]
		if i == 0 || id.source != m.lines[i-1].source {
			next, now = 0, firstTime(rows, timeOf)
		}
		for ; next < rows.Len() && rows.At(next).Line() <= int(id.line); next++ {
			if t, ok := timeOf(rows.At(next)); ok {
				now = t
			}
		}
		timed[i] = timedLine{id, now}
	}
	slices.SortFunc(timed, func(a, b timedLine) int {
		return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.source, b.source), cmp.Compare(a.line, b.line))
	})
	for i, t := range timed {
		m.lines[i] = t.lineID
	}
}

func firstTime(rows record.Rows, timeOf func(record.Row) (float64, bool)) float64 {
	for r := range rows.All() {
		if t, ok := timeOf(r); ok {
			return t
		}
	}
	return math.Inf(1)
}
