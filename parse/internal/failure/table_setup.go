package failure

import "tokscope/internal/model/record"

const (
	driverTooOld = "The GPU driver is older than this build's CUDA version needs."
	updateDriver = "Update the driver, or install a build for an older CUDA version."
	checkGPU     = "Check that `nvidia-smi` or `rocminfo` lists the GPU for the same user. A container must be given the GPU when it starts."
)

var gpuUnusable = []signature{
	{
		phrases: phrases{
			"no kernel image is available", "invalid device function", "hipErrorNoBinaryForGpu", "has no device code compatible with",
			"device kernel image is invalid", "was not compiled with any CUDA arch", "unsupported gpu architecture", "is not defined for option 'gpu-name'",
		},
		summary: "This build of {engine} has no kernels for the GPU.", fix: "Install a build that supports this GPU's architecture.", remedy: record.BuildForGPU,
	},
	{
		phrases: phrases{"TensileLibrary"}, with: phrases{"Cannot read", "Could not", "No such"},
		summary: "The installed ROCm has no kernels for the GPU.", fix: "Install a ROCm version that supports this GPU, or use the Vulkan backend.",
		remedy: record.OverrideGFXVersion,
	},
	{
		phrases: phrases{"driver version is insufficient", "driver on your system is too old", "compiled with an unsupported toolchain", "unsupported PTX version"},
		summary: driverTooOld, fix: updateDriver,
	},
	{
		phrases: phrases{"driver/library version mismatch", "unsupported display driver / cuda driver", "forward compatibility was attempted"},
		summary: "The GPU's kernel driver and its libraries are of different versions.", fix: "Reboot, as is needed after a driver update. If it stays, install the driver again.",
	},
	{
		phrases: phrases{"invalid device ordinal", "invalid value for main_gpu", "exceeds the total number of available GPUs", "is larger than the number of available GPUs", "NotEnoughCUDADevices"},
		stage:   record.InStartUp, summary: "{engine} was told to use more GPUs than it can see.", remedy: record.LowerTensorParallel, fix: checkGPU,
	},
	{
		phrases: phrases{
			"no CUDA GPUs are available", "no HIP GPUs are available", "no CUDA-capable device", "no ROCm-capable device", "found no NVIDIA driver",
			"failed to infer device type", "device string must not be empty", "DeviceList is empty", "no device of requested type", "no TPU available",
			"could not select device driver", "Torch not compiled with CUDA", "NVMLError", "failed to initialize NVML", "CUDA unknown error",
			"unexpected error from cudaGetDeviceCount", "ErrorIncompatibleDriver", "ErrorInitializationFailed", "no accelerator (CUDA",
			"busy or unavailable", "CUDA driver initialization failed", "system not yet initialized", "nvidia-container-cli: ",
			"libcuda.so.1: cannot open", "could not initialize Tensile host", "CUDA error: initialization error", "GPU has fallen off the bus",
		},
		summary: "{engine} could not use the GPU.", fix: checkGPU,
	},
	{
		phrases: phrases{"Bfloat16 is only supported on GPUs"}, stage: record.InStartUp, summary: "The GPU does not support bfloat16.", remedy: record.UseFloat16,
	},
	{
		phrases: phrases{"out of resource: shared memory", "only supports Ampere GPUs", "FlashAttention only supports", "requires GPUs with sm"},
		summary: "A kernel that {engine} chose does not suit this GPU.", fix: "Update {engine}.", remedy: record.ChangeAttentionBackend,
	},
	{
		phrases: phrases{
			"not supported for the current GPU", "not supported in this architecture", "compute capability", "device capability", "requires sm_",
			"ErrorFeatureNotPresent", "ErrorExtensionNotPresent", "does not support 16-bit storage", "unsupported device",
		},
		vague: true, summary: "The GPU lacks a feature that this model or its quantisation needs.", fix: "Choose another quantisation of the model, or a newer GPU.",
	},
}

