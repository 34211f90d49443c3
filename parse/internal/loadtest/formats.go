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
		How:    "Copy the result of `vllm bench serve` or `python -m sglang.bench_serving`. For each request as well, add `--save-result --save-detailed` (vLLM) or `--output-details` (SGLang) and open the JSON. GuideLLM's tables and its `benchmarks.json` are read too.",
		Reads:  "One summary for each test: its load, throughput, and the statistics of time to first token, time per token and total time; and each request where the file lists them.",
		Means:  "Throughput is over all users and the whole test. Decode speed is one user's: one over the time per output token, which leaves out the first token. Time to first token includes queueing in the server. Where replies came whole and not as a stream, both times are left out.",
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
		How:    "Run `aiperf profile` or `genai-perf profile`, and copy the table that it prints or open the CSV or JSON in its `artifacts` folder.",
		Reads:  "One summary for each test, with the statistics of every metric.",
		Means:  "Its inter-token latency is the time per output token. Throughput per user is decode speed; plain output token throughput is the whole server's.",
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
		How:    "Run `llama-benchy --base-url URL --model MODEL` and copy its table, or add `--format json --save-result FILE`.",
		Reads:  "A summary for each test with its mean and spread, by prompt size, depth and concurrency; from JSON, each request too.",
		Means:  "Prefill speed is estimated from the first chunk of any kind, so an early empty chunk inflates it. Total throughput spans all users, their prefill included.",
		Traits: record.Traits{Class: record.Benchmark, Repeats: 3},
		Marks:  []string{"llama-benchy", "Running test: pp=", "est_ppt (ms)"},
		New:    func(sink *format.Sink) format.Reader { return &benchy{sink: sink} },
	},
	{
		Name:   trtllmName,
		Title:  "trtllm-bench",
		How:    "Run `trtllm-bench --model MODEL throughput --dataset FILE --streaming` and copy its report.",
		Reads:  "One summary for each test: its settings, throughput, and the statistics of its latencies.",
		Means:  "Its Total Latency is the duration of the whole test. Its throughput per user includes prefill; its speed per user is decode speed.",
		Traits: record.Traits{Class: record.Benchmark},
		Marks:  []string{"= PERFORMANCE OVERVIEW", "Total Output Throughput (tokens/sec)", "Request Throughput (req/sec)"},
		New:    func(sink *format.Sink) format.Reader { return &trtllm{sink: sink} },
	},
	{
		Name:   evalscopeName,
		Title:  "evalscope",
		How:    "Run `evalscope perf --stream`, and copy its summary and percentiles or open `benchmark_summary.json`.",
		Reads:  "One summary for each test, with the median, 95th and 99th percentiles.",
		Means:  "Early versions print the inverse of the server's throughput as the time per output token; that figure is left out.",
		Traits: record.Traits{Class: record.Benchmark},
		Marks:  []string{"Time taken for tests", "Test Duration (s)", "Succeed requests", "Number of concurrency"},
		New:    func(sink *format.Sink) format.Reader { return &evalscope{sink: sink} },
	},
	{
		Name:   llmperfName,
		Title:  "LLMPerf",
		How:    "Run `token_benchmark_ray.py --results-dir DIR`, and open the `individual_responses.json` or the `summary.json` that it writes.",
		Reads:  "Each request, with its error if it failed; or the test's summary.",
		Means:  "Its inter-token latency and its throughput for a request include the first token, so decode speed is worked out from the times.",
		Traits: record.Traits{Class: record.Benchmark, Conversation: record.Labelled},
		New:    func(sink *format.Sink) format.Reader { return &llmperf{sink: sink} },
	},
	{
		Name:   inferencePerfName,
		Title:  "inference-perf",
		How:    "Open the `stage_N_lifecycle_metrics.json` files of a run together.",
		Reads:  "One summary for each stage, with its offered rate or concurrency and the statistics of its latencies.",
		Means:  "All its times are in seconds.",
		Traits: record.Traits{Class: record.Benchmark},
		New:    func(sink *format.Sink) format.Reader { return &inferencePerf{sink: sink} },
	},
}
