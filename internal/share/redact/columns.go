package redact

import (
	"bytes"
	"slices"
)

// textColumns hides the cells of a table's prompt and reply columns.
type textColumns struct {
	separator byte
	hidden    []bool // by column; nil outside such a table
	column    int    // where a quoted cell runs on from the last line
	inQuote   bool
}

func (t *textColumns) hide(r *Redactor, line []byte) []byte {
	if !t.inQuote && (t.header(line) || t.hidden == nil) {
		return line
	}
	if !t.inQuote {
		if t.column = 0; bytes.IndexByte(line, t.separator) < 0 {
			t.hidden = nil
			return line
		}
	}
	var out []byte
	for rest := line; ; t.column++ {
		n := t.cellLen(rest)
		cell := rest[:n]
		if words := bytes.Trim(cell, `" `); t.column < len(t.hidden) && t.hidden[t.column] && len(bytes.Trim(words, "-:")) > 0 && !isFigure(words) {
			// Quotes stay as they were, since the cell may go on in the next line.
			opened := len(cell) - len(bytes.TrimPrefix(bytes.TrimLeft(cell, " "), []byte(`"`)))
			closed := ""
			if !t.inQuote && bytes.HasSuffix(cell, []byte(`"`)) {
				closed = `"`
			}
			cell = slices.Concat(cell[:opened], []byte(r.standIn(conversation, words)+closed))
		}
		if out = append(out, cell...); n == len(rest) {
			return out
		}
		out, rest = append(out, t.separator), rest[n+1:]
	}
}

func (t *textColumns) cellLen(b []byte) int {
	quotes := t.inQuote || len(b) > 0 && b[0] == '"'
	for i, c := range b {
		if c == '"' && quotes {
			t.inQuote = !t.inQuote
		} else if c == t.separator && !t.inQuote {
			return i
		}
	}
	return len(b)
}

// header reports whether line heads a table with a column of text, and if so starts that table.
func (t *textColumns) header(line []byte) bool {
	const maxName = 40
	for _, separator := range []byte(",;\t|") {
		if bytes.IndexByte(line, separator) < 0 || bytes.ContainsAny(line, "{=:") {
			continue
		}
		var hidden []bool
		for cell := range bytes.SplitSeq(line, []byte{separator}) {
			name := bytes.Trim(cell, "\" \ufeff")
			if len(name) > maxName || len(name) > 0 && isDigit(name[0]) {
				return false
			}
			hidden = append(hidden, keyIn(name, textKeys))
		}
		if slices.Contains(hidden, true) {
			t.separator, t.hidden = separator, hidden
			return true
		}
	}
	return false
}
