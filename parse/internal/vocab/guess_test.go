package vocab_test

import (
	"slices"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
	"tokscope/parse"
	"tokscope/parse/internal/celltest"
)

func TestGuesses(t *testing.T) {
	for name, c := range map[string]struct{ log, fields, want string }{
		"prompts that begin like labels": {"prompt,decode_tps\nAverage rainfall in Spain,20\nWarm up exercises,21\nError: no module,22\nAverage,21\n",
			"kind,role,status", "request,measured,ok; request,measured,ok; request,measured,ok; summary,,"},
		"zero for not measured":          {"ttft_ms=0 decode_tps=50 temp_c=0 power_w=18", "ttft_s,temp_c,power_w", ",,18"},
		"an idle sensor":                 {"power_w=0 clock_mhz=0 temp_c=40", "kind,clock_mhz", "sample,0"},
		"a small first time":             {"ttft,decode_tps\n1.9,50\n240.5,50\n255,50\n", "ttft_s", "0.0019; 0.2405; 0.255"},
		"a time of either unit":          {"ttft,decode_tps\n1.9,50\n40,50\n99,50\n", "ttft_s", "; ; "},
		"a long prompt's bare time":      {"ttft=240 prompt_tokens=4096", "ttft_s", ""},
		"most rows settle a unit":        {"ttft=2.5 total_s=3\nttft=250 total_s=3\nttft=260 total_s=3\n", "ttft_s", "0.0025; 0.25; 0.26"},
		"a stream and its server":        {"tpot_mean=0.02 output_tokens_per_sec=1000 requests_per_sec=5", "tpot_s,output_throughput", "0.02,1000"},
		"a throughput under its streams": {"# concurrency=1\ngen_throughput=50 n=1\n# concurrency=8\ngen_throughput=200 n=1\n", "decode_tps,output_throughput", "50,; ,200"},
		"a total proved by its streams":  {"users,tokens_per_second,tps_per_user,requests_per_second\n4,200,50,1\n8,999,40,2\n", "output_throughput", "200; "},
		"figures after a quoted break":   {"model,question,answer,ttft_s,note\na,why,\"one\ntwo\",1.5,\na,how,\"one\ntwo\",2.5,\n", "ttft_s", "1.5; 2.5"},
		"a latency for each token":       {"latency_ms=20 decode_tps=50 output_tokens=100", "tpot_s,total_s", "0.02,"},
		"a part longer than whole":       {"ttft_s=4 time_s=1.5 decode_tps=9", "ttft_s,total_s", "4,"},
		"tokens that cannot be out":      {"tokens=4000 decode_tps=50 total_s=3", "output_tokens,total_s", ",3"},
		"a speed with prefill in":        {"gen_tps=20 output_tokens=100 ttft_s=3 total_s=5", "decode_tps,overall_tps", ",20"},
		"a speed near enough to decode":  {"gen_tps=20 output_tokens=100 ttft_s=0.25 total_s=5", "decode_tps,overall_tps", "20,"},
		"a part under twice its whole":   {"ttft_s=2.9 time_s=1.5 decode_tps=9", "total_s", "1.5"},
		"a server's step as a stream's":  {"concurrency=32 output_throughput=500 mean_tpot_ms=2", "tpot_s,output_throughput", ",500"},
		"the longest bare seconds":       {"ttft=1.99 decode_tps=9", "ttft_s", "1.99"},
		"too long for bare seconds":      {"ttft=2 decode_tps=9", "ttft_s", ""},
		"the shortest bare milliseconds": {"ttft=100 prompt_tokens=4095", "ttft_s", "0.1"},
		"rows that disagree":             {"ttft,decode_tps\n1.9,50\n240,50\n", "ttft_s", "; "},
		"sums under readings":            {"ts,power_w\n2026-03-02 12:00:00,60\n2026-03-02 12:00:01,70\nTotal,130\nAverage,65\n", "kind,fields.power_w", "sample,60; sample,70; row,130; row,65"},
		"sums under runs":                {"model,run,decode_tps\na,1,40\na,2,50\nTotal,3,90\n", "kind", "request; request; row"},
		"a block with a second part": {"Generation Speed: 17.5 tokens/sec\nCombined Speed: 18 tokens/sec\n\nWorkload Stats:\n  Input Tokens: 165\n  Total Time: 40s\n",
			"decode_tps,output_throughput,total_s", "17.5,,40"},
		"an estimate":        {"new_tokens_est=30 output_tokens=300 gen_tps=30", "output_tokens", "300"},
		"an error code":      {"ttft_s=1 error_code=0\nttft_s=1 error_code=429\nttft_s=1 error_code=ETIMEDOUT\n", "status,http_status", "ok,; failed,429; failed,"},
		"repeats in a label": {"label,model,decode_tps\nsmall_run1,heron-run-1,50\nsmall_run2,heron-run-2,51\n", "label,model,run", "small,heron,1; small,heron,2"},
		"a range":            {"| v | prompt tok/s |\n|---|---|\n| a | 208 – 215 |\n", "prefill_tps,prefill_tps_min,prefill_tps_max", ",208,215"},
		"US dates": {`{"ts": "3/2/2026 09:30:00", "ttft_s": 1}` + "\n" + `{"ts": "3/3/2026 09:30:00", "ttft_s": 1}` + "\n" + `{"ts": "3/14/2026 09:30:00", "ttft_s": 1}` + "\n",
			"time_s", "0; 86400; 1036800"},
		"units in any language": {"Modelo,Energia (J),Potência (W),TDP (W),TTFT (s)\nheron,6000,55,300,0.2\n", "energy_j,power_w", "6000,55"},
		"a column for each GPU": {"ts,gpu0_power_w,gpu1_power_w\n1770000000,300,20\n", "series,power_w,time_s", "GPU 0,300,0; GPU 1,20,0"},
		"a run on two GPUs":     {"decode_tps=9 gpu0_power_w=300 gpu1_power_w=20 gpu0_temp_c=70 gpu1_temp_c=40", "power_w,temp_c", "320,70"},
		"a run's start":         {"start_time,output_tokens,total_s\n2026-08-16T10:00:20,100,10\n2026-08-16T10:00:40,100,5\n", "start_s,time_s", "0,10; 20,25"},
		"a nested reply": {`{"tag": "a", "raw_reply": {"model": "heron", "prompt_eval_count": 8200, "prompt_eval_cached_count": 8000, "prompt_eval_duration": 250000000, ` +
			`"eval_count": 150, "eval_duration": 10000000000}}`, "model,prompt_tokens,prefill_tps,decode_tps", "heron,200,800,15"},
		"a number among the headings": {"0,model,512,decode_tps\n1,heron,7,50\n", "decode_tps", "50"},
		"a colon in a heading":        {"model,decode (tok/s),time: s\nm,50,2\nm,51,2\n", "decode_tps", "50; 51"},
		"a quoted cell of many lines": {"prompt,model,decode_tps\n\"" + strings.Repeat("a line\n", 30) + "\",m,50\nhi,m,51\n", "decode_tps", "50; 51"},
		"thousands of columns":        {"decode_tps" + strings.Repeat(",x", 2500) + "\n50" + strings.Repeat(",1", 2500) + "\n", "decode_tps", "50"},
		"a bug report's description":  {"Model: heron\nContext: 32768\nSpeed: 4.5 tok/s\nVRAM: 78 GB\n\nmax_seconds: 50\nprompt_tokens: 256\noutput_tokens: 9\n", "kind,model", "row,; row,"},
		"lscpu":                       {"CPU family: 6\nModel: 106\nStepping: 6\nCPU max MHz: 3400.0\nBogoMIPS: 5200.00\n", "kind,model", "row,"},
		"a processor's model":         {"Model: 106\n\nttft=1s decode_tps=9\n", "model,decode_tps", ",; ,9"},

		"journald":          {`{"__REALTIME_TIMESTAMP": "1773921600000000", "PRIORITY": "2", "MESSAGE": "db gone"}`, "level,time,message", "error,1773921600,db gone"},
		"an event's trace":  {`{"event": "charge_failed", "level": "error", "exception": "Traceback (most recent call last):\n  File \"p.py\"\nKeyError: 'c'"}`, "message,cause", "charge_failed,KeyError: 'c'"},
		"an inferred level": {`{"msg": "disk failed"}` + "\n" + `{"msg": "0 failed"}`, "level,level_source", "error,inferred; ,"},
		"a JSON web log": {`{"level": "info", "req": {"method": "GET", "url": "/api/users/17?x=1", "remoteAddress": "192.0.2.1"}, "res": {"statusCode": 503}, "responseTime": 12}`,
			"level,route,http_status,client,duration_s", "error,/api/users/:id,503,192.0.2.1,0.012"},
		"Caddy": {`{"level":"info","msg":"handled request","request":{"remote_ip":"192.0.2.1","method":"GET","uri":"/a"},"duration":0.25,"status":200}`, "route,duration_s", "/a,0.25"},
		"IIS": {"#Fields: date time cs-method cs-uri-stem c-ip sc-status time-taken\n2026-03-19 12:00:00 GET /a/1 192.0.2.1 404 31\n2026-03-19 12:00:01 GET /a/2 192.0.2.1 500 46\n",
			"level,route,duration_s", "info,/a/:id,0.031; error,/a/:id,0.046"},
	} {
		if got := celltest.Cells(logtest.Rows(t, c.log), c.fields); got != c.want {
			t.Errorf("%s: %s are %q, want %q", name, c.fields, got, c.want)
		}
	}
}

