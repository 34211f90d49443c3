package failure

import "tokscope/internal/model/record"

var kvTooSmall = []signature{
	{
		phrases: phrases{"larger than the maximum number of tokens that can be stored in KV cache"}, stage: record.InStartUp,
		summary: "The KV cache cannot hold one request of the full context length.",
		needed:  phrases{"max seq len ("}, limit: phrases{"in KV cache ("}, offered: phrases{"in KV cache ("}, remedy: record.FitContext,
	},
	{
		phrases: phrases{"KV cache is needed, which is larger than"}, stage: record.InStartUp,
		summary: "The KV cache cannot hold one request of the full context length.",
		needed:  phrases{"), ("}, limit: phrases{"KV cache memory ("}, offered: phrases{"maximum model length is"}, remedy: record.FitContext,
	},
	{
		phrases: phrases{
			"no available memory for the cache blocks", "please try to increase --mem-fraction-static",
			"leave no GPU memory for the KV cache",
		},
		stage: record.InStartUp, summary: "No GPU memory is left for the KV cache once the model is loaded.", remedy: record.GrowKVCache,
	},
	{
		phrases: phrases{"not enough GPU memory for hybrid", "exceeds available Mamba cache blocks"}, stage: record.InStartUp,
		summary: "Too little GPU memory is left for this hybrid model's state cache.", remedy: record.GrowStateCache,
	},
	{
		phrases: phrases{"prefill out of memory", "decode out of memory. Try"},
		summary: "The KV cache ran out of room for a batch.", remedy: record.GrowKVCache,
	},
}

var contextOverflow = []signature{
	{
		phrases: phrases{"maximum context length is"}, stage: record.InRequest, summary: requestTooLong, remedy: record.ShortenRequest,
		needed: phrases{"a total of at least", "you requested", "your request has"}, limit: phrases{"maximum context length is"},
	},
	{
		phrases: phrases{
			"exceeds the maximum allowed length", "is longer than the model's context length", "exceeds the model's maximum context length",
			"is longer than the maximum model length", "is too long and exceeds limit of", "exceeds model's maximum context length",
			"exceeds the available context size", "exceeds the context length", "exceeds maximum context length",
			"exceeds the max_model_len", "exceed context window of", "is greater than the context length",
			"when context the overflows", "when context overflows", "prompt is too long (", "larger than the max context size",
		},
		stage: record.InRequest, summary: requestTooLong, remedy: record.ShortenRequest,
		needed: phrases{"Input length (", "The input (", "request (", "(length", "Requested tokens (", "too long (", "keep the first", "Input prompt ("},
		limit:  phrases{"allowed length (", "context length (", "context length of only", "context length of", "model length of", "context size (", "window of", "limit of", ", max"},
	},
	{
		phrases: phrases{"`inputs` must have less than", "`inputs` tokens + `max_new_tokens` must be"}, stage: record.InRequest, summary: requestTooLong,
		limit: phrases{"less than", "must be <="}, remedy: record.ShortenRequest,
	},
	{
		// The server retries with smaller batches, and says so on other lines; the tools give up.
		phrases: phrases{"failed to find KV cache slot for ubatch", "failed to decode the batch: KV cache is full", "could not find a kv cache slot"},
		rank:    record.Symptom, stage: record.InRequest, summary: "The KV cache had no room for a batch.", remedy: record.ShortenRequest,
	},
}

const (
	requestTooLong = "A request is longer than the context."
	gpuFull        = "{engine} ran out of GPU memory."
	systemFull     = "{engine} ran out of system memory."
)

