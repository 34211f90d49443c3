package text

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func scanAll(t *testing.T, log string, opts Options, show func(*Line) string) ([]string, *Source) {
	t.Helper()
	src := NewSource(strings.NewReader(log))
	var lines []string
	if err := src.Scan(context.Background(), opts, func(l *Line) { lines = append(lines, show(l)) }); err != nil {
		t.Fatal(err)
	}
	return lines, src
}

func texts(t *testing.T, log string) []string {
	t.Helper()
	lines, _ := scanAll(t, log, Options{}, func(l *Line) string { return string(l.Text) })
	return lines
}

func TestOneLine(t *testing.T) {
	for in, want := range map[string]string{
		"\ufeffplain  \r\n": "plain",
		"twice\r\r\n":       "twice",
		"\x1b[34m0.01\x1b[0m \x1b[32mI \x1b[0msrv":     "0.01 I srv",
		"[0m[34m0.01[0m [32mI [0msrv":                  "0.01 I srv",
		"^[[1;32mok^[[m and #033[31mred":               "ok and red",
		"rate(x[5m]) took [12ms] of [0m30s]":           "rate(x[5m]) took [12ms] of [0m30s]",
		"\x1b[?25l⠙ \x1b[K\x1b[1G⠹ \x1b[2Ktotal: 1s":   "total: 1s",
		"\x1b]0;title\aprompt":                         "prompt",
		"12\u00a0ms \xb1 3\xb5s":                       "12 ms \uFFFD 3\uFFFDs",
		"a\x00b\u202ec":                                "abc",
		"> > quoted":                                   "quoted",
		">>> a prompt":                                 ">>> a prompt",
		"```console":                                   "",
		"May  3 01:44:51 box run.sh[50]:   indented":   "  indented",
		"May 23 01:44:51 box kernel: oom":              "oom",
		"2026-02-18T10:54:38+01:00 app.svc[14]: text":  "text",
		"2026-02-18T10:54:38.1Z stderr F text":         "text",
		"2026-02-18T10:54:38Z ERROR: kept":             "ERROR: kept",
		"[pod/llm-0/main] [1707487639] text":           "text",
		"(APIServer pid=36) INFO text":                 "INFO text",
		"[34255] 0.07.631.911 I slot":                  "[34255] 0.07.631.911 I slot",
		"2026/01/03 15:36:53.507, 12 W":                "2026/01/03 15:36:53.507, 12 W",
		"job\tstep\t2026-01-02T03:04:05.1234567Z text": "text",
		`{"log":"\u001b[32mtext\u001b[0m\n","stream":"stderr","time":"2026-01-02T03:04:05.5Z"}`: "text",
		"> llm-1  | 2026-02-18T10:54:38.1Z May  3 01:44:51 box a[5]: text":                      "text",
	} {
		if got := texts(t, in); !slices.Equal(got, []string{want}) {
			t.Errorf("%q: got %q, want %q", in, got, want)
		}
	}
}

func TestComposeIsToldFromTables(t *testing.T) {
	for in, want := range map[string]string{
		"llm    | loading\nproxy  | up\nllm    | ready":         "loading\nup\nready",
		"llm | | a | b |\nllm | |---|---|\nllm | | 1 | 2 |":     "| a | b |\n|---|---|\n| 1 | 2 |",
		"llm | model | tps\nllm | --- | ---\nllm | small-7 | 5": "model | tps\n--- | ---\nsmall-7 | 5",
		"model | tps\n--- | ---\nsmall | 5\nsmall | 6":          "",
		"model | tps\nsmall | 5\nsmall | 6":                     "",
		"INFO | one\nINFO | two":                                "",
	} {
		if want == "" {
			want = in
		}
		if got := strings.Join(texts(t, in), "\n"); got != want {
			t.Errorf("%q: got %q, want %q", in, got, want)
		}
	}
}

func TestMarkdownCode(t *testing.T) {
	for in, want := range map[string]string{
		"`{\"a\": 1}`":                           `{"a": 1}`,
		"`{\"a\": \"`b`\"}`":                     "{\"a\": \"`b`\"}",
		"```a,b\n1,2```":                         "a,b\n1,2",
		"`one` and `two`":                        "`one` and `two`",
		"Why?\n\n    a\n      b\n\nThanks":       "Why?\n\na\n  b\n\nThanks",
		"Error: x\n    at a\n    at b":           "Error: x\n    at a\n    at b",
		"    a\n\nthen\n\n    b":                 "    a\n\nthen\n\n    b",
		"llm | a\nllm | 1%|\r2%|\r3%|\r4%|\r5%|": "a\n1%|\n2%|\n3%|\n4%|\n5%|",
	} {
		if got := strings.Join(texts(t, in), "\n"); got != want {
			t.Errorf("%q: got %q, want %q", in, got, want)
		}
	}
}

