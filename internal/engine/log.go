package engine

import (
	"context"
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"tokscope/internal/api"
	"tokscope/internal/input/text"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

const maxLogLine = 4000 // characters shown of a line

// matches is the lines of a source that the Log tab shows.
type matches struct {
	key         matchKey
	first, last int
	lines       []int32 // nil for all from first to last
	rows        record.Rows
}

type matchKey struct {
	source, search, pattern string
	time                    selectionKey
}

func (m *matches) len() int {
	if m.lines != nil {
		return len(m.lines)
	}
	return max(0, m.last-m.first+1)
}

func (m *matches) at(i int) int {
	if m.lines != nil {
		return int(m.lines[i])
	}
	return m.first + i
}

// Log returns n lines of the Log tab, from a position on.
func (e *Engine) Log(ctx context.Context, v view.View, from, n int) (api.LogWindow, error) {
	if len(e.sources) == 0 {
		return api.LogWindow{}, nil
	}
	s := e.sources[max(0, e.index(v.Log.Source))]
	m, err := e.matching(ctx, s, v)
	if err != nil {
		return api.LogWindow{}, err
	}
	w := api.LogWindow{Source: s.info.Name, Total: m.len(), From: max(0, min(from, m.len()))}
	w.Marked = min(sort.Search(w.Total, func(i int) bool { return m.at(i) >= v.Log.Line }), max(0, w.Total-1))
	for i := w.From; i < w.Total && i-w.From < n; i++ {
		line, err := s.line(m.at(i), maxLogLine)
		if err != nil {
			return w, err
		}
		line.Level = levelAt(m.rows, line.Number)
		w.Lines = append(w.Lines, line)
	}
	return w, nil
}

func (s *source) line(n, limit int) (doc.LogLine, error) {
	line, err := s.text.Line(n)
	if err != nil {
		return doc.LogLine{}, fmt.Errorf("%s: %w", s.info.Name, err)
	}
	return doc.LogLine{Number: n, Text: cut(line, limit)}, nil
}

func levelAt(rows record.Rows, line int) string {
	for i := sort.Search(rows.Len(), func(i int) bool { return rows.At(i).Line() >= line }); i < rows.Len() && rows.At(i).Line() == line; i++ {
		if level := rows.At(i).Text(record.Level); level != "" {
			return level
		}
	}
	return ""
}

func (e *Engine) matching(ctx context.Context, s *source, v view.View) (*matches, error) {
	key := matchKey{s.info.Name, strings.TrimSpace(v.Log.Search), v.Log.Pattern, keyOf(view.View{Time: v.Time, SensorOffset: v.SensorOffset})}
	if e.matches != nil && e.matches.key == key {
		return e.matches, nil
	}
	m := &matches{key: key, first: 1, last: s.text.Len(), rows: record.All(s.table)}
	if key.time.timed && s.table.Has(record.TimeS) {
		timed := within(record.All(e.tables()...), key.time).Where(func(r record.Row) bool { return r.Table() == s.table })
		if m.last = 0; timed.Len() > 0 {
			m.first, m.last = timed.At(0).Line(), timed.At(timed.Len()-1).Line()
		}
	}
	shown := func(line int) bool { return line >= m.first && line <= m.last }
	if key.pattern != "" {
		set, err := e.patternsOf(ctx, s)
		if err != nil {
			return nil, err
		}
		pattern := set.Index(key.pattern)
		shown = func(line int) bool {
			return line >= m.first && line <= m.last && pattern >= 0 && set.Of(line) == pattern
		}
	}
	switch {
	case key.search != "":
		if err := e.search(ctx, s, m, shown); err != nil {
			return nil, err
		}
	case key.pattern != "":
		m.lines = []int32{}
		for line := m.first; line <= m.last; line++ {
			if shown(line) {
				m.lines = append(m.lines, int32(line))
			}
		}
	}
	e.matches = m
	return m, nil
}

func (e *Engine) search(ctx context.Context, s *source, m *matches, shown func(line int) bool) error {
	phrase := text.NewSearch(m.key.search)
	m.lines = []int32{}
	last := 0
	err := s.text.Scan(ctx, text.Options{Progress: e.progress(s)}, func(l *text.Line) {
		if l.Number != last && shown(l.Number) && phrase.InBytes(l.Full) {
			m.lines, last = append(m.lines, int32(l.Number)), l.Number
		}
	})
	if err != nil {
		return fmt.Errorf("%s: %w", s.info.Name, err)
	}
	return nil
}

// cut shortens s to about limit bytes, and says so.
func cut(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit] + "…"
}