var badOption = []signature{
	{
		phrases: phrases{"unrecognized arguments:", "error: invalid argument: ", "error: unknown argument: ", "error: invalid parameter for argument:", "error: unknown flag:"},
		stage:   record.InStartUp, summary: "This build of {engine} does not accept the option {name}.",
		fix: "Look it up with `--help`: options are renamed and removed between versions.",
	},
	{
		phrases: phrases{"error: argument ", "error while handling argument"}, stage: record.InStartUp,
		summary: "The value of the option {name} was refused.", fix: "Use a value that the message or `--help` lists.",
	},
	{
		phrases: phrases{"the following arguments are required", "error: ambiguous option", "file was selected. Exiting"}, stage: record.InStartUp,
		fix: "Correct the command; `--help` lists the options.",
	},
	{
		phrases: phrases{"does not match the quantization method"}, stage: record.InStartUp,
		summary: "The quantisation that was asked for is not the model's own.", remedy: record.DropQuantization,
	},
	{
		phrases: phrases{"too large tensor parallel size", "divisible by tensor parallel size", "is not divisible by", "% tp_size == 0"}, vague: true, stage: record.InStartUp,
		summary: "The model cannot be divided among this number of GPUs.", remedy: record.LowerTensorParallel,
	},
	{
		phrases: phrases{"is greater than the derived"}, stage: record.InStartUp, summary: "The context that was asked for is longer than the model's own.",
		needed: phrases{"max_model_len (", "context_length ("}, limit: modelLength, offered: modelLength, remedy: record.LowerContext,
	},
	{
		phrases: phrases{"trust_remote_code=True", "--trust-remote-code"}, vague: true, stage: record.InStartUp,
		summary: "The model needs its own code to be run, which was not allowed.", remedy: record.TrustRemoteCode,
	},
	{
		phrases: phrases{"V cache quantization requires flash_attn", "quantized V cache was requested", "--quantkv requires --flashattention"}, stage: record.InStartUp,
		summary: "A quantised KV cache needs flash attention, which is off.", remedy: record.EnableFlashAttention,
	},
	{
		phrases: phrases{"unexpected endpoint or method"}, stage: record.InRequest,
		summary: "A client asked for a path that {engine} does not serve.", fix: "Check the client's base URL, which usually ends in /v1, and the path after it.",
	},
	{
		phrases: phrases{"RotatingKVCache Quantization NYI"}, summary: "This model's rotating KV cache cannot be quantised.", remedy: record.DropKVQuantization,
	},
	{
		phrases: phrases{"increase the physical batch size", "n_tokens_all <= cparams.n_batch", "requires n_ubatch >= n_tokens"},
		summary: "The input is larger than the batch that must hold it.", remedy: record.GrowBatch,
	},
	{
		phrases: phrases{
			"tool choice requires --enable-auto-tool-choice", "requires --jinja flag", "is smaller than max_model_len", "draft model vocab",
			"draft model tokenizer does not match", "invalid tool call parser", "are mutually exclusive", "cannot be used together", "must be specified",
			"is not compatible with --", "please set --", "please use --", "unknown dtype", "invalid device:", "invalid device string", "unsupported param: ",
			"Error: ArgumentValidation",
		},
		vague: true, fix: "Change the options as the message says.",
	},
}

var modelLength = phrases{"max_position_embeddings=", "derived context_length (", "n_positions=", "seq_length="}

