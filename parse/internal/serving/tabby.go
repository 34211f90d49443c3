package serving

import (
	"bytes"
	"cmp"
	"math"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const (
	tabbyAnchor = "tokens generated in"
	maxWrapped  = 8 // lines that one message may take
)

var tabbyTroubles = dialect.Troubles{
	{Phrase: "greater than max_seq_len", Topic: record.TopicContextOverflow, Level: record.Warning, Needed: "length", Limit: "max_seq_len"},
	{Phrase: "cancelled by user", Topic: record.TopicCancelled, Level: record.Info},
}

// tabby reads TabbyAPI's console, and text-generation-webui's.
type tabby struct {
	server
	joined  []byte
	through int // the last line of the message that was joined
	webUI   *record.Scope
}

func newTabby(sink *format.Sink) format.Reader {
	return &tabby{server: server{sink: sink, name: tabbyName, troubles: tabbyTroubles, logsRequests: true}}
}

func (*tabby) Close() {}

func (r *tabby) Line(l *text.Line) bool {
	if l.Number <= r.through || r.metrics(l) || r.numberedLine(l) || r.webUILine(l) {
		return true
	}
	if _, message, ok := uvicornLevel(l.Text); ok && r.starting(l, message) {
		return true
	}
	return r.pythonLine(l, l.Time, l.Text)
}

// isTabbyMessage reports whether a message that looks like Uvicorn's is one that this reader needs.
func isTabbyMessage(message []byte) bool {
	return scan.HasAnyPrefix(message, "#", "Metrics", "Loading model:", "Model successfully")
}

func (r *tabby) starting(l *text.Line, message []byte) bool {
	if path, ok := scan.Cut(message, "Loading model:"); ok {
		if next := l.Next(); len(path) == 0 && next != nil {
			path, r.through = scan.SkipSpace(next.Text), next.Number
		}
		r.restart()
		r.own(l, l.Time)
		dialect.SetModel(r.start(l), dialect.ModelName(string(path)))
		return true
	}
	if scan.HasPrefix(message, "Model successfully loaded") {
		r.restart()
		r.loaded(l, r.own(l, l.Time), 0, message)
		r.serves(l)
		return true
	}
	return false
}

// join returns l with the lines that the logger wrapped it onto, and the number of the last.
// The message ends with the bracket that closes "(Queue: ...".
func (r *tabby) join(l *text.Line) ([]byte, int) {
	r.joined = append(r.joined[:0], l.Text...)
	last := l.Number
	for next := range l.Ahead() {
		_, details, opened := bytes.Cut(r.joined, []byte("(Queue"))
		closed := opened && bytes.Count(details, []byte(")")) > bytes.Count(details, []byte("("))
		remark := scan.HasPrefix(scan.SkipSpace(next.Text), "<--")
		_, _, isNew := uvicornLevel(next.Text)
		if closed && !remark || isNew || len(next.Text) == 0 || next.Number-l.Number == maxWrapped || opened && dialect.Has(next.Text, tabbyAnchor) {
			break
		}
		r.joined, last = append(append(r.joined, ' '), scan.SkipSpace(next.Text)...), next.Number
	}
	return r.joined, last
}

// metrics reads the message about a finished request, and reports whether l began one.
func (r *tabby) metrics(l *text.Line) bool {
	if !dialect.Has(l.Text, tabbyAnchor) && !dialect.Has(l.Text, "Metrics") {
		return false
	}
	b, last := r.join(l)
	before, details, _ := bytes.Cut(b, []byte(tabbyAnchor))
	before = bytes.TrimRight(before, " ")
	lead := bytes.TrimRight(before, "0123456789")
	tokens, n := scan.Int(before[len(lead):])
	if n == 0 || !scan.Contains(details, "seconds (Queue") || len(lead) > len(l.Text) && !dialect.Has(l.Text, "Metrics (") && !bytes.HasSuffix(l.Text, []byte("Metrics")) {
		return false
	}
	stamp := r.own(l, l.Time)
	d := r.draft(record.Request, l, stamp)
	d.Set(record.OutputTokens, float64(tokens))
	if id, ok := scan.After(lead, "(ID:"); ok {
		id, _, _ = bytes.Cut(id, []byte(")"))
		d.SetBytes(record.RequestID, bytes.TrimSpace(id))
	}
	r.figures(d, details)
	if l.Number == 1 && len(lead) == 0 && lostDigits(d) {
		d.Unset(record.OutputTokens)
	} else {
		d.Put("tokens generated", record.Num(float64(tokens)))
	}
	if dialect.Has(details, "<-- Not accurate") {
		r.report(l, stamp, record.TopicTruncated, b[len(lead):])
	}
	dialect.CiteThrough(d, l, last)
	r.sink.Add(d)
	r.through = last
	return true
}

// A figure is a number between two phrases. The second shows that it was not cut.
type figure struct {
	before, after, name string
	field               record.Field
}

func (f figure) read(d *record.Draft, b []byte) {
	rest, found := b, true
	if f.before != "" {
		rest, found = scan.After(b, f.before)
	}
	rest = scan.SkipSpace(rest)
	v, n := scan.Measure(rest)
	if count, width := scan.Count(rest); f.field.Unit() == record.Tokens || width >= n { // a comma sets off thousands
		v, n = float64(count), width
	}
	if _, whole := scan.Cut(rest[n:], f.after); found && n > 0 && whole {
		d.Set(f.field, v)
		d.Put(f.name, record.Num(v))
	}
}

var tabbyFigures = []figure{
	{"", "seconds", "seconds", record.TotalS},
	{"Queue:", "s", "Queue", record.QueueS},
	{"Process:", "cached", "cached tokens", record.CachedTokens},
	{"cached tokens and", "new", "new tokens", record.PromptTokens},
	{"new tokens at", "T/s", "Process", record.PrefillTPS},
	{"Process:", "T/s", "Process", record.PrefillTPS},
	{"Generate:", "T/s", "Generate", record.DecodeTPS},
	{"Context:", "tokens", "Context", record.ContextTokens},
	{"Draft:", "/", "tokens accepted", record.DraftAccepted},
	{"/ ", "tokens accepted", "Draft", record.DraftTokens},
}

func (r *tabby) figures(d *record.Draft, details []byte) {
	for _, f := range tabbyFigures {
		b := details
		if f.field == record.DraftTokens {
			b, _ = scan.After(b, "Draft:")
		}
		f.read(d, b)
	}
	dialect.SetStart(d)
}

// lostDigits reports whether the count of tokens is too small for the times printed with it,
// as where a paste begins in the middle of that number.
func lostDigits(d *record.Draft) bool {
	num := func(f record.Field) float64 {
		v, _ := d.Num(f)
		return v
	}
	decode := num(record.TotalS) - num(record.QueueS)
	if num(record.PrefillTPS) > 0 {
		decode -= cmp.Or(num(record.PromptTokens), num(record.ContextTokens)) / num(record.PrefillTPS)
	}
	tokens := num(record.OutputTokens)
	leastLost := math.Pow(10, math.Floor(math.Log10(tokens+0.5))+1)
	return decode*num(record.DecodeTPS) > tokens+leastLost/2
}
