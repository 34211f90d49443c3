package failure

import "tokscope/internal/model/record"

// harmless lines hold the phrase of a later row, or have the shape of an error.
var harmless = []signature{
	{phrases: phrases{
		"llama_model_loader: - kv", "pinned memory", "if you are running out of memory", "if out-of-memory error occurs",
		"operation scheduled before its operands", "switching to compatibility mode", "skipping import of", "ignore import error",
		"error detected: ", "errors might be asynchronously reported", "to enable device-side assertions", "unable to register cu",
		"ptrace: ", "exception ignored in", "consider passing CUDA_LAUNCH_BLOCKING", "Warning: ", "search for `cudaError",
		"pip's dependency resolver", "prompt cache", "failed to load library", "falling back to", "failed to load generation config", "cannot use FA version",
		"failed to import from vllm._C", "unable to load cudart library", "context canceled",
		"failed to compile the tensor API", "use of undeclared identifier 'mpp'", "error retrieving safetensors", "failure during GPU discovery",
		"dumping input data for", "dumping scheduler output",
	}},
	{phrases: phrases{"llama_init_from_model: failed to initialize the context"}, with: phrases{"is normal during memory fitting"}},
}

const (
	onCPU        = "{engine} could not use the GPU, so the model runs on the CPU."
	staleOptions = "Check the option's spelling; the request was served without it."
)

// notFailures bear on a failure, or tell of something that the engine goes on without.
var notFailures = []signature{
	{
		phrases: phrases{"retrying without pipeline parallelism"}, rank: record.Retry, summary: "It went on without pipeline parallelism.",
	},
	{
		phrases: phrases{"model layout did not fit", "and retrying once", "retrying with projector CPU offload"}, rank: record.Retry,
		summary: "It tried again with less on the GPU.",
	},
	{
		phrases: phrases{"failed to find free space in the KV cache, retrying"}, rank: record.Retry,
	},
	{
		// A handler of SIGTERM raises it with a message.
		phrases: phrases{"KeyboardInterrupt: "}, rank: record.Consequence, summary: "{engine} was told to stop, and these lines do not say by whom.",
		fix: "Look at whatever started it: a script, a job's time limit or a container's health check.",
	},
	{phrases: phrases{"received second interrupt", "KeyboardInterrupt", "interrupted by user", "SIGTERM received"}, rank: record.Interrupt},
	{
		phrases: phrases{"failed to initialize CUDA: CUDA driver version is insufficient", "NVIDIA driver too old", "AMD driver is too old", "CUDA driver too old"},
		rank:    record.Fallback, cause: record.GPUUnusable,
		summary: "The GPU driver is too old for this build, so the model runs on the CPU.", fix: "Update the GPU driver.",
	},
	{
		phrases: phrases{"amdgpu is not supported", "no rocblas support for gfx target", "CUDA GPU is too old"}, rank: record.Fallback, cause: record.GPUUnusable,
		summary: "This build does not support the GPU, so the model runs on the CPU.", fix: "Try the Vulkan backend, which supports more GPUs.",
	},
	{
		phrases: phrases{"not compiled with GPU offload support", "compiled without GPU support"}, rank: record.Fallback, cause: record.GPUUnusable,
		summary: "This build has no GPU backend, so the model runs on the CPU.", fix: "Install a build for your GPU: CUDA, ROCm, Vulkan or Metal.",
	},
	{
		phrases: phrases{
			"failed to initialize CUDA", "failed to initialize ROCm", "ggml_vulkan: No devices found", "no usable GPU found",
			"no compatible GPUs were discovered", "no GPU detected", "GPU inference disabled", "GPU discovery watchdog timed out",
		},
		rank: record.Fallback, cause: record.GPUUnusable, summary: "{engine} found no GPU that it can use, so the model runs on the CPU.",
		fix: "If this machine has one: check that `nvidia-smi` or `rocminfo` lists it for the same user, and that the build has its backend. A container must be given the GPU when it starts.",
	},
	{
		phrases: phrases{"invalid option provided"}, with: phrases{"context", "ctx", "max_model_len"}, rank: record.Ignored, cause: record.BadOption,
		nameAfter: "option=", summary: "{engine} ignored the unknown option {name}.", remedy: record.UseContextOption,
	},
	{
		phrases: phrases{"invalid option provided"}, rank: record.Ignored, cause: record.BadOption,
		nameAfter: "option=", summary: "{engine} ignored the unknown option {name}.", fix: staleOptions,
	},
}