var outOfMemory = []signature{
	{
		phrases: phrases{"is less than desired GPU memory utilization"}, stage: record.InStartUp,
		summary: "Other processes hold the GPU memory that {engine} wants to reserve.", remedy: record.ShareGPU,
	},
	{
		phrases: phrases{"the memory capacity is unbalanced", "error in memory profiling"}, stage: record.InStartUp,
		summary: "Other processes are using the GPU's memory.", fix: "Stop them first; `nvidia-smi` lists them.",
	},
	{
		phrases: phrases{"not enough memory to handle"}, with: phrases{"prefill tokens", "total tokens", "max_total_tokens"}, stage: record.InStartUp,
		summary: "TGI failed on the largest batch that its limits allow, and blames the GPU's memory.",
		fix:     "Lower the limit that the message names. TGI says this after any error in its warm-up, so read the error above it too.",
		rank:    record.Symptom, fatal: true,
	},
	{
		phrases: phrases{"requires more system memory", "model request too large for system"}, stage: record.InStartUp,
		summary: "The model needs more system memory than is free.", remedy: record.FreeSystemMemory,
		needed: phrases{"system memory (", `requested="`}, limit: phrases{"is available (", `available="`},
	},
	{
		phrases: phrases{"due to insufficient system resources", "would likely overload your system"}, stage: record.InStartUp,
		summary: "LM Studio refused the model, which it expects not to fit in memory.", needed: phrases{"requires approximately"},
		fix: "Choose a smaller quantisation or a shorter context length. The check itself is under Model Loading Guardrails in the settings.",
	},
	{
		phrases: phrases{"not enough space in the context's memory pool", "not enough space in the scratch memory", "not enough space in the buffer"},
		summary: "A buffer that {engine} sized in advance was too small.", needed: phrases{"(needed"}, limit: phrases{"available"},
		fix: "More memory will not help. Try a smaller batch, and update: builds size these buffers differently.",
	},
	{
		phrases: phrases{
			"DefaultCPUAllocator: can't allocate", "DefaultCPUAllocator: not enough memory", "ErrorOutOfHostMemory", "OUT_OF_HOST_MEMORY",
			"failed to allocate CPU buffer", "unable to allocate CPU buffer", "unable to allocate CPU_REPACK buffer", "unable to allocate CUDA_Host buffer",
			"ggml_aligned_malloc: insufficient memory", "cpu_buffer_type_alloc_buffer: failed to allocate", "ggml_malloc: failed to allocate",
			"mmap failed: Cannot allocate memory", "due to the node running low on memory",
		},
		summary: systemFull, needed: phrases{"tried to allocate", "of size", "attempted to allocate"}, remedy: record.FreeSystemMemory,
	},
	{
		phrases: phrases{
			"std::bad_alloc", "out of memory: Killed process", "Reason: OOMKilled", "runtime: out of memory", "the paging file is too small",
		},
		summary: systemFull, remedy: record.FreeSystemMemory,
	},
	{
		phrases: phrases{"[metal::malloc] Resource limit"}, summary: "{engine} made more buffers than Metal allows, whatever their size.",
		fix: "More memory will not help. Update {engine}; until then, ask for shorter replies or restart it now and then.",
	},
	{
		phrases: phrases{"greater than the maximum allowed buffer size"}, summary: "{engine} asked Metal for a larger buffer than it allows.",
		needed: phrases{"Attempting to allocate"}, limit: phrases{"buffer size of"}, remedy: record.FreeGPUMemory,
	},
	{
		phrases: phrases{
			"CUDA out of memory", "HIP out of memory", "XPU out of memory", "NPU out of memory", "MPS backend out of memory",
			"CUDA error: out of memory", "CUDA Error: out of memory", "ROCm error: out of memory", "HIP error: out of memory", "MUSA error: out of memory",
			"cudaMalloc failed", "hipMalloc failed", "CUDA_ERROR_OUT_OF_MEMORY", "cudaErrorMemoryAllocation", "hipErrorOutOfMemory",
			"CUBLAS_STATUS_ALLOC_FAILED", "the resource allocation failed", "Cuda failure 2 'out of memory'", "Cuda failure 'out of memory'",
			"ErrorOutOfDeviceMemory", "OUT_OF_DEVICE_MEMORY", "device memory allocation of size", "CL_MEM_OBJECT_ALLOCATION_FAILURE",
			"CallbackErrorOutOfMemory", "execution failed: Insufficient Memory", "[metal::malloc]", "failed to allocate buffer, size =",
			"bytes of memory on device", "Bytes of memory on device", "insufficient VRAM", "ran out of memory in memory space", "runtime OOM detected",
			"reported out-of-memory",
		},
		summary: gpuFull, remedy: record.FreeGPUMemory,
		needed: phrases{"Tried to allocate", "allocating", "allocation of size", "size =", "can't allocate"}, limit: phrases{"of which"},
	},
	{
		phrases: phrases{"out of memory"}, with: phrases{"CUDA", "cuda", "Cuda", "HIP", "GPU", "Triton", "torch"}, vague: true,
		summary: gpuFull, remedy: record.FreeGPUMemory,
	},
	{
		// These follow the allocator's own message where the log is whole.
		phrases: phrases{
			"unable to allocate backend buffer", "unable to allocate CUDA", "unable to allocate ROCm", "unable to allocate Vulkan", "unable to allocate Metal",
			"failed to allocate CUDA", "failed to allocate ROCm", "failed to allocate Vulkan", "failed to allocate SYCL", "failed to allocate Metal",
			"failed to allocate compute", "failed to allocate buffer", "memory layout cannot be allocated", "insufficient memory - required allocations", "failed to allocate graph",
		},
		summary: "{engine} ran out of memory.", needed: phrases{"of size"}, remedy: record.FreeGPUMemory,
	},
	{
		phrases: phrases{"MemoryError", "cannot allocate memory", "out of memory", "bad allocation", "mem_buffer != NULL", "not enough memory"},
		vague:   true, summary: "{engine} ran out of memory.", remedy: record.FreeSystemMemory,
	},
}
