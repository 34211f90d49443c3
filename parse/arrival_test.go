package parse_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
)

// figures lists the measurements of a log, one a line, without where or when they stand.
func figures(t *testing.T, log string) []string {
	t.Helper()
	return figuresOf(logtest.Rows(t, log))
}

func figuresOf(rows record.Rows) []string {
	placing := []record.Field{record.LineField, record.Time, record.TimeS, record.StartS, record.WindowS, record.Concurrency}
	var all []string
	for r := range rows.All() {
		if r.Kind() == record.Other || r.Kind() == record.Event {
			continue
		}
		line := r.Format() + " " + r.Kind().String() + " " + r.Role().String()
		for _, f := range r.Table().OwnFields() {
			if v, ok := r.Num(f); ok && !slices.Contains(placing, f) {
				line += fmt.Sprintf(" %s=%.6g", f.Name(), v)
			}
		}
		all = append(all, line)
	}
	return all
}

func eachLine(change func(string) string) func(string) string {
	return func(log string) string {
		var b strings.Builder
		for line := range strings.Lines(log) {
			b.WriteString(change(strings.TrimRight(line, "\r\n")) + "\n")
		}
		return b.String()
	}
}

func prefixed(prefix string) func(string) string {
	return eachLine(func(line string) string { return prefix + line })
}

var arrivals = map[string]func(string) string{
	"compose":    prefixed("llm-1  | "),
	"journal":    prefixed("Mar  2 09:00:00 box run.sh[712]: "),
	"Kubernetes": prefixed("[pod/llm-0/main] 2026-03-02T09:00:00.123456789Z "),
	"CI job":     prefixed("bench\tRun it\t2026-03-02T09:00:00.1234567Z "),
	"stacked":    prefixed("> llm  | 2026-03-02T09:00:00.123456789Z stderr F "),
	"grep -Hn": func(log string) string {
		n := 0
		return eachLine(func(line string) string { n++; return fmt.Sprintf("logs/run-2.log:%d:%s", n, line) })(log)
	},
	"a wrapper's tag":    prefixed("[worker-0] "),
	"a wrapper's logger": prefixed("2026-03-02 09:00:00,120 - launcher - INFO - "),
	"srun's task":        prefixed("0: "),
	"quote":              prefixed("> "),
	"indented":           prefixed("    "),
	"backticks":          func(log string) string { return "`" + strings.TrimRight(log, "\r\n") + "`\n" },
	"CRLF":               eachLine(func(line string) string { return line + "\r" }),
	"colours":            eachLine(func(line string) string { return "\x1b[?25l⠋ \x1b[2K\x1b[1G\x1b[36m" + line + "\x1b[0m" }),
	"Docker": eachLine(func(line string) string {
		quoted, _ := json.Marshal(line + "\n")
		return `{"log":` + string(quoted) + `,"stream":"stderr","time":"2026-03-02T09:00:00.1Z"}`
	}),
	"fence": func(log string) string {
		return "Why is this so slow? Here is the log:\n\n```text\n" + strings.TrimRight(log, "\n") + "\n```\n\nThanks for any help.\n"
	},
	"non-breaking spaces": func(log string) string { return strings.ReplaceAll(log, " ", "\u00a0") },
	"collapsed spaces": eachLine(func(line string) string {
		return strings.Join(strings.FieldsFunc(line, func(r rune) bool { return r == ' ' }), " ")
	}),
}

func TestFiguresDoNotDependOnHowALogArrives(t *testing.T) {
	for _, name := range logtest.Samples(t) {
		log := logtest.Sample(t, name)
		want := strings.Join(figures(t, log), "\n")
		for form, arrive := range arrivals {
			if got := strings.Join(figures(t, arrive(log)), "\n"); got != want {
				n, g, w := logtest.FirstDifference([]byte(got), []byte(want))
				t.Errorf("%s, %s: record %d\n got %s\nwant %s", name, form, n, g, w)
			}
		}
	}
}
