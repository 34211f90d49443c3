package llamacpp

import (
	"bytes"
	"slices"

	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// commonLine reads the lines that any of the family's programs may print.
func (s *source) commonLine(m *message) bool {
	if !s.isCommon(m) {
		return false
	}
	s.runOf(m).libraryLine(m)
	return true
}

// libraryLine reads a line that belongs to no request, for facts and for trouble.
func (r *run) libraryLine(m *message) {
	switch {
	case !scan.HasPrefix(m.body, "- kv "): // the model's metadata may quote anything
		r.startup(m)
		r = r.p.run
		r.trouble(m, noTask)
	case r.readMetadata(m):
		r.cite()
	}
	r.beginDump(m)
}

// Functions and texts that no other program prints.
var (
	ownFunctions = []string{
		"llama_model", "llama_context", "~llama_context", "llama_kv", "llama_new_context", "llama_memory", "llama_params", "llama_init",
		"llama_load", "llama_build", "llama_decode", "llama_adapter", "llama_graph", "llama_sampler", "llm_load", "ggml_", "gguf_", "clip_",
		"common_init", "common_params", "common_fit", "common_spec", "common_memory", "common_download", "common_context", "common_chat",
		"print_info", "load_tensors", "load_backend", "load_hparams", "load_all_data", "create_tensor", "done_getting_tensors", "init_tokenizer",
		"sched_reserve", "graph_reserve", "alloc_compute_meta", "alloc_tensor_range", "set_abort_callback", "set_embeddings", "set_warmup",
		"set_adapters_lora", "adapters_lora", "clear_adapter_lora", "curl_perform", "reasoning-budget", "register_backend", "register_device",
		"log_info", "device_info", "update_slots", "cmd_child_to_router", "resolve_fused_ops",
	}
	ownTexts = []string{
		"system_info: n_threads", "system info: n_threads", "build_info: b", "main: build =", "main: llama", "main: loading model",
		"main: model loaded", "main: server is listening", "main: HTTP server", "main: n_parallel", "main: setting n_parallel",
		"llama server listening", "llama.cpp: loading model", "Log start", "Log end", "generate: n_ctx", "Generate: n_ctx", "sampler seed:", "sampler params:",
		"sampler chain:", "repeat_last_n =", "decode: failed to", "warning: no usable GPU", "warning: not compiled with GPU",
		"warning: failed to mlock", "cmd_child_to_router:", "======== Prompt cache:", "======== Cache:", "Common part does not match",
		"main: error: failed to", "CUDA error", "ROCm error:",
	}
)

// Functions and texts that are the family's only next to its other lines.
var (
	nearbyFunctions = []string{
		"main", "init", "load", "start", "decode", "encode", "warmup", "str", "begin", "accept", "perplexity", "state_write_data", "state_read_data", "find_slot",
	}
	nearbyTexts = []string{
		"dry_multiplier =", "top_k =", "mirostat =", "sampling:", "sampling order:", "CFG ->", "Running without SSL", "no implementations specified",
		"no remote preset", "--- vision hparams", "--- audio hparams", "============ Repacked", "Parsed message:", "Parsing input with format",
		"Tensor blk.", "tensor blk.", "model has unused tensor", "current device:", "all slots are idle", "Available slots:", "-> Slot",
		"encoding image slice", "image slice encoded", "decoding image batch", "image decoded", "load_model:", "cache :",
		"error: Insufficient Memory", "what():", "prompt:",
	}
)

// isOwn reports whether the text alone shows a line to be the family's.
func (m *message) isOwn() bool {
	b := m.text
	return scan.HasAnyPrefix(m.function, ownFunctions...) || scan.HasAnyPrefix(b, ownTexts...) ||
		scan.HasPrefix(b, "Device ") && dialect.HasAny(b, "compute capability", "VMM:") ||
		(scan.HasAnyPrefix(b, "build: ", "version: ")) && dialect.HasAny(b, ") with ", "(build ") ||
		scan.HasPrefix(m.function, "Vulkan") && dialect.Has(b, "| uma:")
}

func (s *source) isCommon(m *message) bool {
	b := m.text
	switch {
	case m.clocked, m.speaker != plain, m.isOwn():
		return true
	case m.port != 0 && s.find(m.line.Stream, m.port) != nil:
		return true
	case isAbort(b), m.function != nil && m.starts("n_kv_max ="):
		return true
	case !s.adjacent:
		return false
	}
	return len(b) == 0 || string(b) == "'" || m.level != noLevel && (m.function != nil || !isProse(m)) ||
		slices.Contains(nearbyFunctions, string(m.function)) || scan.HasAnyPrefix(b, nearbyTexts...) || scan.HasAnyPrefix(b, deaths...) ||
		scan.HasPrefix(b, "statistics ") && dialect.Has(b, "#calls") || scan.HasPrefix(b, "- ") && dialect.Has(b, "MiB free") || isStackFrame(b)
}

// isProse tells "I ran this" from a line at level I in a log that has no timestamps.
func isProse(m *message) bool {
	return m.level == infoLevel && !dialect.HasAny(m.text, ":", "=")
}

// isAbort knows "PATH/ggml-cuda.cu:102: CUDA error" and failed assertions, after which the process ends.
func isAbort(b []byte) bool {
	const longest = 400
	if len(b) > longest || bytes.IndexByte(b, ':') < 0 && !scan.HasPrefix(b, "GGML") {
		return false
	}
	return dialect.Has(b, "GGML_ASSERT") || scan.HasAnySuffix(b, ": CUDA error", ": ROCm error", ": fatal error") && dialect.HasAny(b, "ggml", "llama")
}

func isStackFrame(b []byte) bool {
	return bytes.HasSuffix(b, []byte("]")) && dialect.Has(b, "[0x") && dialect.Has(b, "(")
}
