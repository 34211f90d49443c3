package keyvalue

import (
	"bytes"
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

const (
	maxHeaders = 8
	maxTitle   = 100
)

// A header is a line of settings that the rows below it inherit. It holds until another begins
// with the same key, so a model's header outlasts those of the sizes under it.
type header struct {
	firstKey int32
	line     int
	scope    *record.Scope
}

func (r *reader) scope() *record.Scope {
	if len(r.headers) == 0 {
		return nil
	}
	return r.headers[len(r.headers)-1].scope
}

func (r *reader) newHeader(firstKey int32, line int) *record.Scope {
	if i := slices.IndexFunc(r.headers, func(h header) bool { return h.firstKey == firstKey }); i >= 0 {
		r.headers = r.headers[:i]
	}
	r.headers = r.headers[:min(len(r.headers), maxHeaders-1)]
	r.headers = append(r.headers, header{firstKey, line, r.sink.NewScope(r.scope())})
	return r.scope()
}

// inHeader reports whether a comment with no pairs goes on from a header, and so is no heading.
func (r *reader) inHeader(l *text.Line) bool {
	n := len(r.headers)
	if n == 0 || r.headers[n-1].line != l.Previous {
		return false
	}
	if next := l.Next(); next != nil && len(next.Text) > 0 && next.Text[0] != '#' && bytes.IndexByte(next.Text, '=') < 0 {
		return false // it may name the columns of a table
	}
	r.headers[n-1].line++
	return true
}

// isHeader reports whether a line with no results gives the settings of the runs that follow.
func (r *reader) isHeader(l *text.Line, b []byte, d *record.Draft) bool {
	switch {
	case b[0] == '#':
		return true
	case r.sink.Engine || d.Kind != record.Other && d.Kind != record.Request || d.Status != record.OK:
		return false
	case d.Has(record.Level) && !d.Has(record.Model):
		return false
	case scan.HasPrefix(b, "==") || scan.HasPrefix(b, "--- "):
		return true
	}
	if !d.Has(record.Model) && !d.Has(record.PromptTokens) && !r.hasSettingsLabel() || len(r.words) > len(r.pairs)+3 {
		return false
	}
	// It is a row if the lines around it are like it.
	prefix := []byte(r.keys[r.pairs[len(r.pairs)-1].Column].prefix)
	if r.lastLine == l.Previous && r.lastLine > 0 && !r.sawRun && len(r.headers) == 0 {
		return false
	}
	for next := range l.Ahead() {
		if bytes.IndexByte(bytes.Trim(next.Text, "= "), '=') > 0 {
			return !bytes.Contains(next.Text, prefix) || bytes.Count(next.Text, []byte("=")) > len(r.pairs)+1
		}
	}
	return false
}

func (r *reader) hasSettingsLabel() bool {
	return len(r.words) > 0 && slices.ContainsFunc([]string{"config", "settings", "params", "setup", "args", "options"}, func(word string) bool {
		return len(r.label) >= len(word) && bytes.EqualFold(r.label[:len(word)], []byte(word))
	})
}

func (r *reader) header(l *text.Line, b []byte) {
	scope := r.newHeader(r.pairs[0].Column, l.Number)
	for _, p := range r.pairs {
		r.in.Inherit(scope, r.column(p.Column), p.Of(b))
	}
	if r.stamp.Form != clock.None {
		r.sink.Elapsed(r.stamp) // the clock starts at the header
	}
	if r.stamp.Form == clock.Dated && !r.zoned {
		r.in.StartAt(r.stamp)
	}
}
