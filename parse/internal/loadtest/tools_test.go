package loadtest_test

import (
	_ "embed"
	"fmt"
	"slices"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
)

// It is no sample, since a part of it cannot show that the replies came whole.
//
//go:embed testdata/synthetic-bench-not-streamed.txt
var notStreamed string

func TestRepliesThatCameWhole(t *testing.T) {
	log := notStreamed
	expect(t, log, record.Summary, "output_throughput=600, total_s=2.53, !ttft_s, !ttft_s_p99, !tpot_s, !decode_tps")
	expect(t, log, record.Event, "topic=not-streamed")

	const result = "Successful requests: 1\nTotal generated tokens: %d\nMean E2EL (ms): 9000.00\nMean TTFT (ms): %.2f\n"
	expect(t, fmt.Sprintf(result, 101, 8991.0), record.Summary, "!ttft_s")
	expect(t, fmt.Sprintf(result, 101, 8989.0), record.Summary, "ttft_s=8.989") // a long prompt, and a fast stream
	expect(t, fmt.Sprintf(result, 1, 9000.0), record.Summary, "ttft_s=9")
}

func TestTRTLLMBench(t *testing.T) {
	expect(t, sample(t, "synthetic-trtllm-bench.txt"), record.Summary,
		"format=trtllm-bench, total_s=5, window_s=100, output_throughput=4000, overall_tps=40, !decode_tps", "total_s=4")
	expect(t, `=========================
= PYTORCH BACKEND
=========================
Model:                  birds/Heron-8B
TP Size:                2

=========================
= REQUEST DETAILS
=========================
Number of requests:             30
Number of concurrent requests:  5.9810
=========================
= PERFORMANCE OVERVIEW
=========================
Total Output Throughput (tokens/sec):             600.0000
Average time-per-output-token [TPOT] (ms):        8.0000

-- Time-to-First-Token [TTFT] Breakdown (ms) ------
[TTFT] P99    : 410.0000
[TTFT] MINIMUM: 90.0000
`, record.Summary, "model=Heron-8B, tp=2, runs=30, concurrency=6, decode_tps=125, ttft_s_p99=0.41, ttft_s_min=0.09")
}

func TestGuideLLMConsole(t *testing.T) {
	expect(t, sample(t, "synthetic-guidellm-console.txt"), record.Summary,
		"output_throughput=201, input_throughput=405, total_s_median=1.1, tpot_s_median=0.0105, !prefill_tps, !output_throughput_median",
		"output_throughput=802, ttft_s_median=0.06, ttft_s_p95=0.08")
	const older = `Benchmarks Stats:
==========================================================================
Metadata     | Request Stats         || Out Tok/sec| Req Latency (ms)|| ITL (ms)    |
    Benchmark| Per Second| Concurrency|        mean|    mean|     p99| mean|    p99
-------------|-----------|------------|------------|--------|--------|-----|-------
  synchronous|       0.25|        1.00|        50.0|    4.00|    4.50| 20.0|   21.0
constant@2.50|       2.40|       12.00|       480.0|    5.00|    6.00| 25.0|   29.0
==========================================================================
`
	one, many := "concurrency=1, total_s=4, decode_tps=50", "offered_rate=2.5, request_throughput=2.4, output_throughput=480, tpot_s_p99=0.029"
	expect(t, older+"\n"+older, record.Summary, one, many, one, many)
}

func TestEvalscope(t *testing.T) {
	expect(t, sample(t, "synthetic-evalscope.txt"), record.Summary, "ttft_s=6.2, total_s=15.5, output_throughput=500, concurrency=32, runs=80, !tpot_s, !decode_tps")
	expect(t, `Benchmarking summary:
┌───────────────────────────┬─────────────┐
│ Metric                    │       Value │
├───────────────────────────┼─────────────┤
│ ── General ──             │             │
│ Test Duration (s)         │       20.00 │
│ Concurrency               │           8 │
│ Request Rate (req/s)      │       -1.00 │
│ Total / Success / Failed  │ 40 / 38 / 2 │
│ TPOT (ms)                 │       25.00 │
│ Output Throughput (tok/s) │      300.00 │
└───────────────────────────┴─────────────┘

Percentile results:
┌───────────┬────────┬────────┐
│ Metric    │    50% │    99% │
├───────────┼────────┼────────┤
│ TTFT (ms) │ 120.00 │ 480.00 │
└───────────┴────────┴────────┘
`, record.Summary, "runs=38, failed_runs=2, !offered_rate, decode_tps=40, output_throughput=300, ttft_s_median=0.12, ttft_s_p99=0.48")
	expect(t, `{"Time taken for tests (s)": 9.5, "Failed requests": 0, "Average time to first token (s)": 0.25}`, record.Summary, "window_s=9.5, ttft_s=0.25")
}

func TestLLMPerf(t *testing.T) {
	const refused = "status=failed, http_status=429, !ttft_s, !total_s, !output_tokens"
	expect(t, sample(t, "synthetic-llmperf-rate-limited.json"), record.Request,
		"status=ok, ttft_s=0.5, decode_tps=40, overall_tps=34.57, !itl_s", "ttft_s=0.6", "ttft_s=0.7", refused, refused, refused, refused, refused, refused, refused)
	expect(t, `{"model": "heron", "num_concurrent_requests": 4, "results_ttft_s_quantiles_p99": 0.9, "results_ttft_s_mean": 0.4, "results_number_errors": 1,
		"results_inter_token_latency_s_mean": 0.03, "results_mean_output_throughput_token_per_s": 120, "results_num_completed_requests": 19, "results_num_completed_requests_per_min": 30}`,
		record.Summary, "model=heron, concurrency=4, ttft_s=0.4, ttft_s_p99=0.9, runs=19, failed_runs=1, output_throughput=120, request_throughput=0.5, !decode_tps")
}

func TestInferencePerf(t *testing.T) {
	expect(t, sample(t, "synthetic-inference-perf.json"), record.Summary, "tpot_s=0.02, decode_tps=50, ttft_s_p99=0.2, output_throughput=1000, runs=900")
}

func TestAIPerfPhases(t *testing.T) {
	expect(t, sample(t, "synthetic-aiperf-phases.json"), record.Summary, "concurrency=64, model=Qwen3-8B")
}

func TestAResultCitesTheLinesOfItsSettings(t *testing.T) {
	const log = "$ vllm bench serve --model heron \\\n  --max-concurrency 4\nStarting main benchmark run...\nSuccessful requests: 10\nMean TTFT (ms): 50.00\n"
	if got := logtest.Rows(t, log).At(0).InheritedLines(); !slices.Equal(got, []int{1, 2, 4}) {
		t.Errorf("the settings are from the lines %v", got)
	}
}