func TestRedrawnLinesShareANumber(t *testing.T) {
	got, src := scanAll(t, "a\n10%\r50%\r\rdone\r\nb", Options{}, func(l *Line) string {
		return fmt.Sprint(l.Number, " ", string(l.Text), " ", l.Redrawn)
	})
	if want := []string{"1 a false", "2 10% true", "2 50% true", "2 done false", "3 b false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if line, _ := src.Line(2); line != "10% 50%  done" || src.Len() != 3 {
		t.Errorf("line 2 of %d is %q", src.Len(), line)
	}
}

func TestLookaheadAndIndexAtAnyChunkSize(t *testing.T) {
	const n = 100
	var log strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&log, "line %d\n", i)
	}
	for _, size := range []int{1, 7, 64, 0} {
		got, src := scanAll(t, log.String(), Options{ChunkSize: size}, func(l *Line) string {
			last := l
			for next := range l.Ahead() {
				last = next
			}
			return string(last.Text)
		})
		for i := range n {
			line, err := src.Line(n - i)
			if got[i] != fmt.Sprint("line ", min(n, i+1+Lookahead)) || line != fmt.Sprint("line ", n-i) || err != nil {
				t.Fatalf("chunks of %d: line %d sees up to %q; line %d is %q (%v)", size, i+1, got[i], n-i, line, err)
			}
		}
	}
}

func TestLongLinesComeInPieces(t *testing.T) {
	long := strings.Repeat("x", 100)
	var joined strings.Builder
	got, src := scanAll(t, "a\n"+long+"\nb\n", Options{ChunkSize: 30, maxLine: 40}, func(l *Line) string {
		if l.Piece != Whole {
			joined.Write(l.Text)
		}
		return fmt.Sprint(l.Number, ":", l.Piece)
	})
	if want := []string{"1:0", "2:1", "2:2", "2:3", "3:0"}; !slices.Equal(got, want) || joined.String() != long+"\n" {
		t.Errorf("got %q holding %q", got, joined.String())
	}
	if line, _ := src.Line(3); line != "b" {
		t.Errorf("line 3 is %q", line)
	}
}

type shrunk struct{ *strings.Reader }

func (s shrunk) Size() int64 { return s.Reader.Size() + 10 }

func TestScanStops(t *testing.T) {
	if err := NewSource(shrunk{strings.NewReader("a\n")}).Scan(context.Background(), Options{}, func(*Line) {}); err == nil || !strings.Contains(err.Error(), "shorter") {
		t.Errorf("a file that shrank: %v", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	seen := 0
	err := NewSource(strings.NewReader(strings.Repeat("a\n", 1000))).Scan(ctx, Options{ChunkSize: 2}, func(*Line) { seen++; cancel() })
	if !errors.Is(err, context.Canceled) || seen != 1 {
		t.Errorf("after cancelling: %v, %d lines seen", err, seen)
	}
}

func FuzzScan(f *testing.F) {
	f.Add("a | b\n\x1b[0m[1m\r2026-01-02T03:04:05Z x y[1]: z\r\n\xff", uint8(3))
	f.Fuzz(func(t *testing.T, log string, size uint8) {
		show := func(l *Line) string { return fmt.Sprint(l.Number, l.Time, string(l.Text)) }
		whole, _ := scanAll(t, log, Options{}, show)
		chunked, _ := scanAll(t, log, Options{ChunkSize: int(size)}, show)
		if all := strings.Join(whole, ""); !slices.Equal(whole, chunked) || !utf8.ValidString(all) || strings.ContainsAny(all, "\x1b\r\n") {
			t.Errorf("whole %q, in chunks %q", whole, chunked)
		}
	})
}

func TestASourcePastTheLimitOnLinesIsRefusedAtOnce(t *testing.T) {
	for lines, want := range map[int]error{1000: nil, 1001: ErrTooManyLines} {
		if err := checkLines(strings.NewReader(strings.Repeat("a\n", lines)), 1000); !errors.Is(err, want) {
			t.Errorf("%d lines: %v", lines, err)
		}
	}
}

func TestGrepsPrefixIsToldFromAClockAndACompilersMessage(t *testing.T) {
	for in, want := range map[string]string{
		"a.log:7:one\na.log-8-two\n--\nb.log.1:3:three": "one|two||three",
		"run/a.txt:one\nrun/a.txt:two":                  "one|two",
		"7:one\n19:10:00:00 two":                        "one|two",
		"main.go:7:2: undefined\nmain.go:9:2: unused":   "main.go:7:2: undefined|main.go:9:2: unused",
		"10:00 one\n11:30 two":                          "10:00 one|11:30 two",
		"1: one\n1: two":                                "1: one|1: two",
	} {
		if got := strings.Join(texts(t, in), "|"); got != want {
			t.Errorf("%q: got %q, want %q", in, got, want)
		}
	}
}
