package tabular

import (
	"bytes"
	"unicode/utf8"

	"tokscope/internal/model/scan"
)

// A layout is how a table's cells are told apart.
type layout struct {
	sep    byte // ',', ';', '\t', '|' for any upright bar, or ' '
	framed bool // rows begin with a bar
}

// An ending says how a row's line ends.
type ending uint8

const (
	plainEnd  ending = iota
	closedEnd        // with a bar or a quote, so its last cell is whole
	inQuotes         // within a quoted cell
)

// A splitter cuts lines into cells. What it returns is valid until its next use.
type splitter struct {
	cells   row
	scratch []byte
}

// split cuts b at each separator of a layout other than spaces. Past maxColumns, the rest is one cell.
func (s *splitter) split(b []byte, lay layout) (row, ending) {
	s.cells, s.scratch = s.cells[:0], s.scratch[:0]
	var end ending
	if lay.sep == '|' {
		s.cells, end = s.bars(b, lay.framed)
	} else {
		s.cells, end = s.delimited(b, lay.sep)
	}
	if scan.HasFullWidth(b) {
		for i, c := range s.cells {
			s.cells[i] = scan.Narrow(c)
		}
	}
	return s.cells, end
}

func (s *splitter) delimited(b []byte, sep byte) (row, ending) {
	for {
		for len(b) > 0 && b[0] == ' ' {
			b = b[1:]
		}
		var cell []byte
		quoted := len(b) > 0 && b[0] == '"'
		if quoted {
			inner, rest, closed := s.unquote(b)
			if !closed {
				s.cells = append(s.cells, inner)
				return s.cells, inQuotes
			}
			rest = bytes.TrimLeft(rest, " ")
			if len(rest) == 0 || rest[0] == sep {
				cell, b = inner, rest
			} else {
				quoted = false // as in "7B" model: the quotes are part of the text
			}
		}
		i := 0
		for i < len(b) && (b[i] != sep || len(s.cells) > maxColumns) {
			i++
		}
		if !quoted {
			cell = b[:i]
		}
		s.cells = append(s.cells, scan.Trim(cell))
		if i == len(b) {
			if quoted {
				return s.cells, closedEnd
			}
			return s.cells, plainEnd
		}
		b = b[i+1:]
	}
}

// unquote reads the quoted cell that b begins with, in which two quotes stand for one.
func (s *splitter) unquote(b []byte) (inner, rest []byte, closed bool) {
	start := len(s.scratch)
	for rest = b[1:]; ; rest = rest[1:] {
		i := bytes.IndexByte(rest, '"')
		if i < 0 {
			return b[1:], nil, false
		}
		inner, rest = rest[:i+1], rest[i+1:]
		if len(rest) > 0 && rest[0] == '"' {
			s.scratch = append(s.scratch, inner...)
			continue
		}
		if len(s.scratch) == start {
			return inner[:i], rest, true
		}
		s.scratch = append(s.scratch, inner[:i]...)
		return s.scratch[start:], rest, true
	}
}

func (s *splitter) bars(b []byte, framed bool) (row, ending) {
	if framed {
		b = scan.SkipSpace(b)
		b = b[barWidth(b):]
	}
	start := 0
	for i := 0; i < len(b) && len(s.cells) <= maxColumns; i++ {
		if b[i] != '|' && b[i] != boxLead {
			continue
		}
		if w := barWidth(b[i:]); w > 0 && (i == 0 || b[i-1] != '\\') {
			s.cells = append(s.cells, unmark(scan.Trim(b[start:i])))
			start = i + w
		}
	}
	if framed && start == len(b) {
		return s.cells, closedEnd
	}
	last := unmark(scan.Trim(b[start:]))
	if len(last) > 1 && last[0] == '"' && last[len(last)-1] == '"' {
		last = last[1 : len(last)-1]
	}
	s.cells = append(s.cells, last)
	return s.cells, plainEnd
}

// boxLead is the first byte of every box-drawing character.
const boxLead = 0xE2

// barWidth returns the length of the upright bar that b begins with, or 0.
func barWidth(b []byte) int {
	switch {
	case len(b) > 0 && b[0] == '|':
		return 1
	case len(b) < 3 || b[0] != boxLead:
		return 0
	}
	switch string(b[:3]) {
	case "│", "┃", "║", "┆":
		return 3
	}
	return 0
}

// isRule reports whether b is only a drawn line, such as |---|:-:|, +===+ or ├──┼──┤.
func isRule(b []byte) bool {
	strokes := 0
	for len(b) > 0 {
		r, size := utf8.DecodeRune(b)
		switch {
		case r == '-' || r == '=' || r == '—' || r >= '─' && r <= '╿' && barWidth(b) == 0:
			strokes++
		case r != ' ' && r != '\t' && r != ':' && r != '+' && barWidth(b) == 0:
			return false
		}
		b = b[size:]
	}
	return strokes >= 2
}

// isEmptyRow reports whether b is only separators, as a spreadsheet writes an empty row.
func isEmptyRow(b []byte) bool {
	for _, c := range b {
		if c != ',' && c != ';' && c != '|' && c != '"' && c != ' ' && c != '\t' {
			return false
		}
	}
	return true
}
