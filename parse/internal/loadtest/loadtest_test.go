package loadtest_test

import (
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect/dialecttest"
)

var (
	sample = dialecttest.Family("loadtest").Sample
	expect = dialecttest.Expect
)

func TestServeText(t *testing.T) {
	log := sample(t, "synthetic-serve.txt")
	expect(t, log, record.Summary,
		"model=Heron-8B, concurrency=16, offered_rate=4, request_throughput=2, runs=98, failed_runs=2, window_s=49, prompt_tokens=500, output_tokens=200, "+
			"input_throughput=1000, output_throughput=400, ttft_s=0.85025, ttft_s_p99=2.40075, decode_tps=40, decode_tps_median=50, draft_rate=0.625, !random_input_len",
		"!model, !concurrency, !offered_rate, Concurrency=31.5, total_s=7.875, itl_s_max=0.41025, !decode_tps")
	expect(t, log, record.Event, "topic=doubtful-benchmark, line=30")
}

func TestServeTextWithoutItsRules(t *testing.T) {
	const result = "Successful requests: 10\nOutput token throughput (tok/s): 50.00\nMean TTFT (ms): 0.00\nP99 TTFT (ms): 0.00\n"
	expect(t, result+result, record.Summary, "runs=10, output_throughput=50, !ttft_s, !ttft_s_p99", "runs=10")
}

func TestServeJSON(t *testing.T) {
	log := sample(t, "synthetic-serve-detailed.jsonl")
	expect(t, log, record.Summary,
		"section=test 1, gpu=a, concurrency=2, !offered_rate, runs=2, failed_runs=1, ttft_s=1, ttft_s_sd=0.5, ttft_s_p99=1.49, decode_tps=10, time_s=10",
		"section=test 2, model=plover-3b, !concurrency, total_s=1.25, draft_length=2.5, server_info.tp_size=2")
	expect(t, log, record.Request,
		"section=test 1, gpu=a, ttft_s=0.5, total_s=0.9, tpot_s=0.1, decode_tps=10, itl_s=0.2, start_s=0, !prefill_tps",
		"output_tokens=1, total_s=1.5, start_s=2, !decode_tps",
		"status=failed, errors=TimeoutError, !ttft_s, !output_tokens",
		"section=test 2, total_s=1.25, decode_tps=4") // its first gap is the time to first token again
}

func TestBlankReplyIsNoFailure(t *testing.T) {
	log := `{"completed": 1, "output_throughput": 1.0, "output_lens": [1], "ttfts": [0.0], "itls": [[]], "errors": [""]}`
	expect(t, log, record.Request, "status=ok, output_tokens=1, !ttft_s")
}

func TestNoTextOrKeyIsKept(t *testing.T) {
	for _, name := range []string{"synthetic-serve.txt", "synthetic-serve-detailed.jsonl", "synthetic-aiperf.json"} {
		if out := string(logtest.JSONL(logtest.Rows(t, sample(t, name)))); strings.Contains(out, "secret") || strings.Contains(out, "private") {
			t.Errorf("%s gave %s", name, out)
		}
	}
}

func TestGuideLLM(t *testing.T) {
	expect(t, sample(t, "synthetic-guidellm.json"), record.Summary,
		"model=Heron-8B, concurrency=8, runs=60, failed_runs=1, total_s_p95=4.8, ttft_s=0.2, ttft_s_sd=0.025, tpot_s=0.02, decode_tps=50, "+
			"output_throughput=382, !output_throughput_max, request_throughput=2")
}

func TestAIPerf(t *testing.T) {
	expect(t, sample(t, "synthetic-aiperf.csv"), record.Summary,
		"format=aiperf, ttft_s=0.15, ttft_s_median=0.14, tpot_s=0.0125, decode_tps=82.25, total_s_p99=4, prompt_tokens=500, output_throughput=320, runs=40, window_s=25")
	expect(t, sample(t, "synthetic-genai-perf.txt"), record.Summary,
		"model=Heron-8B, concurrency=12, ttft_s=1.2505, ttft_s_p99=2.75, tpot_s=0.04, decode_tps=25, output_throughput=260.5, runs=120")
	expect(t, sample(t, "synthetic-aiperf.json"), record.Summary,
		"model=Heron-8B, concurrency=4, total_s_median=2.55, ttft_s=0.15, ttft_s_sd=0.055, output_throughput=320, request_throughput=1.6")
}