func TestAGivenMeaningAssumesNoUnitAndStays(t *testing.T) {
	const log = "a,lag,note,size\n1,250,fans on,8\n2,260,fans off,8\n"
	for _, c := range []struct {
		name, meaning, value string
		doubt                record.Doubt
	}{
		{"lag", "ttft_s", "; ", record.WhichUnit},
		{"lag", "ttft_s:ms", "0.25; 0.26", ""},
		{"lag", "power_w", "250; 260", ""},
		{"lag", "output_throughput", "250; 260", ""},
		{"a", "total_s", "1; 2", ""},
		{"size", "memory_bytes", "; ", record.WhichUnit},
		{"note", "decode_tps", "; ", record.Unused},
	} {
		table := logtest.ReadAs(t, "test.log", log, parse.Options{Meanings: map[string]string{c.name: c.meaning}})
		field, _, _ := strings.Cut(c.meaning, ":")
		m := table.Meanings[slices.IndexFunc(table.Meanings, func(m record.Meaning) bool { return m.Name == c.name })]
		if got := celltest.Cells(record.All(table), field); got != c.value || m.Field != field || m.Doubt != c.doubt || (len(table.Problems) > 0) != (c.doubt != "") {
			t.Errorf("%s=%s gave %q, %+v and %v", c.name, c.meaning, got, m, table.Problems)
		}
	}
}
