package loadtest

import (
	"cmp"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// guideMetrics are GuideLLM's metrics. Its inter-token latency is what others call time per output
// token; its own metric of that name includes the first token, and keeps only its name.
var guideMetrics = []struct {
	name   string
	field  record.Field
	unit   *scan.Unit
	meanOf bool // a rate over time, whose other statistics describe moments and not requests
}{
	{"time_to_first_token_ms", record.TTFTS, scan.Milliseconds, false},
	{"inter_token_latency_ms", record.TPOTS, scan.Milliseconds, false},
	{"request_latency", record.TotalS, nil, false},
	{"prompt_token_count", record.PromptTokens, nil, false},
	{"output_token_count", record.OutputTokens, nil, false},
	{"output_tokens_per_second", record.OutputThroughput, nil, true},
	{"prompt_tokens_per_second", record.InputThroughput, nil, true},
	{"requests_per_second", record.RequestRate, nil, true},
}

// guideLLM reads a report of GuideLLM. Its lists of requests are samples, so they are not read.
func (s *serve) guideLLM(o *format.JSON) bool {
	tests := o.Get("benchmarks")
	if item(tests, 0).Get("metrics").Get("request_latency").Get("successful") == nil {
		return false
	}
	for i := range tests.List() {
		test := item(tests, i)
		d := s.sink.Draft(serveName, record.Summary, test.Line)
		d.Scope = s.guideSettings(test)
		d.Stamp(clock.OfUnix(dialect.Number(test.Get("end_time"))))
		dialect.SetNumber(d, record.WindowS, test.Get("duration"), nil)
		counts := cmp.Or(test.Get("metrics").Get("request_totals"), test.Get("request_totals"))
		counts.EachScalar("request_totals.", d.Put)
		dialect.SetNumber(d, record.Runs, counts.Get("successful"), nil)
		dialect.SetNumber(d, record.FailedRuns, counts.Get("errored"), nil)
		guideStatistics(d, test.Get("metrics"))
		addSummary(s.sink, serveName, d, totals{})
	}
	return true
}

func (s *serve) guideSettings(test *format.JSON) *record.Scope {
	scope := s.sink.NewScope(nil)
	config := cmp.Or(test.Get("config"), test.Get("args"))
	strategy := config.Get("strategy")
	strategy.EachScalar("strategy.", scope.Put)
	setGuideLoad(scope, strategy.Get("type_").Text(), dialect.Number(cmp.Or(strategy.Get("streams"), strategy.Get("rate"))))
	setting(scope, "model", record.Str(cmp.Or(config.Get("backend").Get("model").Text(), test.Get("worker").Get("backend_model").Text())))
	return scope
}

// setGuideLoad gives a test the load of its strategy, and reports whether that has one.
func setGuideLoad(scope *record.Scope, strategy string, load float64) bool {
	switch {
	case strategy == "synchronous":
		scope.Set(record.Concurrency, record.Num(1))
	case load <= 0:
		return false
	case strategy == "concurrent":
		scope.Set(record.Concurrency, record.Num(load))
	default:
		scope.Set(record.OfferedRate, record.Num(load))
	}
	return true
}

func guideStatistics(d *record.Draft, metrics *format.JSON) {
	if metrics == nil {
		return
	}
	for i := range metrics.Items {
		metrics.Items[i].Get("successful").EachScalar(metrics.Items[i].Key+".", d.Put)
	}
	for _, m := range guideMetrics {
		values := metrics.Get(m.name).Get("successful")
		dialect.SetNumber(d, m.field, values.Get("mean"), m.unit)
		if m.meanOf {
			continue
		}
		for _, name := range [...]string{"median", "std_dev", "min", "max", "p95", "p99"} {
			dialect.SetNumber(d, m.field.With(statNamed[name]), cmp.Or(values.Get(name), values.Get("percentiles").Get(name)), m.unit)
		}
	}
}
