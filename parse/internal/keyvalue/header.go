package keyvalue

import (
	"bytes"
	"slices"

	"tokscope/internal/clock"
	"tokscope/internal/record"
	"tokscope/internal/text"
	"tokscope/parse/internal/scan"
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
	if n == 0 || r.headers[n-1].line != l.Number-1 {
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
	if r.lastLine == l.Number-1 && r.lastLine > 0 && !r.sawRun && len(r.headers) == 0 {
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
	if r.stamp.Form == clock.Dated && !r.zoned {
		r.in.StartAt(r.stamp)
	}
}

// A title is a short line after a blank one, which labels the runs right below it.
type title struct {
	line int
	text []byte
}

func (r *reader) noteTitle(l *text.Line, b []byte) {
	if l.Number == r.lastBlank+1 && len(b) <= maxTitle && bytes.IndexByte([]byte(".?!,;"), b[len(b)-1]) < 0 && b[0] != '$' {
		r.title = title{l.Number, append(r.title.text[:0], b...)}
	}
}

// noteBanner makes a heading of a short line between two rules of equals signs.
func (r *reader) noteBanner(l *text.Line) {
	isRule := func(l *text.Line) bool { return l != nil && len(l.Text) >= 8 && len(bytes.Trim(l.Text, "=")) == 0 }
	if !isRule(l) {
		return
	}
	if r.banner.line == l.Number-1 && len(r.banner.text) > 0 {
		r.sink.SetHeading(l.Number+1, string(r.banner.text))
	} else if next := l.Next(); next != nil && isRule(next.Next()) && len(next.Text) <= maxTitle {
		r.banner = title{next.Number, append(r.banner.text[:0], scan.SkipSpace(next.Text)...)}
	}
}

func (r *reader) useTitle(l *text.Line) {
	t := r.title
	if t.line == 0 || t.line != l.Number-1 || r.sink.HeadingAt(l.Number) != r.sink.HeadingAt(t.line) {
		return
	}
	if counter, rest, ok := bytes.Cut(t.text, []byte("] ")); ok && len(counter) > 1 && counter[0] == '[' && isCounter(counter[1:]) {
		r.sink.SetHeading(l.Number, string(rest)) // "[2/12] small model, long prompt"
	}
}
