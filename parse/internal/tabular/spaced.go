package tabular

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"tokscope/internal/model/scan"
)

// A span is a stretch of a line, in bytes or in screen columns.
type span struct{ from, to int }

// A spacer cuts lines whose cells have only spaces between them.
// What it returns is valid until its next use.
type spacer struct {
	spans []span
	cells row
}

// words finds the runs of b that at least gap spaces, or a tab, set apart.
func (s *spacer) words(b []byte, gap int) []span {
	s.spans = s.spans[:0]
	spaces := gap
	for i, c := range b {
		switch {
		case c == ' ':
			spaces++
		case c == '\t':
			spaces += gap
		case spaces >= gap:
			s.spans, spaces = append(s.spans, span{i, i + 1}), 0
		default:
			s.spans[len(s.spans)-1].to, spaces = i+1, 0
		}
	}
	return s.spans
}

// join merges each span into the one before it where belongs says so.
func (s *spacer) join(b []byte, belongs func(before, next []byte) bool) {
	kept := s.spans[:min(1, len(s.spans))]
	for _, next := range s.spans[len(kept):] {
		if last := &kept[len(kept)-1]; belongs(b[last.from:last.to], b[next.from:next.to]) {
			last.to = next.to
		} else {
			kept = append(kept, next)
		}
	}
	s.spans = kept
}

func (s *spacer) cut(b []byte) row {
	s.cells = s.cells[:0]
	for _, sp := range s.spans {
		s.cells = append(s.cells, b[sp.from:sp.to])
	}
	return s.cells
}

// values cuts a row at every space, but for those within 118 ms, 12.3 ± 0.4 or a date and its time.
func (s *spacer) values(b []byte) row {
	s.words(b, 1)
	s.join(b, func(before, next []byte) bool {
		if !scan.IsDigit(before[0]) {
			return false
		}
		return !scan.IsUnit(next) && scan.ContinuesFigure(before, next) || isUnit(next) || next[0] == '(' ||
			len(before) <= len("2026-01-02") && len(next) > 3 && (next[1] == ':' || next[2] == ':') && shapeOf(before) == moment
	})
	return s.cut(b)
}

// isUnit knows the units that stand as a word of their own after a number or a name.
func isUnit(w []byte) bool {
	if u := scan.UnitSpelled(w); u != nil && (string(w) == u.Name || string(w) == "sec" || string(w) == "us" || string(w) == "KB") {
		return u != scan.Minutes && u.Dimension != scan.TokenCount // "min" and "tokens" head columns of their own
	}
	if string(w) == "AM" || string(w) == "PM" {
		return true
	}
	return scan.IsLetter(w[0]) && (bytes.HasSuffix(w, []byte("/s")) || bytes.HasSuffix(w, []byte("/sec")))
}

func inBrackets(before, next []byte) bool {
	return next[0] == '(' || next[0] == '[' || bytes.LastIndexAny(before, "([") > bytes.LastIndexAny(before, ")]")
}

// namings are the ways to cut a header into names, the likeliest first.
var namings = []func(s *spacer, b []byte){
	func(s *spacer, b []byte) { s.words(b, 2) },
	func(s *spacer, b []byte) { s.words(b, 1); s.join(b, inBrackets) },
	func(s *spacer, b []byte) {
		s.words(b, 1)
		s.join(b, func(before, next []byte) bool { return inBrackets(before, next) || isUnit(next) })
	},
}

// onScreen turns spans of b from bytes into screen columns, in place.
func onScreen(b []byte, spans []span) []span {
	at, column := 0, 0
	for i, sp := range spans {
		from := column + utf8.RuneCount(b[at:sp.from])
		at, column = sp.to, from+utf8.RuneCount(b[sp.from:sp.to])
		spans[i] = span{from, column}
	}
	return spans
}

// row cuts b into t's columns, and fails where it is not clear which cell is which.
func (s *spacer) row(b []byte, t *table) (row, bool) {
	n := len(t.names)
	if t.places != nil && len(s.words(b, 2)) == n {
		return s.cut(b), true
	}
	if t.places != nil {
		if cells, ok := s.placed(b, t.places); ok {
			if _, differ := t.agreement(cells); differ == 0 {
				return cells, true
			}
		}
	}
	cells := s.values(b)
	surplus, text := len(cells)-n, slices.Index(t.shapes, word)
	if surplus == 0 && text >= 0 && text < n-2 && t.shapes[text+1] == number {
		// A word there may be the end of a name, in a row that lacks a figure.
		return cells, shapeOf(cells[text+1]) != word || countShape(cells, number) == 0
	}
	const longestName = 6 // words
	if surplus <= 0 || text < 0 || surplus >= longestName && t.places == nil && !t.ruled || slices.Contains(t.shapes[text+1:], word) {
		return cells, surplus == 0
	}
	// The spare words belong to the only column of text, unless they may be a figure.
	if shapeOf(cells[text+surplus]) == number && text < n-1 {
		return cells, false
	}
	s.spans[text].to = s.spans[text+surplus].to
	s.spans = slices.Delete(s.spans, text+1, text+1+surplus)
	return s.cut(b), true
}

// placed puts each cell of a row with gaps under the one name that it overlaps.
func (s *spacer) placed(b []byte, places []span) (row, bool) {
	found := len(s.words(b, 2))
	if found < 2 || found > len(places) {
		return nil, false
	}
	s.cut(b)
	s.cells = append(s.cells, make(row, len(places))...)
	cells, column := s.cells[found:], 0
	for i, sp := range onScreen(b, s.spans) {
		for column < len(places) && places[column].to <= sp.from {
			column++
		}
		if column == len(places) || places[column].from >= sp.to || column+1 < len(places) && places[column+1].from < sp.to {
			return nil, false
		}
		cells[column] = s.cells[i]
		column++
	}
	return cells, true
}
