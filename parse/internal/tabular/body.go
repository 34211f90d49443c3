package tabular

import (
	"bytes"
	"slices"
	"strconv"

	"tokscope/internal/input/text"
	"tokscope/internal/model/scan"
)

// cut splits b into the open table's cells, and reports whether each column has one.
func (r *reader) cut(b []byte) (cells row, end ending, whole bool) {
	t := r.table
	switch {
	case t.sep == ' ':
		cells, whole = r.spacer.row(b, t)
		return cells, plainEnd, whole
	case t.framed && barWidth(scan.SkipSpace(b)) == 0, t.sep != '|' && bytes.IndexByte(b, t.sep) < 0 && b[0] != '"':
		return nil, plainEnd, false
	}
	cells, end = r.splitter.split(b, t.layout)
	cells = t.pad(cells)
	return cells, end, len(cells) == len(t.names) && end != inQuotes
}

// row takes l if it is plainly one of the open table's rows.
func (r *reader) row(l *text.Line) bool {
	t := r.table
	b := t.text(l)
	if scan.HasPrefix(b, "# ") {
		return false
	}
	cells, end, whole := r.cut(b)
	if end == inQuotes && len(cells) <= len(t.names) && (r.otherLines == 0 || t.fits(cells[:len(cells)-1])) {
		r.quoted, r.quotedLine = append(r.quoted, b...), text.Line{Number: l.Number, Time: l.Time}
		return true
	}
	if !whole || t.closed && end != closedEnd {
		return false
	}
	if next := l.Next(); t.sep == '|' && next != nil && r.last != l.Previous && l.Number != t.line && isRule(next.Text) && !t.fits(cells) {
		return false
	}
	if t.shapes == nil {
		var y tally
		y.add(cells)
		t.shapes = y.shapes(len(t.names))
	}
	if t.figures() == 0 {
		if r.otherLines > 0 || r.last < l.Previous && t.sep == '|' {
			return false
		}
	} else if !t.fits(cells) {
		return false
	}
	if r.tail.isCut(cells[len(cells)-1], end, l) {
		return r.cutOff(cells, l)
	}
	r.take(cells, l)
	return true
}

// oddRow takes a line that begins no table, and is a failed, cut or misshapen row of the open one.
func (r *reader) oddRow(l *text.Line) bool {
	t := r.table
	b := t.text(l)
	cells, end, whole := r.cut(b)
	if len(cells) == 0 || scan.HasPrefix(b, "# ") || t.shapes == nil && !t.framed {
		return false
	}
	adjacent := r.otherLines == 0 && r.last == l.Previous
	agree, differ := t.agreement(cells)
	switch n := len(t.names); {
	case whole && slices.EqualFunc(cells, t.names, func(c []byte, name string) bool { return string(c) == name }):
		r.last, r.otherLines = l.Number, 0
	case t.closed && end != closedEnd && len(cells) <= n && (adjacent || agree > differ):
		return r.cutOff(cells, l)
	case whole && adjacent && (t.framed || t.sep != ' ' && n > 2 && !bytes.Contains(b, []byte{t.sep, ' '}) || t.sep == '|' || agree > 0 && agree >= differ),
		t.framed && adjacent && len(cells) < n && len(cells) > 1:
		r.take(cells, l)
	case whole || !adjacent && agree < 2 || agree <= differ && (t.sep == ' ' || len(cells) < n):
		return false
	case len(cells) < n && t.sep == '\t' && l.Next() != nil:
		r.take(cells, l) // tabs at the end of a line are gone
	case len(cells) < n && t.sep != ' ':
		return r.cutOff(cells, l)
	default:
		count := strconv.Itoa(len(cells))
		if len(cells) > maxColumns {
			count = "thousands of"
		}
		r.sink.Problem(l.Number, "A row was skipped: it is not clear how its %s cells line up with the table's %d columns.", count, n)
		r.last, r.otherLines = l.Number, 0
	}
	return true
}

// cutOff takes a row without its last cell, which may be only the start of a figure.
func (r *reader) cutOff(cells row, l *text.Line) bool {
	r.sink.Problem(l.Number, "A row of a table is cut off; its last cell was left out.")
	r.last, r.otherLines = l.Number, 0
	cells = cells[:len(cells)-1]
	if countShape(cells, number) > 0 {
		r.take(cells, l)
	}
	return true
}

func (r *reader) take(cells row, l *text.Line) {
	r.last, r.otherLines = l.Number, 0
	if filled(cells) > 0 {
		r.consumer.row(cells, l)
	}
}

// continueQuoted adds l to a row that has a line break within quotes.
func (r *reader) continueQuoted(l *text.Line) bool {
	if l.Number-r.quotedLine.Number > mostQuotedLines || len(r.quoted) > text.MaxLine {
		r.abandonQuoted()
		return false
	}
	r.quoted = append(append(r.quoted, '\n'), l.Text...)
	if bytes.Count(l.Text, []byte(`"`))%2 == 0 {
		return true
	}
	cells, end, whole := r.cut(r.quoted)
	switch {
	case end == inQuotes && len(cells) <= len(r.table.names):
		return true
	case whole:
		r.take(cells, &r.quotedLine)
	default:
		r.sink.Problem(r.quotedLine.Number, "A row was skipped: a quote in it is not closed where its cell ends.")
	}
	r.quoted, r.last = r.quoted[:0], l.Number
	return true
}

func (r *reader) abandonQuoted() {
	if len(r.quoted) == 0 {
		return
	}
	if bytes.IndexByte(r.quoted, '\n') >= 0 {
		r.sink.Problem(r.quotedLine.Number, "A quote in a table is never closed; the lines after it were skipped.")
	}
	cells, _, _ := r.cut(r.quoted)
	r.cutOff(cells[:min(len(cells), len(r.table.names))], &r.quotedLine)
	r.quoted = r.quoted[:0]
}

// A tailWatch notices a source that ends within the last cell of a row,
// where that column has always had the same number of decimals and now has fewer.
type tailWatch struct {
	rows, decimals int
}

func (w *tailWatch) isCut(cell []byte, end ending, l *text.Line) bool {
	const enough = 50 // with fewer, a dropped trailing zero is the likelier cause
	if end == closedEnd {
		return false
	}
	decimals := 0
	if i := bytes.LastIndexByte(cell, '.'); i >= 0 {
		decimals = len(cell) - i - 1
	}
	if l.Next() == nil && w.rows >= enough && decimals < w.decimals && shapeOf(cell) == number {
		return true
	}
	w.rows++
	if w.rows == 1 {
		w.decimals = decimals
	} else if decimals != w.decimals {
		w.decimals = 0
	}
	return false
}
