package loadtest

import (
	"strings"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// llmperfMetrics are those of a request, whose statistics the summary has. Its inter-token latency
// is the total time over the tokens, so it is not among them.
var llmperfMetrics = []struct {
	key   string
	field record.Field
}{
	{"ttft_s", record.TTFTS}, {"end_to_end_latency_s", record.TotalS}, {"request_output_throughput_token_per_s", record.OverallTPS},
	{"number_input_tokens", record.PromptTokens}, {"number_output_tokens", record.OutputTokens},
}

// llmperf reads the two files of Ray's LLMPerf: a request in each object, or a flat summary.
type llmperf struct {
	sink   *format.Sink
	warned bool // that replies came whole
}

func (*llmperf) Close() {}

func (p *llmperf) Object(o *format.JSON) bool {
	switch {
	case o.Get("request_output_throughput_token_per_s") != nil && o.Get("end_to_end_latency_s") != nil:
		p.request(o)
	case o.Get("results_num_completed_requests") != nil:
		p.summary(o)
	default:
		return false
	}
	return true
}

func (p *llmperf) request(o *format.JSON) {
	d := p.sink.Draft(llmperfName, record.Request, o.Line)
	o.EachScalar("", d.Put)
	defer p.sink.Add(d)
	if code := o.Get("error_code"); code.Text() != "" || o.Get("error_msg").Text() != "" {
		d.Status = record.Failed
		dialect.SetNumber(d, record.PromptTokens, o.Get("number_input_tokens"), nil)
		d.SetText(record.Message, o.Get("error_msg").Text())
		if scan.LevelOfStatus(int(dialect.Number(code))) != scan.NoLevel {
			dialect.SetNumber(d, record.HTTPStatus, code, nil)
		}
		return
	}
	for _, m := range llmperfMetrics {
		d.Set(m.field, dialect.Positive(dialect.Number(o.Get(m.key))))
	}
	ttft, _ := d.Num(record.TTFTS)
	total, _ := d.Num(record.TotalS)
	switch tokens, _ := d.Num(record.OutputTokens); {
	case isUnstreamed(d):
		dropStreamTimes(d)
		if !p.warned {
			warnUnstreamed(p.sink, llmperfName, d)
		}
		p.warned = true
	case ttft > 0 && total > ttft:
		setDecode(d, tokens, total-ttft)
	}
}

func (p *llmperf) summary(o *format.JSON) {
	d := p.sink.Draft(llmperfName, record.Summary, o.Line)
	d.Scope = p.sink.NewScope(nil)
	for i := range o.Items {
		member := &o.Items[i]
		result, isResult := strings.CutPrefix(member.Key, "results_")
		if !isResult && member.Key != "timestamp" && member.Key != "name" {
			setting(d.Scope, member.Key, member.Value)
			continue
		}
		d.Put(member.Key, member.Value)
		for _, m := range llmperfMetrics {
			statName, ok := strings.CutPrefix(result, m.key+"_")
			if s, known := statNamed[strings.TrimPrefix(statName, "quantiles_")]; ok && known {
				dialect.SetNumber(d, m.field.With(s), member, nil)
			}
		}
	}
	dialect.SetNumber(d, record.Concurrency, o.Get("num_concurrent_requests"), nil)
	dialect.SetNumber(d, record.Runs, o.Get("results_num_completed_requests"), nil)
	dialect.SetNumber(d, record.FailedRuns, o.Get("results_number_errors"), nil)
	dialect.SetNumber(d, record.OutputThroughput, o.Get("results_mean_output_throughput_token_per_s"), nil)
	if perMinute, ok := o.Get("results_num_completed_requests_per_min").Num(); ok {
		d.Set(record.RequestRate, perMinute/60)
	}
	d.Stamp(clock.OfUnix(dialect.Number(o.Get("timestamp"))))
	addSummary(p.sink, llmperfName, d, totals{})
}
