package serving_test

import (
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
)

const (
	window   = "INFO 03-03 10:00:10 [loggers.py:1] Engine 000: Avg prompt throughput: 0.0 tokens/s, Avg generation throughput: 60.0 tokens/s, Running: 1 reqs\n"
	decoding = "[2026-03-03 10:00:00 TP0] Decode batch, #running-req: 1, token usage: 0.11, cuda graph: True, gen throughput (token/s): 160.00, #queue-req: 0\n"
)

func access(path, status string) string {
	return `INFO:     192.0.2.10:51120 - "POST ` + path + ` HTTP/1.1" ` + status + "\n"
}

func TestAccessLinesAreRequests(t *testing.T) {
	log := access("/v1/completions", "200 OK") + window + access("/v1/chat/completions", "500 Internal Server Error") + access("/v1/embeddings", "200 OK")
	expect(t, log, record.Request, "status=ok, client=192.0.2.10, route=/v1/completions", "status=failed, http_status=500, time_s=0")
}

func TestSGLangsOwnFirstRequestIsAWarmUp(t *testing.T) {
	log := "[2026-03-03 10:00:00] max_total_num_tokens=1000, context_len=100\n[2026-03-03 10:00:01] INFO:     Application startup complete.\n" +
		"[2026-03-03 10:00:02] " + access("/generate", "200 OK") + "[2026-03-03 10:00:09] " + access("/generate", "200 OK")
	expect(t, log, record.Request, "role=warmup", "role=measured")
}

func TestRanks(t *testing.T) {
	expect(t, window, record.Interval, "!instance")
	expect(t, window+strings.Replace(window, "Engine 000", "Engine 001", 1), record.Interval, "instance=DP0", "instance=DP1")
	ranked := func(ranks string) string { return strings.Replace(decoding, "TP0", ranks, 1) }
	expect(t, ranked("DP0 TP0")+ranked("DP1 TP1"), record.Interval, "instance=DP0", "instance=DP1")
	expect(t, ranked("PP0 TP0")+ranked("PP1 TP0"), record.Interval, "!instance")
}

func TestSGLangLinesWithinASecond(t *testing.T) {
	expect(t, decoding+decoding, record.Interval, "window_s=0.25", "window_s=0.25")
}

func TestSGLangsStatePool(t *testing.T) {
	withPool := func(usage string) string {
		return strings.Replace(decoding, "cuda graph", "mamba usage: "+usage+", cuda graph", 1)
	}
	log := withPool("0.94") + withPool("0.95") + withPool("0.99")
	expect(t, log, record.Interval, "kv_usage=0.94", "kv_usage=0.95", "kv_usage=0.99")
	expect(t, log, record.Event, "topic=state-pool-full, line=2")
}

func TestSGLangsRequestLog(t *testing.T) {
	log := sample(t, "synthetic-sglang-requests.log") + "[2026-08-03 11:00:16] " + access("/generate", "200 OK")
	expect(t, log, record.Request, "request=aa01, output_tokens=100", "request=bb02, context_tokens=8000, prompt_tokens=7900, queue_s=3, total_s=6")
}

func TestSGLangsRequestLogAsJSON(t *testing.T) {
	finished := func(reason string) string {
		return `[2026-03-03 10:00:05] {"timestamp": "2026-03-03T10:00:05.2", "event": "request.finished", "rid": "ab", "out": {"meta_info": ` +
			`{"finish_reason": {"type": "` + reason + `"}, "prompt_tokens": 100, "cached_tokens": 40, "completion_tokens": 50, "e2e_latency": 2.5}}}` + "\n"
	}
	expect(t, decoding+finished("stop")+finished("abort"), record.Request, "format=sglang, request=ab, prompt_tokens=60, total_s=2.5, status=ok", "status=cancelled")
}

func TestSGLangsDecodeSpeedCountsOnlyForAStream(t *testing.T) {
	finished := func(stream string) string {
		return "[2026-03-03 10:00:05] Finish: obj=GenerateReqInput(rid='ab', stream=" + stream + "), out={'meta_info': {'id': 'ab', 'completion_tokens': 100, 'decode_throughput': 80.0}}\n"
	}
	expect(t, decoding+finished("True")+finished("False"), record.Request, "decode_tps=80", "output_tokens=100, !decode_tps")
}

