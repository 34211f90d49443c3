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
		How:    "Run `llama-bench -m MODEL.gguf` and copy the table. With `-o json` or `-o jsonl` the output also has every repetition.",
		Reads:  "Markdown, CSV, JSON, JSON Lines and SQL. Each test is a summary with its settings, and each listed repetition a request.",
		Means: "`pp` is prefill and `tg` decode, as the mean and standard deviation of the repetitions' speeds; `@ dN` is the depth. " +
			"`pp+tg` is all tokens over all time, kept as `overall_tps`. Tokenising and sampling are left out, so a server is somewhat slower.",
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
		How:    "Run `llama-batched-bench -m MODEL.gguf -npp 512 -ntg 128 -npl 1,2,4,8` and copy the table.",
		Reads:  "The Markdown table and `--output-format jsonl`. Each row is a summary.",
		Means:  "`B` is the concurrency. The printed speeds are totals over all sequences and become throughputs; `decode_tps` and `prefill_tps` are one sequence's share.",
		Marks:  []string{"| S_TG t/s | T s", "is_pp_shared"},
		New:    newBatched,
	},
	{
		Name:   sweepFormat,
		Traits: record.Traits{Engine: record.EngineLlamaCpp, Class: record.Benchmark},
		Title:  "llama-sweep-bench",
		How:    "Run ik_llama.cpp's `llama-sweep-bench -m MODEL.gguf -c 32768` and copy the table.",
		Reads:  "The Markdown table and `--output-format jsonl`. Each row is a summary.",
		Means:  "`N_KV` is the depth before the step, and the speeds are those of that step alone.",
		Marks:  []string{"n_kv_max", "S_PP t/s"},
		New:    newSweep,
	},
	{
		Name:   koboldFormat,
		Traits: record.Traits{Engine: record.EngineKobold, Class: record.Server, Conversation: record.Transcript},
		Title:  "koboldcpp",
		How:    "Copy koboldcpp's console. It prints one `CtxLimit` line after each reply.",
		Reads:  "Each request's tokens, times and speeds, context shifts, and the start-up lines.",
		Means:  "Prompt tokens are those computed; where no line counts them they are time × speed. The speed after `Total` includes prefill, and is kept as `overall_tps`.",
		Marks:  []string{"CtxLimit:", "ContextLimit:", "Time Taken - Processing", "Welcome to KoboldCpp", "Processing Prompt", "Generating (", "[Context Shifting", "Benchmark Completed - v"},
		New:    newKobold,
	},
	{
		Name:   cliFormat,
		Traits: record.Traits{Engine: record.EngineLlamaCpp, Class: record.ClientApp, Conversation: record.Transcript},
		Title:  "llama-cli",
		How:    "Run `llama-cli` or `llama-completion` and copy the timings at the end. llama-cpp-python prints the same block with `verbose=True`.",
		Reads: "Each timing block and each `[ Prompt: … | Generation: … ]` line is a request, as are the totals of `llama-speculative`. " +
			"The start-up lines give the setup and the load time.",
		Means: "Times are compute times, without sampling. Output tokens are the `runs` as printed, normally one fewer than were generated. " +
			"The total is wall time, and includes waiting for the user.",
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
		How:    "Save a reply of llama-server, as in `curl localhost:8080/v1/chat/completions -d @request.json`. A stream works too.",
		Reads:  "The `timings` of each reply, whole, streamed or inside a larger document, with the model and the build.",
		Means:  "The figures are those of the server's log. The whole prompt is `cache_n` + `prompt_n`.",
		New:    newAPI,
	},
	{
		Name:   webUIFormat,
		Traits: webUITraits,
		Title:  "llama-server's web page",
		How:    "Turn on the statistics in the page's settings, and copy the `Prompt` and `Generation` figures of a reply.",
		Reads:  "The tokens, time and speed of both phases, as one request.",
		Means:  "The figures are those of the server's log.",
		Marks:  []string{"- Tokens: ", "* Tokens: ", "• Tokens: "},
		New:    newWebUI,
	},
	{
		Name:   studioFormat,
		Traits: record.Traits{Engine: record.EngineLMStudio, Class: record.ClientApp, Conversation: record.Transcript},
		Title:  "LM Studio reply",
		How:    "Copy the line of figures under a reply in LM Studio's chat.",
		Reads:  "The decode speed, the output tokens, the time to first token and the stop reason.",
		Means:  "The line names neither the model nor the device, and has no prefill speed.",
		Marks:  []string{"s to first token"},
		New:    newStudioReply,
	},
	{
		Name:   activityFormat,
		Traits: record.Traits{Class: record.Server},
		Title:  "llama-swap activity",
		How:    "Save the JSON behind llama-swap's Activity page.",
		Reads:  "Each request's model, status, tokens, speeds and duration.",
		Means:  "The duration includes loading the model. A figure of -1 was not reported, and is left out.",
		New:    newActivity,
	},
	{
		Name:   serverFormat,
		Traits: record.Traits{Engine: record.EngineLlamaCpp, Class: record.Server, Conversation: record.Labelled},
		Title:  "llama-server",
		How: "Run `llama-server` with `--log-file server.log`, or copy its terminal, `docker logs` or `journalctl`. " +
			"Add `-lv 4` for the layers, buffers and cache decisions that recent builds leave out.",
		Reads: "Start-up facts; each request's cached, computed and generated tokens, times, speculation and outcome; progress points; warnings. " +
			"Every wording since 2023 is read, with the router, llama-swap, ik_llama.cpp, llamafile and LM Studio.",
		Means: "Prompt tokens are those computed, without the reused ones. Times are wall times, so a busy server's speeds are each request's share; " +
			"time in the queue is in none of them. A progress point has the speed since the point before it.",
		Marks: []string{
			" | task ", "eval time", "print_timing", "update_slots", "log_server_r", "load_model: ", "llama_server: ", "main: model loaded", "launch_slot", "get_availabl",
			"is processing [task", "tokens in cache)", "kv cache rm", "] build info |", "\"msg\":\"build info\"", "proxy_reques", "spawning server instance",
			"send_error: ", "cancel task, id_task", "[INFO] Request ", "[llama-swap] ", "> Health check passed", "> Unloading model",
			"llama_model_load", "llama_context: ", "llama_new_context", "llama_kv_cache", "llm_load_", "load_tensors: ", "print_info: ", "load_backend: ",
			"ggml_cuda_", "ggml_metal_", "ggml_vulkan: ", "ggml_backend_", "ggml-cuda", "GGML_ASSERT", "common_init_", "system_info: n_threads", "verbosity = ", `{"type":"log","time":`,
			"failed to find a memory slot", "[LM STUDIO SERVER]", "Generate: n_ctx", "Cache reuse summary", "llama_perf stats", "Received request: ", "Prompt processing progress: ",
		},
		New: newServer,
	},
}
