package findings_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/findings"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/doc"
)

const (
	timings = `slot launch_slot_: id  0 | task 1 | processing task
slot print_timing: id  0 | task 1 | prompt eval time =     300.00 ms /   512 tokens (    0.59 ms per token,  1706.67 tokens per second)
slot print_timing: id  0 | task 1 |        eval time =    3699.80 ms /   155 tokens (   24.02 ms per token,    41.62 tokens per second)
slot print_timing: id  0 | task 1 |       total time =    3999.80 ms /   667 tokens
slot      release: id  0 | task 1 | stop processing: n_tokens = 666, truncated = 0
`
	window       = "INFO 01-02 03:04:05 [loggers.py:2] Engine 000: Avg prompt throughput: 40.0 tokens/s, Avg generation throughput: 90.0 tokens/s, Running: 0 reqs, Waiting: 0 reqs, GPU KV cache usage: 4.0%\n"
	wrongPath    = "[2026-01-02 03:04:05] [ERROR] Unexpected endpoint or method. (POST /chat). Returning 200 anyway\n"
	noCUDAMemory = "ggml_backend_cuda_buffer_type_alloc_buffer: allocating 3072.00 MiB on device 0: cudaMalloc failed: out of memory\n"
	ollamaRates  = "total duration:       5.1s\nprompt eval count:    20 token(s)\neval count:           200 token(s)\neval duration:        4s\neval rate:            50.00 tokens/s\n"
)

type failureCase struct {
	name, log string
	id        doc.FindingID
	line      int
	failure   doc.Failure
	says      string // in the title, the detail or the advice
	not       string
}

