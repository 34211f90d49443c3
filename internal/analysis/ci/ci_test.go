package ci_test

import (
	"fmt"
	"strings"
	"testing"

	"tokscope/internal/analysis/ci"
	"tokscope/internal/dev/logtest"
)

func TestSteps(t *testing.T) {
	for name, c := range map[string]struct{ log, want string }{
		"GitHub": {`2026-01-02T03:00:00.0000000Z ##[group]Run make
2026-01-02T03:00:01.0000000Z 0 errors
2026-01-02T03:00:10.0000000Z ##[group]Run make test
2026-01-02T03:00:11.0000000Z cart_test.go:41: got 3
2026-01-02T03:00:12.0000000Z make: *** [test] Error 1
2026-01-02T03:00:13.0000000Z ##[error]Process completed with exit code 2.
2026-01-02T03:00:14.0000000Z Post job cleanup.
`, "make 10, make test 4, Post job cleanup 0; 1 at 4"},
		"GitLab reports after its clean-up": {"section_start:1700000000:step_script\r\x1b[0KExecuting\n$ npm test\nError: no such suite\n" +
			"section_end:1700000009:step_script\r\x1b[0Ksection_start:1700000009:cleanup_file_variables\r\x1b[0KCleaning up\nERROR: Job failed: exit code 1\n",
			"step_script 0, cleanup_file_variables 0; 0 at 3"},
		"Jenkins skips later stages": {"[Pipeline] { (Build)\n+ mvn\ncannot find symbol\n[Pipeline] { (Ship)\nStage \"Ship\" skipped due to earlier failure(s)\n", "Build 0, Ship 0; 0 at 3"},
		"Ansible ignores an error":   {"TASK [probe] ****\nfatal: [h]: FAILED! => {}\n...ignoring\nTASK [copy] ****\nok: [h]\n", "probe 0, copy 0; -1 at 0"},
	} {
		job, ok := ci.Read(logtest.Read(t, c.log))
		var steps []string
		for _, s := range job.Steps {
			steps = append(steps, fmt.Sprint(s.Name, " ", s.Seconds))
		}
		if got := fmt.Sprintf("%s; %d at %d", strings.Join(steps, ", "), job.Failed, job.ErrorLine); !ok || got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAServiceLogIsNoJob(t *testing.T) {
	if _, ok := ci.Read(logtest.Read(t, "2026-01-02 03:00:00 INFO queued TASK [7]\n")); ok {
		t.Error("it was taken for a CI job")
	}
}
