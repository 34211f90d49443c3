package activity

import (
	"fmt"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/sweeptest"
	"tokscope/internal/model/record"
)

func TestNow(t *testing.T) {
	const (
		done = `0.01.000.000 I slot launch_slot_: id  0 | task 0 | processing task, is_child = 0
0.09.000.000 I slot print_timing: id  0 | task 0 | prompt eval time =    4000.00 ms /  4000 tokens (    1.00 ms per token,  1000.00 tokens per second)
0.09.000.000 I slot print_timing: id  0 | task 0 |        eval time =    4000.00 ms /   100 tokens (   40.00 ms per token,    25.00 tokens per second)
0.09.000.000 I slot print_timing: id  0 | task 0 |       total time =    8000.00 ms /  4100 tokens
0.09.000.000 I slot      release: id  0 | task 0 | stop processing: n_tokens = 4099, truncated = 0
`
		begun = `0.10.000.000 I slot get_availabl: id  0 | task -1 | selected slot by LCP similarity, sim_best = 0.300 (> 0.100 thold), f_keep = %.3f
0.10.000.000 I slot launch_slot_: id  0 | task 9 | processing task, is_child = 0
`
		prefill = "0.14.000.000 I slot print_timing: id  0 | task 9 | prompt processing, n_tokens =   4000, progress = 0.20, t =   4.00 s / 1000.00 tokens per second\n"
		decode  = "0.40.000.000 I slot print_timing: id  0 | task 9 | n_decoded =    100, tg =  23.80 t/s\n"
		window  = "INFO 03-09 10:00:00 [loggers.py:259] Engine 000: Avg prompt throughput: 0.0 tokens/s, Avg generation throughput: 300.0 tokens/s, " +
			"Running: %d reqs, Waiting: %d reqs, GPU KV cache usage: 20.0%%\n"
	)
	unchanged := done + fmt.Sprintf(begun, 0.976)
	for _, c := range []struct {
		log     string
		silentS float64
		want    string
		busy    bool
	}{
		{done, 60, "idle; the last reply came at 25.0 tok/s", false},
		{unchanged, 14, "working on a request", true},
		{unchanged, 15, "working on a request · nothing printed for 15 s", true},
		{done + fmt.Sprintf(begun, 0.25), 0, "working on a request; the prompt changed near token 1,025", true},
		{unchanged + prefill, 0, "prefill: 4,000 tokens, 20% of the prompt, about 16 s left", true},
		{unchanged + prefill + decode, 0, "decode: 100 tokens at 23.8 tok/s", true},
		{fmt.Sprintf(window, 6, 2), 0, "6 requests running, 2 waiting; 300.0 tok/s in all; KV cache 20% full", true},
		{fmt.Sprintf(window, 0, 0), 0, "idle", false},
		{"run=1 decode_tps=40\n", 0, "", false},
	} {
		table := logtest.Read(t, c.log)
		table.Growing, table.SilentS = true, c.silentS
		if got, busy := Now(table); got != c.want || busy != c.busy {
			t.Errorf("got %q, busy %v; want %q, busy %v", got, busy, c.want, c.busy)
		}
	}
}

func TestThresholds(t *testing.T) {
	check := logtest.Boundaries(t)
	says := func(phrase string, records ...string) bool {
		for i := range records {
			records[i] = "format=llama-server " + records[i]
		}
		table := sweeptest.Table("a.log", records...)
		table.Growing, table.Formats = true, []record.Claim{{Traits: record.Traits{Class: record.Server}}}
		doing, _ := Now(table)
		return strings.Contains(doing, phrase)
	}
	const open = "status=unfinished request=2 context_tokens=1000"
	check("requests that are only counted", 3, 4, func(x float64) bool { return says("more", logtest.Lines(x, "status=unfinished request=# slot=#")...) })
	check("a prompt that tells the speed", 255, 256, func(x float64) bool {
		return says("about 10 s left", fmt.Sprint("request=1 prefill_tps=100 prompt_tokens=", x), open)
	})
	check("a speed that leaves a second", 1001, 1000, func(x float64) bool {
		return says("left", fmt.Sprint("request=1 prompt_tokens=500 prefill_tps=", x), open)
	})
	check("a change in the prompt", 980, 979, func(x float64) bool {
		return says("the prompt changed", "request=1 context_tokens=1000", fmt.Sprint(open, " matched_tokens=", x))
	})
}