func TestVLLMsRustFrontend(t *testing.T) {
	expect(t, "INFO 11-09 14:02:07 [log_stats.rs:273] Avg prompt tput: 410.0 toks/s, Avg generation tput: 1200.0 toks/s, Reqs Running: 30, Waiting: 20, GPU KV cache used: 99.2%\n",
		record.Interval, "input_throughput=410, output_throughput=1200, running=30, waiting=20, kv_usage=0.992")
}

func TestVLLMsOfflineBar(t *testing.T) {
	bar := func(done, speed string) string {
		return "Processed prompts: 100%|███| " + done + "/64 [00:08<00:00,  7.71it/s, est. speed input: 1542.33 toks/s, output: " + speed + " toks/s]"
	}
	call := bar("0", "0.00") + "\r" + bar("10", "500.00") + "\r" + bar("64", "1973.80") + "\r" + bar("64", "1973.80") + "\n"
	const want = "runs=64, input_throughput=1542.33, output_throughput=1973.8, !prefill_tps"
	expect(t, call+call, record.Summary, want, want)
	expect(t, strings.ReplaceAll(call, "\r", "\n"), record.Summary, want)
}

func TestARefusalCountsTheReplyAskedFor(t *testing.T) {
	const refusal = "ERROR 03-03 10:00:11 [serving.py:1] ValueError: "
	const want = "topic=context-overflow, needed=9000, limit=8192, output_tokens=4000"
	for _, message := range []string{
		"This model's maximum context length is 8192 tokens. However, you requested 4000 output tokens and your prompt contains at least 5000 input tokens, for a total of at least 9000 tokens.",
		"This model's maximum context length is 8192 tokens. However, you requested 9000 tokens (5000 in the messages, 4000 in the completion).",
		"'max_tokens' is too large: 4000. This model's maximum context length is 8192 tokens and your request has 5000 input tokens.",
	} {
		expect(t, window+refusal+message+"\n", record.Event, want)
	}
}

func TestAChangeOfWordingIsReported(t *testing.T) {
	log := window + "INFO 03-03 10:00:20 [loggers.py:1] Engine 000: Avg prompt rate: 0.0 tokens/s\n"
	if problems := logtest.Read(t, log).Problems; len(problems) != 1 || problems[0].Line != 2 {
		t.Errorf("the problems are %v", problems)
	}
}

func TestStartUpStepsAndWhatWasPasted(t *testing.T) {
	expectSetups(t, "GPU 0,1: Example GPU\nNCCL_P2P_DISABLE=1 python -m sglang.launch_server --model acme/heron --tp 2\n"+
		"[2026-02-10 12:00:05 TP0] Load weight begin. avail mem=22.00 GB\n[2026-02-10 12:00:32 TP0] Capture cuda graph begin. avail mem=7.40 GB\n",
		"Step=capturing CUDA graphs; StepLine=4; Model=heron; --tp-size=2!; --NCCL_P2P_DISABLE=1!; Device=2 × Example GPU; "+
			"Devices=GPU0 (Example GPU)  22528/0 MiB, GPU1 (Example GPU)  0/0 MiB")
}

func TestTabbysNumberedLines(t *testing.T) {
	log := sample(t, "synthetic-tabby-numbered.log")
	want := []string{
		"request=4, output_tokens=1196, decode_tps=55.7, prefill_tps=475, cached_tokens=0, ttft_s=11.4, total_s=32.9, draft_accepted=141, draft_tokens=165",
		"prompt_tokens=68, cached_tokens=6632, prefill_s=0.31, queue_s=4.2",
	}
	expect(t, log, record.Request, want...)
	expect(t, strings.ReplaceAll(log, "tokens, ", "tokens,\n        "), record.Request, want...)
}

func TestTGI(t *testing.T) {
	log := sample(t, "synthetic-tgi.log")
	expect(t, log, record.Request, "total_s=4.5, queue_s=0.4997, output_tokens=100, overall_tps=25, !decode_tps", "status=failed")
	expect(t, log, record.Event, "topic=slow-path", "topic=load, load_s=18.2", "topic=context-overflow, needed=5000, limit=4096")
	expectSetups(t, log, "Engine=tgi; Model=heron-9b; TensorParallel=2; Step=ready; --max-concurrent-requests=128; --api-key=")
}
