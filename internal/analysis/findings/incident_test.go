package findings_test

import (
	"fmt"
	"strings"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/findings"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/doc"
)

// logWithQueue is half an hour of vLLM, in which requests from one client wait from 14:18 on, for some windows of 10 s.
func logWithQueue(windows int) string {
	var log strings.Builder
	for i := range 180 {
		waiting, client := 0, i%5
		if i >= 108 && i < 108+windows {
			waiting, client = 30, 77
		}
		fmt.Fprintf(&log, "INFO 03-19 14:%02d:%02d [loggers.py:1] Engine 000: Avg prompt throughput: 900.0 tokens/s, Avg generation throughput: 400.0 tokens/s, "+
			"Running: 20 reqs, Waiting: %d reqs, GPU KV cache usage: 30.0%%\n", i/6, i%6*10, waiting)
		fmt.Fprintf(&log, "INFO:     192.0.2.%d:40000 - \"POST /v1/completions HTTP/1.1\" 200 OK\n", client)
	}
	return log.String()
}

func TestIncidentSaysWhenAndWhat(t *testing.T) {
	for windows, want := range map[int]string{
		0:  "",
		12: "warning: Requests queued from 14:18:00 to 14:19:50",
		13: "problem: Requests queued from 14:18:00 to 14:20:00",
	} {
		got := ""
		for _, f := range findings.Judge(dataset.Of(logtest.Rows(t, logWithQueue(windows)))) {
			if f.ID != doc.IDIncident {
				continue
			}
			got = string(f.Severity) + ": " + f.Title
			if f.Values[doc.ValueFromS] != 1080 || !strings.Contains(f.Detail, "all requests from 192.0.2.77") {
				t.Errorf("got %+v", f)
			}
		}
		if got != want {
			t.Errorf("%d windows: got %q, want %q", windows, got, want)
		}
	}
}

func TestALoadTestsQueueIsNoIncident(t *testing.T) {
	log := logWithQueue(13) + logtest.Sample(t, "loadtest/synthetic-serve.txt")
	if found := withID(judge(logtest.Rows(t, log)), doc.IDIncident); len(found) > 0 {
		t.Errorf("got %+v", found)
	}
}
