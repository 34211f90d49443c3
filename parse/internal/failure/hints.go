package failure

import (
	"slices"

	"tokscope/internal/model/record"
)

// A hint is what some words in an error or in a frame of its stack trace show.
type hint struct {
	phrases []string
	engine  string
	stage   record.Stage
	clue    record.Clues
}

// Every hint shows that an error is an engine's, or that of a library under one.
var hints = []hint{
	{phrases: phrases{
		"CUDA", "cuda", "ROCm", "HIP ", "NCCL", "nccl", " GPU", "Vulkan", "vk::", "SYCL", "torch", "triton", "transformers", "huggingface",
		"tensor", "KV cache", " tokens", ".gguf", "llama", "quantiz", "--max-", "nvshmem",
	}},

	{phrases: phrases{"LM Studio", "lmstudio", "LM Runtime", "the model has crashed", "mlx_engine", "(Exit code: ", "LMSInternal", "LMSTUDIO_", "endpoint or method", "iterating prediction stream", "Engine protocol runtime", "🥲", "with jinja template", "when context", "insufficient system resources"}, engine: record.EngineLMStudio},
	{phrases: phrases{"koboldcpp", "KoboldCpp", "Model OK: ", "kcpps file", "text model"}, engine: record.EngineKobold},
	{phrases: phrases{"ollama", "llama runner", "model runner has", "source=server.go", "source=sched.go", "source=gpu.go", "source=amd_", "source=runner.go", "source=routes.go", "source=ggml.go",
		":11434", "POST predict", "do load request", "required allocations", "more system memory", "pull model manifest", "try pulling it", "maximum pending requests", "only supports one image"}, engine: record.EngineOllama},
	{phrases: phrases{"sglang", "SGLang", "sgl_kernel", "mem-fraction-static", "scheduler hit an", "received sigquit", "self.watchdog_timeout", " TP0]", "allow-auto-truncate"}, engine: record.EngineSGLang},
	{phrases: phrases{"vllm", "vLLM", "gpu_memory_utilization", "max_model_len", "EngineCore", "LLMEngine", "for ModelConfig", "for VllmConfig", "engine iteration", "engine core", "GPU memory utilization", "are not supported for now"}, engine: record.EngineVLLM},
	{phrases: phrases{"text_generation_", "text-generation-", "`inputs` ", "max-batch-prefill-tokens", "ShardCannotStart", "was signaled to shutdown", "ArgumentValidation(", "NotEnoughCUDADevices"}, engine: record.EngineTGI},
	{phrases: phrases{"mlx_lm", "mlx_vlm", "/mlx/", "[METAL]", "[metal::", "Matmul::", "parameters not in model", "RotatingKVCache"}, engine: record.EngineMLX},
	{phrases: phrases{"ggml", "GGML", "gguf_", "llama_model", "llama_init", "llama_decode", "llama.cpp", "llama-server", "llama-cli", "libllama", "got exception: ", "send_error: ", "llama-bench", "error loading model"}, engine: record.EngineLlamaCpp},

	{phrases: phrases{"starlette/", "uvicorn/protocols", "in create_chat_completion", "in create_completion", "in generate_request", "in do_POST"}, stage: record.InRequest},
	{phrases: phrases{"in run_busy_loop", "in run_engine_loop", "in event_loop_", "in engine_step", "in forward_thread_func", "update_slots", "in generate_step"}, stage: record.InInference},
	{phrases: phrases{
		"in load_model", "in from_engine_args", "in from_vllm_config", "in init_device", "in _initialize_kv_caches", "in profile_run", "in create_engine_config", "in create_model_config", "for ModelConfig", "for VllmConfig",
		"in _init_executor", "in init_torch_distributed", "in init_memory_pool", "in build_async_engine_client", "in from_pretrained",
		"llama_model_load", "common_init_from_params", "before becoming healthy",
	}, stage: record.InStartUp},

	{phrases: phrases{"flash_attn", "fattn", "FLASH_ATTN"}, clue: record.InFlashAttention},
	{phrases: phrases{"load_weights", "weight_loader", "create_weights", "error loading model: unable to allocate"}, stage: record.InStartUp, clue: record.InWeights},
	{phrases: phrases{"for kv cache", "allocate_kv_cache", "_create_buffers"}, stage: record.InStartUp, clue: record.InKVCache},
	{phrases: phrases{"allocate compute", "ggml_gallocr_reserve", "ggml_cuda_pool"}, clue: record.InComputeBuffer},
	{phrases: phrases{"in capture", "capture cuda graph failed"}, stage: record.InStartUp, clue: record.InGraphCapture},
	{phrases: phrases{"warming up sampler"}, stage: record.InStartUp, clue: record.InSamplerWarmUp},
}

// A context is what the lines of one fault have shown, with the line that showed each thing.
type context struct {
	hinted bool
	engine string
	stage  record.Stage
	clues  record.Clues
	lines  []int
}

// learn takes the hints in a line.
func (c *context) learn(line []byte, number int) {
	before := *c
	for h := range indexes().hints.hits(line) {
		row := &hints[h.row]
		c.hinted = true
		c.engine = record.OuterEngine(c.engine, row.engine)
		c.stage = max(c.stage, row.stage)
		c.clues |= row.clue
	}
	if c.hinted != before.hinted || c.engine != before.engine || c.stage != before.stage || c.clues != before.clues {
		c.lines = append(slices.Clip(c.lines), number)
	}
}

func (c *context) applyTo(f *record.Fault) {
	f.Common = f.Common && !c.hinted
	f.Engine = record.OuterEngine(f.Engine, c.engine)
	f.Stage = max(f.Stage, c.stage)
	f.Clues |= c.clues
	for _, line := range c.lines {
		if line != f.Line && !slices.Contains(f.Evidence, line) {
			f.Evidence = append(f.Evidence, line)
		}
	}
}
