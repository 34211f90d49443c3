package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"tokscope/internal/dev/logtest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tokscope": func() {
		os.Exit(Run(context.Background(), Env{Stdin: os.Stdin, Piped: true, Stdout: os.Stdout, Stderr: os.Stderr, Version: "v0-test"}, os.Args[1:]))
	}})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("SAMPLES", filepath.Join(logtest.Root(), "testdata", "samples"))
			return os.WriteFile(filepath.Join(env.WorkDir, "shot.png"), []byte("\x89PNG\r\n\x1a\n\x00"), 0o644)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits runs a program, as in "exits 2 tokscope -nope", and checks its exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func TestSpoolsOverflowToOneFile(t *testing.T) {
	files := scratch{inMemory: memoryBudget - 3}
	defer files.close()
	for _, want := range []string{"first", "second"} {
		s, _ := files.spool()
		for _, part := range []string{want[:2], want[2:]} {
			if _, err := s.Write([]byte(part)); err != nil {
				t.Fatal(err)
			}
		}
		blob, _ := s.Blob()
		got := make([]byte, blob.Size())
		if _, err := blob.ReadAt(got, 0); err != nil || string(got) != want {
			t.Errorf("got %q (%v), want %q", got, err, want)
		}
	}
}
