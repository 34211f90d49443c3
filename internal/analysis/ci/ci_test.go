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
		"a tool's own mark outranks later errors": {"##[group]Run lint\n##[error]a.xml:8: no such feature\nError: lint gave up\n##[error]Process completed with exit code 1.\n", "lint 0; 0 at 2"},
		"a frame is no error":                     {"##[group]Run set -e\nset -e\n2026-01-02T03:00:00.0000000Z\ntest\nwasm trap: bad access\n  at a.Failures.run(Failures.java:6)\n  12: 0x1f - onError\n##[error]Process completed with exit code 1.\n", "test 0; 0 at 5"},
		"pytest names the test":                   {"##[group]Run pytest\nFAILED a.py::test_b - exit status 1\n=== 2 passed, 1 error in 4s ===\n##[error]Process completed with exit code 1.\n", "pytest 0; 0 at 2"},
		"only summaries":                          {"##[group]Run publish\nnpm error code ENEEDAUTH\nnpm error A complete log is in x\n##[error]Process completed with exit code 1.\n", "publish 0; 0 at 2"},
		"a step's settings are not its output":    {"##[group]Run ci\nshell: bash -o pipefail\n##[endgroup]\nnpm error code ERESOLVE\n##[error]Process completed with exit code 1.\n", "ci 0; 0 at 4"},
		"last words outrank an early hint":        {"##[group]Run deploy\nstack not found, skipping\n" + strings.Repeat("waiting\n", 8) + "this node is no manager\n##[error]Process completed with exit code 1.\n", "deploy 0; 0 at 11"},
		"but not a near one":                      {"##[group]Run deploy\nstack not found\n" + strings.Repeat("waiting\n", 8) + "##[error]Process completed with exit code 1.\n", "deploy 0; 0 at 2"},
		"Jenkins, freestyle":                      {"Started by timer\n[site] $ /bin/sh -xe /tmp/j1.sh\n+ ./ship\nnot ready, giving up\nBuild step 'Execute shell' marked build as failure\n", "./ship 0; 0 at 4"},
		"Ansible's other hosts":                   {"TASK [probe] ****\nok: [a]\nfatal: [b]: FAILED! => {\"msg\": \"non-zero return code\"}\n", "probe 0; 0 at 3"},
		"Maven":                                   {"Started by timer\n[site] $ mvn\n[ERROR] /a/B.java:[1,4] cannot find symbol\n[ERROR] symbol: class C\n[ERROR] Re-run Maven with -X\nFinished: FAILURE\n", "mvn 0; 0 at 3"},
		"Jenkins goes on after a failure":         {"Started by timer\n[site] $ make\nbuilt\nERROR: no report\nBuild step 'Publish' changed build result to FAILURE\ncould not send mail\nFinished: FAILURE\n", "make 0, Publish 0; 1 at 4"},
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

func TestAMessageKeepsItsWordsBesideALongPath(t *testing.T) {
	log := logtest.Read(t, "##[error]"+strings.Repeat("/folder", 9)+"/B.java:8: no /tmp/x\n")
	if got := ci.Message(log, 1); got != "…/B.java:8: no /tmp/x" {
		t.Errorf("got %q", got)
	}
}
