package llamacpp_test

import (
	"fmt"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
)

func TestServerDialects(t *testing.T) {
	expectSamples(t, map[string]counts{
		"synthetic-server-plain.log": {
			"kind=request": 2,
			"kind=request request=1 slot=1 prompt_tokens=20 cached_tokens=40 output_tokens=10 concurrency=2": 1,
			"kind=request request=0 decode_tps=8 total_s=33 !time_s":                                         1,
			"topic=context-shift request=0 lost_tokens=255":                                                  1,
		},
		"synthetic-server-json.log": {
			"kind=request request=7 prompt_tokens=90 cached_tokens=30 decode_tps=7.5 start_s=60 time_s=72": 1,
			"topic=load load_s=4": 1,
		},
		"synthetic-server-ik.log": {
			"kind=request": 2, "kind=row": 0,
			"kind=request request=102 cached_tokens=280 context_tokens=480 decode_tps=19 start_s=40 time_s=45 model=heron-14B-IQ4_K": 1,
		},
		"server-b5649-errors.log": {
			"kind=request status=ok": 4, "kind=request status=cancelled request=25": 1,
			"topic=truncated": 1, "topic=truncated lost_tokens=512 needed=902 limit=512": 1,
			"topic=context-shift lost_tokens=255 request=86": 1,
		},
		"server-b9222-errors.log": {
			"topic=cancelled": 1, "status=failed request=67 !prompt_tokens !cached_tokens": 1,
			"topic=context-overflow needed=902 limit=512 request=67": 1, "topic=truncated request=70 limit=512": 1,
		},
		"server-b9222-ctxshift.log": {"topic=context-shift": 1, "topic=truncated": 0, "kind=request cached_tokens=0": 1},
		"server-b9222-killed.log":   {"status=unfinished request=17 !output_tokens": 1, "kind=progress request=17 !context_tokens": 2},
		"server-b9222-parallel.log": {"kind=request concurrency=4": 6},
		"server-b5649-spec-draft.log": {
			"kind=request model=tiny draft_tokens=96 draft_accepted=19": 1, "topic=load": 1,
		},
		"synthetic-server-compact.log": {
			"phase=prefill prompt_tokens=16000 prefill_s=10 prefill_tps=1333.33 average_tps=1600 context_tokens=16000": 1,
			"phase=decode output_tokens=181 decode_s=6 decode_tps=10 average_tps=30 context_tokens=20181 time_s=40":    1,
			"kind=request line=12 prefill_s=14 draft_rate=0.4 draft_length=2.5 start_s=20":                             1,
			"kind=request request=90 cached_tokens=16000 matched_tokens=19800":                                         1,
		},
		"synthetic-server-journal.log": {
			"kind=request cached_tokens=100 !concurrency": 1, "phase=decode context_tokens=577 time_s=3": 1, "topic=load": 0,
		},
		"synthetic-server-router.log": {
			"kind=request model=heron-14B-Q5_K_M decode_tps=30 concurrency=1": 1, "kind=request model=wren decode_tps=120 port=9002": 1,
			"topic=unload model=heron-14B-Q5_K_M": 1, "level=error model=wren": 1,
		},
		"synthetic-server-swap.log": {
			"kind=request": 2, "kind=request model=wren total_s=64.5": 1, "topic=load": 2, "topic=unload": 1,
		},
		"synthetic-server-trouble.log": {
			"topic=context-reduced needed=131072 limit=8192": 1, "topic=cache-miss request=12 lost_tokens=4200": 1,
			"kind=request matched_tokens=4200 cached_tokens=0": 1, "topic=kv-full": 1, "topic=cache-evicted": 1, "topic=cache-update total_s=1.5": 1,
			"status=failed request=50": 1,
		},
		"synthetic-studio.log": {
			"kind=request format=llama-server model=example/heron-14b prompt_tokens=140 cached_tokens=60 decode_tps=21": 1, "kind=row": 0,
		},
	})
}

func loaderBlock(path, name, ending string) string {
	return "llama_model_loader: loaded meta data with 20 key-value pairs and 90 tensors from " + path + " (version GGUF V3 (latest))\n" +
		"print_info: general.name = " + name + "\n" + ending
}

const loadedWeights = "load_tensors: offloaded 10/25 layers to GPU\nload_tensors: CUDA0 model buffer size = 100.00 MiB\nllama_context: graph splits = 2\n"

