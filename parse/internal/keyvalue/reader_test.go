package keyvalue_test

import (
	"fmt"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/vocabtest"
	"tokscope/parse"
)

func expect(t *testing.T, log string, counts map[string]int) {
	t.Helper()
	vocabtest.Expect(t, logtest.Read(t, log), counts)
}

func TestSweep(t *testing.T) {
	expect(t, logtest.Sample(t, "keyvalue/synthetic-sweep.log"), map[string]int{
		"kind=request planned_runs=2 host=box margin=5":                          5,
		"line=4 role=warmup prefill_tps=8000":                                    1,
		`line=5 role=measured decode_s=0.4 total_s=0.75 order="aa bb" label=RUN`: 1,
		"line=6 prefill_s=0.05 memory_bytes=710000000":                           1,
		"line=7 kind=event topic=wait":                                           1,
		"line=8 role=discarded time_s=51":                                        1,
		"line=9 kind=request status=failed":                                      1,
		"!power_w !load_s !heading":                                              6,
	})
}

func TestLines(t *testing.T) {
	for log, filter := range map[string]string{
		"ttft=   118ms decode=19.096 tok/s (warmup)":                                          "ttft_s=0.118 decode_tps=19.096 role=warmup",
		"  Run 2: prefill=57ms decode=71.5tok/s mem=3.42GB":                                   "run=2 prefill_s=0.057 memory_bytes=3420000000",
		"→ Median (3 runs): decode=71.5tok/s":                                                 "kind=summary runs=3 decode_tps_median=71.5",
		"4000 tokens ttft=4s -> 1000 tok/s prefill":                                           "prompt_tokens=4000 prefill_tps=1000 !output_tokens",
		"Result(model='a b', ttft_s=0.2, gen_tps=55.0)":                                       `model="a b" decode_tps=55`,
		"bench,engine=trt,sizes=[1, 2],ttft_ms=9;gpus=0,1|tpot_ms=2.5":                        `engine=trt sizes="[1, 2]" ttft_s=0.009 tpot_s=0.0025`,
		"model = Llama 3.1 8B, prompt tokens = 512, load time = 3 s, decode speed = 41 tok/s": `model="Llama 3.1 8B" prompt_tokens=512 load_s=3 decode_tps=41 !total_s`,
		"decode tokens=100 time=2s":                                                           "output_tokens=100 decode_tps=50",
		"Run 1: 128 tokens in 2 s (64 tok/s), TTFT 120 ms":                                    "output_tokens=128 total_s=2 overall_tps=64 ttft_s=0.12",
		"DECODE 128 tok in 3.2s = 40.0 tok/s":                                                 "output_tokens=128 decode_s=3.2 decode_tps=40",
		"m prompt=26 tok (310 tok/s) gen=256 tok (42 tok/s)":                                  "prompt_tokens=26 prefill_tps=310 output_tokens=256 decode_tps=42",
		"run 3: prefill 512 tokens @ 900 tok/s, decode 128 tokens @ 40 tok/s":                 "prompt_tokens=512 prefill_tps=900 decode_tps=40",
		"# RUN r=1 decode_tps=3":                                                              "role=discarded",
		`level=error msg="no \"room\"" err= a_very_long_key_indeed=1.5`:                       `kind=event level=error message~room a_very_long_key_indeed=1.5`,
		"WARN pool is low free=1 size=8 wait=3ms":                                             `kind=event level=warning message="pool is low" wait=3`,
	} {
		// The second line is read by the keys guessed from the first.
		expect(t, log+"\n\n"+log+"\n", map[string]int{"format=key-value " + filter: 2})
	}
}

func TestProseIsLeftAlone(t *testing.T) {
	for _, line := range []string{
		"I set x=3 in the config and then it was slow, is n=4 better or what should I do?",
		"export FOO=bar",
		"see http://a.b/c?d=1&e=2 for more",
		"$ python bench.py --model=x --n=3",
		"if a == b and c => d then stop",
		"I get 45 tok/s with 512 prompt tokens on my laptop, and my friend gets 60 tok/s",
		"17/06/09 20:10:48 INFO runner: Times: total = 1072, boot = 856, init = 210",
	} {
		table := logtest.Read(t, line+"\n")
		if table.Format() == "key-value" || len(table.Meanings) > 0 {
			t.Errorf("%q was read as %s, with the names %v", line, table.Format(), table.Meanings)
		}
	}
}

func TestAHeaderHoldsUntilItsLike(t *testing.T) {
	expect(t, "# model=a quant=q4\n# depth=1\nrun=1 decode_tps=9\n# depth=2\nrun=1 decode_tps=8\n# model=b\nrun=1 decode_tps=7\n", map[string]int{
		"decode_tps=9 model=a context_tokens=1":       1,
		"decode_tps=8 model=a context_tokens=2":       1,
		"decode_tps=7 model=b !context_tokens !quant": 1,
	})
}

func TestAHeaderLeavesATableItsColumns(t *testing.T) {
	expect(t, "# gpu=big arch=x\n# columns: model run decode_tps\na 1 9.5\na 2 9.6\nb 1 4.5\n", map[string]int{"decode_tps>4": 3})
}

func TestASummaryTableIsNotMoreRuns(t *testing.T) {
	const rule = "====================\n"
	log := "[1/1] small, short prompt\nRun 1: decode=9tok/s\nRun 2: decode=9tok/s\n\n" + rule + "SUMMARY\n" + rule + "model=a decode=9tok/s\n"
	expect(t, log, map[string]int{`kind=request heading="small, short prompt"`: 2, "kind=summary": 1})
}

func TestAnEnginesChatterIsNoRow(t *testing.T) {
	const log = "slot update: id=0 n_past=12 n_tokens=4\nprompt_tps = 90.1, n_tokens = 12\nrun=1 decode_tps=9\n"
	table := logtest.ReadAs(t, "test.log", log, parse.Options{Format: "vllm"})
	vocabtest.Expect(t, table, map[string]int{"format=key-value": 1, "decode_tps=9": 1})
}

func TestNoAllocationForEachLine(t *testing.T) {
	const lines = 20_000
	log := sweep(lines)
	allocations := func(log string) float64 { return testing.AllocsPerRun(1, func() { logtest.Read(t, log) }) }
	if n := allocations(log+log) - allocations(log); n > lines/4 {
		t.Errorf("%v allocations for %d lines", n, lines)
	}
}

func TestALineOfEndlessKeys(t *testing.T) {
	var line strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&line, "k%d=1 ", i)
	}
	if problems := logtest.Read(t, line.String()).Problems; len(problems) != 1 || !strings.Contains(problems[0].Message, "more than 20,000") {
		t.Errorf("the problems are %v", problems)
	}
}

func FuzzRead(f *testing.F) { vocabtest.Fuzz(f, "keyvalue", "key-value") }

func TestJumbledLines(t *testing.T) {
	vocabtest.Jumble(t, "key-value", strings.Split("\n~\n~\n\n~ ~ ~ ~ ~ ~=~=~ = ~:~: ~,~;~|~(~)~[~]~#~\"~'~\\~-~.~/~±~→~========~1~0~2.5~1,234~3/4~ms~tok/s~GB~ in ~"+
		"ttft~decode~prefill~time~tokens~model=~ttft=1s~tps=~Run~WARM~mean~INFO~x~é~10:00:01~2026-01-02~[1/2] ", "~"))
}
