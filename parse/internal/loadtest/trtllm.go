package loadtest

import (
	"math"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// trtllmMetrics are by label in lower case. "Total Latency" is the whole test's, and the throughput
// of a user has prefill in it, while the speed of a user has not.
var trtllmMetrics = map[string]metric{
	"number of requests":                               {record.Runs, nil},
	"average input length (tokens)":                    {record.PromptTokens, nil},
	"average output length (tokens)":                   {record.OutputTokens, nil},
	"request throughput (req/sec)":                     {record.RequestRate, nil},
	"total output throughput (tokens/sec)":             {record.OutputThroughput, nil},
	"token throughput (tokens/sec)":                    {record.OutputThroughput, nil},
	"total token throughput (tokens/sec)":              {},
	"per gpu output throughput (tps/gpu)":              {},
	"per gpu output throughput (tokens/sec/gpu)":       {},
	"total latency (ms)":                               {record.WindowS, scan.Milliseconds},
	"average request latency (ms)":                     {record.TotalS, scan.Milliseconds},
	"per user output throughput [w/ ctx] (tps/user)":   {record.OverallTPS, nil},
	"per user output throughput (tokens/sec/user)":     {record.OverallTPS, nil},
	"per user output speed (tps/user)":                 {record.DecodeTPS, nil},
	"per user output speed [1/tpot] (tokens/sec/user)": {record.DecodeTPS, nil},
	"average time-to-first-token [ttft] (ms)":          {record.TTFTS, scan.Milliseconds},
	"average time-per-output-token [tpot] (ms)":        {record.TPOTS, scan.Milliseconds},
	"number of concurrent requests":                    {},
}

// trtllmBreakdowns are by the tag of a line such as "[TTFT] P99: 12.5".
var trtllmBreakdowns = map[string]metric{
	"[latency]": {record.TotalS, scan.Milliseconds}, "[ttft]": {record.TTFTS, scan.Milliseconds},
	"[tpot]": {record.TPOTS, scan.Milliseconds}, "[gtps]": {record.DecodeTPS, nil},
}

var trtllmSettings = map[string]string{
	"model": "model", "model path": "model_path", "tensorrt-llm version": "version", "tensorrt llm version": "version", "dtype": "dtype",
	"kv cache dtype": "kv_cache_dtype", "quantization": "quantization", "tp size": "tp", "pp size": "pp", "ep size": "ep",
	"max runtime batch size": "max_batch_size", "max runtime tokens": "max_num_tokens", "scheduling policy": "scheduling_policy",
	"kv memory percentage": "kv_memory", "issue rate (req/sec)": "",
}

// trtllm reads the report of TensorRT-LLM's trtllm-bench.
type trtllm struct {
	sink       *format.Sink
	open       *labelledResult
	inReport   bool // the last title was one of the report's
	inDataset  bool // it was that of the data set's statistics, which are not the test's
	hasResults bool
}

func (t *trtllm) Close() { t.flush() }

func (t *trtllm) flush() {
	switch {
	case t.open == nil:
	case t.hasResults:
		addSummary(t.sink, trtllmName, t.open.draft, totals{})
	default:
		t.sink.Drop(t.open.draft)
	}
	t.open, t.hasResults = nil, false
}

func (t *trtllm) Line(l *text.Line) bool {
	b := scan.SkipSpace(l.Text)
	switch {
	case len(b) == 0:
		return false
	case scan.HasPrefix(b, "= ") && strings.ToUpper(string(b)) == string(b):
		t.inReport, t.inDataset = true, dialect.Has(b, "DATASET")
		if dialect.HasAny(b, "BACKEND", "ENGINE DETAILS") {
			t.flush()
		}
		return true
	case scan.HasPrefix(b, "=====") && t.inReport, scan.HasPrefix(b, "-- ") && t.inReport:
		return true
	}
	label, value, ok := cutLabel(l)
	if !ok {
		t.inReport = false
		return false
	}
	return t.inDataset && t.inReport || t.row(l, label, value)
}

func (t *trtllm) row(l *text.Line, label, value string) bool {
	key := strings.ToLower(label)
	tag, statName, _ := strings.Cut(key, " ")
	m, isMetric := trtllmMetrics[key]
	breakdown, isBreakdown := trtllmBreakdowns[tag]
	name, isSetting := trtllmSettings[key]
	if !isMetric && !isBreakdown && (!isSetting || !t.inReport) {
		return false
	}
	if t.open == nil || t.open.seen[key] {
		t.flush()
		t.open = newLabelledResult(t.sink, trtllmName, l)
	}
	t.open.seen[key] = true
	d := t.open.draft
	if isSetting {
		if name != "" && value != "None" && !l.Unended {
			setting(d.Scope, name, dialect.Literal([]byte(value)))
		}
		return true
	}
	v, ok := wholeNumber(l, value, 4)
	if !ok {
		return true
	}
	d.Put(label, record.Num(v))
	m.set(d, record.Mean, v)
	if s, ok := statNamed[statName]; ok && isBreakdown {
		breakdown.set(d, s, v)
	}
	if key == "number of concurrent requests" { // a mean, a little under the limit that was asked for
		d.Set(record.Concurrency, max(math.Round(v), 1))
	}
	t.hasResults = t.hasResults || m.field.Unit() == record.TokensPerSecond || m.field.Unit() == record.Seconds
	return true
}
