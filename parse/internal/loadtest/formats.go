// Package loadtest reads the results of load generators: vLLM's and SGLang's serving benchmarks,
// GuideLLM, aiperf, genai-perf and llama-benchy.
package loadtest

import (
	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
)

const (
	serveName  = "bench-serve"
	aiperfName = "aiperf"
	benchyName = "llama-benchy"
)

// Formats is the family's table.
var Formats = []format.Format{
	{
		Name:   serveName,
		Title:  "vLLM and SGLang serving benchmarks, GuideLLM",
		How:    "Copy the result of `vllm bench serve` or `python -m sglang.bench_serving`. For each request as well, add `--save-result --save-detailed` (vLLM) or `--output-details` (SGLang) and open the JSON. GuideLLM's `benchmarks.json` is read too.",
		Reads:  "One summary for each test: its load, throughput, and the statistics of time to first token, time per token and total time; and each request where the file lists them.",
		Means:  "Throughput is over all users and the whole test. Decode speed is one user's: one over the time per output token, which leaves out the first token. Time to first token includes queueing in the server.",
		Traits: record.Traits{Class: record.Benchmark, Conversation: record.Labelled},
		Marks:  []string{"Serving Benchmark Result", "Benchmark duration (s):", "Mean TTFT (ms):", "Mean TPOT (ms):", "Mean ITL (ms):", "oken throughput (tok/s):"},
		New:    func(sink *format.Sink) format.Reader { return &serve{sink: sink} },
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
}
