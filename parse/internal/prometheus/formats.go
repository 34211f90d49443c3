// Package prometheus reads the text that vLLM, SGLang and llama-server serve at /metrics.
package prometheus

import (
	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
)

const name = "prometheus"

// Formats is the family's table.
var Formats = []format.Format{{
	Name:   name,
	Traits: record.Traits{Class: record.Server},
	Title:  "Prometheus metrics",
	How: "Save `curl localhost:8000/metrics` from vLLM, SGLang (`--enable-metrics`) or llama-server (`--metrics`). " +
		"For throughput, append several scrapes to one file with `date -Is` before each.",
	Reads: "Each scrape is an interval with its running and waiting requests and KV usage, and with the rates and means since the scrape before. " +
		"The last one also gives a summary since the server started.",
	Means: "A percentile is interpolated within its histogram bucket, so it is only as fine as the buckets. Scrapes with no clock give no throughput.",
	Marks: []string{
		"vllm:num_", "vllm:time_", "vllm:e2e_", "vllm:request_", "vllm:prompt_", "vllm:kv_cache", "vllm_num_requests_",
		"sglang:num_", "sglang:time_", "sglang:e2e_", "sglang:prompt_", "sglang_num_running_reqs",
		"llamacpp:prompt_", "llamacpp:tokens_", "llamacpp:requests_",
	},
	New: newReader,
}}
