package serving_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect/dialecttest"
)

var (
	sample = dialecttest.Family("serving").Sample
	expect = dialecttest.Expect
)

func expectSetups(t *testing.T, log string, want ...string) {
	t.Helper()
	dialecttest.ExpectSetups(t, log, want...)
	if strings.Contains(string(logtest.JSONL(logtest.Rows(t, log))), "secret") {
		t.Error("an API key reached the records")
	}
}

func TestVLLMV1(t *testing.T) {
	log := sample(t, "synthetic-vllm-v1.log")
	expect(t, log, record.Interval,
		"time_s=60, window_s=15, input_throughput=200, output_throughput=20, kv_usage=0.025, draft_tokens=360, draft_rate=0.5, draft_length=2.5, !prefill_tps",
		"window_s=10, output_throughput=0, !draft_tokens",
		"window_s=10, running=24, waiting=37, kv_usage=0.995, cache_hit_rate=0.125, Preemptions=3, series=Engine 000", // after a silence
		"window_s=10, waiting=39")
	expect(t, log, record.Event, "topic=load, load_s=24.25", "topic=kv-full")
	expectSetups(t, log, "Line=1; Engine=vllm; Build=0.18.0; Model=Heron-8B; Quant=awq; DraftModel=ngram; Context=8192; KVTokens=135168; Slots=64; "+
		"KeyType=fp8; FlashAttention=on; LoadS=24.25; Step=ready; --max-num-seqs=64!; --api-key=; Memory=GPU weights 5632.00 MiB, GPU KV cache 8448.00 MiB")
}

func TestVLLMV0(t *testing.T) {
	log := sample(t, "synthetic-vllm-v0.log")
	expect(t, log, record.Interval,
		"output_throughput=95.5, waiting=14, kv_usage=0.915, !window_s",
		"draft_tokens=400, draft_accepted=100, draft_length=2",
		"time_s=62, window_s=5, output_throughput=88.5",
		"draft_tokens=600, draft_accepted=300, draft_rate=0.5, draft_length=3")
	expect(t, log, record.Event,
		"topic=load", "topic=kv-full", "topic=cancelled", "message=Engine background task failed",
		"level=error, line=16", "level=error, !topic")
	expectSetups(t, log,
		"Line=1; Build=0.5.4; Model=heron-7b; KVTokens=32000; Slots=128; TensorParallel=2; --model=/srv/heron-7b; Memory=each of 2 GPUs weights 6912.00 MiB",
		"Line=18; Build=0.5.5; Model=plover-3b; Step=starting")
}

func TestVLLMLearnsAnotherPeriod(t *testing.T) {
	var log strings.Builder
	for _, at := range []string{"00:00", "00:30", "01:00", "01:31"} {
		log.WriteString("INFO 03-03 10:" + at + " [loggers.py:1] Engine 000: Avg prompt throughput: 0.0 tokens/s, Avg generation throughput: 9.5 tokens/s\n")
	}
	expect(t, log.String(), record.Interval, "time_s=0", "time_s=30", "window_s=30", "window_s=30")
}

func TestVLLMWithoutItsHeader(t *testing.T) {
	expect(t, "[my.logger] Engine 001: Avg prompt throughput: 1.5 tokens/s, Avg generation throughput: 9.5 tokens/s, Running: 3 reqs\n",
		record.Interval, "series=Engine 001, output_throughput=9.5, running=3")
}

func TestContextOverflow(t *testing.T) {
	log := sample(t, "synthetic-vllm-v1.log") +
		"ERROR 03-03 10:03:00 [serving.py:1] ValueError: This model's maximum context length is 8192 tokens. However, you requested 9000 tokens (8900 in the messages).\n"
	expect(t, log, record.Event, "topic=load", "topic=kv-full", "topic=context-overflow, needed=9000, limit=8192")
}

func TestSGLang(t *testing.T) {
	log := sample(t, "synthetic-sglang.log")
	expect(t, log, record.Interval,
		"phase=prefill, series=DP0, prompt_tokens=4096, cached_tokens=1024, cache_hit_rate=0.2, waiting=12, !output_throughput",
		"phase=decode, series=DP0, output_throughput=0.75, running=14, kv_usage=0.5, draft_length=2.75, !window_s",
		"series=DP1, kv_usage=0.95, waiting=15",
		"series=DP1, window_s=2",
		"series=DP0, window_s=3.6364, time_s=36")
	expect(t, log, record.Event, "topic=load, load_s=12", "topic=slow-path, line=12", "topic=kv-full")
	expectSetups(t, log, "Line=1; Engine=sglang; Model=Heron-8B; DraftModel=EAGLE; Context=32768; KVTokens=160000; Slots=256; Batch=4096; LoadS=12; "+
		"Memory=GPU weights 15360.00 MiB, GPU KV cache 19968.00 MiB, GPU CUDA graphs 512.00 MiB")
}

func TestTabby(t *testing.T) {
	log := sample(t, "synthetic-tabby.log")
	expect(t, log, record.Request,
		"line=3, model=Heron-8B-exl3, request=00112233445566778899aabbccddeeff, output_tokens=1200, total_s=34.5, queue_s=0.5, cached_tokens=1000, "+
			"prompt_tokens=4000, prefill_s=4, decode_tps=40, decode_s=30, context_tokens=5000, draft_rate=0.75, start_s=26",
		"output_tokens=90, prompt_tokens=1, decode_tps=45, !prefill_tps",
		"prefill_tps=1024, decode_tps=15, context_tokens=2048, !prompt_tokens")
	expect(t, log, record.Event, "topic=load", "topic=truncated")
}

