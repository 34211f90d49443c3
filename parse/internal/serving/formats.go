// Package serving reads the logs of the inference servers built on PyTorch: vLLM, SGLang, TabbyAPI,
// text-generation-webui and Text Generation Inference.
package serving

import (
	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
)

const (
	vllmName   = "vllm"
	sglangName = "sglang"
	tabbyName  = "tabby"
	tgiName    = "tgi"
)

// Formats is the family's table.
var Formats = []format.Format{
	{
		Name:   vllmName,
		Traits: record.Traits{Engine: record.EngineVLLM, Class: record.Server, Conversation: record.Labelled},
		Title:  "vLLM",
		How:    "Run `vllm serve MODEL 2>&1 | tee vllm.log` and send it some requests, without `--disable-log-stats`.",
		Reads:  "Start-up facts and memory; each throughput line with its running and waiting requests, KV usage and speculation, from the Python or the Rust frontend; each access line; the progress bar of an offline run; warnings and errors.",
		Means:  "Throughput is the whole server's over a window, idle time included. A prompt is booked in the window where its prefill ends, so input throughput is not prefill speed.",
		Marks: []string{
			"Avg prompt throughput", "Avg generation throughput", "vLLM API server", "LLM engine (v", "non-default args",
			"SpecDecoding metrics", "Speculative metrics", "PreemptionMode", "GPU KV cache usage:", "GPU KV cache size:", "Available KV cache memory",
			"GiB memory and", "EngineCore", "site-packages/vllm/", "dist-packages/vllm/", "Avg prompt tput", "Processed prompts:", "Starting to load model",
		},
		New: newVLLM,
	},
	{
		Name:   sglangName,
		Traits: record.Traits{Engine: record.EngineSGLang, Class: record.Server, Conversation: record.Labelled},
		Title:  "SGLang",
		How:    "Run `python -m sglang.launch_server --model-path MODEL 2>&1 | tee sglang.log` and send it some requests.",
		Reads:  "Start-up facts and memory; each prefill and decode batch line with its queue, KV usage and speculation; each access line, or with `--log-requests` each request's tokens and times; retractions and errors.",
		Means:  "Throughput is the whole server's since the last line of its kind, so the first line after a pause is near zero. A prefill line is one chunk, not one request.",
		Marks: []string{
			"#running-req", "#new-token", "server_args=ServerArgs", "max_total_num_tokens", "#retracted_reqs", "Load weight begin",
			"Load weight end", "Scheduler hit an exception", "obj=GenerateReqInput", "Init torch distributed",
		},
		New: newSGLang,
	},
	{
		Name:   tabbyName,
		Traits: record.Traits{Engine: record.EngineTabby, Class: record.Server, Conversation: record.Labelled},
		Title:  "TabbyAPI and text-generation-webui",
		How:    "Copy the console after a few replies: TabbyAPI prints a `tokens generated` line for each, and text-generation-webui `Output generated in`.",
		Reads:  "Each request with its queue time, cached and new tokens, speeds, context and draft tokens, even where the line is wrapped.",
		Means:  "TabbyAPI's total time is queue, prefill and decode together. text-generation-webui prints one rate with prefill included, which is kept as overall speed and not as decode speed; where llama.cpp's timings of the same reply stand above it, they are the request.",
		Marks:  []string{"seconds (Queue", "Metrics (ID:", "T/s, Generate", "T/s, Context", "new tokens at", "Output generated in", "T/s · prompt", "tokens generated at"},
		New:    newTabby,
	},
	{
		Name:   tgiName,
		Traits: record.Traits{Engine: record.EngineTGI, Class: record.Server, Conversation: record.Labelled},
		Title:  "Text Generation Inference",
		How:    "Copy the output of `text-generation-launcher`, or `docker logs` of its container.",
		Reads:  "The launcher's arguments and start-up steps; each request's total and queue time; warnings and errors.",
		Means:  "TGI divides a request's time, prefill included, by its tokens. That gives the count of output tokens and an overall speed, but no decode speed.",
		Marks:  []string{"text_generation_launcher", "text_generation_router"},
		New:    newTGI,
	},
}
