package vocab_test

import (
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/vocabtest"
	"tokscope/internal/model/record"
)

type counts = map[string]int

// The logs are synthetic, in the shapes that scripts and their libraries print.
var harnesses = map[string]struct {
	log  string
	want counts
}{
	"a batch's unclear speed": {"batch_size,output_len,latency_s,tok_s\n1,200,4,50\n4,200,5,160\n",
		counts{"overall_tps=50 !concurrency": 1, "output_throughput=160 concurrency=4 !overall_tps": 1}},
	"a batch's decode speed": {"bs,output_tokens,decode_s,decode_tps\n8,100,4,200\n512,100,4,25\n",
		counts{"bs=8 output_throughput=200 decode_tps=25 concurrency=8": 1, "bs=512 decode_tps=25 !concurrency": 1}},
	"beside a rate of requests": {"users,req/s,output tok/s,ttft p50 (ms)\n8,2.5,620.5,88\n", counts{"kind=summary output_throughput=620.5": 1}},
	"the inverse of tpot":       {"ttft=30ms tpot=10ms tps=100", counts{"decode_tps=100": 1}},
	"a frame's description": {"       ttft_ms  decode_tps\ncount     20.0        20.0\nmean     118.5        45.2\n25%      110.0        44.5\n50%      116.0        45.3\n",
		counts{"kind=summary runs=20 decode_tps=45.2 ttft_s_median=0.116": 1, "": 1}},
	"a percentile with no field": {"run,ttft_ms,decode_tps\n1,110,44.5\np90,150,46.5\n", counts{"decode_tps>0": 1, "kind=request": 1}},
	"a frame's named index": {"          decode_tps  ttft_ms\nmodel\nheron-8b       54.25    212.0\nwren-2b        58.75    198.0\n",
		counts{"model=wren-2b decode_tps=58.75": 1}},
	"a row of types": {"┌───┬───┐\n│ model ┆ decode_tps │\n│ --- ┆ --- │\n│ str ┆ f64 │\n╞═══╪═══╡\n│ wren ┆ 41.5 │\n└───┴───┘\n", counts{"model=wren decode_tps=41.5": 1}},
	"names of several words": {"Model         Prompt t/s    Gen t/s\n------------  ----------  ---------\nHeron 3.1 8B      2104.5      71.25\nWren mini         3877.0     120.45\n",
		counts{`model="Heron 3.1 8B" decode_tps=71.25`: 1, "prefill_tps>0": 2}},
	"dressed cells": {"| model | gen t/s | notes |\n|-|-|-|\n| **Heron** Q4 | 14.5 🏆 | best |\n| 'wren' | '30.5' | |\n| kite | 9* | |\n",
		counts{`model="Heron Q4" decode_tps=14.5`: 1, "model=wren decode_tps=30.5": 1, "kind=request decode_tps>0": 3}},
	"points between thousands": {"eval_count;eval_duration;ttft_s\n298;4.799.921.000;0,25\n", counts{"decode_s=4.799921": 1}},
	"a whole speed":            {"ctx=1024 pp=812.4 tg=41.0", counts{"prefill_tps=812.4 decode_tps=41": 1}},
	"a model above a rule": {"Model: heron\n-----\nTTFT: 120 ms\nDecode: 40 tok/s\n\nModel: wren\n-----\nTTFT: 50 ms\nDecode: 90 tok/s\n",
		counts{"model=heron decode_tps=40": 1, "model=wren decode_tps=90": 1}},
	"a model announced": {"🚀 Benchmarking wren3:2b\n  Run 1: 256 tokens, 4s, 64 tok/s, TTFT 95ms\n", counts{"model=wren3:2b total_s=4 overall_tps=64": 1}},
	"a logger's average": {"2026-01-05 10:00:00,100 - bench.main - INFO - Run 1: ttft=0.2s, decode=44 tok/s\n" +
		"2026-01-05 10:00:01,100 - bench.main - INFO - Average: ttft=0.2s, decode=44 tok/s\nINFO:root:median ttft=0.2s decode=44tok/s\n" +
		"2026-01-05 10:00:02.100 | SUCCESS  | bench:main:120 - median ttft=0.2s decode=44 tok/s\n", counts{"kind=request": 1, "kind=summary": 3}},
	"statistics as pairs": {"TTFT (ms): mean=118 p95=149\nDecode (tok/s): mean=45 p95=47\n", counts{"kind=summary ttft_s_p95=0.149 decode_tps=45": 1, "": 1}},
	"statistics in words": {"TTFT: mean 118 ms, p99 149 ms\nTPOT: mean 22 ms, p99 25 ms\n", counts{"kind=summary ttft_s_p99=0.149 tpot_s=0.022": 1, "": 1}},
	"a line for each phase": {strings.Repeat("Prefill: 1000 tokens in 0.25 s (4000 tok/s)\nDecode: 128 tokens in 3.2 s (40 tok/s)\n", 2),
		counts{"prompt_tokens=1000 prefill_s=0.25 decode_s=3.2 decode_tps=40": 2, "": 2}},
	"an average under a block": {"TTFT: 120 ms\nDecode: 40 tok/s\nAvg TTFT: 121 ms\nAvg decode: 41 tok/s\n", counts{"kind=request decode_tps=40": 1, "kind=summary decode_tps=41": 1}},
	"a block in two parts": {"Prompt eval: 700 t/s\nResponse: 80 t/s\n\nStats:\n  Response tokens: 800\n  Response time: 10s\n  Total time: 12s\n",
		counts{"prefill_tps=700 decode_tps=80 total_s=12": 1, "": 1}},
	"a speed spelt out": {"Generated 240 tokens in 4.8 seconds (50 tokens per second)", counts{"output_tokens=240 overall_tps=50": 1}},
	"a dated comment":   {"// exported 2024-06-05\n{\"ts\": 1730000000, \"ttft_s\": 1}\n", counts{"ttft_s=1 time_s=0": 1}},
}

