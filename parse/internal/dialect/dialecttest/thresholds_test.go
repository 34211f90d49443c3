package dialecttest

import (
	"fmt"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
)

// Each log is read with a value on either side of a threshold, and only the first gives records that hold the text.
func TestThresholds(t *testing.T) {
	const (
		serve  = "Successful requests: 10\nTotal generated tokens: 1000\n"
		benchy = "| model | test | t/s | ttfr (ms) | e2e_ttft (ms) |\n|-|-|-|-|-|\n"
		launch = " I slot launch_slot_: id  0 | task 1 | processing task\n"
	)
	for name, c := range map[string]struct{ log, with, without, text string }{
		"the speed of one token":       {"[ Prompt: 20.0 t/s | Generation: %s t/s ]\n", "100000.0", "99999.9", "set_aside"},
		"a sweep's row with no header": {"n_kv_max = 512\n| 512 | 100 | 0 | 1.000 | 512.00 | 10.000 | %s |\n", "10.19", "10.21", "decode_tps"},
		"a clock cut at its start":     {"0.01.000.000" + launch + "%s.000.000 I srv  update_slots: all slots are idle\n", "10.00", "10.01", "start_s"},
		"an early first chunk":         {benchy + "| m | pp512 | 100.00 ± 1.00 | %s ± 1.00 | 1000.00 ± 1.00 |\n", "499.00", "500.00", "doubtful"},
		"replies with little text":     {serve + "Total generated tokens (retokenized): %s\nMean TTFT (ms): 100.00\n", "499", "500", "doubtful"},
		"replies that came whole":      {serve + "Mean TTFT (ms): 100.00\nMean TPOT (ms): %s\n", "0.09", "0.10", "came whole"},
		"a full pool of states":        {"[2026-01-08 20:17:32] Decode batch. #running-req: 4, mamba usage: %s, gen throughput (token/s): 90.00, #queue-req: 0\n", "0.95", "0.94", "state-pool"},
	} {
		t.Run(name, func(t *testing.T) {
			for value, want := range map[string]bool{c.with: true, c.without: false} {
				records := string(logtest.JSONL(logtest.Rows(t, fmt.Sprintf(c.log, value))))
				if got := strings.Contains(records, c.text); got != want {
					t.Errorf("with %s, holding %s is %v:\n%s", value, c.text, got, records)
				}
			}
		})
	}
}