const reportBug = "Update {engine}. If the newest build fails too, report it with these lines and the command."

// studioErrors come before the general rows, whose advice to install a package cannot be followed within an app.
var studioErrors = []signature{
	{
		phrases: phrases{"error in iterating prediction stream"}, rank: record.Unexplained, stage: record.InRequest,
		fix: "Update LM Studio's runtime. If the newest fails too, try the model in another format, such as GGUF for MLX.",
	},
}

var gpuFaults = []signature{
	{
		phrases: phrases{
			"an illegal memory access was encountered", "memory access fault by GPU", "an illegal instruction was encountered", "misaligned address",
			"unspecified launch failure", "HSA_STATUS_ERROR", "CUDA_ERROR_ILLEGAL_ADDRESS",
		},
		rank: record.Unexplained, fatal: true, summary: "{engine} crashed in a GPU kernel: {phrase}.", fix: reportBug, remedy: record.LocateGPUFault,
	},
	{
		phrases: phrases{"ErrorDeviceLost", "HW Exception by GPU", "the launch timed out and was terminated", "CallbackErrorHang", "CallbackErrorTimeout", "CallbackErrorInnocentVictim", "ImpactingInteractivity"},
		rank:    record.Unexplained, fatal: true, summary: "The GPU stopped answering, and its driver reset it.",
		fix: "One step may have run longer than the driver allows: try a smaller batch, and update the driver.",
	},
	{
		phrases: phrases{"uncorrectable ECC error", "uncorrectable NVLink error"}, fatal: true, summary: "The GPU reported a hardware error.",
		fix: "Look for Xid messages in the kernel's log, and have the GPU checked.",
	},
}

