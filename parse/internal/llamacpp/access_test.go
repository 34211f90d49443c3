package llamacpp_test

import (
	"strings"
	"testing"
)

const (
	launched = "slot launch_slot_: id  0 | task 5 | processing task\n"
	finished = "slot print_timing: id  0 | task 5 | prompt eval time = 1000.00 ms / 500 tokens (2.00 ms per token, 500.00 tokens per second)\n" +
		"slot print_timing: id  0 | task 5 | eval time = 4000.00 ms / 160 tokens (25.00 ms per token, 40.00 tokens per second)\n" +
		"slot print_timing: id  0 | task 5 | total time = 5000.00 ms / 660 tokens\n" +
		"slot      release: id  0 | task 5 | stop processing: n_tokens = 659, truncated = 0\n"
	answered = "srv  log_server_r: done request: POST /v1/chat/completions 192.0.2.9 200\n"
)

func TestAnAccessLineJoinsItsTask(t *testing.T) {
	refused := strings.Replace(answered, " 200", " 400", 1)
	next := strings.Replace(launched, "task 5", "task 9", 1)
	const proxied = `[INFO] Request 192.0.2.1 "POST /v1/chat/completions HTTP/1.1" 200 781 "curl" 17.5s` + "\n"
	joined := counts{"kind=request": 1, "decode_tps=40 client=192.0.2.9 http_status=200 status=ok": 1}
	pastes{
		"after the timings":    {launched + finished + answered, joined},
		"as the stream begins": {launched + answered + finished, joined},
		"after the next start": {launched + finished + next + answered, counts{"kind=request": 2, "request=5 client=192.0.2.9": 1}},
		"a refusal with no task": {
			launched + finished + refused,
			counts{"kind=request": 2, "decode_tps=40 status=ok": 1, "status=failed http_status=400 !decode_tps": 1},
		},
		"nothing but access lines": {answered + refused, counts{"kind=request status=ok": 1, "kind=request status=failed": 1}},
		"a proxy's too":            {launched + finished + answered + proxied, counts{"kind=request": 1, "total_s=17.5 other_s=12.5 client=192.0.2.1": 1}},
	}.check(t)
}

func activity(at, path string) string {
	return `{"timestamp":"2026-02-11T` + at + `:00Z","src":"ip:192.0.2.1","req_path":"` + path + `","resp_status_code":200,"duration_ms":7000,` +
		`"tokens":{"input_tokens":9,"output_tokens":200,"prompt_per_second":-1,"tokens_per_second":40}}`
}

func TestNewerShapes(t *testing.T) {
	expectSamples(t, map[string]counts{
		"synthetic-server-jsonl.log":       {"kind=request time_s=9 start_s=5 decode_tps=41.62": 1, "topic=load load_s=2.999": 1},
		"synthetic-server-prompt-diff.log": {"old_text=The+time+is+now+10:+|+41+on+Monday new_text=The+time+is+now+10:+|+44+on+Monday cached_tokens=210": 1},
		"synthetic-web-ui.txt":             {"kind=request": 2, "prefill_tps=60 decode_tps=4 decode_s=50": 1},
		"synthetic-studio-reply.txt":       {"decode_tps=14.2 output_tokens=480 ttft_s=0.65": 1},
		"synthetic-swap-activity.jsonl":    {"decode_tps=40 context_tokens=10000 total_s=7 !draft_tokens": 2, "status=failed !decode_tps": 1},
	})
	const (
		load  = "0.01.000.000 I srv    load_model: loading model 'm.gguf'\n0.02.000.000 I srv    load_model: initializing, n_slots = 4, n_ctx_slot = 4096\n"
		sleep = "0.03.000.000 I srv  llama_server: model loaded\n0.04.000.000 I srv  handle_sleep: server is entering sleeping state\n" +
			"1.00.000.000 I srv  handle_sleep: server is exiting sleeping state\n"
		separate = "main: n_kv_max = 16384, n_batch = 2048, n_ubatch = 512, is_pp_shared = 0, is_tg_separate = 1\n" +
			"| PP | TG | B | N_KV | T_PP s | S_PP t/s | T_TG s | S_TG t/s | T s | S t/s |\n|-|-|-|-|-|-|-|-|-|-|\n" +
			"| 512 | 128 | 8 | 5120 | 2.048 | 2000.00 | 12.800 | 80.00 | 14.848 | 344.83 |\n"
		header = "2026-08-03 15:00:19 [DEBUG]\n"
	)
	pastes{
		"waking from sleep": {load + sleep + strings.ReplaceAll(load, "0.0", "1.0"), counts{"topic=load": 2, "topic=unload": 1}},
		"a page of activity, newest first": {
			`{"data":[` + activity("09:01", "/v1/embeddings") + "," + activity("09:00", "/v1/completions") + `],"page":1}`,
			counts{"kind=request": 1, "kind=request time_s=0 client=192.0.2.1 decode_tps=40": 1},
		},
		"a router's child as JSON": {
			`{"type":"log","time":9,"level":"none","msg":"[54000] {\"type\":\"log\",\"time\":2000000,\"level\":\"info\",\"msg\":\"` + strings.TrimSpace(launched) + `\\n\"}\n"}` + "\n",
			counts{"kind=request request=5 time_s=2 port=54000": 1},
		},
		"another program's JSON": {`{"type":"log","time":1710449920100,"level":"info","msg":"started"}` + "\n", counts{"format=llama-server": 0, "format=json": 1}},
		"the web page's figures, copied badly": {
			"Tokens: 10\n**- Time: 500 ms\nSpeed: 20.0 t/s**\nGeneration\n- Tokens: 30\n- Speed: 3.0 t/s\n", counts{"kind=request": 1, "prefill_tps=20 decode_tps=3": 1},
		},
		"decoding in turn":      {separate, counts{"decode_tps=80 concurrency=1": 1}},
		"a reply's parts apart": {"14,20 tok/sec\n\n•\n\n480 tokens\n\n•\n\n0,65s to first token\n", counts{"decode_tps=14.2 ttft_s=0.65": 1}},
		"a clock on its own line": {
			header + " 0.10.000.000 I " + launched + header + " 0.19.100.000\n" + header + " I slot print_timing: id  0 | task 5 | n_decoded = 360, tg = 40.00 t/s\n",
			counts{"kind=progress time_s=19.1": 1},
		},
	}.check(t)
}
