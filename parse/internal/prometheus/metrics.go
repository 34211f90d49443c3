package prometheus

import "tokscope/internal/model/record"

// engines gives the engine behind the first word of a metric's name.
var engines = map[string]string{"vllm": record.EngineVLLM, "sglang": record.EngineSGLang, "llamacpp": record.EngineLlamaCpp}

// gauges are the metrics that hold a present value, by the rest of their names.
var gauges = map[string]record.Field{
	"num_requests_running": record.Running, "num_running_reqs": record.Running, "requests_processing": record.Running,
	"num_requests_waiting": record.Waiting, "num_queue_reqs": record.Waiting, "requests_deferred": record.Waiting,
	"kv_cache_usage_perc": record.KVUsage, "gpu_cache_usage_perc": record.KVUsage, "token_usage": record.KVUsage, "kv_cache_usage_ratio": record.KVUsage,
	"gen_throughput": record.OutputThroughput, "avg_generation_throughput_toks_per_s": record.OutputThroughput,
	"avg_prompt_throughput_toks_per_s": record.InputThroughput,
	"cache_hit_rate":                   record.CacheHitRate, "gpu_prefix_cache_hit_rate": record.CacheHitRate,
	"spec_accept_length": record.DraftLength,
}

// A counter is a total since the server started.
type counter uint8

const (
	promptTokens counter = iota
	cachedTokens
	outputTokens
	promptSeconds
	outputSeconds
	draftTokens
	acceptedTokens
	prefixQueries
	prefixHits
	preemptions
	counterCount
)

var counters = map[string]counter{
	"prompt_tokens_total": promptTokens, "cached_tokens_total": cachedTokens, "prompt_tokens_cached_total": cachedTokens,
	"generation_tokens_total": outputTokens, "tokens_predicted_total": outputTokens,
	"prompt_seconds_total": promptSeconds, "tokens_predicted_seconds_total": outputSeconds,
	"spec_decode_num_draft_tokens_total": draftTokens, "spec_decode_num_accepted_tokens_total": acceptedTokens,
	"prefix_cache_queries_total": prefixQueries, "prefix_cache_hits_total": prefixHits,
	"num_preemptions_total": preemptions, "num_retracted_requests_total": preemptions,
}

// A histogramMetric has a _sum, a _count and a _bucket for each bound, in seconds.
type histogramMetric struct {
	name  string
	field record.Field
}

var histograms = []histogramMetric{
	{"time_to_first_token_seconds", record.TTFTS},
	{"e2e_request_latency_seconds", record.TotalS},
	{"request_time_per_output_token_seconds", record.TPOTS},
	{"time_per_output_token_seconds", record.TPOTS},
	{"inter_token_latency_seconds", record.ITLS},
	{"request_queue_time_seconds", record.QueueS},
	{"queue_time_seconds", record.QueueS},
	{"request_prefill_time_seconds", record.PrefillS},
	{"request_decode_time_seconds", record.DecodeS},
}