var failureCases = []failureCase{
	{name: "one line", log: "CUDA error: out of memory", id: doc.IDOutOfMemory, line: 1, failure: doc.Errored, says: "GPU memory"},
	{
		name: "a cause outranks the abort before it",
		log:  "/b/ggml-cuda.cu:88: CUDA error\nCUDA error: no kernel image is available for execution on the device\nAborted (core dumped)",
		id:   doc.IDGPUUnusable, line: 2, failure: doc.Errored, says: "CMAKE_CUDA_ARCHITECTURES",
	},
	{
		name: "a chain under rank prefixes",
		log: `[rank1]: Traceback (most recent call last):
[rank1]:   File "/e/transformers/auto.py", line 9, in from_pretrained
[rank1]:     raise KeyError(key)
[rank1]: KeyError: 'egret'
[rank1]: During handling of the above exception, another exception occurred:
[rank1]:   File "/e/vllm/config.py", line 4, in create_engine_config
[rank1]:     raise ValueError("Transformers does not recognize this architecture")
[rank1]: ValueError: The checkpoint has model type ` + "`egret`" + ` but Transformers does not recognize this architecture.
RuntimeError: Engine core initialization failed. See root cause above.`,
		id: doc.IDUnsupportedModel, line: 8, failure: doc.DidNotStart, says: "“egret”",
	},
	{
		name: "an unknown exception is quoted, with its place",
		log: `ERROR 01-02 03:04:05 [core.py:7]   File "/e/vllm/v1/core.py", line 3, in run_busy_loop
ERROR 01-02 03:04:05 [core.py:7]     step()
ERROR 01-02 03:04:05 [core.py:7]   File "/e/vllm/v1/pick.py", line 31, in choose
ERROR 01-02 03:04:05 [core.py:7]     x()
ERROR 01-02 03:04:05 [core.py:7] wader.pool.Exhausted: [03:04:05] nothing left
vllm.v1.engine.exceptions.EngineDeadError: EngineCore encountered an issue.`,
		id: doc.IDCrash, line: 5, failure: doc.Died, says: "nothing left”. It was raised in choose (pick.py:31)",
	},
	{
		name: "the engine's own estimate",
		log:  "ValueError: To serve at least one request with the model's max seq len (65536), (9.00 GiB KV cache is needed, which is larger than the available KV cache memory (2.50 GiB). Based on the available memory, the estimated maximum model length is 18192. Try increasing `gpu_memory_utilization`",
		id:   doc.IDKVTooSmall, line: 1, failure: doc.DidNotStart, says: "`--max-model-len 18192`. To keep the full length, raise `--gpu-memory-utilization`",
	},
	{
		name: "weights that do not fit are not mended by a lower fraction",
		log:  "  File \"/e/vllm/linear.py\", line 2, in create_weights\n    w = f()\ntorch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.50 GiB. GPU 0 has 24 GiB of which 512.00 MiB is free.",
		id:   doc.IDOutOfMemory, line: 3, failure: doc.DidNotStart, says: "2.50 GiB, and 512.0 MiB was available", not: "gpu-memory-utilization",
	},
	{
		name: "a death while serving", log: timings + "/s/ggml-cuda/fattn.cu:40: GGML_ASSERT(n > 0) failed\nAborted (core dumped)",
		id: doc.IDCrash, line: 6, failure: doc.Died, says: "`-fa off`",
	},
	{
		name: "a Go panic", log: "panic: runtime error: slice bounds out of range [:9]\n\ngoroutine 7 [running]:\ngithub.com/ollama/ollama/runner.run()\n\t/o/ollama/runner/r.go:9 +0x1d",
		id: doc.IDCrash, line: 1, failure: doc.Errored, says: "Ollama failed with “panic: runtime error: slice bounds",
	},
	{
		name: "a cause inside Ollama's wrapper", log: "Error: 500 Internal Server Error: model requires more system memory (20.5 GiB) than is available (7.0 GiB)",
		id: doc.IDOutOfMemory, line: 1, failure: doc.DidNotStart, says: "20.5 GiB",
	},
	{name: "only a consequence", log: "Error: llama runner process has terminated: exit status 2", id: doc.IDCrash, line: 1, failure: doc.Errored, says: "server's log"},
	{
		name: "threads that abort together", log: "/s/ggml/mul.cpp:7: /s/ggml/mul.cpp:7: /s/ggml/mul.cpp:7: GGML_ASSERT(n > 0) failed",
		id: doc.IDCrash, line: 1, failure: doc.Errored, says: "“mul.cpp:7: GGML_ASSERT(n > 0) failed”",
	},
	{name: "NaN", log: timings + "[1]-nan,[2]-nan,[3]-nan,", id: doc.IDCrash, line: 6, failure: doc.Died, says: "gave NaN"},
	{
		name: "a GPU fault keeps its words", log: "CUDA error: an illegal memory access was encountered",
		id: doc.IDCrash, line: 1, failure: doc.Errored, says: "GPU kernel: “an illegal memory access",
	},
	{
		name: "a window that ends after the crash",
		log: window + "ERROR 01-02 03:04:07 [dump_input.py:7] Dumping input data for V1 LLM engine with config: trust_remote_code=True\n" +
			"ERROR 01-02 03:04:07 [core.py:7] torch.AcceleratorError: CUDA error: device-side assert triggered\n" + window,
		id: doc.IDCrash, line: 3, failure: doc.Died, says: "device-side assert", not: "resumed",
	},
	{
		name: "the last of an error's printings", log: wrongPath + timings + wrongPath + wrongPath + strings.ReplaceAll(timings, "task 1", "task 2"),
		id: doc.IDBadOption, line: 1, says: "3 times, last at line 8",
	},
	{
		name: "a runner that stops answering", log: `time=2026-01-02T03:04:05.000Z level=ERROR source=server.go:1 msg="post predict" error="Post \"http://127.0.0.1:1/completion\": EOF"`,
		id: doc.IDCrash, line: 1, failure: doc.Errored, says: "runner died",
	},
	{
		name: "SIGTERM", log: "  File \"/e/vllm/api_server.py\", line 5, in signal_handler\n    raise KeyboardInterrupt(\"terminated\")\nKeyboardInterrupt: terminated",
		id: doc.IDCrash, line: 3, failure: doc.Errored, says: "told to stop", not: "Update",
	},
	{name: "killed", log: timings + "Killed", id: doc.IDCrash, line: 6, failure: doc.Died, says: "dmesg"},
	{
		name: "MLX", log: "  File \"/e/mlx_lm/utils.py\", line 5, in load_model\n    raise ValueError(msg)\nValueError: Model type egret not supported.",
		id: doc.IDUnsupportedModel, line: 3, failure: doc.DidNotStart, says: "MLX does not know the model type “egret”",
	},
	{
		name: "a crash after a banner's rule", log: "==========\nNamespace(x=1)\n==========\nLoading model: m.gguf\n  File \"koboldcpp.py\", line 6, in load_model\nOSError: [WinError -1] Windows Error 0xc000001d",
		id: doc.IDCrash, line: 6, failure: doc.DidNotStart, says: "KoboldCpp crashed on an instruction",
	},
	{
		name: "Python's prompt", log: ">>> import vllm\nTraceback (most recent call last):\n  File \"<stdin>\", line 1, in <module>\nModuleNotFoundError: No module named 'wader'\n>>> exit()",
		id: doc.IDEnvironment, line: 4, failure: doc.Errored, says: "“wader”",
	},
	{
		name: "a later start worked", log: noCUDAMemory + "llama_model_load_from_file_impl: failed to load model\n" + timings,
		id: doc.IDOutOfMemory, line: 1, says: "Work resumed",
	},
	{
		name: "a recovery", log: noCUDAMemory + "sched_reserve: compute buffer allocation failed, retrying without pipeline parallelism\n" + timings,
		id: doc.IDOutOfMemory, line: 1, says: "but the work went on",
	},
	{
		name: "an abort after Ctrl-C", log: timings + "^C\n/s/ggml-metal.m:9: GGML_ASSERT(n == 0) failed",
		id: doc.IDCrash, line: 7, says: "Ctrl-C",
	},
	{
		name: "a GPU that was found and not used",
		log: `time=2026-01-02T03:04:05.000Z level=INFO source=types.go:1 msg="inference compute" id=GPU-1 library=cuda name="NVIDIA GeForce RTX 3060" total="12.0 GiB" available="11.0 GiB"
time=2026-01-02T03:04:06.000Z level=INFO source=server.go:1 msg=offload library=cuda layers.requested=-1 layers.model=33 layers.offload=33
llama_model_loader: loaded meta data with 29 key-value pairs and 292 tensors from /m/blobs/sha256-ab (version GGUF V3 (latest))
load_tensors:   CPU_Mapped model buffer size =  4000.00 MiB
time=2026-01-02T03:04:09.000Z level=INFO source=server.go:2 msg="llama runner started in 3.01 seconds"`,
		id: doc.IDGPUUnusable, line: 4, says: "found the GPU, but the model runs on the CPU",
	},
	{
		name: "a fall back", log: "ggml_cuda_init: failed to initialize CUDA: unknown error\n" + timings,
		id: doc.IDGPUUnusable, line: 1, says: "runs on the CPU",
	},
}

