// Package loadtest reads the results of load generators: vLLM's and SGLang's serving benchmarks,
// GuideLLM, aiperf, genai-perf, llama-benchy, trtllm-bench, evalscope, LLMPerf and inference-perf.
package loadtest

import (
	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
)

const (
	serveName         = "bench-serve"
	aiperfName        = "aiperf"
	benchyName        = "llama-benchy"
	trtllmName        = "trtllm-bench"
	evalscopeName     = "evalscope"
	llmperfName       = "llmperf"
	inferencePerfName = "inference-perf"
)

// Formats is the family's table.
var Formats = []format.Format{
	{
		Name:   serveName,
		Title:  "vLLM and SGLang serving benchmarks, GuideLLM",
		How:    "Copy the result of `vllm bench serve`, `sglang.bench_serving` or GuideLLM, or open GuideLLM's `benchmarks.json`. For each request, open the JSON from `--save-result --save-detailed` (vLLM) or `--output-details` (SGLang).",
		Reads:  "Each test's load, throughput and latencies.",
		Means:  "Throughput covers all users; decode speed is one over the time per output token. Time to first token includes queueing. Unstreamed replies have neither that nor decode speed.",
		Traits: record.Traits{Class: record.Benchmark, Conversation: record.Labelled},
		Marks:  []string{"Serving Benchmark Result", "Benchmark duration (s):", "Mean TTFT (ms):", "Mean TPOT (ms):", "Mean ITL (ms):", "oken throughput (tok/s):"},
		New:    func(sink *format.Sink) format.Reader { return &serve{sink: sink} },
	},
	{
		Name:   serveName, // GuideLLM's console, which shares the description above
		Traits: record.Traits{Class: record.Benchmark, Conversation: record.Labelled},
		Marks:  []string{"Run Summary Info", "Request Latency Statistics", "Server Throughput Statistics", "Out Tok/sec|", "Benchmarks Info:"},
		New:    func(sink *format.Sink) format.Reader { return &guideConsole{sink: sink} },
	},
	{
		Name:   aiperfName,
		Title:  "aiperf and genai-perf",
		How:    "Copy the table of `aiperf profile` or `genai-perf profile`, or open the CSV or JSON in `artifacts`.",
		Reads:  "Each test's statistics.",
		Means:  "Inter-token latency is time per output token. Throughput per user is decode speed.",
		Traits: record.Traits{Class: record.Benchmark},
		Marks: []string{
			"| LLM Metrics", "aiperf profile", "genai-perf profile", "Sequence Length (tokens)", "Request Latency (ms)",
			"Request Latency (ns)", "Request latency (ms)", "Request latency (ns)", "Inter Token Latency (ms)",
		},
		New: func(sink *format.Sink) format.Reader { return &aiperf{sink: sink} },
	},
	{
		Name:   benchyName,
		Title:  "llama-benchy",
		How:    "Run `llama-benchy --base-url URL --model MODEL`. Add `--format json --save-result FILE` for each request.",
		Reads:  "Each test's mean and spread.",
		Means:  "An early empty chunk inflates prefill speed. Total throughput includes prefill.",
		Traits: record.Traits{Class: record.Benchmark, Repeats: 3},
		Marks:  []string{"llama-benchy", "Running test: pp=", "est_ppt (ms)"},
		New:    func(sink *format.Sink) format.Reader { return &benchy{sink: sink} },
	},
	{
		Name:   trtllmName,
		Title:  "trtllm-bench",
		How:    "Run `trtllm-bench --model MODEL throughput --dataset FILE --streaming`.",
		Reads:  "Each test's settings, throughput and latencies.",
		Means:  "Total Latency is the test's duration. Throughput per user includes prefill; speed per user does not.",
		Traits: record.Traits{Class: record.Benchmark},
		Marks:  []string{"= PERFORMANCE OVERVIEW", "Total Output Throughput (tokens/sec)", "Request Throughput (req/sec)"},
		New:    func(sink *format.Sink) format.Reader { return &trtllm{sink: sink} },
	},
	{
		Name:   evalscopeName,
		Title:  "evalscope",
		How:    "Copy the results of `evalscope perf --stream`, or open `benchmark_summary.json`.",
		Reads:  "Each test's means and percentiles.",
		Means:  "Early versions' time per output token is the inverse of throughput, and is left out.",
		Traits: record.Traits{Class: record.Benchmark},
		Marks:  []string{"Time taken for tests", "Test Duration (s)", "Succeed requests", "Number of concurrency"},
		New:    func(sink *format.Sink) format.Reader { return &evalscope{sink: sink} },
	},
	{
		Name:   llmperfName,
		Title:  "LLMPerf",
		How:    "Run `token_benchmark_ray.py --results-dir DIR`, and open `individual_responses.json` or `summary.json`.",
		Reads:  "Each request, or the summary.",
		Means:  "Its speeds include the first token, so decode speed comes from the times.",
		Traits: record.Traits{Class: record.Benchmark, Conversation: record.Labelled},
		New:    func(sink *format.Sink) format.Reader { return &llmperf{sink: sink} },
	},
	{
		Name:   inferencePerfName,
		Title:  "inference-perf",
		How:    "Open a run's `stage_N_lifecycle_metrics.json` files together.",
		Reads:  "Each stage's load and latencies.",
		Means:  "Times are in seconds.",
		Traits: record.Traits{Class: record.Benchmark},
		New:    func(sink *format.Sink) format.Reader { return &inferencePerf{sink: sink} },
	},
}
