package diff_test

import (
	"fmt"
	"strings"
	"testing"

	"tokscope/internal/analysis/diff"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/input/text"
	"tokscope/parse"
)

func compare(t *testing.T, good, bad string) diff.Result {
	t.Helper()
	read := func(name, log string) *diff.Run {
		run, err := diff.Read(t.Context(), logtest.ReadAs(t, name, log, parse.Options{}), text.NewSource(strings.NewReader(log)), nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		return run
	}
	return diff.Compare(read("good", good), read("bad", bad))
}

func written(changes []diff.Change) string {
	var lines []string
	for _, c := range changes {
		if c.Kind == diff.Option {
			lines = append(lines, fmt.Sprintf("%s %s>%s", c.Name, c.BaseValue, c.Value))
		} else {
			lines = append(lines, fmt.Sprintf("%s@%d", c.Kind, c.Line))
		}
	}
	return strings.Join(lines, ", ")
}

func TestChanges(t *testing.T) {
	const start = "INFO 01-02 03:04:05 [api_server.py:9] vLLM API server version 0.11.%d\nINFO 01-02 03:04:05 [utils.py:3] non-default args: {'port': %d, 'max_num_seqs': %d}\n"
	tick, retry := "INFO served\n", "INFO retrying upload\n"
	for name, c := range map[string]struct{ good, bad, want string }{
		"values are no difference": {
			"10:00:01 job 7f3a91c2e0 on port 4100 wrote /tmp/a1b2/out in 3 s\n", "11:30:09 job 00c1d9e4aa on port 52881 wrote /tmp/zz9q/out in 41 ms\n", "",
		},
		"the cause comes before reports of it": {
			"compiling\nlinking\ninstalling\n", "compiling\nusing a new cache\nm.c:3:1: error: 'n' undeclared\nmake: *** [m.o] Error 1\n",
			"new@3, new@4, new@2, gone@2, gone@3",
		},
		"another cause under the same message": {
			"ERROR save failed\nTraceback (most recent call last):\n  File \"a.py\", line 1, in f\nKeyError: 'a'\n",
			"ERROR save failed\nTraceback (most recent call last):\n  File \"a.py\", line 1, in f\nOSError: disk full\n", "new@1, gone@1",
		},
		"far more":            {strings.Repeat(tick, 100) + retry, strings.Repeat(tick, 100) + strings.Repeat(retry, 19), "more@101"},
		"within chance":       {strings.Repeat(tick, 100) + retry, strings.Repeat(tick, 100) + strings.Repeat(retry, 18), ""},
		"only a longer log":   {strings.Repeat(tick+retry, 20), strings.Repeat(tick+retry, 200), ""},
		"a package's version": {"Successfully installed wader-1.9.4 egret-2.0.0 from 10.0.0.1\n", "Successfully installed wader-2.0.1 egret-2.0.0 from 10.0.0.2\n", "wader 1.9.4>2.0.1"},
		"an engine's option":  {fmt.Sprintf(start, 0, 8000, 8), fmt.Sprintf(start, 0, 8001, 64), "max_num_seqs 8>64"},
	} {
		if got := written(compare(t, c.good, c.bad).Changes); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTheErrorThatEndsTheRunLeads(t *testing.T) {
	middle := strings.Repeat("unpacking\n", 80)
	r := compare(t,
		"fetching\n"+middle+"copying\n"+strings.Repeat("packing\n", 50)+"cleaning\n",
		"fetching\nmirror timed out\n"+middle+"copying\ncp: cannot open the image\ncleaning\n")
	if a := r.Answer(); a.Text != "“cp: cannot open the image” is new in bad." || r.BadLine != 84 || r.GoodLine != 83 {
		t.Errorf("got %q, and a parting at lines %d and %d", a.Text, r.GoodLine, r.BadLine)
	}
}
