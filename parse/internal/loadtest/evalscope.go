package loadtest

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// evalscopeMetrics are by label in lower case, without "average" or "avg" and without a unit in
// brackets. A time with no unit is in seconds.
var evalscopeMetrics = map[string]record.Field{
	"time taken for tests": record.WindowS, "test duration": record.WindowS,
	"number of concurrency": record.Concurrency, "concurrency": record.Concurrency,
	"request rate":     record.OfferedRate,
	"succeed requests": record.Runs, "success requests": record.Runs, "failed requests": record.FailedRuns,
	"qps": record.RequestRate, "request throughput": record.RequestRate, "req throughput": record.RequestRate,
	"throughput": record.OutputThroughput, "output token throughput": record.OutputThroughput, "output throughput": record.OutputThroughput,
	"input throughput": record.InputThroughput, "input token throughput": record.InputThroughput,
	"latency": record.TotalS, "request latency": record.TotalS,
	"time to first token": record.TTFTS, "ttft": record.TTFTS,
	"time per output token": record.TPOTS, "tpot": record.TPOTS,
	"inter-token latency": record.ITLS, "itl": record.ITLS,
	"input tokens per request": record.PromptTokens, "input tokens": record.PromptTokens,
	"output tokens per request": record.OutputTokens, "output tokens": record.OutputTokens,
	"output": record.OverallTPS, "decode": record.DecodeTPS,
	"total requests": 0, "expected number of requests": 0, "total token throughput": 0, "total throughput": 0,
	"package per request": 0, "package latency": 0,
}

func evalscopeMetric(label string) (metric, bool) {
	name, unit, _ := strings.Cut(strings.ToLower(label), "(")
	name = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(name), "average "), "avg ")
	f, ok := evalscopeMetrics[name]
	m := metric{field: f}
	if f.Unit() == record.Seconds {
		m.unit = scan.UnitSpelled(strings.TrimSuffix(unit, ")"))
	}
	return m, ok
}

// evalscope reads `evalscope perf`: its summary as labels, as a table or as JSON, and the percentiles below it.
type evalscope struct {
	sink      *format.Sink
	open      *labelledResult
	breakdown metric   // whose percentiles follow, one to a line
	headings  []string // of the open table of percentiles
	last      int      // the last line of the open result
}

func (e *evalscope) Close() { e.flush() }

func (e *evalscope) flush() {
	if e.open == nil {
		return
	}
	d := e.open.draft
	// Early versions divide the test's duration by the tokens of all streams.
	tpot, _ := d.Num(record.TPOTS)
	throughput, _ := d.Num(record.OutputThroughput)
	concurrency, _ := d.Num(record.Concurrency)
	const rounding = 0.05
	if e.open.seen["Average QPS"] || concurrency > 1 && math.Abs(tpot*throughput-1) < rounding {
		d.Unset(record.TPOTS)
	}
	addSummary(e.sink, evalscopeName, d, totals{})
	e.open, e.headings, e.breakdown = nil, nil, metric{}
}

// follows reports whether l may be a part of the open result.
func (e *evalscope) follows(l *text.Line) bool {
	const longestGap = 8
	return e.open != nil && l.Number-e.last <= longestGap
}

func (e *evalscope) Line(l *text.Line) bool {
	b := scan.Trim(l.Text)
	if len(b) == 0 {
		return false
	}
	var taken bool
	if cells := dialect.Cells(nil, b); len(cells) > 1 {
		taken = e.tableRow(l, cells)
	} else if isFrame(b) {
		taken = e.follows(l) && l.Previous == e.last || e.opensTable(l.Next())
	} else if label, value, ok := cutLabel(l); ok {
		taken = e.labelled(l, label, value)
	}
	if taken {
		e.last = l.Number
	}
	return taken
}

// opensTable reports whether l is the header of the summary or of the percentiles.
func (e *evalscope) opensTable(l *text.Line) bool {
	if l == nil {
		return false
	}
	cells := dialect.Cells(nil, scan.Trim(l.Text))
	if len(cells) > 2 {
		return e.follows(l) && (strings.HasPrefix(cells[0], "Percentile") || cells[0] == "Metric" && slices.Contains(cells, "50%"))
	}
	if len(cells) < 2 || cells[1] != "Value" && cells[1] != "value" {
		return false
	}
	const mostBefore = 6
	for next := range l.Ahead() {
		if row := dialect.Cells(nil, scan.Trim(next.Text)); len(row) == 2 && next.Number-l.Number <= mostBefore && beginsEvalscope(row[0]) {
			return true
		}
	}
	return false
}

