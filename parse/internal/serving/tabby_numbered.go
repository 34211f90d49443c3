package serving

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// numberedFigures are the figures of TabbyAPI's present line:
//
//	#4 chat/completions (stream): 1,196 tokens generated at 55.7 T/s · prompt 5,436 tokens, none cached, 5,436 new in 11.4 s (475 T/s)
//	· queued 4.20 s, first token 11.4 s, total 32.9 s · draft 141/165 accepted (85%)
var numberedFigures = []figure{
	{"", "tokens generated", "tokens generated", record.OutputTokens},
	{"generated at", "T/s", "T/s", record.DecodeTPS},
	{"prompt", "tokens", "prompt", record.ContextTokens},
	{"cached,", "new", "new", record.PromptTokens},
	{"new in", "s", "new in", record.PrefillS},
	{"s (", "T/s", "prompt T/s", record.PrefillTPS},
	{"queued", "s", "queued", record.QueueS},
	{"first token", "s", "first token", record.TTFTS},
	{"total", "s", "total", record.TotalS},
	{"draft", "/", "draft accepted", record.DraftAccepted},
}

// numberedLine reads the lines that open and close a numbered request, and reports whether l was one.
func (r *tabby) numberedLine(l *text.Line) bool {
	_, rest, _ := bytes.Cut(l.Text, []byte(" #"))
	if scan.HasPrefix(l.Text, "#") {
		rest = l.Text[1:]
	}
	_, digits := scan.Int(rest)
	endpoint, _, found := bytes.Cut(rest[digits:], []byte(":"))
	if digits == 0 || !found || !dialect.Has(endpoint, "completions") {
		return false
	}
	message, last := r.joinNumbered(l, rest[digits+len(endpoint)+1:])
	stamp := r.own(l, l.Time)
	r.through = last
	if !dialect.Has(message, "tokens generated") {
		return true
	}
	d := r.draft(record.Request, l, stamp)
	d.SetBytes(record.RequestID, rest[:digits])
	for _, f := range numberedFigures {
		f.read(d, message)
	}
	drafts, _ := scan.After(message, "draft")
	figure{"/", "accepted", "draft", record.DraftTokens}.read(d, drafts)
	if l.Unended && !d.Has(record.TotalS) && !d.Has(record.PrefillTPS) {
		d.Unset(record.PrefillS) // it has fewer digits than the speed that was cut off
	}
	whole, hasWhole := d.Num(record.ContextTokens)
	if computed, ok := d.Num(record.PromptTokens); ok && hasWhole && computed <= whole {
		d.Set(record.CachedTokens, whole-computed)
	}
	dialect.SetStart(d)
	dialect.CiteThrough(d, l, last)
	r.sink.Add(d)
	return true
}

// joinNumbered returns a message with the lines that the console wrapped it onto, which have
// no time or level and are indented or hold more of its parts; and the number of the last.
func (r *tabby) joinNumbered(l *text.Line, message []byte) ([]byte, int) {
	r.joined = append(r.joined[:0], message...)
	last := l.Number
	for next := range l.Ahead() {
		_, _, hasLevel := uvicornLevel(next.Text)
		continues := scan.HasPrefix(next.Text, "  ") || dialect.HasAny(next.Text, "·", "accepted (") ||
			dialect.Has(r.joined, "tokens generated") && !scan.Contains(r.joined, ", total")
		if len(next.Text) == 0 || hasLevel || dialect.Has(next.Text, "#") || !continues || next.Number-l.Number == maxWrapped {
			break
		}
		r.joined = append(append(r.joined, ' '), scan.SkipSpace(next.Text)...)
		last = next.Number
	}
	return r.joined, last
}