func TestAIPerfFromASpreadsheet(t *testing.T) {
	log := "Metric;avg;p50;p99\nRequest Latency (ms);2 650,50;2 550,00;4 000,00\nTime to First Token (ms);150,00;140,00;380,00\n;;;\n" +
		"Metric;Value;;\nOutput Token Throughput (tokens/sec);320,25;;\nRequest Count;40,00;;\n"
	expect(t, log, record.Summary, "format=aiperf, total_s=2.6505, ttft_s_p99=0.38, output_throughput=320.25, runs=40")
}

func TestAHarnessWithSimilarLabelsIsLeftWhole(t *testing.T) {
	if got := logtest.Read(t, "Successful requests: 100\nAverage TTFT: 50 ms\nDecode speed: 40 tok/s\n").Formats; len(got) != 1 || got[0].Format == "bench-serve" {
		t.Errorf("read as %v", got)
	}
}

func TestOtherTablesOfMetricsAreLeft(t *testing.T) {
	if got := logtest.Read(t, "Metric,avg,min,max,p99\ndisk wait,1,0,3,2\nload,4,2,9,8\n").Formats[0].Format; got != "table" {
		t.Errorf("read as %s", got)
	}
}

func TestBenchyTable(t *testing.T) {
	log := sample(t, "synthetic-benchy.md")
	expect(t, log, record.Summary,
		"format=llama-benchy, runs=2, concurrency=4, context_tokens=4096, prompt_tokens=2048, input_throughput=3000, prefill_tps=1000, prefill_tps_sd=9.25, ttft_s=2.1, !decode_tps",
		"prompt_tokens=2048, output_tokens=32, output_throughput=90.5, decode_tps=25.25, decode_tps_sd=0.75, !prefill_tps")
	expect(t, log, record.Event, "topic=doubtful-benchmark, line=2")
}

func TestBenchyJSON(t *testing.T) {
	log := sample(t, "synthetic-benchy.json")
	expect(t, log, record.Summary,
		"section=test 1, runs=2, decode_tps=21, decode_tps_sd=1, ttft_s=0.7", "section=test 2, context_tokens=4096, output_throughput=30, decode_tps=16")
	expect(t, log, record.Request, "decode_tps=20, ttft_s=0.65", "decode_tps=22", "concurrency=2, decode_tps=15, !output_throughput", "decode_tps=17")
	expect(t, log, record.Event, "topic=doubtful-benchmark")
}

func TestServeTextWithItsCommandAndAnInterruption(t *testing.T) {
	log := "$ vllm bench serve --model team/Heron-8B \\\n  --max-concurrency 8\n============ Serving Benchmark Result ============\n" +
		"Successful requests: 10\nMean TTFT (ms): 100.00\nthe server says something\nMean TPOT (ms): 20.00\n"
	expect(t, log, record.Summary, "model=Heron-8B, concurrency=8, runs=10, ttft_s=0.1, decode_tps=50")
}

func TestAIPerfAroundItsTable(t *testing.T) {
	const table = "| Metric | avg | p99 |\n|-|-|-|\n"
	log := table + "| Request Latency (ms) | 900.00 | 990.00 |\n\nOutput token throughput (per sec): 460.42\n\n" +
		table + "| GPU Power Usage (W) | 200.00 | 250.00 |\n\nCLI Command: aiperf profile --model 'heron' --concurrency 4\n"
	expect(t, log, record.Summary, "format=aiperf, total_s=0.9, output_throughput=460.42, model=heron, concurrency=4")
}

func TestBenchyInAnotherCodePage(t *testing.T) {
	expect(t, "| model | test | t/s | est_ppt (ms) |\n|-|-|-|-|\n| 7b | pp2048 | 2000.50 ┬▒ 35.00 | 1000.00 ┬▒ 17.50 |\n", record.Summary,
		"model=7b, prefill_tps=2000.5, prefill_tps_sd=35, prefill_s=1")
}