func beginsEvalscope(label string) bool {
	return strings.HasPrefix(label, "Time taken for tests") || strings.HasPrefix(label, "Test Duration") || label == "Number of concurrency"
}

func (e *evalscope) tableRow(l *text.Line, cells []string) bool {
	switch {
	case e.opensTable(l):
		e.headings = nil
		if len(cells) > 2 {
			e.headings = cells
		}
		return true
	case len(cells) == 2:
		return e.labelled(l, cells[0], cells[1]) || strings.HasPrefix(cells[0], "──") || e.follows(l) && l.Number-e.last <= 2
	case len(cells) != len(e.headings) || !e.follows(l):
		return false
	}
	for i := 1; i < len(cells); i++ {
		label, percentile := e.headings[i], cells[0]
		if e.headings[0] == "Metric" {
			label, percentile = percentile, label
		}
		m, _ := evalscopeMetric(label)
		if m.field == record.OutputThroughput { // here it is one request's
			m.field = record.OverallTPS
		}
		e.percentile(m, "p"+strings.TrimSuffix(percentile, "%"), cells[i])
	}
	return true
}

func (e *evalscope) percentile(m metric, name, cell string) {
	v, ok := scan.Number(cell)
	if s, known := statNamed[name]; ok && known {
		m.set(e.open.draft, s, v)
	}
}

func (e *evalscope) labelled(l *text.Line, label, value string) bool {
	if of, ok := strings.CutPrefix(label, "Percentile of "); ok && e.follows(l) {
		e.breakdown, _ = evalscopeMetric(of)
		return true
	}
	switch _, digits := scan.Int(strings.TrimPrefix(label, "p")); {
	case label == "Benchmarking summary":
		e.flush()
		return true
	case label == "Percentile results":
		return e.follows(l)
	case digits > 0 && digits == len(label)-1 && e.follows(l):
		if !l.Unended {
			e.percentile(e.breakdown, label, value)
		}
		return true
	case label == "Total / Success / Failed" && e.follows(l):
		if counts := strings.Split(value, " / "); len(counts) == 3 {
			return e.labelled(l, "Success Requests", counts[1]) && e.labelled(l, "Failed Requests", counts[2])
		}
	}
	m, known := evalscopeMetric(label)
	if !known || !e.follows(l) && !beginsEvalscope(label) && (label != "Total requests" || !nextBegins(l, "Succeed requests")) {
		return false
	}
	if !e.follows(l) || e.open.seen[label] {
		e.flush()
		e.open = newLabelledResult(e.sink, evalscopeName, l)
	}
	if v, n := scan.Measure(value); n > 0 && (!l.Unended || bytes.HasSuffix(l.Text, []byte("|"))) {
		e.read(label, m, v)
	}
	e.last = l.Number
	return true
}

func (e *evalscope) read(label string, m metric, v float64) {
	e.open.seen[label] = true
	e.open.draft.Put(label, record.Num(v))
	m.set(e.open.draft, record.Mean, v)
}

// Object reads benchmark_summary.json, whose keys are the labels.
func (e *evalscope) Object(o *format.JSON) bool {
	if len(o.Items) < 2 || !beginsEvalscope(o.Items[0].Key) || o.Get("Failed requests") == nil && o.Get("Failed Requests") == nil {
		return false
	}
	e.flush()
	e.open = newLabelledResult(e.sink, evalscopeName, &text.Line{Number: o.Line})
	for i := range o.Items {
		if v, ok := o.Items[i].Num(); ok {
			m, _ := evalscopeMetric(o.Items[i].Key)
			e.read(o.Items[i].Key, m, v)
		}
	}
	e.flush()
	return true
}

func nextBegins(l *text.Line, label string) bool {
	next := l.Next()
	return next != nil && bytes.Contains(next.Text, []byte(label))
}

// isFrame reports whether b is a line of a table's frame, such as +---+ or ├───┤.
func isFrame(b []byte) bool {
	return len(b) > 2 && len(bytes.TrimFunc(b, func(r rune) bool { return r == '+' || r == '-' || r == '=' || r >= '─' && r <= '╿' })) == 0
}
