package loadtest

import (
	"strconv"

	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// statNamed knows the statistics by the names that load generators give them, in lower case.
var statNamed = map[string]record.Stat{
	"mean": record.Mean, "avg": record.Mean, "median": record.Median, "p50": record.Median, "p95": record.P95, "p99": record.P99,
	"std": record.SD, "std_dev": record.SD, "min": record.Min, "max": record.Max,
	"mdn": record.Median, "stddev": record.SD, "average": record.Mean, "minimum": record.Min, "maximum": record.Max,
}

// totals are a test's tokens over all its requests, which a summary holds as means.
type totals struct{ input, output float64 }

// addSummary derives what every load test implies, and stores its summary.
func addSummary(sink *format.Sink, formatName string, d *record.Draft, t totals) {
	runs, _ := d.Num(record.Runs)
	seconds, _ := d.Num(record.WindowS)
	fill := func(f record.Field, amount, over float64) {
		if amount > 0 && over > 0 && !d.Has(f) {
			d.Set(f, amount/over)
		}
	}
	fill(record.PromptTokens, t.input, runs)
	fill(record.OutputTokens, t.output, runs)
	fill(record.InputThroughput, t.input, seconds)
	if isUnstreamed(d) {
		dropStreamTimes(d)
		warnUnstreamed(sink, formatName, d)
	}
	if !d.Has(record.DecodeTPS) {
		for _, s := range [...]record.Stat{record.Mean, record.Median} {
			perToken, _ := d.Num(record.TPOTS.With(s))
			fill(record.DecodeTPS.With(s), 1, perToken)
		}
	}
	// A test in which nothing succeeded prints its latencies as zero.
	for _, f := range [...]record.Field{record.TTFTS, record.TPOTS, record.ITLS, record.TotalS} {
		if mean, ok := d.Num(f); ok && mean == 0 {
			unset(d, f)
		}
	}
	sink.Add(d)
}

// setting gives a test's records one of its settings.
func setting(scope *record.Scope, name string, v record.Value) {
	scope.Put(name, v)
	n, _ := v.Num()
	switch name {
	case "model", "model_id":
		scope.Set(record.Model, record.Str(dialect.ModelName(v.String())))
	case "max_concurrency", "concurrency":
		if n > 0 {
			scope.Set(record.Concurrency, v)
		}
	case "request_rate":
		if n > 0 {
			scope.Set(record.OfferedRate, v)
		}
	}
}

// doubt warns that a test's figures may mislead.
func doubt(sink *format.Sink, name string, line int, scope *record.Scope, message string) {
	sink.Add(dialect.Remark(sink, name, line, scope, record.Warning, record.TopicDoubtful, message))
}

// sections ties each summary to the requests that it lists, once a source has two such.
type sections struct {
	first *record.Scope
	count int
}

func (s *sections) add(scope *record.Scope) {
	name := func(n int) record.Value { return record.Str("test " + strconv.Itoa(n)) }
	s.count++
	if s.count == 1 {
		s.first = scope
		return
	}
	s.first.Set(record.Section, name(1))
	scope.Set(record.Section, name(s.count))
}

// item returns an array's item, or nil.
func item(array *format.JSON, i int) *format.JSON {
	if list := array.List(); i < len(list) {
		return &list[i]
	}
	return nil
}
