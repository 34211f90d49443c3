package llamacpp_test

import (
	"slices"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
)

const (
	serverBlock = "prompt eval time =     400.00 ms /   400 tokens (    1.00 ms per token,  1000.00 tokens per second)\n" +
		"       eval time =    1000.00 ms /    20 tokens (   50.00 ms per token,    20.00 tokens per second)\n" +
		"      total time =    1400.00 ms /   420 tokens\n"
	libraryBlock = "llama_perf_context_print:        load time =     500.00 ms\n" +
		"llama_perf_context_print: prompt eval time =     400.00 ms /    40 tokens (   10.00 ms per token,   100.00 tokens per second)\n" +
		"llama_perf_context_print:        eval time =    2900.00 ms /    29 runs   (  100.00 ms per token,    10.00 tokens per second)\n" +
		"llama_perf_context_print:       total time =    3400.00 ms /    69 tokens\n"
)

func slotLines(task string, bodies ...string) string {
	var b strings.Builder
	for _, body := range bodies {
		b.WriteString("slot update_slots: id  0 | task " + task + " | " + body + "\n")
	}
	return b.String()
}

func TestAWrappersPrefixChangesNoFigure(t *testing.T) {
	for _, name := range []string{"server-b5649-errors.log", "server-b9222-errors.log", "synthetic-server-plain.log", "synthetic-server-json.log", "synthetic-python.log"} {
		log := strings.TrimSuffix(sample(t, name), "\n")
		want := measurements(t, log+"\n")
		for _, prefix := range []string{"[server] ", "10:00AM DBG GRPC(heron): stderr - "} {
			got := measurements(t, prefix+strings.ReplaceAll(log, "\n", "\n"+prefix)+"\n")
			same := func(g, w record.Row) bool { return agrees(g, w, 0) && agrees(w, g, 0) && g.Status() == w.Status() }
			if !slices.EqualFunc(got, want, same) {
				t.Errorf("%s behind %q gives other figures: %d measurements, and %d without", name, prefix, len(got), len(want))
			}
		}
	}
}

func TestDisturbedBlocks(t *testing.T) {
	const whole = "kind=request prefill_tps=1000 decode_tps=20 total_s=1.4"
	pastes{
		"a server's on one line":  {strings.ReplaceAll(serverBlock+serverBlock, "\n", " "), counts{"kind=request": 2, whole: 2}},
		"a library's on one line": {strings.ReplaceAll(libraryBlock, "\n", " "), counts{"kind=request prefill_tps=100 decode_tps=10 total_s=3.4": 1}},
		"other lines between":     {strings.ReplaceAll(serverBlock, "\n", "\nhealth ok\n"), counts{whole: 1}},
		"in a logger's message":   {`level=info msg="` + strings.ReplaceAll(strings.TrimSuffix(serverBlock, "\n"), "\n", "\"\nlevel=info msg=\"") + "\"\n", counts{whole: 1}},
		"in someone's table":      {"run,raw\n1,\"the eval time = 9.00 ms / 3 tokens\"\n2,\"- eval time = 8.00 ms / 3 tokens\"\n", counts{"format=llama-server": 0}},
		"quoted in a sentence":    {serverBlock + "Is `eval time = 1000.00 ms / 20 tokens` slow?\n", counts{"kind=request": 1}},
		"wrapped, after a template that was cut": {
			"[w] srv init: chat template, example_format: 'hello\n[w] " + strings.ReplaceAll(serverBlock, "\n ", "\n[w] "), counts{whole: 1},
		},
		"from grep":          {"a.log:" + strings.ReplaceAll(strings.TrimSuffix(serverBlock, "\n"), "\n", "\na.log:") + "\n", counts{whole: 1}},
		"cut by a pager":     {strings.Replace(serverBlock, "20 tokens (   50.00 ms per token,    20.00 tokens per second)", "2>", 1), counts{"kind=request decode_s=1 !output_tokens !decode_tps": 1}},
		"escaped by a forum": {strings.ReplaceAll(libraryBlock, "_", `\_`), counts{"kind=request": 1, "format=llama-cli other_s=0.1": 1}},
		"two excerpts of one task": {
			strings.Repeat(slotLines("0", "")+serverBlock, 2) + slotLines("0", "stop processing: n_past = 519, truncated = 0"),
			counts{"line=2 request=0 !cached_tokens": 1, "line=6 request=0 cached_tokens=100": 1},
		},
		"another program's total": {"ggml_metal_init: allocating\nwhisper_print_timings:    total time =  900.00 ms\n", counts{"kind=request": 0}},
	}.check(t)
}

func TestARequestWithNoTimings(t *testing.T) {
	served := slotLines("1", "processing task", "") + serverBlock
	silent := slotLines("5", "processing task", "stop processing: n_past = 90, truncated = 0")
	next := slotLines("9", "processing task")
	pastes{
		"was abandoned":              {served + silent + next, counts{"request=5 status=cancelled": 1}},
		"was an embedding":           {served + silent + "srv  log_server_r: request: POST /v1/embeddings 127.0.0.1 200\n" + next, counts{"request=5 status=ok": 1}},
		"had them filtered out":      {served + silent + slotLines("5", "") + next, counts{"request=5 status=ok": 1}},
		"may have them cut off":      {served + silent, counts{"request=5 status=ok": 1}},
		"ran into the context's end": {silent + "srv    send_error: task id = 5, error: context shift is disabled\n", counts{"status=failed": 1, "topic=truncated": 1}},
	}.check(t)
}