func TestWhatMakesASetup(t *testing.T) {
	for name, c := range map[string]struct{ log, want string }{
		"two starts": {sample(t, "server-b9222-two-starts.log"), "llama.cpp tiny 0; llama.cpp small 0; "},
		"Ollama's tokenizer is none": {
			loaderBlock("/blobs/sha256-aa", "Heron", loadedWeights) +
				loaderBlock("/blobs/sha256-aa", "Heron", "llama_model_load: vocab only - skipping tensors\n") +
				loaderBlock("/blobs/sha256-bb", "Wren", loadedWeights),
			"ollama Heron 100; ollama Wren 100; ",
		},
		"a load that Ollama tells of is one": {
			`time=2025-03-01T10:00:00.000Z level=INFO source=server.go:400 msg="starting llama server" cmd="ollama runner --model /blobs/sha256-aa"` + "\n" +
				loaderBlock("/blobs/sha256-aa", "Heron", strings.Replace(loadedWeights, "10/25", "25/25", 1)) +
				`time=2025-03-01T10:00:02.000Z level=INFO source=server.go:600 msg="llama runner started in 2.00 seconds"` + "\n",
			"ollama Heron 100; ",
		},
		"a trial load is none": {
			"srv load_model: loading model 'heron.gguf'\n" + strings.Repeat(loaderBlock("heron.gguf", "Heron", loadedWeights), 2),
			"llama.cpp heron 100; ",
		},
		"a start that failed": {
			"build: 1 (a) with cc for x\nsrv load_model: loading model 'heron.gguf'\nbuild: 1 (a) with cc for x\nsrv load_model: loading model 'wren.gguf'\n",
			"llama.cpp heron 0; llama.cpp wren 0; ",
		},
	} {
		got := ""
		for _, s := range logtest.Read(t, c.log).Setups {
			size := 0.0
			for _, a := range s.Memory {
				size += a.Bytes
			}
			got += fmt.Sprintf("%s %s %g; ", s.Engine, s.Model, size/(1<<20))
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestStartUpOf2023(t *testing.T) {
	const log = "llama_new_context_with_model: n_ctx = 4096\nAvailable slots:\n -> Slot 0 - max context: 2048\n -> Slot 1 - max context: 2048\n\n" +
		"CUDA error 2 at ggml-cuda.cu:7007: out of memory\n"
	expectSetups(t, log, "Slots=2; Context=2048")
}

func TestServerExcerpts(t *testing.T) {
	const slot = "slot print_timing: id  0 | task 5 | "
	pastes{
		"blocks with no header": {
			strings.Repeat("prompt eval time = 100.00 ms / 50 tokens (2.00 ms per token, 500.00 tokens per second)\n"+
				"eval time = 200.00 ms / 10 tokens (20.00 ms per token, 50.00 tokens per second)\n", 3),
			counts{"kind=request prefill_tps=500 decode_tps=50 !cached_tokens": 3},
		},
		"only the decode lines": {
			strings.Repeat("eval time = 200.00 ms / 10 tokens (20.00 ms per token, 50.00 tokens per second)\n", 3),
			counts{"kind=request decode_tps=50 !prefill_tps": 3},
		},
		"an average is not the speed of the first point of an excerpt": {
			slot + "n_decoded = 1000, tg = 50.00 t/s\n" + slot + "n_decoded = 1050, tg = 42.00 t/s\n",
			counts{"line=1 phase=decode !decode_tps": 1, "line=2 decode_tps=10 decode_s=25": 1},
		},
		"rounding swamps a short window late in a reply": {
			slot + "n_decoded = 20000, tg = 5.00 t/s\n" + slot + "n_decoded = 20015, tg = 5.00 t/s\n",
			counts{"phase=decode !decode_tps": 2},
		},
		"older progress lines count when their batch is done": {
			"0.10.000.000 I " + slot + "processing task\n0.10.000.000 I " + slot + "kv cache rm [100, end)\n" +
				"0.10.000.000 I " + slot + "prompt processing progress, n_past = 2100, n_tokens = 2000, progress = 0.4\n" +
				"0.14.000.000 I " + slot + "prompt processing progress, n_past = 4100, n_tokens = 2000, progress = 0.8\n",
			counts{"phase=prefill": 1, "phase=prefill prefill_tps=500 context_tokens=2100": 1},
		},
		"a cancel after the end is none": {
			slot + "eval time = 200.00 ms / 10 tokens (20.00 ms per token, 50.00 tokens per second)\nsrv stop: cancel task, id_task = 5\nsrv update_slots: all slots are idle\n",
			counts{"status=ok kind=request": 1, "topic=cancelled": 0},
		},
		"a wrapper's prefix": {
			"server.out> " + slot + "eval time = 200.00 ms / 10 tokens (20.00 ms per token, 50.00 tokens per second)\n",
			counts{"kind=request request=5 decode_tps=50": 1},
		},
	}.check(t)
}

func BenchmarkServer(b *testing.B) {
	for _, name := range []string{"server-b9222-chat.log", "server-b9222-collapse.log", "server-b5649-errors.log"} {
		b.Run(name, func(b *testing.B) {
			log := sample(b, name)
			startUp, _, _ := strings.Cut(log, "launch_slot")
			first := strings.LastIndexByte(startUp, '\n') + 1
			// Each repeat needs a later clock, or it would be a restart.
			var big strings.Builder
			for minutes := 1; big.Len() < 8<<20; minutes++ {
				repeat := strings.ReplaceAll("\n"+log[first:], "\n1.", fmt.Sprintf("\n%d1.", minutes))
				big.WriteString(strings.ReplaceAll(repeat, "\n0.", fmt.Sprintf("\n%d0.", minutes)))
			}
			b.SetBytes(int64(big.Len()))
			b.ReportAllocs()
			for b.Loop() {
				logtest.Read(b, big.String())
			}
		})
	}
}