func TestTabbyWrappedAtAnyWidth(t *testing.T) {
	words := strings.Fields("INFO: Metrics (ID: 0011): 1200 tokens generated in 34.5 seconds (Queue: 0.5 s, Process: 1000 cached tokens and " +
		"4000 new tokens at 1000.0 T/s, Generate: 40.0 T/s, Context: 5000 tokens, Draft: 600 / 800 tokens accepted (75.0%))")
	for first := 2; first < len(words); first++ {
		log := strings.Join(words[:first], " ") + "\n" + strings.Join(words[first:], " ") + "\n"
		expect(t, log, record.Request, "request=0011, output_tokens=1200, prefill_tps=1000, decode_tps=40, draft_rate=0.75")
	}
}

func TestWebUIRateIsNotDecodeSpeed(t *testing.T) {
	expect(t, sample(t, "synthetic-webui.log"), record.Request,
		"model=Plover-3B-Q8_0, total_s=20, overall_tps=12.5, output_tokens=250, context_tokens=1500, !decode_tps", "output_tokens=90, context_tokens=1790")
}

// TestOnePasteOfEverySample checks that no reader of these families takes another's lines.
func TestOnePasteOfEverySample(t *testing.T) {
	count := func(log string) map[string]int {
		counts := map[string]int{}
		for r := range logtest.Rows(t, log).All() {
			if k := r.Kind(); k != record.Other && k != record.Event {
				counts[r.Format()+" "+k.String()]++
			}
		}
		return counts
	}
	var logs []string
	want := map[string]int{}
	for _, name := range logtest.Samples(t) {
		if folder, _, _ := strings.Cut(name, "/"); slices.Contains([]string{"ollama", "mlx", "serving", "loadtest", "sensors"}, folder) && !strings.Contains(name, "cancelled") {
			logs = append(logs, logtest.Sample(t, name))
			for key, n := range count(logs[len(logs)-1]) {
				want[key] += n
			}
		}
	}
	for range 2 {
		if got := count(strings.Join(logs, "\n\n")); !reflect.DeepEqual(got, want) {
			t.Errorf("got  %v\nwant %v", got, want)
		}
		slices.Reverse(logs)
	}
}

func TestVLLMBehindAnUnendedLine(t *testing.T) {
	const stats = "INFO 03-03 10:00:10 [loggers.py:1] Engine 000: Avg prompt throughput: 0.0 tokens/s, Avg generation throughput: 60.0 tokens/s, Running: 1 reqs\n"
	later := strings.Replace(stats, ":10 ", ":20 ", 1)
	expect(t, stats+"Processed prompts:  10%|#  | 10/100 [00:05<00:45]"+later, record.Interval, "time_s=0", "time_s=10, output_throughput=60")
}

func TestTotalsQuotedAboveTheirLogCountOnce(t *testing.T) {
	totals := func(second, drafted string) string {
		return "INFO 03-03 10:00:" + second + " metrics.py:1] Speculative metrics: Number of accepted tokens: 10, Number of draft tokens tokens: " + drafted + ".\n"
	}
	log := totals("20", "500") + "INFO 03-03 10:00:00 api_server.py:1] vLLM API server version 0.5.2\n" + totals("10", "200") + totals("20", "500")
	expect(t, log, record.Interval, "!draft_tokens", "draft_tokens=200", "draft_tokens=300")
}

func TestVLLMOf2023(t *testing.T) {
	expect(t, "INFO 09-01 10:00:00 llm_engine.py:72] Initializing an LLM engine with config: model='team/Heron-7b', seed=0)\n"+
		"INFO 09-01 10:00:30 llm_engine.py:394] Avg prompt throughput: 10.0 tokens/s, Avg generation throughput: 50.0 tokens/s\n", record.Interval, "model=Heron-7b")
}

func TestALastCountIsWholeWithItsNewline(t *testing.T) {
	const line = "[2026-03-03 10:00:00 TP0] Decode batch. #running-req: 2, gen throughput (token/s): 33.38, #queue-req: 15"
	expect(t, line+"\n", record.Interval, "waiting=15")
	expect(t, line, record.Interval, "!waiting")
}

func TestWebUIWithoutASeed(t *testing.T) {
	expect(t, "Output generated in 10.00 seconds (10.00 tokens/s, 100 tokens, context 44)\n", record.Request, "context_tokens=44")
}

func TestSGLangLinesThatLostTheirNewline(t *testing.T) {
	expect(t, "[2026-03-03 10:00:00] Prefill batch. #new-token: 7, #queue-req: 3[2026-03-03 10:00:02] Decode batch. #running-req: 2, gen throughput (token/s): 33.38, #queue-req: 0\n",
		record.Interval, "phase=prefill, prompt_tokens=7, waiting=3, !output_throughput", "phase=decode, time_s=2, output_throughput=33.38, waiting=0")
}

func TestABatchLineThatGoesOnBelowIsReported(t *testing.T) {
	const start, end = "[2026-08-03 11:00:10] Prefill batch, #new-token: 8000,", "#cached-token: 0, token usage: 0.00, mamba usage: 0.10, #running-req: 0, #queue-req: 0\n"
	for separator, want := range map[string]int{" ": 0, "\n": 1} {
		if got := logtest.Read(t, start+separator+end).Problems; len(got) != want {
			t.Errorf("with %q between its parts: %v", separator, got)
		}
	}
}
