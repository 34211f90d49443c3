package usage_test

import (
	"fmt"
	"strings"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/usage"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/sweeptest"
)

func jsonl(t *testing.T, data *dataset.Dataset, by ...string) string {
	t.Helper()
	report, err := usage.NewReport(data, by)
	if err != nil {
		t.Fatal(err)
	}
	return string(report.AppendJSONL(nil))
}

// twoHours is busy for the last ten minutes of 10:00 with 4 requests, and for twenty minutes of 11:00 with 8, the last five with a queue.
func twoHours() string {
	var b strings.Builder
	for tick := 6; tick < 720; tick++ {
		minute := tick / 6
		running, waiting := 0, 0
		switch {
		case minute >= 50 && minute < 60:
			running = 4
		case minute >= 75 && minute < 80:
			running, waiting = 16, 3
		case minute >= 60 && minute < 80:
			running = 8
		}
		fmt.Fprintf(&b, "INFO 03-09 %02d:%02d:%02d [loggers.py:259] Engine 000: Avg prompt throughput: 0.0 tokens/s, Avg generation throughput: %d.0 tokens/s, "+
			"Running: %d reqs, Waiting: %d reqs, GPU KV cache usage: %d.0%%, Prefix cache hit rate: 0.0%%\n", 10+minute/60, minute%60, 10*(tick%6), 10*running, running, waiting, running)
		if running == 4 && tick%6 == 0 {
			fmt.Fprintf(&b, "INFO:     192.0.2.%d:50120 - \"POST /v1/chat/completions HTTP/1.1\" %s\n", minute%2, []string{"200 OK", "500 Internal Server Error"}[minute%2])
		}
	}
	return b.String()
}

func TestUsageByHourAndClient(t *testing.T) {
	data := dataset.Of(logtest.Rows(t, twoHours()))
	for by, want := range map[string][]string{
		"hour": {
			`{"key":{"hour":"03-09 10:00"},"requests":10,"failed":5,"prompt_tokens":0,"output_tokens":24000,"busy_s":600,`,
			`{"key":{"hour":"03-09 11:00"},"prompt_tokens":0,"output_tokens":120000,"busy_s":1200,`,
			`"output_throughput":100,"running_max":16,"waiting_max":3,"kv_usage_max":0.16}`,
		},
		"client": {`{"key":{"client":"192.0.2.0"},"requests":5,"failed":0}` + "\n" + `{"key":{"client":"192.0.2.1"},"requests":5,"failed":5}`},
	} {
		for _, part := range want {
			if got := jsonl(t, data, by); !strings.Contains(got, part) {
				t.Errorf("by %s: no %s in\n%s", by, part, got)
			}
		}
	}
	want := "In all, 10 requests (5 failed), 0 prompt tokens and 144,000 output tokens. Busy for 30 min, 25.2% of the time. " +
		"Queueing began at 16 running requests. The busiest hour, 03-09 11:00, ran 10.0 on average, 63% of that."
	if got := usage.Section(data).Text; got != want {
		t.Errorf("got %q", got)
	}
	if _, err := usage.NewReport(data, []string{"colour"}); err == nil {
		t.Error("an unknown field is accepted")
	}
}

func TestOverlappingRequestsAreBusyOnce(t *testing.T) {
	rows := sweeptest.Rows("format=llama-server time_s=10 total_s=10 output_tokens=100", "format=llama-server time_s=15 total_s=10 output_tokens=200",
		"format=llama-server time_s=60 total_s=5 output_tokens=100", "format=llama-server role=warmup time_s=70 total_s=5 output_tokens=100")
	want := `{"key":{},"requests":3,"failed":0,"output_tokens":400,"busy_s":20,"busy_share":0.3333333333333333,"output_throughput":20}` + "\n"
	if got := jsonl(t, dataset.Of(rows)); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAWindowOfPrefillIsBusy(t *testing.T) {
	rows := sweeptest.Rows("kind=interval time_s=10 input_throughput=3000 output_throughput=0 running=1", "kind=interval time_s=20 input_throughput=0 output_throughput=0 running=1",
		"kind=interval time_s=30 input_throughput=0 output_throughput=45 running=1", "kind=interval time_s=40 input_throughput=0 output_throughput=0 running=0")
	if got := jsonl(t, dataset.Of(rows)); !strings.Contains(got, `"prompt_tokens":30000,"output_tokens":450,"busy_s":30,`) {
		t.Errorf("got %s", got)
	}
}

func TestTheWindowAfterAPauseIsBusyOnlyAtItsEnd(t *testing.T) {
	for _, c := range []struct {
		seconds, tps float64
		busy         string
	}{{8, 4, "7.6"}, {7, 4, "13"}, {8, 5, "14"}} {
		var lines []string
		for _, w := range [][3]float64{{2, 2, 20}, {2 + c.seconds, c.seconds, c.tps}, {4 + c.seconds, 2, 20}, {6 + c.seconds, 2, 20}} {
			lines = append(lines, fmt.Sprintf("kind=interval time_s=%v window_s=%v output_throughput=%v", w[0], w[1], w[2]))
		}
		if got := jsonl(t, dataset.Of(sweeptest.Rows(lines...))); !strings.Contains(got, `"busy_s":`+c.busy+",") {
			t.Errorf("%v s at %v tok/s: got %s", c.seconds, c.tps, got)
		}
	}
}

func TestAPrefillBatchAfterAPauseIsShort(t *testing.T) {
	rows := sweeptest.Rows("kind=interval time_s=5 output_throughput=20", "kind=interval time_s=10 output_throughput=20",
		"kind=interval time_s=1000 window_s=995 prompt_tokens=47")
	if got := jsonl(t, dataset.Of(rows)); !strings.Contains(got, `"prompt_tokens":47,"output_tokens":200,"busy_s":15,`) {
		t.Errorf("got %s", got)
	}
}
