package ollama_test

import (
	"slices"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect/dialecttest"
)

var (
	sample = dialecttest.Family("ollama").Sample
	expect = dialecttest.Expect
)

func TestVerboseSessions(t *testing.T) {
	log := sample(t, "synthetic-sessions.txt")
	expect(t, log, record.Request,
		"model=heron:8b, total_s=64.5, load_s=2.25, prompt_tokens=30, prefill_s=0.25, prefill_tps=120, output_tokens=1240, decode_s=62, decode_tps=20, !heading",
		"model=plover:3b, total_s=0.4125, output_tokens=1, !decode_tps, set_aside=1")
	if n := logtest.Rows(t, log).Len(); n != 2 {
		t.Errorf("got %d records; the table in the reply is not the user's", n)
	}
}

func TestVerboseRatesAlone(t *testing.T) {
	expect(t, "eval rate: 31.50 tokens/s\neval rate: 29.25 tokens/s\n", record.Request, "decode_tps=31.5", "decode_tps=29.25")
}

func TestPasteThatBeginsAfterTheWordPrompt(t *testing.T) {
	expect(t, "eval rate: 120.00 tokens/s\neval count: 40 token(s)\neval duration: 2s\n", record.Request, "prefill_tps=120, decode_tps=20")
}

func TestAPI(t *testing.T) {
	expect(t, sample(t, "ollama-generate-stream.jsonl"), record.Request,
		"format=ollama, model=tiny, prompt_tokens=140, output_tokens=40, decode_tps=1596.02, load_s=0.00299493, done_reason=length, !response, !context")
	expect(t, sample(t, "ollama-generate-one-token.json"), record.Request, "output_tokens=1, !decode_tps")
	cancelled := sample(t, "ollama-generate-cancelled.jsonl")
	expect(t, cancelled, record.Request, "status=unfinished, chunks=10, !output_tokens")
	expect(t, cancelled+`{"error":"the runner stopped"}`+"\n", record.Request, "status=failed, error=the runner stopped")
	expect(t, `{"eval_count": 90, "eval_duration": 3000000000}`, record.Request, "format=ollama, decode_tps=30")
	expect(t, `{"model":"m","created_at":"2026-03-03T10:00:00Z","response":"","done":true,"done_reason":"load"}`, record.Request)
	expect(t, `{"title":"buy milk","created_at":"2026-03-03T10:00:00Z","done":true}`, record.Request)
}

func TestBench(t *testing.T) {
	expect(t, sample(t, "synthetic-bench.txt"), record.Request,
		"model=team/heron:8b, prefill_tps=500, decode_tps=40, load_s=1.5, total_s=6.75, !output_tokens",
		"prompt_tokens=128, prefill_tps=625, output_tokens=200, decode_s=4")
	expect(t, sample(t, "synthetic-bench.csv"), record.Request, "format=ollama, prefill_tps=625, decode_tps=50, load_s=1.5, total_s=5.75")
	expect(t, "STEP,NAME,NOTE,COUNT,TOKEN_PER_SEC,NS_PER_COUNT\nprefill,heron,a,128,625.00,1600000.00\ngenerate,heron,a,200,50.00,20000000.00\n", record.Request,
		"model=heron, prefill_tps=625, decode_tps=50")
}

func TestServerRequestsShareTheEntriesClock(t *testing.T) {
	expect(t, sample(t, "synthetic-server-trouble.log"), record.Request,
		"status=ok, time_s=90, start_s=20, total_s=70, num_ctx=8192, !decode_tps",
		"status=cancelled, total_s=20.5, num_ctx=8192", // not the embedding model's setup
		"status=failed, fields.status=503",
		"status=failed, fields.status=500, !num_ctx")
}

func TestServerEvents(t *testing.T) {
	expect(t, sample(t, "synthetic-server-trouble.log"), record.Event,
		"topic=load, load_s=6.5, model=heron, time_s=26.5",
		"topic=truncated, lost_tokens=1808, limit=8192",
		"topic=load, load_s=0.5, model=sha256-fedcba987654",
		"topic=cancelled",
		"topic=overloaded",
		"topic=unload",
		"level=warning, !topic")
}

