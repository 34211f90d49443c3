package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"tokscope/internal/analysis/errorgroup"
	"tokscope/internal/analysis/filter"
	"tokscope/internal/api"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// How many bytes are shown.
const (
	maxLogLine   = 4000 // of a line in the list
	maxWholeLine = 1 << 20
	beforeMatch  = 200 // of a line whose start is cut off to show its match
	maxTermValue = 200 // of a value that is offered as a filter
)

// maxTrace is how many lines of a stack trace an opened line shows.
const maxTrace = 500

// Log returns n lines of the Log tab, from a position on.
func (e *Engine) Log(ctx context.Context, v view.View, from, n int) (api.LogWindow, error) {
	if len(e.sources) == 0 {
		return api.LogWindow{}, nil
	}
	chosen := max(0, e.index(v.Log.Source))
	w := api.LogWindow{Source: e.sources[chosen].info.Name}
	search, err := newLineSearch(v.Log)
	if err != nil {
		w.Empty = fmt.Sprintf("This is no regular expression: %v.", err)
		return w, nil
	}
	m, err := e.matching(ctx, v, search)
	if err != nil {
		return api.LogWindow{}, err
	}
	w.Total = m.len()
	w.From, w.Marked = max(0, min(from, w.Total)), m.position(lineID{int32(chosen), int32(v.Log.Line)})
	if w.Total == 0 {
		w.Empty = e.WhyEmpty(v)
	}
	for i := w.From; i < w.Total && i-w.From < n; i++ {
		s, number := e.sources[m.at(i).source], int(m.at(i).line)
		whole, err := s.line(number, maxWholeLine)
		if err != nil {
			return w, err
		}
		line := doc.LogLine{Number: number, Level: levelAt(m.rows[m.at(i).source], number)}
		place := api.LinePlace{Source: s.info.Name}
		line.Text = cutAround(whole.Text, search.find(whole.Text, 1))
		place.Matches = search.find(line.Text, mostMatches)
		w.Lines, w.Places = append(w.Lines, line), append(w.Places, place)
	}
	return w, nil
}

// WhyEmpty says which term of a view's filter leaves no record. It returns "" if there is none.
func (e *Engine) WhyEmpty(v view.View) string {
	data, err := e.Dataset(v)
	if err != nil || data.Matched.Len() > 0 {
		return ""
	}
	f, err := filter.Parse(v.Filter)
	if err != nil {
		return ""
	}
	return f.WhyEmpty(data.Within(data.All, v.Time))
}

// WholeLine returns all that is known of one line.
func (e *Engine) WholeLine(at doc.Ref) (api.WholeLine, error) {
	i := e.index(at.Source)
	if i < 0 {
		return api.WholeLine{}, fmt.Errorf("there is no log named %q", at.Source)
	}
	s := e.sources[i]
	line, err := s.line(at.Line, maxWholeLine)
	if err != nil {
		return api.WholeLine{}, err
	}
	whole := api.WholeLine{At: at, Text: line.Text, JSON: laidOut(line.Text)}
	rows := rowsAt(record.All(s.table), at.Line)
	if rows.Len() == 0 {
		return whole, nil
	}
	r := rows.At(0)
	whole.Fields = fieldsOf(r)
	for n := at.Line + 1; n <= min(errorgroup.LastLine(r), at.Line+maxTrace); n++ {
		frame, err := s.line(n, maxLogLine)
		if err != nil {
			return whole, err
		}
		whole.Trace = append(whole.Trace, frame)
	}
	return whole, nil
}

// laidOut returns the JSON object that a line ends with, indented, or "".
func laidOut(line string) string {
	start := strings.IndexByte(line, '{')
	var out bytes.Buffer
	if start < 0 || json.Indent(&out, []byte(line[start:]), "", "  ") != nil {
		return ""
	}
	return cut(out.String(), maxWholeLine)
}

func fieldsOf(r record.Row) []api.LineField {
	var fields []api.LineField
	add := func(name string, v record.Value) {
		f := api.LineField{Name: name, Value: cut(v.String(), maxLogLine)}
		if len(f.Value) <= maxTermValue {
			f.Filter = filter.Term(name, "=", f.Value)
		}
		fields = append(fields, f)
	}
	for _, f := range r.Table().OwnFields() {
		if isPlace := f <= record.StatusField || f == record.Time || f == record.TimeS; !isPlace && r.Has(f) {
			add(f.Name(), r.Value(f))
		}
	}
	for name, v := range r.SourceFields() {
		add(record.NameOf(name), v)
	}
	return fields
}

func (s *source) line(n, limit int) (doc.LogLine, error) {
	line, err := s.text.Line(n)
	if err != nil {
		return doc.LogLine{}, fmt.Errorf("%s: %w", s.info.Name, err)
	}
	return doc.LogLine{Number: n, Text: cut(line, limit)}, nil
}

// rowsAt returns those of one source's rows that are at a line.
func rowsAt(rows record.Rows, line int) record.Rows {
	from := sort.Search(rows.Len(), func(i int) bool { return rows.At(i).Line() >= line })
	to := sort.Search(rows.Len(), func(i int) bool { return rows.At(i).Line() > line })
	return rows.Slice(from, to)
}

func levelAt(rows record.Rows, line int) string {
	for r := range rowsAt(rows, line).All() {
		if level := r.Text(record.Level); level != "" {
			return level
		}
	}
	return ""
}

// cutAround shortens a line for the list. Where its first match would be cut off, its start goes instead.
func cutAround(line string, first [][2]int) string {
	if len(first) == 0 || first[0][1] <= maxLogLine || first[0][0] <= beforeMatch {
		return cut(line, maxLogLine)
	}
	start := first[0][0] - beforeMatch
	for !utf8.RuneStart(line[start]) {
		start++
	}
	return "…" + cut(line[start:], maxLogLine)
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
