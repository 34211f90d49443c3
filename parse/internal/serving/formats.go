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
		How:    "Run `vllm serve MODEL 2>&1 | tee vllm.log`, without `--disable-log-stats`.",
		Reads:  "Start-up, throughput lines of the Python or Rust frontend, access lines, offline progress bars, warnings and errors.",
		Means:  "Throughput is the whole server's, idle time included. A prompt counts when its prefill ends, so input throughput is not prefill speed.",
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
		How:    "Run `python -m sglang.launch_server --model-path MODEL 2>&1 | tee sglang.log`. Add `--log-requests` for each request's times.",
		Reads:  "Start-up, prefill and decode batches, requests, retractions and errors.",
		Means:  "Throughput is the whole server's, and near zero after a pause. A prefill line is one chunk. A request has a decode speed only if it was streamed.",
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
		How:    "Copy the console after a few replies.",
		Reads:  "Each request's tokens, times and speeds.",
		Means:  "TabbyAPI's total includes queueing. text-generation-webui's speed includes prefill, and gives way to llama.cpp's timings above it.",
		Marks:  []string{"seconds (Queue", "Metrics (ID:", "T/s, Generate", "T/s, Context", "new tokens at", "Output generated in", "T/s · prompt", "tokens generated at"},
		New:    newTabby,
	},
	{
		Name:   tgiName,
		Traits: record.Traits{Engine: record.EngineTGI, Class: record.Server, Conversation: record.Labelled},
		Title:  "Text Generation Inference",
		How:    "Copy the output of `text-generation-launcher`, or its container's `docker logs`.",
		Reads:  "Start-up, each request's total and queue time, and errors.",
		Means:  "Its time per token includes prefill, so there is no decode speed.",
		Marks:  []string{"text_generation_launcher", "text_generation_router"},
		New:    newTGI,
	},
}