func TestServerSetup(t *testing.T) {
	log := sample(t, "synthetic-server-trouble.log")
	dialecttest.ExpectSetups(t, log,
		"Line=2; Engine=ollama; Build=0.13.2; Device=Example GPU 16G; Model=heron; Quant=Q4_K_M; GPULayers=30; Layers=41; OffloadLine=8; "+
			"Context=8192; Slots=2; Batch=512; Threads=6; KeyType=q8_0; ValueType=q8_0; FlashAttention=on; LoadS=6.5; Step=ready; "+
			"--OLLAMA_NUM_PARALLEL=2!; --OLLAMA_HOST=http://127.0.0.1:11434; --HTTPS_PROXY=; "+
			"Memory=CUDA0 weights 12288.00 MiB, CPU weights 4608.00 MiB, CUDA0 KV cache 768.00 MiB",
		"Build=0.13.2", "Build=0.13.2")
	if strings.Contains(string(logtest.JSONL(logtest.Rows(t, log))), "secret") {
		t.Error("a proxy's password reached the records")
	}
}

func TestPS(t *testing.T) {
	log := sample(t, "synthetic-ps.txt")
	expect(t, log, record.Event, "model=heron:70b, topic=partial-offload, needed=40e9, limit=30e9", "model=plover:3b, memory_bytes=2.5e9, !topic")
	if got := logtest.Read(t, log).Setups[0].Context; got != 8192 {
		t.Errorf("context is %d", got)
	}
}

func TestVerboseAsPeoplePasteIt(t *testing.T) {
	lines := []string{
		"total duration: 5.5s", "load duration: 500┬╡s", "sample count: 9 token(s)", "prompt eval count: 26 token(s)", "prompt eval duration: 130ms",
		"eval count: 100 token(s)", "eval duration: 5s",
	}
	const want = "format=ollama, total_s=5.5, load_s=0.0005, prompt_tokens=26, prefill_tps=200, decode_tps=20"
	expect(t, strings.Join(lines, "\n")+"\n", record.Other)
	expect(t, "- "+strings.Join(lines, "\n- ")+"\n", record.Request, want)
	expect(t, "The end. "+strings.Join(slices.Delete(lines, 2, 3), " ")+"\n", record.Request, want)
}

func TestWhichModelRan(t *testing.T) {
	const block = "\neval rate: 20.00 tokens/s\n"
	expect(t, `PS C:\> ollama.exe run heron --verbose`+block+"$ ollama run --think false --verbose wren"+block+">>> /load plover"+block+"$ ollama run $m"+block,
		record.Request, "model=heron", "model=wren", "model=plover", "!model")
}

func TestAccessLineAfterTheRunnersDots(t *testing.T) {
	expect(t, `....[GIN] 2026/03/03 - 10:00:00 | 200 | 2.5s | ::1 | POST     "/api/chat"`+"\n", record.Request, "total_s=2.5")
}

func TestTheLoaderCompletesASetup(t *testing.T) {
	const entry = "time=2025-03-01T10:00:00.000Z level=INFO source=server.go:1 msg="
	log := entry + `"offload to cuda" layers.model=25 layers.offload=12 memory.required.full="4.0 GiB" memory.required.partial="2.0 GiB"` + "\n" +
		"llm_load_print_meta: model ftype = Q4_K - Medium\nllm_load_tensors: offloaded 10/25 layers to GPU\nllm_load_tensors: CUDA0 buffer size = 100.00 MiB\n" +
		entry + `"llama runner started in 2.00 seconds"` + "\n"
	dialecttest.ExpectSetups(t, log, "Line=1; Engine=ollama; Quant=Q4_K_M; GPULayers=10; Layers=25; OffloadLine=3; LoadS=2; Memory=CUDA0 weights 100.00 MiB")
}

func TestAnIndentedLogNamesItsModel(t *testing.T) {
	log := "    " + strings.ReplaceAll(sample(t, "ollama-server.log"), "\n", "\n    ")
	expect(t, log, record.Event, "topic=load, model=tiny-random", "topic=truncated")
}

func TestBenchCSVWithGroupedThousands(t *testing.T) {
	for _, rows := range []string{
		"heron;prefill;1,024;500,000.00;2,000.00\nheron;total;1;4,500,000,000;0\n",
		"heron;prefill;1.024;500.000,00;2.000,00\nheron;total;1;4.500.000.000;0\n",
		"heron;prefill;1 024;500 000,00;2 000,00\nheron;total;1;4 500 000 000;0\n",
	} {
		expect(t, "NAME;STEP;COUNT;NS_PER_COUNT;TOKEN_PER_SEC\n"+rows, record.Request, "prompt_tokens=1024, prefill_tps=2000, total_s=4.5")
	}
}
