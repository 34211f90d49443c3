package llamacpp_test

import (
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
)

func TestCommandLineAndWrappers(t *testing.T) {
	expectSamples(t, map[string]counts{
		"cli-b9222-tty.log":    {"format=llama-cli kind=request model=tiny prefill_tps=3011.7 decode_tps=248.2 !heading": 1},
		"completion-b5649.log": {"kind=request model=tiny prompt_tokens=61 output_tokens=31 !load_s": 1, "topic=load load_s=0.02778": 1},
		"synthetic-python.log": {
			"kind=request prefill_s=1.5 decode_tps=12.5": 1, "topic=load": 1,
			"kind=request cached_tokens=599 context_tokens=600 !prompt_tokens !prefill_tps set_aside=1": 1,
		},
		"synthetic-kobold.log": {
			"line=1 prefill_s=12 decode_s=30.5 !decode_tps":                       1,
			"line=4 prompt_tokens=800 prefill_tps=200 decode_tps=10":              1,
			"line=7 cached_tokens=850 output_tokens=40 decode_tps=10":             1, // printed as 200 / 4 s
			"line=10 prompt_tokens=500 context_tokens=3900 !cached_tokens":        1,
			"line=11 prompt_tokens=500 cached_tokens=100 decode_tps=50 time_s=50": 1,
			"topic=context-shift lost_tokens=120":                                 1,
		},
		"synthetic-api.txt": {
			"kind=request status=ok": 2, "topic=context-overflow needed=9000 limit=8192": 1,
			"request=chatcmpl-a1 output_tokens=60 context_tokens=100 decode_s=2 draft_rate=0.75 model=heron-14B-Q5_K_M": 1,
			"prompt_tokens=20 cached_tokens=100 decode_tps=32 !content":                                                 1,
		},
	})
}

func TestKoboldClosingLine(t *testing.T) {
	expect(t, "What does CtxLimit: mean?\nGenerating (9 / 90 tokens)\n"+
		"(EOS token triggered!)CtxLimit:99/4096, Amt:9/90, Process:1.00s (90.00T/s), Generate:0.50s (18.00T/s), Total:1.50s\n",
		counts{"kind=request": 1, "kind=request decode_tps=18": 1})
}

func TestKoboldReplyThatEndsEarly(t *testing.T) {
	expect(t, "Generating (513 / 512 tokens)\nContextLimit: 140/4096, Processing:1.00s (10.0ms/T), Generation:10.00s (250.0ms/T) Total:11.00s (3.64T/s)\n",
		counts{"kind=request decode_tps=4 output_tokens=40": 1})
}

func TestRepliesWithinADocument(t *testing.T) {
	const reply = `{"choices":[],"timings":{"prompt_n":10,"prompt_ms":20,"predicted_n":30,"predicted_ms":1500}}`
	expect(t, `{"label":"night","results":{"short":`+reply+`,"long":[`+reply+`]}}`, counts{
		"kind=request format=llama-api decode_tps=20 label=night": 2, "path=results.short": 1,
	})
}

func TestBenchmarks(t *testing.T) {
	expectSamples(t, map[string]counts{
		"bench-b9222-sweep.md": {
			"kind=summary build=b1 !runs": 12, "test=pp64 fa=0 prefill_tps=2194.6 prefill_tps_sd=29.5": 1, "test=pp32+tg8 !decode_tps !prefill_tps": 4,
		},
		"bench-b9222-sweep.jsonl":  {"kind=summary runs=2": 12, "kind=request model=tiny test=pp64 flash_attn=false": 2},
		"bench-b9222-progress.log": {"kind=summary runs=1 !prefill_tps_sd !decode_tps_sd": 2},
		"bench-b9222-sql-json.sql": {"kind=summary": 8, "test=tg8 context_tokens=128 model=tiny": 1, "kind=row": 0},
		"batched-b9222-md.log":     {"kind=summary": 6, "concurrency=4 output_throughput=272.84 decode_tps=68.21": 1},
		"synthetic-sweep.md":       {"format=llama-sweep-bench model=heron-14B-IQ4_K context_tokens=512 prefill_tps=1000 decode_tps=31.25": 1},
	})
}

