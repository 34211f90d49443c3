package dialect

// LlamaCpp is the command line of llama.cpp's programs, and of Ollama's runners, which imitate it.
var LlamaCpp = Program{
	Names: []string{
		"llama-server", "llama-cli", "llama-completion", "llama-bench", "llama-batched-bench", "llama-sweep-bench", "llama-perplexity", "llama-mtmd-cli",
		"./main", "./server", "bin/main", "bin/server", `\main.exe`, `\server.exe`,
	},
	Aliases: map[string]string{
		"-m": "model", "-hf": "hf_repo", "-hfr": "hf_repo", "-hft": "hf_token", "-md": "model_draft", "-mm": "mmproj", "-a": "alias",
		"-p": "prompt", "-sys": "system_prompt", "-r": "reverse_prompt", "-f": "file", "-n": "n_predict", "--predict": "n_predict", "-s": "seed",
		"-c": "ctx_size", "-b": "batch_size", "-ub": "ubatch_size", "-np": "parallel", "-t": "threads", "-tb": "threads_batch",
		"-ngl": "n_gpu_layers", "--gpu-layers": "n_gpu_layers", "-ngld": "n_gpu_layers_draft", "--gpu-layers-draft": "n_gpu_layers_draft",
		"-fa": "flash_attn", "-ctk": "cache_type_k", "-ctv": "cache_type_v", "-kvu": "kv_unified", "-nkvo": "no_kv_offload",
		"-sm": "split_mode", "-ts": "tensor_split", "-mg": "main_gpu", "-dev": "device", "-ot": "override_tensor",
		"-cmoe": "cpu_moe", "-ncmoe": "n_cpu_moe", "-fit": "fit", "-fitt": "fit_target", "-fitc": "fit_ctx",
		"-cram": "cache_ram", "-ctxcp": "ctx_checkpoints", "--swa-checkpoints": "ctx_checkpoints", "-cb": "cont_batching", "-to": "timeout",
		"-lv": "verbosity", "--log-verbosity": "verbosity", "-v": "verbose",
		"-mla": "mla_use", "-amb": "attention_max_batch", "-fmoe": "fused_moe", "-rtr": "run_time_repack",
	},
}
