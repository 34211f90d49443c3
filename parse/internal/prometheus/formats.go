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
	How:    "Save `curl localhost:8000/metrics` from vLLM, SGLang (`--enable-metrics`) or llama-server (`--metrics`). For throughput, append several scrapes with `date -Is` before each.",
	Reads:  "Load and rates between scrapes, and a summary since start-up.",
	Means:  "Percentiles are only as fine as the histogram's buckets. Scrapes with no time give no throughput.",
	Marks: []string{
		"vllm:num_", "vllm:time_", "vllm:e2e_", "vllm:request_", "vllm:prompt_", "vllm:kv_cache", "vllm_num_requests_",
		"sglang:num_", "sglang:time_", "sglang:e2e_", "sglang:prompt_", "sglang_num_running_reqs",
		"llamacpp:prompt_", "llamacpp:tokens_", "llamacpp:requests_",
	},
	New: newReader,
}}
