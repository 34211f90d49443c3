package keyvalue

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/scan"
)

// A title is a short line after a blank one, which labels the runs right below it.
type title struct {
	line int
	text []byte
}

func (r *reader) noteTitle(l *text.Line, b []byte) {
	if l.Previous == r.lastBlank && len(b) <= maxTitle && bytes.IndexByte([]byte(".?!,;"), b[len(b)-1]) < 0 && b[0] != '$' {
		r.title = title{l.Number, append(r.title.text[:0], b...)}
	}
}

// noteBanner makes a heading of a short line between two rules of equals signs.
func (r *reader) noteBanner(l *text.Line) {
	isRule := func(l *text.Line) bool { return l != nil && len(l.Text) >= 8 && len(bytes.Trim(l.Text, "=")) == 0 }
	if !isRule(l) {
		return
	}
	if r.banner.line == l.Previous && len(r.banner.text) > 0 {
		r.sink.SetHeading(l.Number+1, string(r.banner.text))
	} else if next := l.Next(); next != nil && isRule(next.Next()) && len(next.Text) <= maxTitle {
		r.banner = title{next.Number, append(r.banner.text[:0], scan.SkipSpace(next.Text)...)}
	}
}

func (r *reader) useTitle(l *text.Line) {
	t := r.title
	if t.line == 0 || t.line != l.Previous || r.sink.HeadingAt(l.Number) != r.sink.HeadingAt(t.line) {
		return
	}
	if counter, rest, ok := bytes.Cut(t.text, []byte("] ")); ok && len(counter) > 1 && counter[0] == '[' && isCounter(counter[1:]) {
		r.sink.SetHeading(l.Number, string(rest)) // "[2/12] small model, long prompt"
	}
}