var crashes = []signature{
	{
		phrases: phrases{"): found nan for", "nan,[2]nan", "nan,[2]-nan", "estimate: PPL = nan", "negative standard deviation of log(prob)"},
		rank:    record.Unexplained, fatal: true, summary: "The model's computation gave NaN, so its results mean nothing.",
		fix: "Check the model file's checksum, and update {engine}. If it stays, try another quantisation or backend to see which is at fault.",
	},
	{
		phrases: phrases{"illegal instruction", "Illegal Instruction", "illegal hardware instruction", "signal SIGILL", "0xc000001d", "3221225501", "shutdown with signal 4"}, rank: record.Unexplained, fatal: true,
		summary: "{engine} crashed on an instruction that this CPU lacks.", fix: "Build it on this machine, or use a build for an older CPU.",
	},
	{
		phrases: phrases{
			"segmentation fault", "Segmentation Fault", "segmentation violation", "signal SIGSEGV", "SIGSEGV received", "segfault encountered", "caught signal 11", "EXC_BAD_ACCESS",
			"AccessViolationException", "access violation", "exception 0xc0000005", "status 0xc0000005", "3221225477", "shutdown with signal 11", "status=11/SEGV", "AddressSanitizer: ",
		},
		rank: record.Unexplained, fatal: true, summary: "{engine} crashed with a segmentation fault.", fix: reportBug,
	},
	{
		phrases: phrases{
			"bus error", "floating point exception", "double free or corruption", "free(): invalid", "free(): double free", "malloc(): ", "corrupted size vs",
			"munmap_chunk(): ", "stack smashing detected", "buffer overflow detected", "pointer being freed was not allocated", "signal SIGBUS", "signal SIGFPE",
			"shutdown with signal 7", "shutdown with signal 8",
		},
		rank: record.Unexplained, fatal: true,
	},
	{
		phrases: phrases{"watchdog timeout", "engine iteration timed out", "no heartbeat received from"}, rank: record.Unexplained, fatal: true,
		summary: "A step took so long that {engine} stopped itself.", fix: "It is usually a hung kernel or rank.", remedy: record.RaiseWatchdog,
	},
	{
		phrases: phrases{"timed out waiting for llama"}, with: phrases{"progress", "to start - "}, rank: record.Symptom, stage: record.InStartUp,
		summary: "The model was still loading when Ollama gave up.", fix: "The disk may be slow, or memory so full that the system swaps.", remedy: record.RaiseLoadTimeout,
	},
	{
		// The line after each of these says what the error is.
		phrases: phrases{`!"CUDA error"`, `!"SYCL error"`, `!"ROCm error"`, "terminate called ", " in ggml_abort", " ggml_abort (", "ggml_cuda_compute_forward: "}, rank: record.Symptom, fatal: true,
	},
	{
		phrases: phrases{
			"GGML_ASSERT", "LLAMA_ASSERT", "GGML_ABORT", "CUDA error: ", "CUDA Error: ", "ROCm error: ", "HIP error: ", "CANN error: ", "MUSA error: ", "SYCL error: ",
			"cuBLAS error ", "rocBLAS error", "native API failed", "command buffer execution failed", "failed with status 5", "exception caught at file",
		},
		rank: record.Unexplained, fatal: true,
	},
	{phrases: phrases{"failed to initialize the context: "}, rank: record.Unexplained, stage: record.InStartUp, fatal: true},
	{phrases: phrases{"CUDA error "}, with: phrases{" at "}, rank: record.Unexplained, fatal: true},
	{phrases: phrases{": CUDA error", ": ROCm error", ": CANN error", ": SYCL error"}, rank: record.Symptom, fatal: true},
	{
		phrases: phrases{"signal: killed", "exit code 137", "exited with code 137", "exit code -9", "exitcode: -9", "status=9/KILL", "signal SIGKILL", "shutdown with signal 9", "terminated: signal: terminated"},
		rank:    record.Symptom, fatal: true, summary: killedSummary, fix: killedFix,
	},
}

const (
	killedSummary = "{engine} was killed from outside, and the log does not say why."
	killedFix     = "The usual reason is a lack of system memory. On Linux, look for \"Out of memory\" in `dmesg`, or for OOMKilled in the container's status."
	inServerLog   = "The cause is in the server's log, before this line. Copy that log from where the model begins to load."
	findCause     = "The cause is printed before these lines, often by another process. Copy the log from the start."
)

// killed is what a shell prints for SIGKILL, and aborted for SIGABRT. They are too short to be phrases.
var (
	killed  = signature{rank: record.Symptom, fatal: true, summary: killedSummary, fix: killedFix}
	aborted = signature{rank: record.Consequence, fatal: true, summary: "{engine} aborted, and these lines do not say why.", fix: findCause}
)