func TestBenchmarkPastes(t *testing.T) {
	const (
		header = "| model | size | params | backend | ngl | test | t/s |\n| --- | --- | --- | --- | --- | --- | --- |\n"
		row    = "| heron 14B Q8_0 | 14.00 GiB | 14.00 B | CUDA | 99 | tg 128 @ d4096 | 40,50 ± 0,25 |\n"
		footer = "\nbuild: 1a2b3c4 (8000)\n"
		shared = "| PP | TG | B | N_KV | T_PP s | S_PP t/s | T_TG s | S_TG t/s | T s | S t/s |\n|-|-|-|-|-|-|-|-|-|-|\n" +
			"| 500 | 100 | 4 | 900 | 0.500 | 1000.00 | 2.000 | 200.00 | 2.500 | 360.00 |\n"
	)
	pastes{
		"the same command twice": {strings.Repeat(header+row+footer, 2), counts{"section=table+1": 1, "section=table+2": 1}},
		"one table":              {header + row, counts{"test=tg128 context_tokens=4096 decode_tps=40.5 decode_tps_sd=0.25 !section": 1}},
		"no header":              {row + row + footer, counts{"format=llama-bench decode_tps=40.5 build=b8000": 2}},
		"an unknown test":        {header + strings.Replace(row, "tg 128 @ d4096", "chat", 1), counts{"kind=row test=chat !decode_tps": 1}},
		"no rows":                {header, counts{"format=llama-bench level=warning": 1}},
		"a command with -r":      {"$ llama-bench -m heron.gguf -r 12\n" + header + row, counts{"runs=12": 1}},
		"a command without":      {"$ llama-bench -m heron.gguf\n" + header + row, counts{"runs=5": 1}},
		"saved by a spreadsheet": {
			"Model Type;N Prompt;N Gen;Avg Ts;Stddev Ts\nheron 14B;4.096;0;1.250,5;2,125\nheron 14B;8.192;0;1.100,25;1,5\n;12.288;0;2.350,75;3,625\n",
			counts{"kind=summary": 2, "prompt_tokens=4096 prefill_tps=1250.5 prefill_tps_sd=2.125": 1},
		},
		"a shared prompt": {shared, counts{"prefill_tps=1000 input_throughput=1000 decode_tps=50": 1}},
	}.check(t)
}

func TestStreamsWithTheSameID(t *testing.T) {
	const last = `data: {"id":"xxx","choices":[{"delta":{},"finish_reason":"stop"}],"timings":{"predicted_n":20,"predicted_ms":1000}}` + "\n\n"
	const usage = `data: {"id":"xxx","object":"chat.completion.chunk","choices":[],"timings":{"predicted_n":20,"predicted_ms":1000}}` + "\n\n"
	expect(t, last+usage+last, counts{"kind=request status=ok decode_tps=20": 2})
}

func TestLMStudiosClientLeaves(t *testing.T) {
	expect(t, "2026-03-02 09:00:00  [INFO]\n [LM STUDIO SERVER] Client disconnected. Stopping generation...\n", counts{"kind=event topic=cancelled": 1})
	const (
		begins = "[LM STUDIO SERVER] Running chat completion on conversation with 2 messages.\n"
		ends   = "[LM STUDIO SERVER] [heron] Generated prediction: [Hidden]\n"
		leaves = "[LM STUDIO SERVER] Client disconnected. Stopping generation..\n"
	)
	expect(t, begins+ends+leaves+begins+leaves, counts{"kind=event topic=cancelled": 1})
}

func TestLMStudiosRequestsWithoutTimings(t *testing.T) {
	begins := func(second string) string {
		return "2026-03-02 09:00:" + second + "  [INFO]\n [heron] Running chat completion on conversation with 2 messages.\n"
	}
	ends := func(second string) string {
		return "2026-03-02 09:00:" + second + "  [INFO]\n [heron] Finished streaming response\n"
	}
	expect(t, "[LM STUDIO SERVER] Supported endpoints:\n"+begins("00")+ends("07")+begins("10")+begins("11")+ends("20")+ends("21"),
		counts{"kind=request": 3, "kind=request total_s=7": 1, "kind=request total_s=9": 0})
}

func TestAGPUsMappedWeightsAreItsOwn(t *testing.T) {
	setups := logtest.Read(t, `llama_model_loader: loaded meta data with 30 key-value pairs and 147 tensors from heron.gguf (version GGUF V3 (latest))
load_tensors:  MTL0_Mapped model buffer size =  1024.00 MiB
`).Setups
	if len(setups) != 1 || len(setups[0].Memory) != 1 || setups[0].Memory[0].Device != "MTL0" {
		t.Errorf("got %+v", setups)
	}
}
