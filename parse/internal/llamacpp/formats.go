// Package llamacpp reads the llama.cpp family: its server, command line, benchmarks and wrappers.
package llamacpp

import (
	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
)

// Formats is the family's table. The start-up lines that all its programs print are credited to
// the first format whose marks are in the source, so the server, which has the widest marks, is last.
var Formats = []format.Format{
	{
		Name:   benchFormat,
		Traits: record.Traits{Engine: record.EngineLlamaCpp, Class: record.Benchmark, Repeats: defaultRepetitions},
		Title:  "llama-bench",
		How:    "Run `llama-bench -m MODEL.gguf`. Add `-o json` for every repetition.",
		Reads:  "Each test's mean and standard deviation, from Markdown, CSV, JSON, JSON Lines or SQL.",
		Means:  "`pp` is prefill, `tg` decode, `pp+tg` is `overall_tps`, and `@ dN` the depth. Tokenising and sampling are not timed, so servers are slower.",
		Marks: []string{
			"llama-bench ", "llama-bench:", "llama-bench.exe", "params | backend", "params|backend", "params\tbackend", "INSERT INTO llama_bench", "INSERT INTO test (build_commit",
			"EXISTS llama_bench", "build_commit TEXT", " B | CUDA", " B | Metal", " B | MTL", " B | Vulkan", " B | ROCm", " B | CPU", " B | BLAS", " B | RPC", " B | SYCL",
		},
		New: newBench,
	},
	{
		Name:   batchedFormat,
		Traits: record.Traits{Engine: record.EngineLlamaCpp, Class: record.Benchmark},
		Title:  "llama-batched-bench",
		How:    "Run `llama-batched-bench -m MODEL.gguf -npp 512 -ntg 128 -npl 1,2,4,8`.",
		Reads:  "Each row, from Markdown or JSON Lines.",
		Means:  "`B` is the concurrency. Printed speeds are totals; `decode_tps` and `prefill_tps` are per sequence.",
		Marks:  []string{"| S_TG t/s | T s", "is_pp_shared"},
		New:    newBatched,
	},
	{
		Name:   sweepFormat,
		Traits: record.Traits{Engine: record.EngineLlamaCpp, Class: record.Benchmark},
		Title:  "llama-sweep-bench",
		How:    "Run ik_llama.cpp's `llama-sweep-bench -m MODEL.gguf -c 32768`.",
		Reads:  "Each row, from Markdown or JSON Lines.",
		Means:  "Speeds are for one step, starting at depth `N_KV`.",
		Marks:  []string{"n_kv_max", "S_PP t/s"},
		New:    newSweep,
	},
	{
		Name:   koboldFormat,
		Traits: record.Traits{Engine: record.EngineKobold, Class: record.Server, Conversation: record.Transcript},
		Title:  "koboldcpp",
		How:    "Copy the console, with its `CtxLimit` lines.",
		Reads:  "Start-up, requests and context shifts.",
		Means:  "A missing prompt count is time × speed. `Total` includes prefill, and is `overall_tps`.",
		Marks:  []string{"CtxLimit:", "ContextLimit:", "Time Taken - Processing", "Welcome to KoboldCpp", "Processing Prompt", "Generating (", "[Context Shifting", "Benchmark Completed - v"},
		New:    newKobold,
	},
	{
		Name:   cliFormat,
		Traits: record.Traits{Engine: record.EngineLlamaCpp, Class: record.ClientApp, Conversation: record.Transcript},
		Title:  "llama-cli",
		How:    "Copy the timings of `llama-cli`, `llama-completion`, `llama-speculative` or llama-cpp-python with `verbose=True`.",
		Reads:  "Start-up and each reply.",
		Means:  "Phases exclude sampling; the total includes waiting for the user. Output tokens are normally one short.",
		Marks: []string{
			"llama_print_timings", "llama_perf_", "common_perf_print", "t/s | Generation", "main: llama backend init", "generate: n_ctx", "Llama.generate: ",
			"available commands:", "seconds, speed:", `llama\_perf`, `llama\_print`, "modalities :",
		},
		New: newCLI,
	},
	{
		Name:   apiFormat,
		Traits: record.Traits{Engine: record.EngineLlamaCpp, Class: record.ClientApp, Conversation: record.Labelled},
		Title:  "llama-server API",
		How:    "Save a reply: `curl localhost:8080/v1/chat/completions -d @request.json`.",
		Reads:  "The `timings` of whole, streamed or embedded replies.",
		Means:  "The whole prompt is `cache_n` + `prompt_n`.",
		New:    newAPI,
	},
	{
		Name:   webUIFormat,
		Traits: webUITraits,
		Title:  "llama-server's web page",
		How:    "Turn on statistics in its settings, and copy a reply's figures.",
		Reads:  "Each phase's tokens, time and speed.",
		Means:  "Figures that name no phase count as generation, with a notice.",
		Marks:  []string{"- Tokens: ", "* Tokens: ", "• Tokens: "},
		New:    newWebUI,
	},
	{
		Name:   studioFormat,
		Traits: record.Traits{Engine: record.EngineLMStudio, Class: record.ClientApp, Conversation: record.Transcript},
		Title:  "LM Studio reply",
		How:    "Copy the figures under a reply.",
		Reads:  "Decode speed, tokens, time to first token and stop reason.",
		Means:  "There is no model, device or prefill speed.",
		Marks:  []string{"s to first token"},
		New:    newStudioReply,
	},
	{
		Name:   activityFormat,
		Traits: record.Traits{Class: record.Server},
		Title:  "llama-swap activity",
		How:    "Save the JSON behind the Activity page.",
		Reads:  "Each request's model, status, tokens, speeds and duration.",
		Means:  "The duration includes loading the model. A figure of -1 is left out.",
		New:    newActivity,
	},
	{
		Name:   serverFormat,
		Traits: record.Traits{Engine: record.EngineLlamaCpp, Class: record.Server, Conversation: record.Labelled},
		Title:  "llama-server",
		How:    "Run `llama-server --log-file server.log`, or copy its terminal, `docker logs` or `journalctl`. Add `-lv 4` for layers, buffers and cache decisions.",
		Reads:  "Start-up; each request's tokens, times, speculation and outcome; progress and warnings, in wordings since 2023. Also the router, llama-swap, ik_llama.cpp, llamafile and LM Studio, which without its debug lines gives only each request's total time.",
		Means:  "Prompt tokens exclude reused ones. Times exclude queueing. Parallel requests each show their share of the speed. Progress speeds are since the previous point.",
		Marks: []string{
			" | task ", "eval time", "print_timing", "update_slots", "log_server_r", "load_model: ", "llama_server: ", "main: model loaded", "launch_slot", "get_availabl:",
			"is processing [task", "tokens in cache)", "kv cache rm", "] build info |", "\"msg\":\"build info\"", "proxy_reques", "spawning server instance",
			"send_error: ", "cancel task, id_task", "[INFO] Request ", "[llama-swap] ", "> Health check passed", "> Unloading model",
			"llama_model_load", "llama_context: ", "llama_new_context", "llama_kv_cache", "llm_load_", "load_tensors: ", "print_info: ", "load_backend: ",
			"ggml_cuda_", "ggml_metal_", "ggml_vulkan: ", "ggml_backend_", "ggml-cuda", "GGML_ASSERT", "common_init_", "system_info: n_threads", "verbosity = ", `{"type":"log","time":`,
			"failed to find a memory slot", "[LM STUDIO SERVER]", "Generate: n_ctx", "Cache reuse summary", "llama_perf stats", "Received request: POST to", "Received request: GET to", "Prompt processing progress: ",
		},
		New: newServer,
	},
}