var distributed = []signature{
	{
		phrases: phrases{"error while creating shared memory segment", "failed to extend /dev/shm", "error while attaching to shared memory segment"},
		summary: "The GPUs' processes could not get shared memory.", fix: "Give the container a larger /dev/shm: in Docker, `--ipc=host` or `--shm-size`.",
	},
	{
		phrases: phrases{"watchdog caught collective operation timeout"},
		summary: "The ranks waited for each other until NCCL gave up.", fix: "One rank stopped or fell behind; look for an earlier error in each rank's log.", remedy: record.DebugNCCL,
	},
	{
		phrases: phrases{"RayChannelTimeoutError"}, rank: record.Unexplained, summary: "A Ray worker did not answer in time.",
		fix: "Look for an earlier error in the workers' logs.", remedy: record.RaiseRayTimeout,
	},
	{
		phrases: phrases{
			"NCCL error", "ncclSystemError", "ncclInternalError", "ncclUnhandledCudaError", "ncclInvalidUsage", "ncclRemoteError", "RCCL error", "HCCL error",
			"DistBackendError: ", "peer access is not supported", "duplicate GPU detected", "custom_all_reduce.cuh", "non-zero status: ", "message truncated : received",
		},
		rank: record.Unexplained, summary: "The GPUs could not communicate with each other.", remedy: record.DebugNCCL,
	},
	{
		phrases: phrases{
			"DistStoreError", "DistNetworkError", "the client socket has timed out", "Gloo connectFullMesh failed", "clients joined",
			"cannot provide a placement group", "no available node types can fulfill", "could not find any running Ray instance", "failed to connect to GCS",
			"unable to find address for", "every node should have a unique IP", "Ray does not allocate any GPUs",
		},
		rank: record.Unexplained, stage: record.InStartUp, summary: "The ranks or nodes did not all join.",
		fix: "Check that every node is started and has its GPUs, and that each can reach the first one's address and port.",
	},
	{
		phrases: phrases{"remote RPC server crashed", "RPC server version mismatch", "failed to connect to RPC"}, rank: record.Unexplained,
		summary: "The connection to an RPC server failed.", fix: "Look in that server's own log, and run the same build on both machines.",
	},
	{
		phrases: phrases{"connection closed by peer", "socket read failed", "gloo/transport/tcp"}, rank: record.Symptom,
		summary: "A rank lost its connection to another.", fix: "The other rank usually died first; look for its own error.",
	},
}

const reinstall = "Install {engine} again in a fresh environment, so that its packages match."

