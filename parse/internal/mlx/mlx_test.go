package mlx_test

import (
	"testing"

	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect/dialecttest"
)

var (
	sample = dialecttest.Family("mlx").Sample
	expect = dialecttest.Expect
)

func TestGenerate(t *testing.T) {
	log := sample(t, "synthetic-generate.txt")
	expect(t, log, record.Request,
		"model=Heron-8B-4bit, prompt_tokens=50, prefill_tps=250, ttft_s=0.2, output_tokens=120, decode_tps=40, decode_s=3, memory_bytes=11.625e9",
		"prefill_tps=31.25, decode_tps=12.5, !prompt_tokens, !memory_bytes",
		"input_throughput=800, output_throughput=128, !decode_tps, !ttft_s")
	expect(t, log, record.Event, "topic=memory-tight, needed=11534336000, limit=12884901888")
}

func TestBenchmark(t *testing.T) {
	log := sample(t, "synthetic-benchmark.txt")
	expect(t, log, record.Request,
		"model=Plover-3B-8bit, prompt_tokens=1000, prefill_s=2, decode_s=4, total_s=6.125, other_s=0.125, memory_bytes=3.75e9", "decode_tps=40")
	expect(t, log, record.Summary, "runs=2, prefill_tps=450, decode_tps=45")
}

func TestBatchRatesAreNotOneStreams(t *testing.T) {
	log := "Timing with prompt_tokens=100, generation_tokens=50, batch_size=4.\nTrial 1:  prompt_tps=900.000, generation_tps=120.000, peak_memory=4.000\n"
	expect(t, log, record.Request, "concurrency=4, input_throughput=900, output_throughput=120, !prefill_tps, !decode_tps")
}

func TestCommandsAndLostNewlines(t *testing.T) {
	const figures = "Prompt: 40 tokens, 200.000 tokens-per-sec Generation: 100 tokens, 50.000 tokens-per-sec Peak memory: 0.500 GB\n"
	expect(t, "$ mlx_lm.generate \\\n  --model team/Heron-4bit \\\n  --prompt hi\n"+figures+"$ mlx_lm.generate --prompt hi\n"+figures, record.Request,
		"model=Heron-4bit, prefill_tps=200, decode_tps=50, memory_bytes=5e8", "!model, decode_tps=50")
}
