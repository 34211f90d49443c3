package ollama

import (
	"bytes"

	"tokscope/internal/record"
	"tokscope/internal/text"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
	"tokscope/parse/internal/scan"
)

// verboseLabels are the lines of a --verbose block, in the order printed.
var verboseLabels = [...]struct {
	label string
	field record.Field
}{
	{"total duration", record.TotalS},
	{"load duration", record.LoadS},
	{"prompt eval count", record.PromptTokens},
	{"prompt eval duration", record.PrefillS},
	{"prompt eval rate", record.PrefillTPS},
	{"eval count", record.OutputTokens},
	{"eval duration", record.DecodeS},
	{"eval rate", record.DecodeTPS},
}

const (
	firstEvalLabel = 5
	promptLabels   = 3 // how far each "prompt eval" label stands before its "eval" one
	// oneTokenRate is a decode rate that only a reply of one token, timed at microseconds, prints.
	oneTokenRate = 1e5
)

// client reads what Ollama's users see: the command line, the API and the benchmark.
type client struct {
	sink   *format.Sink
	models dialect.Models

	open      *record.Draft // a --verbose block, or a benchmark's run
	lastLabel int
	model     string // from the last `ollama run`
	verbose   bool
	replying  bool

	bench   benchRun
	streams []stream
}

func newClient(sink *format.Sink) format.Reader { return &client{sink: sink} }

func (c *client) Close() {
	c.flush()
	c.abandonStreams()
}

func (c *client) flush() {
	if c.open != nil {
		c.add(c.open)
		c.open, c.bench = nil, benchRun{}
	}
}

func (c *client) request(model string, line int) *record.Draft {
	d := c.sink.Draft(clientName, record.Request, line)
	d.Scope = c.models.Scope(c.sink, engine, model, line)
	return d
}

// add stores a request. Ollama counts the whole prompt, so that is also the depth.
func (c *client) add(d *record.Draft) {
	if n, ok := d.Num(record.PromptTokens); ok {
		d.Set(record.ContextTokens, n)
	}
	if rate, _ := d.Num(record.DecodeTPS); rate >= oneTokenRate && !d.Has(record.OutputTokens) {
		d.Unset(record.DecodeTPS)
		d.Set(record.SetAside, 1)
	}
	at, timed := d.Num(record.TimeS)
	if total, ok := d.Num(record.TotalS); ok && timed {
		d.Set(record.StartS, at-total)
	}
	c.sink.Add(d)
}

func (c *client) Line(l *text.Line) bool {
	if len(l.Text) == 0 {
		return false
	}
	if c.verboseLine(l) || c.benchLine(l) {
		c.replying = false
		return true
	}
	c.replying = c.replying && l.Marks == 0
	return c.command(l) || c.prompt(l.Text) || c.replying
}

// verboseLine reads a line of the figures under a reply.
func (c *client) verboseLine(l *text.Line) bool {
	i, value := verboseLabel(l)
	if i < 0 {
		return false
	}
	if next := l.Next(); l.Number == 1 && i >= firstEvalLabel && next != nil {
		if j, _ := verboseLabel(next); j == i-promptLabels+1 {
			i -= promptLabels // the paste begins after the word "prompt"
		}
	}
	v, n := scan.Measure(value)
	whole := scan.HasPrefix(scan.SkipSpace(value[n:]), "t")
	if verboseLabels[i].field.Unit() == record.Seconds {
		v, n = scan.Duration(value)
		whole = n > 0 && value[n-1] == 's'
	}
	if n == 0 || !whole {
		return c.open != nil
	}
	if c.open == nil || i <= c.lastLabel || c.bench.steps != 0 || l.Number-c.open.Line > 3*len(verboseLabels) {
		c.flush()
		c.open = c.request(c.model, l.Number)
		c.open.Stamp(l.Time)
	}
	c.lastLabel, c.verbose = i, true
	c.open.Set(verboseLabels[i].field, v)
	c.open.Put(verboseLabels[i].label, record.Num(v))
	return true
}

// verboseLabel returns the index of a line's label, or -1, and its value.
func verboseLabel(l *text.Line) (int, []byte) {
	b := scan.SkipSpace(l.Text)
	for i, v := range verboseLabels {
		if scan.HasPrefix(b, v.label) && scan.HasPrefix(b[len(v.label):], ":") {
			return i, scan.SkipSpace(b[len(v.label)+1:])
		}
	}
	// The figures follow the reply on its line where the two went to one file.
	if next := l.Next(); next != nil && scan.HasPrefix(next.Text, "load duration:") {
		if value, ok := scan.After(b, "total duration:"); ok {
			return 0, value
		}
	}
	return -1, nil
}

// command reads `ollama run MODEL`, the only place that names the model.
func (c *client) command(l *text.Line) bool {
	before, arguments, ok := bytes.Cut(l.Text, []byte("ollama run "))
	if !ok {
		return false
	}
	c.flush()
	c.verbose, c.replying = dialect.Has(arguments, "--verbose"), false
	for word, rest := dialect.Word(arguments); len(word) > 0; word, rest = dialect.Word(rest) {
		switch {
		case string(word) == "--keepalive" || string(word) == "--format":
			_, rest = dialect.Word(rest)
		case word[0] != '-':
			c.model = string(bytes.Trim(word, "`'\"*.,:"))
			return len(before) == 0 || bytes.ContainsAny(before, "$%>❯")
		}
	}
	return false
}

// prompt reads a ">>>" line. The reply that follows is claimed, lest its headings and tables be read as the user's.
func (c *client) prompt(b []byte) bool {
	typed, ok := scan.Cut(b, ">>>")
	if !ok || !c.verbose && c.model == "" {
		return false
	}
	c.verbose = c.verbose || scan.HasPrefix(typed, "/set verbose")
	c.replying = c.verbose && len(typed) > 0 && typed[0] != '/' && !scan.HasPrefix(typed, "Send a message")
	return true
}
