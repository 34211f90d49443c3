package ollama

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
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

	bench    benchRun
	notation scan.Notation // of the benchmark's numbers, which a spreadsheet may have saved
	streams  []stream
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
	d.Scope = c.models.Scope(c.sink, record.EngineOllama, model, line)
	return d
}

// add stores a request. Ollama counts the whole prompt, cached or not, so that is also the depth.
func (c *client) add(d *record.Draft) {
	if n, ok := d.Num(record.PromptTokens); ok {
		d.Set(record.ContextTokens, n)
		if cached, ok := d.Num(record.CachedTokens); ok && cached <= n {
			d.Set(record.PromptTokens, n-cached)
		}
	}
	dialect.SetAsideOneToken(d)
	dialect.SetStart(d)
	c.sink.Add(d)
}

func (c *client) Line(l *text.Line) bool {
	if c.verboseLine(l) || c.benchLine(l) {
		c.replying = false
		return true
	}
	c.replying = c.replying && l.Marks == 0
	return c.command(l) || c.prompt(l.Text) || c.replying
}

// command reads `ollama run MODEL`, the only place that names the model.
func (c *client) command(l *text.Line) bool {
	before, arguments, ok := bytes.Cut(l.Text, []byte("ollama run "))
	if !ok {
		before, arguments, ok = bytes.Cut(l.Text, []byte("ollama.exe run "))
	}
	if !ok {
		return false
	}
	c.flush()
	c.verbose, c.replying = dialect.Has(arguments, "--verbose"), false
	for word, rest := dialect.Word(arguments); len(word) > 0; word, rest = dialect.Word(rest) {
		switch {
		case string(word) == "--keepalive" || string(word) == "--format":
			_, rest = dialect.Word(rest)
		case word[0] == '$' || scan.HasPrefix(word, `"$`): // a script's variable
			c.model = ""
			return false
		case word[0] != '-' && string(word) != "true" && string(word) != "false":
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
	if model, ok := scan.Cut(typed, "/load"); ok && len(model) > 0 {
		c.flush()
		c.model = string(model)
	}
	c.verbose = c.verbose || scan.HasPrefix(typed, "/set verbose")
	c.replying = c.verbose && len(typed) > 0 && typed[0] != '/' && !scan.HasPrefix(typed, "Send a message")
	return true
}
