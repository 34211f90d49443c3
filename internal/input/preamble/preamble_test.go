package preamble

import (
	"math/rand/v2"
	"slices"
	"testing"

	"tokscope/internal/input/text"
	"tokscope/internal/model/scan"
)

func TestInfer(t *testing.T) {
	for _, message := range []string{
		"Out of memory: Killed process 12 (python)", "app[3]: segfault at 0 ip 00007f", "blk_update_request: I/O error, dev sda", "python invoked oom-killer",
		"Failed to start the service", "KeyError: 'x'", "3 errors", "2 passed, 1 failed", "cp: cannot stat 'a'", "connection timed out",
	} {
		if Infer([]byte(message)) != scan.Error {
			t.Errorf("%q is not an error", message)
		}
	}
	for _, message := range []string{
		"2303 hours, 0 errors", "done with no errors", "12 passed, 0 failed", "0 tests failed", "failed=0 error=<nil>", `"error": null`, "opened /var/log/error.log",
		"gcc -Wno-error --on-error", "error rate 0.01", "finished without error", "loaded errorhandler", "import MyErrorPage", `  echo "no token, so it failed"`,
	} {
		if Infer([]byte(message)) != scan.NoLevel {
			t.Errorf("%q is an error", message)
		}
	}
}

func TestOfJSON(t *testing.T) {
	for line, want := range map[string]string{
		`{"event": "a", "level": "warn", "message": "b \"c\""}`: `warning b \"c\"`,
		`{"req": {"msg": "inner"}, "level": 50, "event": "a"}`:  "error a",
		`{"text": "a prompt", "note": "\"msg\": \"not this\""}`: " ",
		`{"PRIORITY": "3", "MESSAGE": "gone"}`:                  "error gone",
		`{"msg": "cut`:                                          " cut",
	} {
		message, level := OfJSON([]byte(line))
		if got := level.String() + " " + string(message); got != want {
			t.Errorf("%s gave %q, want %q", line, got, want)
		}
	}
}

// TestAnyTextIsRead jumbles the pieces that the readers of a line look for. None may panic or lead past the line's end.
func TestAnyTextIsRead(t *testing.T) {
	pieces := []string{" ", "  ", "a", "0", "failed", "errors", "oom", "KeyError", ":", "=", `"`, `\`, "(", "[", "]", ",", "{", "}", "<", "11>", "1 ", `"msg"`, `"level"`, "-", "."}
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		var line []byte
		for range 1 + random.IntN(8) {
			line = append(line, pieces[random.IntN(len(pieces))]...)
		}
		line = slices.Clip(line)
		Infer(line)
		message, _ := OfJSON(line)
		if p := Read(&text.Line{Text: line, Full: line}); p.End > len(line) || len(message) > len(line) {
			t.Fatalf("%q gave %+v and %q", line, p, message)
		}
	}
}