var environment = []signature{
	{
		phrases: phrases{"could not connect to ollama", "ollama server not responding", "failed to connect to Ollama", "could not connect to a running Ollama", ":11434: connect: connection refused", ":11434: connectex: "},
		summary: "The Ollama server is not running, or is at another address.", fix: "Start it with `ollama serve`, or open the app.",
	},
	{
		phrases: phrases{"maximum pending requests exceeded"}, vague: true, stage: record.InRequest,
		summary: "The server's queue was full.", fix: "Send fewer requests at once, and retry after a pause.",
	},
	{
		phrases: phrases{"address already in use", "only one usage of each socket address"}, stage: record.InStartUp,
		summary: portInUse, fix: stopOtherServer, remedy: record.ChangePort,
	},
	{
		phrases: phrases{"couldn't bind HTTP server socket", "couldn't bind to server socket"}, stage: record.InStartUp,
		summary: "The server could not listen on its address and port.", fix: "Check the host's address, and whether another program has the port.", remedy: record.ChangePort,
	},
	{
		phrases: phrases{"cannot re-initialize CUDA in forked subprocess"}, summary: "CUDA was started before the worker processes were forked.", remedy: record.SpawnWorkers,
	},
	{
		phrases: phrases{"an attempt has been made to start a new process"}, stage: record.InStartUp,
		summary: "The script starts the engine again in each worker process.", fix: "Put the code that creates the engine under `if __name__ == \"__main__\":`.",
	},
	{
		phrases: phrases{"no module named", "no package metadata was found for"}, vague: true,
		summary: "The Python module {name} is not installed.", fix: "Install its package in the environment that runs {engine}. If it is a part of {engine}, install that again, and start it outside its source folder.",
	},
	{
		phrases: phrases{"error while loading shared libraries:"}, stage: record.InStartUp, summary: "The library {name} was not found.", fix: findLibrary,
	},
	{
		phrases: phrases{"library not loaded: ", "symbol lookup error", "symbol not found: "}, summary: "A library is missing, or is of another version than {engine} was built with.", fix: findLibrary,
	},
	{
		phrases: phrases{"cannot open shared object file", "DLL load failed", "could not find module", "failed to load shared library", "failed to load dynlib", "[WinError 1114]", "[WinError 126]", "0xc0000135", "3221225781", "exit status 127", "0xc0000139"},
		vague:   true, summary: "A library that {engine} needs was not found.", fix: findLibrary,
	},
	{
		phrases: phrases{"' not found (required by"}, with: phrases{"GLIBC", "CXXABI"}, rank: record.Unexplained,
		summary: "This build needs a newer C or C++ library than the system has.", fix: "Use a container image or a newer system, or build {engine} from source.",
	},
	{
		phrases: phrases{
			"undefined symbol", "'_OpNamespace'", "cannot import name", "partially initialized module", "numpy.dtype size changed", "operator torchvision::",
			"is already used by a Transformers config", "binary incompatibility", "compiled using NumPy 1",
		},
		vague: true, summary: packagesDiffer, fix: reinstall,
	},
	{phrases: phrases{"AttributeError: module '"}, vague: true, summary: packagesDiffer, fix: reinstall},
	{
		phrases: phrases{
			"failed to find C compiler", "Python.h: No such file", "could not find nvcc", "CUDA_HOME", "ninja build failed", "cannot find -lcuda", "nvcc: not found",
			"error building extension", "directory: 'ninja'", "directory: 'nvcc'", "libcuda.so cannot found", "'/usr/bin/gcc'", "no working C++ compiler",
		},
		vague: true, summary: "{engine} could not compile its kernels on this machine.", fix: "Install a C++ compiler, Python's headers and the CUDA toolkit that matches PyTorch.",
	},
	{
		phrases: phrases{"unable to build metal library from source"}, summary: "{engine} could not compile its Metal kernels on this system.",
		fix: "Update macOS, and install {engine} again so that its build matches the system.",
	},
	{
		phrases: phrases{"pull model manifest: 5"}, summary: "The model registry answered with an error of its own.", fix: "Try again later.",
	},
	{
		phrases: phrases{"no space left on device", "disk quota exceeded", "not enough space on the disk"}, vague: true,
		summary: "A disk is full.", fix: "Free some space where the model, the caches and /dev/shm lie.",
	},
	{
		phrases: phrases{"too many open files"}, vague: true, summary: "{engine} reached the limit on open files.", fix: "Raise it with `ulimit -n`.",
	},
	{
		phrases: phrases{"permission denied", "read-only file system", "access is denied", "disk I/O error", "stale file handle"}, vague: true,
		summary: "{engine} could not read or write a file.", fix: "Check the file's owner and permissions, and the disk that it is on.",
	},
	{
		phrases: phrases{
			"CERTIFICATE_VERIFY_FAILED", "x509: certificate", "failure in name resolution", "no such host", "TLS handshake timeout", ":443: ", "part 0 stalled", "network is unreachable",
			"couldn't connect to 'https://huggingface.co'", "host='huggingface.co'", "max retries exceeded: ", "ProxyError", "pull model manifest: Get",
		},
		vague: true, summary: "{engine} could not reach the network.", fix: "Check the connection, the proxy and its certificates, or download the model beforehand.",
	},
	{
		phrases: phrases{"ImportError", "ModuleNotFoundError", "PackageNotFoundError", "is not installed", "is not loaded in the current process", "please install", "pip install"},
		vague:   true, fix: "Install what the message names in the environment that runs {engine}.",
	},
	{
		phrases: phrases{": command not found", "status=203/EXEC", "exec format error", "is not recognized as an internal or external", "no backends are loaded", "llama-server binary not found"},
		rank:    record.Symptom, fix: "Check that the program is installed whole, and that its folder is on the PATH.",
	},
}

const (
	portInUse       = "Another program is listening on the port."
	stopOtherServer = "It is often the same server, started earlier or as a service: use that one, or stop it."
	packagesDiffer  = "The installed packages are of versions that do not work together."
	findLibrary     = "Install the library that the message names, in the version that this build needs, and check that the loader's path has its folder."
)