var consequences = []signature{
	{
		phrases: phrases{
			"engine core initialization failed", "engine process failed to start", "EngineCore failed to start", "WorkerProc failed to start",
			"WorkerProc initialization failed", "initialization failed. ", "died before responding to readiness probe", "failed to be inspected",
			"error in inspecting model architecture", "capture cuda graph failed", "shard failed to start", "ShardCannotStart",
			"exited before becoming healthy",
		},
		rank: record.Consequence, stage: record.InStartUp, fatal: true, summary: "{engine} did not start, and these lines do not say why.", fix: findCause,
	},
	{
		phrases: phrases{"try a different model and/or config", "check settings and try loading the model again"}, rank: record.Symptom, stage: record.InStartUp, fatal: true,
		summary: "LM Studio's runtime died while it loaded the model, and these lines do not say why.",
		fix:     "The cause is in the developer log. If every model fails, choose another runtime or an earlier version of it.",
	},
	{
		phrases: phrases{"Error: unable to load model: "}, rank: record.Consequence, stage: record.InStartUp, fatal: true,
		summary: "{engine} could not load the model, and these lines do not say why.", fix: inServerLog,
	},
	{
		phrases: phrases{
			"failed to load model", "failed to load the model", "unable to load model", "exiting due to model loading error", "failed to create context",
			"failed to initialize the context", "error loading llama server", "error loading model", "could not load text model", "Load Text Model OK: False",
			"Load Model OK: False", "failed to create llama_context", "failed to apply lora adapter", "failed to load multimodal model",
		},
		rank: record.Consequence, stage: record.InStartUp, fatal: true, summary: "{engine} could not load the model, and these lines do not say why.", fix: findCause,
	},
	{
		phrases: phrases{
			"runner process has terminated", "llama-server process has terminated", "llama runner terminated", "llama-server terminated",
			"process no longer running", "model runner has unexpectedly stopped", "the model has crashed", "llama runner exited", "mlx runner failed",
			"an error was encountered while running the model", "POST predict: ", "do load request: ", "an unknown error was encountered while running",
		},
		rank: record.Consequence, fatal: true, fix: inServerLog,
	},
	{
		phrases: phrases{`msg="post predict"`}, with: phrases{": EOF", "forcibly closed", "connection reset"}, rank: record.Consequence, fatal: true,
		summary: "Ollama's runner died during a request, and these lines do not say why.", fix: killedFix,
	},
	{
		phrases: phrases{
			"EngineDeadError", "engine background task failed", "got fatal signal from worker", "MQLLMEngine is already dead", "AsyncLLMEngine is already dead",
			"encountered a fatal error", "EngineCore hit an exception", "scheduler hit an exception", "Client hit an exception", "WorkerProc hit an exception",
			"received sigquit", "SIGQUIT received", "died unexpectedly", "child process unexpectedly failed", "ActorDiedError", "RayActorError",
			"a worker died or was killed", "died, exit code", "background loop has errored", "background loop is stopped", "scheduler is dead",
			"worker failed with error", "ChildFailedError", "failed to execute script", "EngineGenerateError", "Webserver Crashed", "Error: WebserverFailed", "Error: ShardFailed", "Error: DownloadError",
		},
		rank: record.Consequence, fatal: true, summary: "A process of {engine} died, and these lines do not say why.", fix: findCause,
	},
	{
		phrases: phrases{
			"aborted (core dumped)", "abort trap", "abort (core dumped)", "IOT instruction", "SIGABRT: abort", "fatal Python error: Aborted",
			"signal arrived during cgo", "status=6/ABRT", "zsh: abort", "signal SIGABRT", "runtime.goexit({})", "exit status 0xc0000409", "3221226505",
		},
		rank: aborted.rank, fatal: true, summary: aborted.summary, fix: aborted.fix,
	},
	{
		phrases: phrases{"this might cause deadlock", "failed to pickle inputs", "model is unloaded", "llama_decode: failed to decode", "ggml_graph_compute failed"},
		rank:    record.Consequence, fix: findCause,
	},
	{
		phrases: phrases{"error in model execution", "RayTaskError", "CancelledError", "EOFError", "BrokenPipeError", "ExceptionGroup", "queue.Empty", "SystemExit", "validation error"},
		vague:   true, rank: record.Consequence,
	},
}

// otherErrors have no known meaning, but are errors whatever their shape.
var otherErrors = []signature{
	{phrases: phrases{"decode: failed to initialize batch", "invalid input batch", "got exception: ", "error rendering prompt with jinja"}, rank: record.Unexplained, stage: record.InRequest},
	{
		phrases: phrases{
			"what(): ", "uncaught exception of type", "fatal Python error", "' panicked at", "assertion failed", "assertion `", "LLVM ERROR",
			"unhandled exception", "fatal error", "Fatal Error",
		},
		rank: record.Unexplained, fatal: true,
	},
	{phrases: phrases{"value error, ", "main: error: ", `{"error":`, `{'error':`, `"object":"error"`, "'object': 'error'"}, rank: record.Unexplained},
}
