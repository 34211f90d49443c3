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

func TestErrorsOfAnOrdinaryLog(t *testing.T) {
	const (
		fine   = "2026-01-02 03:00:00 INFO fine\n"
		failed = "2026-01-02 03:00:01 ERROR job %d failed\nTraceback (most recent call last):\n  File \"a.py\", line 1, in f\n%s\n"
		access = "192.0.2.1 - - [02/Jan/2026:03:00:00 +0000] \"GET /users/%d HTTP/1.1\" %d 9\n"
	)
	for name, c := range map[string]struct{ log, want string }{
		"told apart by cause": {
			fine + fmt.Sprintf(failed, 1, "OSError: full") + fmt.Sprintf(failed, 2, "KeyError: 'a'") + fmt.Sprintf(failed, 3, "KeyError: 'a'"),
			"errors problem 9: “job 2 failed” was logged twice, caused by KeyError\nerrors problem 5: “job 1 failed” was logged once, caused by OSError",
		},
		"by status and route": {
			fmt.Sprintf(access+access+access+access, 1, 200, 2, 503, 3, 503, 4, 404), "errors problem 2: Status 503 on /users/:id was returned twice",
		},
		"inferred": {
			strings.Repeat("Jan  2 03:00:00 h cron[1]: ran\n", 3) + "Jan  2 03:00:01 h kernel: app[7]: segfault at 0\n",
			"errors warning 4: “app[7]: segfault at 0” was logged once",
		},
		"a CI job": {
			"2026-01-02T03:00:00Z ##[group]Run make\n2026-01-02T03:00:01Z cc a.c\n2026-01-02T03:00:02Z a.c:1:2: expected a type\n2026-01-02T03:00:03Z ##[error]Process completed with exit code 2.\n",
			"failed-step problem 3: The step “make” failed: “a.c:1:2: expected a type”",
		},
		"without Spring's thread and logger": {
			fine + "2026-01-02 03:00:01.000 ERROR 7 --- [exec-2] c.e.Cart : no price\n" + fine, "errors problem 2: “no price” was logged once",
		},
		"none": {fine + fine + "2026-01-02 03:00:02 INFO done with 0 errors\n", ""},
	} {
		var got []string
		for _, f := range findings.Judge(dataset.Of(logtest.Rows(t, c.log))) {
			if f.Severity != doc.Note {
				got = append(got, fmt.Sprintf("%s %s %d: %s", f.ID, f.Severity, f.At.Line, f.Title))
			}
		}
		if strings.Join(got, "\n") != c.want {
			t.Errorf("%s: got\n%s", name, strings.Join(got, "\n"))
		}
	}
}

func TestAnErrorBeganOnlyAfterEnoughLinesWithoutIt(t *testing.T) {
	for before, want := range map[int]bool{19: false, 20: true} {
		log := strings.Repeat("2026-01-02 03:00:00 INFO fine\n", before) + strings.Repeat("2026-01-02 03:10:00 ERROR lost\n", 2)
		found := withID(findings.Judge(dataset.Of(logtest.Rows(t, log))), doc.IDErrors)
		if len(found) != 1 || strings.Contains(found[0].Advice, "ran without it") != want {
			t.Errorf("after %d lines: %+v", before, found)
		}
	}
}

func TestASecondServersFailureExplainsNoRequest(t *testing.T) {
	const log = "Error: listen tcp 127.0.0.1:11434: bind: address already in use\n" +
		"[GIN] 2026/01/02 - 03:00:00 | 500 |          2.5s |       127.0.0.1 | POST     \"/api/generate\"\n"
	if found := withID(judge(logtest.Rows(t, log)), doc.IDFailed); len(found) != 1 || !strings.Contains(found[0].Advice, "shows no cause") {
		t.Errorf("got %+v", found)
	}
}

func TestAnErrorInAJobThatPassed(t *testing.T) {
	const log = "##[group]Run make\nERROR no daemon, compiling without\n"
	for end, want := range map[string]bool{"Cleaning up orphan processes\n": true, "linking\n": false} {
		if found := withID(judge(logtest.Rows(t, log+end)), doc.IDErrors); len(found) != 1 || strings.Contains(found[0].Detail, "job passed") != want {
			t.Errorf("%q: got %+v", end, found)
		}
	}
}

func TestReloadsYieldToFailedRequests(t *testing.T) {
	load := func(minute, status string) string {
		return `time=2026-01-02T03:` + minute + `:00.000Z level=INFO source=server.go:1 msg="starting runner" cmd="ollama runner --model /m/heron.gguf"
time=2026-01-02T03:` + minute + `:09.000Z level=INFO source=server.go:2 msg="llama runner started in 9.00 seconds"
[GIN] 2026/01/02 - 03:` + minute + `:10 | ` + status + ` | 10s | ::1 | POST     "/api/chat"
`
	}
	for status, want := range map[string]bool{"200": false, "500": true} {
		if found := withID(judge(logtest.Rows(t, load("10", "200")+load("20", "200")+load("30", status))), doc.IDReloads); len(found) != 1 || found[0].Minor != want {
			t.Errorf("%s: got %+v", status, found)
		}
	}
}
