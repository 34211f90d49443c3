package mlx

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const (
	rule        = "=========="
	batchPrefix = "[batch_generate]"
	// blockLines is how far the last line of a run's figures may be from the first.
	blockLines = 6
)

type reader struct {
	sink   *format.Sink
	names  dialect.Names
	models dialect.Models
	model  string // from the last command

	open      *record.Draft
	replyEnd  int // the last line of the reply or the command now being passed over
	benchmark benchmark
}

func (r *reader) Close() { r.flush() }

func (r *reader) flush() {
	if r.open != nil {
		r.add(r.open)
		r.open = nil
	}
}

func (r *reader) scope(l *text.Line) *record.Scope {
	return r.models.Scope(r.sink, name, r.model, l.Number)
}

// add stores a run. Its prefill ends with the first token.
func (r *reader) add(d *record.Draft) {
	if tokens, ok := d.Num(record.PromptTokens); ok {
		d.Set(record.ContextTokens, tokens)
		if rate, ok := d.Num(record.PrefillTPS); ok && d.Kind == record.Request {
			d.Set(record.TTFTS, tokens/rate)
		}
	}
	r.sink.Add(d)
}

func (r *reader) Line(l *text.Line) bool {
	b := scan.SkipSpace(l.Text)
	switch {
	case len(b) == 0:
		return false
	case r.figures(l, b), r.benchmarkLine(l, b), r.warning(l, b), l.Number <= r.replyEnd:
		return true
	case string(b) == rule:
		r.replyEnd = replyEnd(l)
		return true
	case dialect.HasAny(b, "mlx_lm", "mlx_vlm") && r.command(l):
		return true
	}
	return scan.HasPrefix(b, "Fetching ") && dialect.Has(b, "%|")
}

// command reads a command line, which alone names the model. Without the option, generate runs a default one.
func (r *reader) command(l *text.Line) bool {
	command, last := dialect.Command(l)
	model := dialect.Option(command, "--model")
	if !model.Present() && !dialect.Option(command, "--prompt").Present() {
		return false
	}
	r.flush()
	r.model, r.benchmark, r.replyEnd = dialect.ModelName(model.String()), benchmark{}, last
	return true
}

// replyEnd returns the line of the rule that closes the reply after l, or 0 if none is in sight.
func replyEnd(l *text.Line) int {
	for next := range l.Ahead() {
		if next.Marks != 0 {
			break
		}
		if string(next.Text) == rule {
			return next.Number
		}
	}
	return 0
}

// A phase is one of the two lines of speed.
type phase struct {
	label string
	dialect.Phase
}

var phases = [...]phase{{"Prompt", dialect.Prefill}, {"Generation", dialect.Decode}}

// figures reads "Prompt: 41 tokens, 273.979 tokens-per-sec" and the two lines after it.
// They may have lost their newlines.
func (r *reader) figures(l *text.Line, b []byte) bool {
	b, known := r.figure(l, b)
	for more := known; more && len(b) > 0; {
		b, more = r.figure(l, b)
	}
	return known
}

// figure reads one of those lines, and returns what follows it.
func (r *reader) figure(l *text.Line, b []byte) (rest []byte, ok bool) {
	b, _ = scan.Cut(b, batchPrefix)
	batched := dialect.Has(l.Full, batchPrefix) // which may have been peeled as a wrapper's tag
	if next := l.Next(); l.Number == 1 && next != nil && dialect.Has(next.Full, batchPrefix) {
		batched = true // the paste begins after this line's prefix
	}
	if r.open != nil && l.Number-r.open.Line > blockLines {
		r.flush()
	}
	b = bytes.TrimLeft(b, "=-*` ")
	if rest, ok := scan.Cut(b, "Peak memory:"); ok && r.open != nil {
		if size, ok := scan.Size(rest); ok && dialect.Has(rest, "B") {
			r.open.Set(record.MemoryBytes, size)
			r.open.Put("Peak memory", record.Num(scan.Gigabytes.Express(size)))
		}
		r.flush()
		_, rest, _ = bytes.Cut(rest, []byte("B"))
		return rest, true
	}
	for i, p := range phases {
		if !scan.HasPrefix(b, p.label) || !dialect.Has(b, "tokens-per") {
			continue
		}
		rest, _ := scan.Cut(b[len(p.label):], ":")
		if i == 0 || r.open != nil && (r.open.Has(p.Speed) || r.open.Has(p.Throughput)) {
			r.flush()
		}
		_, more, _ := bytes.Cut(rest, []byte("tokens-per-sec"))
		return more, r.speed(l, p, rest, batched)
	}
	return nil, false
}

// speed reads what follows a phase's label. Early versions print no count.
func (r *reader) speed(l *text.Line, p phase, b []byte, batched bool) bool {
	tokens, n := scan.Int(b)
	rest, counted := scan.Cut(b[n:], "tokens,")
	if !counted {
		rest = b
	}
	rate, n := scan.Measure(rest)
	if n == 0 {
		return false
	}
	if r.open == nil {
		r.open = r.sink.Draft(name, record.Request, l.Number)
		r.open.Scope = r.scope(l)
		r.open.Stamp(l.Time)
	}
	if counted {
		r.open.Set(p.Tokens, float64(tokens))
		r.open.Put(p.label+".tokens", record.Num(float64(tokens)))
	}
	r.open.Set(speedField(p.Phase, batched), rate)
	r.open.Put(p.label+".tokens-per-sec", record.Num(rate))
	return true
}

// speedField returns where a speed belongs. That of a batch is the sum over its streams.
func speedField(p dialect.Phase, batched bool) record.Field {
	if batched {
		return p.Throughput
	}
	return p.Speed
}

// warning reads "[WARNING] Generating with a model that requires 40000 MB which is close to the maximum recommended size of 49152 MB".
func (r *reader) warning(l *text.Line, b []byte) bool {
	if !scan.HasPrefix(b, "[WARNING] Generating with a model that requires") {
		return false
	}
	d := dialect.Event(r.sink, name, l, r.scope(l), record.Warning, bytes.TrimPrefix(b, []byte("[WARNING] ")))
	d.Stamp(l.Time)
	d.SetText(record.Topic, record.TopicMemoryTight)
	for _, f := range [...]struct {
		phrase string
		field  record.Field
	}{{"requires", record.Needed}, {"size of", record.Limit}} {
		rest, _ := scan.After(b, f.phrase)
		if v, n := scan.Int(rest); n > 0 && scan.HasPrefix(rest[n:], " MB") {
			d.Set(f.field, float64(v)*scan.MiB) // its MB here is 2^20, though its GB is 10^9
		}
	}
	r.sink.Add(d)
	return true
}
