package loadtest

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

// aiperfMetrics are by name in lower case, with spaces for underscores and no unit.
var aiperfMetrics = map[string]record.Field{
	"time to first token":              record.TTFTS,
	"ttft":                             record.TTFTS,
	"inter token latency":              record.TPOTS,
	"inter chunk latency":              record.ITLS,
	"request latency":                  record.TotalS,
	"output token throughput per user": record.DecodeTPS,
	"e2e output token throughput":      record.OverallTPS,
	"output token throughput":          record.OutputThroughput,
	"request throughput":               record.RequestRate,
	"input sequence length":            record.PromptTokens,
	"num input token":                  record.PromptTokens,
	"output sequence length":           record.OutputTokens,
	"num output token":                 record.OutputTokens,
	"request count":                    record.Runs,
	"error request count":              record.FailedRuns,
	"benchmark duration":               record.WindowS,
}

var aiperfOptions = []struct {
	name  string
	flags []string
}{
	{"model", []string{"--model", "--model-names", "-m"}},
	{"concurrency", []string{"--concurrency"}},
	{"request_rate", []string{"--request-rate"}},
}

// aiperf reads aiperf and genai-perf, whose tables have a row for each metric.
type aiperf struct {
	sink  *format.Sink
	awake bool // its marks were seen; the tables' headers alone are too ordinary

	open       *aiperfResult
	last       *record.Scope // of the last result
	next       *record.Scope // from a command line, for the next result
	stats      []string      // of the open table
	commandEnd int           // the last line of a command
}

type aiperfResult struct {
	draft    *record.Draft
	totals   totals
	measured bool // some metric was one of a load test's
	// The console wraps a long name onto further rows, so a row is held until the next begins.
	name          string
	stats, values []string
}

func (a *aiperf) Close() { a.flush() }

func (a *aiperf) flush() {
	if a.open != nil {
		a.open.endRow()
		if a.open.measured {
			a.last = a.open.draft.Scope
			addSummary(a.sink, aiperfName, a.open.draft, a.open.totals)
		} else {
			a.sink.Drop(a.open.draft) // a table of the same shape, such as a GPU's telemetry
		}
		a.open = nil
	}
}

func (a *aiperf) begin(line int) {
	a.flush()
	a.open = &aiperfResult{draft: a.sink.Draft(aiperfName, record.Summary, line)}
	a.open.draft.Scope, a.next = a.next, nil
	if a.open.draft.Scope == nil {
		a.open.draft.Scope = a.sink.NewScope(nil)
	}
}

// Line reads the title, and the command line that is typed before a result or printed after it.
func (a *aiperf) Line(l *text.Line) bool {
	a.awake = true
	b := scan.SkipSpace(l.Text)
	switch {
	case len(b) == 0:
		return false
	case l.Number <= a.commandEnd, a.trailingRow(l, b):
		return true
	case l.Marks == 0 || !dialect.Has(b, "perf profile"):
		return bytes.HasSuffix(b, []byte("LLM Metrics"))
	}
	a.flush()
	scope := a.last
	if scope == nil || !scan.HasPrefix(b, "CLI Command") {
		a.next = a.sink.NewScope(nil)
		scope = a.next
	}
	b, a.commandEnd = dialect.Command(l)
	for line := l.Number; line <= a.commandEnd; line++ {
		scope.Cite(line)
	}
	for _, o := range aiperfOptions {
		if v := dialect.Option(b, o.flags...); v.Present() && (!endsSource(l, a.commandEnd) || !bytes.HasSuffix(b, []byte(v.String()))) {
			setting(scope, o.name, v)
		}
	}
	return true
}

// endsSource reports whether the source ends within a line, which is l or soon after it.
func endsSource(l *text.Line, line int) bool {
	for next := range l.Ahead() {
		if next.Number == line {
			return next.Unended
		}
	}
	return l.Unended
}

// trailingRow reads the throughputs that early versions of genai-perf print below the table.
func (a *aiperf) trailingRow(l *text.Line, b []byte) bool {
	if a.open == nil {
		return false
	}
	name, value, ok := bytes.Cut(b, []byte(" (per sec):"))
	if ok {
		a.open.row([]string{"value"}, []string{string(name), string(scan.SkipSpace(value))}, l)
	}
	return ok
}

// Header reads the block of statistics, and the block of single values after it.
func (a *aiperf) Header(h format.Header) format.RowReader {
	stats := a.statistics(h.Cells, h.Line)
	if stats == nil {
		return nil
	}
	a.stats = stats
	return a
}

// Row reads a metric. A spreadsheet pads the blocks to one width, and so makes one table of them.
func (a *aiperf) Row(cells []string, l *text.Line) {
	if next := a.statistics(cells, l.Number); next != nil {
		a.stats = next
	} else if a.open != nil && len(cells) > 0 {
		a.open.row(a.stats, cells, l)
	}
}

// statistics returns the statistics that a header names, or nil if it is not one of aiperf's.
func (a *aiperf) statistics(cells []string, line int) []string {
	if !a.awake || len(cells) < 2 || !strings.EqualFold(cells[0], "metric") && !strings.EqualFold(cells[0], "statistic") {
		return nil
	}
	stats := make([]string, len(cells)-1)
	for i, cell := range cells[1:] {
		stats[i] = strings.ToLower(strings.Clone(cell))
	}
	switch {
	case stats[0] == "avg" && slices.Contains(stats, "p99"):
		a.begin(line)
	case stats[0] != "value" || a.open == nil || a.open.draft.Has(record.OutputThroughput):
		return nil
	}
	return stats
}

func (r *aiperfResult) row(stats, cells []string, l *text.Line) {
	values := cells[1:]
	if !slices.ContainsFunc(values, func(s string) bool { return s != "" }) {
		r.name += " " + cells[0]
		return
	}
	r.endRow()
	if last := values[len(values)-1]; bytes.HasSuffix(l.Text, []byte(last)) && !dialect.Intact(l, strings.ReplaceAll(last, ",", ""), 2) {
		values = values[:len(values)-1]
	}
	r.name, r.stats = strings.Clone(cells[0]), stats
	for _, v := range values[:min(len(values), len(stats))] {
		r.values = append(r.values, strings.Clone(v))
	}
}

func (r *aiperfResult) endRow() {
	name, unit := r.name, ""
	if i := strings.LastIndexByte(name, '('); i > 0 {
		name, unit = strings.TrimSpace(name[:i]), strings.TrimSuffix(name[i+1:], ")")
	}
	for i, cell := range r.values {
		if v, ok := new(scan.Notation).Cell(cell, false); ok {
			r.draft.Put(strings.TrimSuffix(r.name+"."+r.stats[i], ".value"), record.Num(v))
			r.metric(name, unit, r.stats[i], v)
		}
	}
	r.name, r.values = "", r.values[:0]
}

func (r *aiperfResult) metric(name, unit, statName string, v float64) {
	name = strings.ReplaceAll(strings.ToLower(name), "_", " ")
	stat, isStat := statNamed[statName]
	f, known := aiperfMetrics[name]
	r.measured = r.measured || known
	switch {
	case name == "total input sequence length" || name == "total isl":
		r.totals.input = v
	case !known || !isStat && statName != "value":
	case f.Unit() != record.Seconds:
		r.draft.Set(f.With(stat), v)
	case scan.IsUnit(unit):
		r.draft.Set(f.With(stat), scan.UnitSpelled(unit).Convert(v))
	}
}
