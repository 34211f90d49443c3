package redact

import (
	"bytes"
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
)

// columnState follows a table that has separators and a private column.
type columnState struct {
	separator byte
	contents  []content // by column; nil outside such a table
	column    int       // where a quoted cell runs on from the last line
	inQuote   bool
}

// findColumns finds the cells of private columns, whether or not a reader took the lines for a table.
func (p *pass) findColumns(l *text.Line) {
	t := &p.columns
	if !t.inQuote {
		t.column = 0
		if t.contents == nil || !t.isRow(l.Text) {
			*t = headerOf(l)
			return
		}
	}
	for at := len(p.line) - len(l.Text); at <= len(p.line); t.column++ {
		end := at + t.cellLen(p.line[at:])
		from := end - len(bytes.TrimLeft(p.line[at:end], `" `))
		to := from + len(bytes.TrimRight(p.line[from:end], `" `))
		if t.column < len(t.contents) && len(bytes.Trim(p.line[from:to], "-:")) > 0 {
			p.hideValue(t.contents[t.column], from, to)
		}
		if end == len(p.line) {
			return
		}
		at = end + 1
	}
}

// isRow reports whether a line goes on with the table, and does not repeat its header.
func (t *columnState) isRow(line []byte) bool {
	if len(line) == 0 {
		return true
	}
	return bytes.IndexByte(line, t.separator) >= 0 && !slices.Equal(contentsOf(line, t.separator), t.contents)
}

func (t *columnState) cellLen(b []byte) int {
	quotes := t.inQuote || hasPrefix(bytes.TrimLeft(b[:min(len(b), 2)], " "), `"`)
	for i, c := range b {
		if c == '"' && quotes {
			t.inQuote = !t.inQuote
		} else if c == t.separator && !t.inQuote {
			return i
		}
	}
	return len(b)
}

// headerOf starts a table if l heads one with a private column.
func headerOf(l *text.Line) columnState {
	next := l.Next()
	if next == nil || bytes.IndexByte(l.Text, '{') >= 0 || bytes.IndexByte(l.Text, '=') >= 0 {
		return columnState{}
	}
	for _, separator := range []byte("\t|;,") {
		n := bytes.Count(l.Text, []byte{separator})
		if n == 0 || bytes.Count(next.Text, []byte{separator}) < n && bytes.IndexByte(next.Text, '"') < 0 {
			continue
		}
		if contents := contentsOf(l.Text, separator); slices.Max(contents) != public && !isLogLine(l) {
			return columnState{separator: separator, contents: contents}
		}
	}
	return columnState{}
}

func contentsOf(header []byte, separator byte) []content {
	contents := make([]content, 0, 1+bytes.Count(header, []byte{separator}))
	for cell := range bytes.SplitSeq(header, []byte{separator}) {
		contents = append(contents, contentOf(bytes.Trim(cell, "\"*` ")))
	}
	return contents
}

// A cell is a private value that a reader found in a table.
type cell struct {
	content content
	text    string
}

// privateCells lists the private values of a source's tables by line. It reaches those whose columns are only aligned.
func privateCells(table *record.Table) map[int][]cell {
	cells := map[int][]cell{}
	if !slices.ContainsFunc(table.Formats, func(c record.Claim) bool { return c.Traits.Tabular }) {
		return cells
	}
	for _, name := range table.Names() {
		c := contentOf([]byte(name))
		if c == public {
			continue
		}
		for r := range record.All(table).All() {
			if v := r.Get(name); v.Type() == record.Text && r.Traits().Tabular {
				for _, line := range r.Lines() {
					cells[line] = append(cells[line], cell{c, v.String()})
				}
			}
		}
	}
	return cells
}

func (p *pass) findCells(l *text.Line) {
	if p.columns.contents != nil {
		return
	}
	for _, c := range p.log.cells[l.Number] {
		if at := bytes.Index(p.line, []byte(c.text)); at >= 0 && !isWordByte(p.at(at-1)) && !isWordByte(p.at(at+len(c.text))) {
			p.hideValue(c.content, at, at+len(c.text))
		}
	}
}
