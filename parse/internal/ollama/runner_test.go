package ollama_test

import (
	"slices"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect/dialecttest"
)

func TestCachedTokensAreNotComputed(t *testing.T) {
	const want = "prompt_tokens=200, cached_tokens=8000, context_tokens=8200, prefill_tps=800"
	expect(t, `{"model":"m","created_at":"2026-10-01T10:00:00Z","done":true,"prompt_eval_count":8200,"prompt_eval_cached_count":8000,"prompt_eval_duration":250000000}`,
		record.Request, want)
	expect(t, "prompt eval count: 8200 token(s)\nprompt eval cached: 8000 token(s)\nprompt eval duration: 250ms\n", record.Request, want)
}

func TestAnAccessLineAndATimingBlockAreOneRequest(t *testing.T) {
	log := sample(t, "synthetic-with-llama-server.log")
	expect(t, log, record.Request,
		"format=ollama-server, total_s=25, load_s=20, decode_tps=40, time_s=85, client=127.0.0.1",
		"total_s=2.6, output_tokens=80, other_s=0.1", "total_s=3.9", "status=failed, http_status=500, !decode_tps")
	if formats := logtest.Read(t, log).Formats; formats[0].Format != "ollama-server" {
		t.Errorf("the log is taken for %v", formats)
	}
}

func TestAClientThatLeftCancelsItsRequest(t *testing.T) {
	const (
		aborted = `time=2026-11-09T14:03:37.120Z level=INFO source=llama_server.go:1 msg="aborting chat request due to client closing the connection"` + "\n"
		failed  = `[GIN] 2026/11/09 - 14:03:37 | 500 | 1m0s | ::1 | POST     "/api/chat"` + "\n"
		started = "slot launch_slot_: id  0 | task 7 | processing task\n"
		stopped = "srv          stop: cancel task, id_task = 7\n"
	)
	expect(t, aborted+failed+failed, record.Request, "status=cancelled, total_s=60", "status=failed")
	expect(t, aborted+aborted+failed+failed+failed, record.Request, "status=cancelled", "status=cancelled", "status=failed")
	expect(t, started+failed+stopped, record.Request, "status=cancelled, request=7, total_s=60")
	expect(t, started+strings.Replace(failed, "1m0s", "200µs", 1)+stopped, record.Request, "status=failed, !request", "status=cancelled")
}

func TestALoadWithinTheServersOwnProcess(t *testing.T) {
	expect(t, `time=2024-04-02T15:00:00.000Z level=INFO source=dyn_ext_server.go:1 msg="Initializing llama server"
time=2024-04-02T15:00:03.000Z level=INFO source=dyn_ext_server.go:2 msg="Starting llama main loop"
[GIN] 2024/04/02 - 15:00:05 | 200 | 5s | ::1 | POST     "/api/chat"
`, record.Request, "total_s=5, load_s=3")
}

func TestMLXRunner(t *testing.T) {
	log := sample(t, "synthetic-mlx-runner.log")
	expect(t, log, record.Request, "total_s=62, load_s=11, prefill_s=40, prefill_tps=500, matched_tokens=19000, cached_tokens=0, draft_rate=0.05, model=qwen3.5:35b-nvfp4")
	lines := strings.SplitAfter(log, "\n")
	expect(t, strings.Join(slices.Concat(lines[:7], lines[9:10], lines[7:9]), ""), record.Request, "total_s=62, draft_rate=0.05, status=ok")
	expect(t, log, record.Progress, "prefill_tps=512", "prompt_tokens=19999")
	expect(t, log, record.Event, "topic=memory-tight, limit=22902913106", "topic=load", "topic=unload")
}

func TestALoadThatDoesNotEnd(t *testing.T) {
	log, _, _ := strings.Cut(sample(t, "synthetic-with-llama-server.log"), "load_tensors")
	dialecttest.ExpectSetups(t, log, "Step=loading the weights; --ctx-size=4096")
}
