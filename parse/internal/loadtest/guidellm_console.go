package loadtest

import (
	"bytes"
	"slices"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/format"
)

// guideColumns are by the headings above a column, in lower case, without its statistic.
// As in guideMetrics, the ITL is what others call the time per output token.
var guideColumns = map[string]metric{
	"request latency sec": {record.TotalS, nil}, "req latency (sec)": {record.TotalS, nil},
	"req latency (ms)": {record.TotalS, nil}, // so headed, but in seconds
	"ttft ms":          {record.TTFTS, scan.Milliseconds}, "ttft (ms)": {record.TTFTS, scan.Milliseconds},
	"itl ms": {record.TPOTS, scan.Milliseconds}, "itl (ms)": {record.TPOTS, scan.Milliseconds},
	"input tok per req": {record.PromptTokens, nil}, "prompt tok/req comp": {record.PromptTokens, nil},
	"output tok per req": {record.OutputTokens, nil}, "output tok/req comp": {record.OutputTokens, nil},
	"requests per sec": {record.RequestRate, nil}, "request stats per second": {record.RequestRate, nil},
	"input tokens per sec":  {record.InputThroughput, nil},
	"output tokens per sec": {record.OutputThroughput, nil}, "out tok/sec": {record.OutputThroughput, nil},
	"timings dur sec": {record.WindowS, nil}, "metadata duration (s)": {record.WindowS, nil},
	"requests comp tot": {record.Runs, nil}, "requests made comp": {record.Runs, nil},
	"requests err tot": {record.FailedRuns, nil}, "requests made err": {record.FailedRuns, nil},
}

// guideConsole reads the tables that GuideLLM prints. Each has a row for every test, in the same
// order, and a heading spans the columns of the empty cells that follow it with no space between their bars.
type guideConsole struct {
	sink  *format.Sink
	tests []*record.Draft
	seen  map[string]bool // the tables that these tests have had, by their first line

	headings []string // of the open table, or nil
	inBody   bool
	row      int
}

func (g *guideConsole) Close() { g.flush() }

func (g *guideConsole) flush() {
	for _, d := range g.tests {
		addSummary(g.sink, serveName, d, totals{})
	}
	g.tests, g.seen = nil, nil
}

func (g *guideConsole) Line(l *text.Line) bool {
	b := scan.Trim(l.Text)
	next := l.Next()
	switch {
	case len(b) == 0:
		return false
	case beginsGuideTable(b):
		g.begin(b)
		return true
	case len(bytes.Trim(b, "|=")) == 0:
		wasOpen := g.headings != nil
		g.headings = nil
		return wasOpen || next != nil && beginsGuideTable(scan.Trim(next.Text))
	case g.headings == nil || bytes.IndexByte(b, '|') < 0:
		g.headings = nil
		return next != nil && next.Next() != nil && len(bytes.Trim(next.Text, "|= ")) == 0 && beginsGuideTable(scan.Trim(next.Next().Text))
	case len(bytes.Trim(b, "|-")) == 0:
		g.inBody = true
	case g.inBody:
		g.readRow(l, guideCells(b))
	default:
		g.addHeadings(guideCells(b))
	}
	return true
}

func beginsGuideTable(b []byte) bool {
	first, _, _ := bytes.Cut(bytes.TrimPrefix(b, []byte("|")), []byte("|"))
	first = scan.Trim(first)
	return (string(first) == "Benchmark" && b[0] == '|' || string(first) == "Metadata") && bytes.Contains(b, []byte("||"))
}

func guideCells(b []byte) []string {
	cells := strings.Split(string(b), "|")
	if b[0] == '|' {
		return cells[1 : len(cells)-1]
	}
	return cells
}

func (g *guideConsole) begin(b []byte) {
	table := strings.Join(strings.Fields(string(b)), "")
	if g.seen[table] {
		g.flush()
	}
	if g.seen == nil {
		g.seen = map[string]bool{}
	}
	g.seen[table] = true
	cells := guideCells(b)
	g.headings, g.inBody, g.row = make([]string, len(cells)), false, 0
	g.addHeadings(cells)
}

func (g *guideConsole) addHeadings(cells []string) {
	heading := ""
	for i, cell := range cells[:min(len(cells), len(g.headings))] {
		if cell != "" {
			heading = strings.TrimSpace(cell)
		}
		g.headings[i] = strings.TrimSpace(g.headings[i] + " " + heading)
	}
}

func (g *guideConsole) readRow(l *text.Line, cells []string) {
	if len(cells) != len(g.headings) || l.Unended && !bytes.HasSuffix(l.Text, []byte("|")) {
		g.sink.Problem(l.Number, "A row of GuideLLM's table is cut or wrapped, and was left out.")
		g.row++
		return
	}
	for g.row >= len(g.tests) {
		g.tests = append(g.tests, g.newTest(l, strings.TrimSpace(cells[0])))
	}
	d := g.tests[g.row]
	g.row++
	for i := 1; i < len(cells); i++ {
		mean, _ := scan.MeanAndSpread(strings.TrimSpace(cells[i])) // what follows is a confidence interval
		v, ok := scan.Number(mean)
		if !ok || strings.Contains(cells[i], ":") {
			continue
		}
		d.Put(g.headings[i], record.Num(v))
		name, stat := strings.ToLower(g.headings[i]), record.Mean
		if space := strings.LastIndexByte(name, ' '); space > 0 {
			if s, ok := statNamed[name[space+1:]]; ok {
				name, stat = name[:space], s
			}
		}
		// A rate's other statistics describe moments, and not requests.
		if m := guideColumns[name]; stat == record.Mean || !slices.Contains([]record.Unit{record.TokensPerSecond, record.PerSecond}, m.field.Unit()) {
			m.set(d, stat, v)
		}
	}
}

// newTest begins a test whose strategy is such as "synchronous", "concurrent@4" or "constant@2.98".
func (g *guideConsole) newTest(l *text.Line, strategy string) *record.Draft {
	d := g.sink.Draft(serveName, record.Summary, l.Number)
	d.Scope = g.sink.NewScope(nil)
	kind, load, _ := strings.Cut(strategy, "@")
	d.Scope.Put("strategy", record.Str(kind))
	if n, _ := scan.Number(load); !setGuideLoad(d.Scope, kind, n) { // nothing else tells it from its neighbours
		d.Scope.Put("test", record.Num(float64(len(g.tests)+1)))
	}
	return d
}
