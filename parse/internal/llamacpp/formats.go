// Package llamacpp reads the llama.cpp family: its server, command line, benchmarks and wrappers.
package llamacpp

import "tokscope/parse/internal/format"

// Formats is the family's table. The start-up lines that all its programs print are credited to
// the first format whose marks are in the source, so the server, which has the widest marks, is last.
var Formats = []format.Format{
	{
		Name:  serverFormat,
		Title: "llama-server",
		How: "Run `llama-server` with `--log-file server.log`, or copy its terminal, `docker logs` or `journalctl`. " +
			"Add `-lv 4` for the layers, buffers and cache decisions that recent builds leave out.",
		Reads: "Start-up facts; each request's cached, computed and generated tokens, times, speculation and outcome; progress points; warnings. " +
			"Every wording since 2023 is read, with the router, llama-swap, ik_llama.cpp and llamafile.",
		Means: "Prompt tokens are those computed, without the reused ones. Times are wall times, so a busy server's speeds are each request's share; " +
			"time in the queue is in none of them. A progress point has the speed since the point before it.",
		Marks: []string{
			" | task ", "eval time", "print_timing", "update_slots", "log_server_r", "load_model: ", "llama_server: ", "launch_slot", "get_availabl",
			"is processing [task", "tokens in cache)", "kv cache rm", "] build info |", "\"msg\":\"build info\"", "proxy_reques", "spawning server instance",
			"send_error: ", "cancel task, id_task", "[INFO] Request ", "[llama-swap] ", "> Health check passed", "> Unloading model",
			"llama_model_load", "llama_context: ", "llama_new_context", "llama_kv_cache", "llm_load_", "load_tensors: ", "print_info: ", "load_backend: ",
			"ggml_cuda_", "ggml_metal_", "ggml_vulkan: ", "ggml_backend_", "ggml-cuda", "GGML_ASSERT", "common_init_", "system_info: n_threads", "verbosity = ",
			"failed to find a memory slot",
		},
		New: newServer,
	},
}
