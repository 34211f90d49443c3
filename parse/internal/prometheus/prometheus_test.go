package prometheus_test

import (
	"strings"
	"testing"

	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect/dialecttest"
)

var (
	sample = dialecttest.Family("prometheus").Sample
	expect = dialecttest.Expect
)

func TestTwoScrapes(t *testing.T) {
	log := sample(t, "synthetic-two-scrapes.txt")
	expect(t, log, record.Interval,
		"model=heron-9b, running=12, waiting=0, !output_throughput, !ttft_s, !instance",
		"waiting=40, kv_usage=0.99, window_s=30, input_throughput=1000, output_throughput=200, ttft_s=3, ttft_s_median=2.5, ttft_s_p95=4.75")
	expect(t, log, record.Summary, "runs=300, ttft_s=1.3333, ttft_s_median=0.75")
	expect(t, log, record.Event, "topic=kv-full, time_s=30")
}

func TestScrapesWithNoClockHaveNoRates(t *testing.T) {
	log := strings.ReplaceAll(sample(t, "synthetic-two-scrapes.txt"), "2026-03-03T", "at some time ")
	expect(t, log, record.Interval, "!ttft_s", "ttft_s=3, !output_throughput, !window_s")
}

func TestARestartGivesNoNegativeRate(t *testing.T) {
	expect(t, "llamacpp:tokens_predicted_total 900 1772532000000\nllamacpp:tokens_predicted_total 10 1772532030000\n",
		record.Interval, "time_s=0", "time_s=30, !output_throughput")
}

func TestLlamaServersSpeeds(t *testing.T) {
	expect(t, "llamacpp:prompt_tokens_total 1.2e+06\nllamacpp:prompt_seconds_total 1000\nllamacpp:tokens_predicted_total 500\nllamacpp:tokens_predicted_seconds_total 20\n",
		record.Summary, "prefill_tps=1200, decode_tps=25")
}

func TestRanks(t *testing.T) {
	running := func(labels string) string { return "sglang:num_running_reqs{" + labels + "} 4.0\n" }
	expect(t, running(`pp_rank="0",tp_rank="0"`)+running(`pp_rank="0",tp_rank="1"`)+running(`pp_rank="1",tp_rank="0"`), record.Interval, "running=4")
	expect(t, running(`dp_rank="0",tp_rank="0"`)+running(`dp_rank="1",tp_rank="1"`), record.Interval, "instance=DP0", "instance=DP1")
}

func TestAPercentilePastTheLastBucketIsUnknown(t *testing.T) {
	const name = "vllm:time_to_first_token_seconds_"
	log := name + `bucket{le="1.0"} 60.0` + "\n" + name + `bucket{le="+Inf"} 100.0` + "\n" + name + "count 100.0\n" + name + "sum 900.0\n"
	expect(t, log, record.Summary, "ttft_s=9, ttft_s_median=0.83333, !ttft_s_p95")
}
