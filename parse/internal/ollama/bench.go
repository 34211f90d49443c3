package ollama

import (
	"bytes"
	"slices"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// A benchStep is one of the lines that `ollama bench` prints for a run.
type benchStep struct {
	name           string
	figure, tokens record.Field
}

var benchSteps = []benchStep{
	{"prefill", record.PrefillTPS, record.PromptTokens},
	{"generate", record.DecodeTPS, record.OutputTokens},
	{name: "ttft", figure: record.TTFTS},
	{name: "load", figure: record.LoadS},
	{name: "total", figure: record.TotalS},
}

type benchRun struct {
	model string
	steps uint // a bit for each that has come; they come in order
}

// benchLine reads "BenchmarkModel/name=M/step=S 1 78125.00 ns/token 12800.00 token/sec".
func (c *client) benchLine(l *text.Line) bool {
	rest, ok := scan.Cut(l.Text, "BenchmarkModel/name=")
	if !ok {
		return false
	}
	model, rest, _ := bytes.Cut(rest, []byte("/step="))
	words := strings.Fields(string(rest))
	const step, count, nanoseconds, rate = 0, 1, 2, 4
	switch {
	case len(words) > rate+1:
		c.benchStep(l, string(model), words[step], words[count], words[nanoseconds], words[rate])
	case len(words) > nanoseconds+1:
		c.benchStep(l, string(model), words[step], words[count], words[nanoseconds], "")
	}
	return true
}

// Header reads the benchmark's CSV.
func (c *client) Header(h format.Header) format.RowReader {
	t := &benchTable{client: c}
	keys := dialect.Keys(h.Cells)
	for i, name := range [...]string{"name", "step", "count", "ns_per_count", "token_per_sec"} {
		t.columns[i] = slices.Index(keys, name)
		if t.columns[i] < 0 {
			return nil
		}
	}
	return t
}

// A benchTable reads the rows of `ollama bench` as CSV.
type benchTable struct {
	client  *client
	columns [5]int
}

func (t *benchTable) Row(cells []string, l *text.Line) {
	at := t.columns
	if len(cells) <= slices.Max(at[:]) {
		return
	}
	rate := cells[at[4]]
	if !dialect.Intact(l, rate, 2) {
		rate = ""
	}
	t.client.benchStep(l, cells[at[0]], cells[at[1]], cells[at[2]], cells[at[3]], rate)
}

func (c *client) benchStep(l *text.Line, model, name, count, nanoseconds, rate string) {
	i := slices.IndexFunc(benchSteps, func(s benchStep) bool { return s.name == name })
	ns, ok := c.notation.Cell(nanoseconds, i >= 0 && benchSteps[i].tokens == 0)
	if i < 0 || !ok {
		c.sink.Problem(l.Number, "A row of `ollama bench` has no known step or no time, and was left out.")
		return
	}
	if c.bench.steps == 0 || c.bench.steps >= 1<<i || c.bench.model != model {
		c.flush()
		c.open, c.bench = c.request(model, l.Number), benchRun{model: model}
		c.open.Stamp(l.Time)
	}
	c.bench.steps |= 1 << i
	step := benchSteps[i]
	if step.tokens == 0 {
		c.open.Set(step.figure, scan.Nanoseconds.Convert(ns))
		c.open.Put(name+".ns", record.Num(ns))
		return
	}
	perSecond, printed := c.notation.Cell(rate, false)
	if !printed {
		perSecond = 1e9 / ns
	}
	c.open.Set(step.figure, perSecond)
	c.open.Put(name+".ns/token", record.Num(ns))
	c.open.Put(name+".token/sec", record.Num(perSecond))
	// Later versions print 1 here, as Go's benchmarks count iterations.
	if n, _ := c.notation.Cell(count, true); n > 1 {
		c.open.Set(step.tokens, n)
	}
}
