package tabular

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/scan"
)

// sample sets t's shapes from the rows ahead of l. It returns how many rows there are, how many
// columns hold figures, and how many rows come before any other line.
func (d *detector) sample(t *table, l *text.Line) (rows, figures, leading int) {
	var y tally
	otherLines := 0
	d.eachAhead(t, l, func(cells row, ok bool) bool {
		switch {
		case !ok:
			otherLines++
			return leading < 2 && (leading == 0 || t.sep != ' ')
		case y.rows > 0 && otherLines > 0 && areNames(cells):
			return false // the next table's header
		default:
			if y.add(cells); otherLines == 0 {
				leading++
			}
		}
		return true
	})
	t.shapes = y.shapes(len(t.names))
	return y.rows, t.figures(), leading
}

// eachAhead cuts each line ahead of l into t's columns until visit returns false.
func (d *detector) eachAhead(t *table, l *text.Line, visit func(cells row, ok bool) bool) {
	quoted := false
	for next := range l.Ahead() {
		b := t.text(next)
		if quoted {
			quoted = bytes.Count(b, []byte(`"`))%2 == 0
			continue
		}
		if next.Number < t.body || isEmptyRow(b) || isRule(b) || scan.HasPrefix(b, "# ") {
			continue
		}
		var cells row
		var ok bool
		switch barred := barWidth(scan.SkipSpace(b)) > 0; {
		case barred != t.framed:
		case t.sep == ' ':
			cells, ok = d.spacer.row(b, t)
		default:
			var end ending
			cells, end = d.ahead.split(b, t.layout)
			quoted = end == inQuotes
			cells = t.pad(cells)
			ok = len(cells) == len(t.names) || quoted && len(cells) < len(t.names)
		}
		if !visit(cells, ok) {
			return
		}
	}
}

// pad makes up for the empty cells that a row has too many of, or has lost with its trailing tabs.
func (t *table) pad(cells row) row {
	n := len(t.names)
	for len(cells) > n && len(cells[len(cells)-1]) == 0 {
		cells = cells[:len(cells)-1]
	}
	if len(cells) == n-1 && t.names[n-1] == "" && !t.headless {
		cells = append(cells, nil)
	}
	return cells
}