func TestRootCause(t *testing.T) {
	for _, c := range failureCases {
		t.Run(c.name, func(t *testing.T) {
			got := failuresOf(t, c.log)
			if len(got) != 1 {
				t.Fatalf("got %d failures: %+v", len(got), got)
			}
			f := got[0]
			words := f.Title + ". " + f.Detail + " " + f.Advice
			if f.ID != c.id || f.At.Line != c.line || f.Failure != c.failure || !strings.Contains(words, c.says) || c.not != "" && strings.Contains(words, c.not) {
				t.Errorf("got %s at line %d, %q: %s", f.ID, f.At.Line, f.Failure, words)
			}
		})
	}
}

func TestErrorWordsThatAreNoFailure(t *testing.T) {
	for name, log := range map[string]string{
		"in a prompt":          "INFO 01-02 03:04:05 logger.py:3] Received request c-1: prompt: 'why CUDA out of memory. Tried to allocate'",
		"in a reply":           ">>> what does this mean\nCUDA error: out of memory\nmeans that the GPU is full.\n\n" + ollamaRates,
		"in a second turn":     "available commands:\n> hi\nHello\n[ Prompt: 90.0 t/s | Generation: 40.0 t/s ]\n> and this?\nCUDA error: out of memory\n[ Prompt: 90.0 t/s | Generation: 40.0 t/s ]",
		"in KoboldCpp's reply": "Output: It prints\nCUDA error: out of memory\n\nInput: {\"prompt\": \"thanks\"}",
		"outlived by the start": "[2026-01-02 03:04:05] Load weight begin. avail mem=20.00 GB\n[2026-01-02 03:04:06] org/egret does not appear to have a file named extra.json.\n" +
			"[2026-01-02 03:04:09] Capture cuda graph begin. This can take up to several minutes. avail mem=7.40 GB",
		"in an open reply":  ">>> help\nWhen you see a CUDA out of memory message you should lower the batch size",
		"in a warning":      "WARNING 01-02 03:04:05 ops.py:3] Could not import with ImportError: undefined symbol: _Z3fooi",
		"in advice":         "INFO 01-02 03:04:05 runner.py:3] If out-of-memory error occurs, or CUDA out of memory, use eager mode.",
		"in pinned memory":  "ggml_cuda_host_malloc: failed to allocate 900.00 MiB of pinned memory: out of memory\n" + timings,
		"in ordinary lines": "2026-01-02 03:04:05 INFO up\n2026-01-02 03:04:06 INFO ok\n2026-01-02 03:04:07 ERROR save\nPermissionError: [Errno 13] Permission denied: '/x'\n",
	} {
		if got := failuresOf(t, log); len(got) > 0 {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestTheLastOfManyErrorsIsKept(t *testing.T) {
	var log strings.Builder
	const rounds = 120
	for i := range rounds {
		log.WriteString(strings.ReplaceAll(timings, "task 1", "task "+strconv.Itoa(i)) + "/s/ggml.c:9: GGML_ASSERT(n > 0) failed\n")
	}
	got := failuresOf(t, log.String())
	if len(got) != 1 || !slices.Contains(got[0].Cited, 6*rounds) || got[0].Values[doc.ValueCount] != rounds {
		t.Errorf("got %+v", got)
	}
}

func failuresOf(t *testing.T, log string) []doc.Finding {
	t.Helper()
	causes := []doc.FindingID{
		doc.IDOutOfMemory, doc.IDKVTooSmall, doc.IDUnsupportedModel, doc.IDBadModelFile, doc.IDGPUUnusable,
		doc.IDBadOption, doc.IDEnvironment, doc.IDDistributed, doc.IDCrash,
	}
	return slices.DeleteFunc(findings.Judge(dataset.Of(logtest.Rows(t, log+"\n"))), func(f doc.Finding) bool { return !slices.Contains(causes, f.ID) })
}

func FuzzFailures(f *testing.F) {
	for _, c := range failureCases {
		f.Add(c.log)
	}
	f.Add("##[group]Run a\n##[error]b\n[rank0 Error: (\nFile \"")
	f.Fuzz(func(t *testing.T, log string) {
		for _, found := range failuresOf(t, log) {
			if found.Title == "" || strings.Contains(found.Advice, "{engine}") || found.At.Line < 1 {
				t.Errorf("got %+v", found)
			}
		}
	})
}
