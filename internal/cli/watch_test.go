package cli

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tokscope/internal/api"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/engine"
	"tokscope/internal/model/doc"
)

// A replay writes a log bit by bit, and lets a watcher take a step after each bit, on a clock of its own.
type replay struct {
	t              *testing.T
	path           string
	watcher        *watcher
	now            time.Time
	stdout, stderr bytes.Buffer
}

func newReplay(t *testing.T, format doc.Format) *replay {
	r := &replay{t: t, path: filepath.Join(t.TempDir(), "server.log"), now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)}
	r.write(os.O_CREATE, "")
	files := &scratch{}
	t.Cleanup(files.close)
	c := &call{Env: Env{Stdout: &r.stdout, Stderr: &r.stderr}, options: options{files: []string{r.path}, format: format}, engine: engine.New()}
	var err error
	if r.watcher, err = c.newWatcher(files, api.Redaction{Off: true}); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *replay) write(flag int, text string) {
	f, err := os.OpenFile(r.path, os.O_WRONLY|flag, 0o600)
	if err != nil {
		r.t.Fatal(err)
	}
	if _, err := f.WriteString(text); err != nil {
		r.t.Fatal(err)
	}
	if err := f.Close(); err != nil {
		r.t.Fatal(err)
	}
}

// after lets time pass, and returns what the next step prints.
func (r *replay) after(wait time.Duration, stop bool) string {
	r.now = r.now.Add(wait)
	r.stdout.Reset()
	r.stderr.Reset()
	if _, err := r.watcher.step(context.Background(), r.now, stop); err != nil {
		r.t.Fatal(err)
	}
	return r.stderr.String() + r.stdout.String()
}

func (r *replay) add(text string) string {
	r.write(os.O_APPEND, text)
	return r.after(time.Second, false)
}

func (r *replay) expect(printed, want string) {
	r.t.Helper()
	if !strings.Contains(printed, want) || want == "" && printed != "" {
		r.t.Errorf("printed %q, want %q", printed, want)
	}
}

const (
	firstTurn = `slot launch_slot_: id  0 | task 1 | processing task
slot update_slots: id  0 | task 1 | new prompt, n_ctx_slot = 65536, n_keep = 0, task.n_tokens = 21000
slot print_timing: id  0 | task 1 |
prompt eval time =   73000.00 ms / 21000 tokens (    3.48 ms per token,   287.50 tokens per second)
       eval time =    2000.00 ms /    80 tokens (   25.00 ms per token,    40.00 tokens per second)
      total time =   75000.00 ms / 21080 tokens
slot      release: id  0 | task 1 | stop processing: n_tokens = 21079, truncated = 0
`
	secondTurn = `slot launch_slot_: id  0 | task 90 | processing task
slot update_slots: id  0 | task 90 | new prompt, n_ctx_slot = 65536, n_keep = 0, task.n_tokens = 21432
slot update_slots: id  0 | task 90 | n_past = 1331, slot.prompt.tokens.size() = 21079, seq_id = 0, pos_min = 0, n_swa = 512
slot update_slots: id  0 | task 90 | n_tokens = 1331, memory_seq_rm [1331, end)
slot update_slots: id  0 | task 90 | prompt processing progress, n_tokens = 9931, batch.n_tokens = 2048, progress = 0.463372`
)

func TestWatchSaysWhatTheEngineIsDoing(t *testing.T) {
	r := newReplay(t, doc.Text)
	r.expect(r.after(time.Second, false), "")
	r.expect(r.add(firstTurn), "idle; the last reply came at 40.0 tok/s")
	r.expect(r.after(time.Hour, false), "")
	r.expect(r.add(secondTurn), "prefill: 0 of 20,101 tokens") // its last line is half written
	r.expect(r.add("\n"), "prefill: 8,600 of 20,101 tokens, about 40 s left; the prompt changed at token 1,331")
	r.expect(r.after(10*time.Minute, false), "hangs")
	if again := r.after(time.Minute, false); strings.Contains(again, "hangs") {
		t.Errorf("the stall was printed again: %q", again)
	}
}

func TestWatchFollowsRotationAndTruncation(t *testing.T) {
	r := newReplay(t, doc.Text)
	r.add("run=1 decode_tps=10\n")
	r.write(os.O_APPEND, "run=2 decode_tps=20")
	if err := os.Rename(r.path, r.path+".1"); err != nil {
		t.Fatal(err)
	}
	r.write(os.O_CREATE, "run=3 decode_tps=30\n")
	r.expect(r.after(time.Second, false), "server.log was rotated")
	r.write(os.O_TRUNC, "run=4 decode_tps=40\nrun=5 decode_tps=50\n") // longer than it was
	r.expect(r.after(time.Second, false), "server.log was truncated")
	if source := r.watcher.engine.Sources()[0]; source.Records != 5 || source.Lines != 5 {
		t.Errorf("%d records in %d lines, want 5", source.Records, source.Lines)
	}
}

func TestAFollowedLogEndsWithTheWholeFilesAnswer(t *testing.T) {
	log, err := os.ReadFile(filepath.Join(logtest.Root(), "static", "examples", "server-slows-down.log"))
	if err != nil {
		t.Fatal(err)
	}
	text, jsonl := newReplay(t, doc.Text), newReplay(t, doc.JSONL)
	var rows string
	for rest := string(log); rest != ""; rest = rest[min(len(rest), 700):] {
		text.add(rest[:min(len(rest), 700)])
		rows += jsonl.add(rest[:min(len(rest), 700)])
	}
	if n := strings.Count(rows+jsonl.after(0, true), `"id":"decode-drop"`); n != 1 {
		t.Errorf("the slowdown was printed %d times:\n%s", n, rows)
	}
	var whole bytes.Buffer
	if status := Run(context.Background(), Env{Stdout: &whole, Stderr: &whole}, []string{"answer", text.path}); status != 0 {
		t.Fatal(whole.String())
	}
	text.expect(text.after(0, true), whole.String())
}

func TestWatchSaysThatTheEngineStartedAgain(t *testing.T) {
	const start = "build: 6012 (1a2b3c4) with cc for x86_64-linux-gnu\nsrv    load_model: loading model 'heron-9b-Q4_K_M.gguf'\n"
	r := newReplay(t, doc.Text)
	if first := r.add(start + firstTurn); strings.Contains(first, "again") {
		t.Errorf("the first start was taken for a restart: %q", first)
	}
	r.expect(r.add(start), "the engine started again, or loaded a model, at line 10")
}
