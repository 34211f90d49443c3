package loadtest

import (
	"cmp"

	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// inferencePerfMetrics each hold statistics. Times are in seconds.
var inferencePerfMetrics = []struct {
	key   string
	field record.Field
}{
	{"request_latency", record.TotalS}, {"time_to_first_token", record.TTFTS}, {"time_per_output_token", record.TPOTS},
	{"inter_token_latency", record.ITLS}, {"prompt_len", record.PromptTokens}, {"prompt_tokens", record.PromptTokens}, {"output_len", record.OutputTokens},
}

// inferencePerf reads the reports of Kubernetes' inference-perf, for a stage or for all of them,
// from the client's own timings or from the server's metrics.
type inferencePerf struct{ sink *format.Sink }

func (*inferencePerf) Close() {}

func (p *inferencePerf) Object(o *format.JSON) bool {
	load, successes := o.Get("load_summary"), o.Get("successes")
	if load == nil || successes == nil {
		return false
	}
	d := p.sink.Draft(inferencePerfName, record.Summary, o.Line)
	d.Scope = p.sink.NewScope(nil)
	o.EachScalar("", d.Put)
	for _, m := range inferencePerfMetrics {
		stats := cmp.Or(successes.Get("latency").Get(m.key), successes.Get(m.key))
		for _, name := range [...]string{"mean", "median", "p50", "p95", "p99", "min", "max"} {
			dialect.SetNumber(d, m.field.With(statNamed[name]), stats.Get(name), nil)
		}
	}
	rates := successes.Get("throughput")
	dialect.SetNumber(d, record.InputThroughput, cmp.Or(rates.Get("input_tokens_per_sec"), successes.Get("prompt_len").Get("rate")), nil)
	dialect.SetNumber(d, record.OutputThroughput, cmp.Or(rates.Get("output_tokens_per_sec"), successes.Get("output_len").Get("rate")), nil)
	dialect.SetNumber(d, record.RequestRate, cmp.Or(rates.Get("requests_per_sec"), successes.Get("rate")), nil)
	dialect.SetNumber(d, record.Runs, successes.Get("count"), nil)
	dialect.SetNumber(d, record.FailedRuns, o.Get("failures").Get("count"), nil)
	if streams := load.Get("concurrency"); dialect.Number(streams) > 0 {
		setting(d.Scope, "concurrency", streams.Value)
	} else if rate := load.Get("requested_rate"); rate != nil {
		setting(d.Scope, "request_rate", rate.Value)
	}
	addSummary(p.sink, inferencePerfName, d, totals{})
	return true
}