func TestHarnesses(t *testing.T) {
	for name, c := range harnesses {
		t.Run(name, func(t *testing.T) { vocabtest.Expect(t, logtest.Read(t, c.log), c.want) })
	}
}

// FuzzHarnesses reaches what the general readers do together.
func FuzzHarnesses(f *testing.F) {
	for _, c := range harnesses {
		f.Add(c.log)
	}
	f.Fuzz(func(t *testing.T, log string) { vocabtest.CheckLines(t, log, "") })
}

func TestAnUnclearSpeedAloneIsAskedAbout(t *testing.T) {
	table := logtest.Read(t, "Run 1: 45.25 tok/s\nRun 2: 46.5 tok/s\nAverage: 45.9 tok/s\n")
	vocabtest.Expect(t, table, counts{"format=key-value !decode_tps": 3})
	if len(table.Problems) != 1 || !strings.Contains(table.Problems[0].Message, "-field 'tok/s=decode_tps'") {
		t.Errorf("the problems are %v", table.Problems)
	}
}

func TestOrdinaryLogsHoldNoRuns(t *testing.T) {
	for _, log := range []string{
		`{"step": 6, "lm_loss": 2.1, "tokens_per_sec": 9000.5, "tokens": 60000, "elapsed_s": 7.1}`,
		"epoch,step,tokens_per_sec,tokens,elapsed_s\n1,100,15200.5,409600,27.1\n",
		"clients,total_tps,read_tps,avg_latency_ms\n8,912.1,700.0,8.7\n",
		"model,input_size,latency_ms,throughput\nresnet,224,4.1,243.9\n",
		"model,speed,time_s\nhatchback,210,8.5\n",
		"msg=parsed input_size=2048 output_size=512 duration_ms=12 run=4",
		"msg=query model=User depth=3 duration_ms=4",
		"msg=gc gen_size=4000 gen_count=3 gen_time_ms=10 iteration=2",
		"progress: 5.0 s, 901.2 tps, lat 11.05 ms stddev 7.2, 0 failed",
	} {
		table := logtest.Read(t, log)
		if table.Count(record.Request)+table.Count(record.Summary)+len(table.Problems) > 0 {
			t.Errorf("%q gave %v and\n%s", log, table.Problems, logtest.JSONL(record.All(table)))
		}
	}
}

func TestLinesAreNotTakenForATablesRows(t *testing.T) {
	for log, rows := range map[string]int{
		"check pass; user unknown\n" + strings.Repeat("link from 192.0.2.1 () at Fri Jul 25 21:09:47 2005\n", 4):                                                                                       0,
		strings.Repeat("[10.30 16:49:06] a.exe - example.org:80 close, 0 bytes sent, 12 bytes, lifetime 00:02\n[10.30 16:49:07] a.exe - example.org:80 close, 5 bytes, 12 bytes, lifetime 00:02\n", 3): 0,
		"Device   tps   read\nsda     12.5  102.5\nsdb     88.5  900.5\n\nVolume  Size  Used  Type\nthe-root-volume 50 20\n":                                                                           2,
	} {
		vocabtest.Expect(t, logtest.Read(t, log), counts{"format=table": rows})
	}
}