func TestBlocksThatAreNoReply(t *testing.T) {
	const totals = "encoded   20 tokens in    0.500 seconds, speed:   40.000 t/s\ndecoded  200 tokens in    4.000 seconds, speed:   50.000 t/s\n\n" +
		"n_draft   = 16\nn_predict = 200\nn_drafted = 400\nn_accept  = 170\naccept    = 42.500%\n"
	const batched = "| PP | TG | B | N_KV | T_PP s | S_PP t/s | T_TG s | S_TG t/s | T s | S t/s |\n|-|-|-|-|-|-|-|-|-|-|\n" +
		"| 500 | 100 | 4 | 900 | 0.500 | 1000.00 | 2.000 | 200.00 | 2.500 | 360.00 |\n"
	pastes{
		"llama-speculative's": {
			totals + "\ndraft:\n\n" + libraryBlock + "\ntarget:\n\n" + libraryBlock,
			counts{"kind=request": 1, "prompt_tokens=20 output_tokens=200 decode_s=4 decode_tps=50 draft_rate=0.425 !heading": 1},
		},
		"batched-bench's":          {batched + "\n" + libraryBlock, counts{"kind=request": 0, "kind=summary": 1}},
		"a run below such a table": {batched + "\nAnd llama-cli gives this.\n\n" + libraryBlock, counts{"kind=request": 1}},
		"LM Studio's draft model's": {
			"Target model llama_perf stats:\n" + libraryBlock + "Draft model llama_perf stats:\n" + strings.ReplaceAll(libraryBlock, "500.00", "50.00"),
			counts{"kind=request": 1, "topic=load": 1},
		},
		"text-generation-webui's line": {
			libraryBlock + "Output generated in 3.70 seconds (7.84 tokens/s, 29 tokens, context 40, seed 1)\n" +
				"Output generated in 5.00 seconds (6.00 tokens/s, 30 tokens, context 40, seed 2)\n",
			counts{"kind=request": 2, "decode_tps=10": 1, "overall_tps=6": 1},
		},
	}.check(t)
}

func TestHosts(t *testing.T) {
	const studio = "[2026-06-01 10:00:00][INFO]"
	pastes{
		"Ollama's server of 2024": {
			`time=2024-07-01T10:00:00.000Z level=INFO source=server.go:400 msg="starting llama server" cmd="ollama_llama_server --model /blobs/sha256-aa"` + "\n" +
				`INFO [main] build info | build=1 commit="abc" tid="1" timestamp=1719828000` + "\n" + loaderBlock("/blobs/sha256-aa", "Heron", loadedWeights) +
				`INFO [main] model loaded | tid="1" timestamp=1719828002` + "\n" +
				`time=2024-07-01T10:00:02.000Z level=INFO source=server.go:600 msg="llama runner started in 2.00 seconds"` + "\n" +
				`INFO [update_slots] input truncated | n_ctx=2048 n_erase=1500 n_keep=4 tid="1" timestamp=1719828009` + "\n",
			counts{"topic=load": 1, "topic=truncated lost_tokens=1500 limit=2048 model=Heron": 1},
		},
		"LM Studio with two models": {
			studio + "[heron] Streaming response...\n" + slotLines("4", "processing task") + studio + "[wren] Streaming response...\n" + slotLines("4", "") + serverBlock,
			counts{"kind=request": 1, "kind=request model=heron decode_tps=20": 1},
		},
		"koboldcpp's reply": {
			"Generating (9 / 90 tokens)\nOutput: Here.\n\n## A heading\n\nProcessing Prompt (90 / 90 tokens)\n" +
				"CtxLimit:99/4096, Amt:9/90, Process:1.00s (90.00T/s), Generate:0.50s (18.00T/s), Total:1.50s\n",
			counts{"kind=request !heading": 1},
		},
	}.check(t)
}

func TestRowsApartFromTheirHeader(t *testing.T) {
	const (
		header = "| model | size | params | backend | ngl | test | t/s |\n| --- | --- | --- | --- | --- | --- | --- |\n"
		row    = "| heron 14B Q8_0 | 14.00 GiB | 14.00 B | SYCL | 99 | pp512 | 1,040.50 ± 0.25 |\n"
		steps  = "| 512 | 128 | 1024 | 0.512 | 1000.00 | 4.096 | 31.25 |\n"
	)
	pastes{
		"by a backend's table": {header + "|ID|Name|\n|--|--|\n| 0|Example GPU|\n" + row, counts{"kind=summary ngl=99 prefill_tps=1040.5 prefill_tps_sd=0.25": 1, "level=warning": 0}},
		"of another width":     {header + row + "\nWith -fa:\n\n" + strings.Replace(row, "99", "99 | 1", 1), counts{"kind=summary": 2, "ngl=99": 1}},
		"of a sweep":           {"main: n_kv_max = 8192, n_ubatch = 512\n" + steps, counts{"format=llama-sweep-bench context_tokens=1024 decode_tps=31.25": 1}},
		"that are no sweep's":  {"main: n_kv_max = 8192, n_ubatch = 512\n| 1 | 2 | 3 | 4 | 5 | 6 | 7 |\n", counts{"format=llama-sweep-bench": 0}},
	}.check(t)
	log := header + "ggml_vulkan: Found 1 Vulkan devices:\nVulkan0: Example GPU (radv) | uma: 0 | fp16: 1\n" + row
	if got := logtest.Read(t, log).Setups[0].Device; got != "Example GPU" {
		t.Errorf("the device named below the header is %q", got)
	}
}

func BenchmarkSweep(b *testing.B) {
	log := sample(b, "synthetic-sweep.md")
	log += strings.Repeat("|   512 |    128 |    512 |    0.512 |  1000.00 |    4.096 |    31.25 |\n", 100_000)
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		logtest.Read(b, log)
	}
}
