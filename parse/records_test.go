package parse_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
)

func texts(rows record.Rows, name string) []string {
	var all []string
	for r := range rows.All() {
		all = append(all, record.Col(name).Printed(r).String())
	}
	return all
}

func TestARecordKeepsItsClockAsPrinted(t *testing.T) {
	for _, c := range []struct {
		log, time string
		timeOfDay float64
	}{
		{"2026-03-02T09:30:00+05:30 ERROR disk is full", "2026-03-02T09:30:00+05:30", 34200},
		{"2026-03-02 09:30:00 ERROR disk is full", "2026-03-02T09:30:00Z", 34200},
		{`10.0.0.1 - - [02/Mar/2026:23:00:00 -0700] "GET / HTTP/1.1" 200 5`, "2026-03-02T23:00:00-07:00", 82800},
		{"Mar  2 09:30:00 web1 app[7]: ERROR disk is full", "--03-02T09:30:00", 34200},
		{"Mar  2 09:30:00 web1 app[7]: 2026-03-02 01:00:00 ERROR disk is full", "--03-02T09:30:00", 34200},
		{"09:30:00.250 ERROR disk is full", "", 34200.25},
	} {
		r := logtest.Rows(t, c.log+"\n").At(0)
		if got := r.Printed(record.Time).String(); got != c.time || r.Clock().TimeOfDay() != c.timeOfDay {
			t.Errorf("%s: time %q at %v s, want %q at %v s", c.log, got, r.Clock().TimeOfDay(), c.time, c.timeOfDay)
		}
	}
}

func TestAClockWithNoYearPassesNewYear(t *testing.T) {
	rows := logtest.Rows(t, "Dec 31 23:59:59 box app[1]: ERROR one\nJan  1 00:00:01 box app[1]: ERROR two\n")
	times := rows.Nums(record.Time)
	if got := texts(rows, "time"); !slices.Equal(got, []string{"--12-31T23:59:59", "--01-01T00:00:01"}) || times[1]-times[0] != 2 {
		t.Errorf("times %q, %v", got, times)
	}
}

func TestThreeDigitsAfterATimestampMayBeACell(t *testing.T) {
	for _, cells := range [][]string{{"60", "250", "999"}, {"250", "251", "300"}} {
		log := "timestamp,power_w\n"
		for i, cell := range cells {
			log += fmt.Sprintf("2026-03-02 12:00:0%d,%s\n", i, cell)
		}
		if got := texts(logtest.Rows(t, log), "power_w"); !slices.Equal(got, cells) {
			t.Errorf("power %q, want %q", got, cells)
		}
	}
	if got := texts(logtest.Rows(t, "2026-03-02 12:00:00,250 ERROR disk is full\n"), "time"); got[0] != "2026-03-02T12:00:00.25Z" {
		t.Errorf("milliseconds were read as %q", got)
	}
}

// Two pods whose lines alternate must give what each gives alone.
func TestEachInstanceHasItsOwnReaders(t *testing.T) {
	for _, name := range logtest.Samples(t) {
		log := logtest.Sample(t, name)
		alone := figures(t, prefixed("[pod/a/main] ")(log))
		both := logtest.Read(t, eachLine(func(line string) string { return "[pod/a/main] " + line + "\n[pod/b/main] " + line })(log))
		for _, pod := range []string{"a", "b"} {
			rows := record.All(both).Where(func(r record.Row) bool { return strings.HasPrefix(r.Text(record.Instance), pod) })
			if got := figuresOf(rows); !slices.Equal(got, alone) {
				n, g, w := logtest.FirstDifference([]byte(strings.Join(got, "\n")), []byte(strings.Join(alone, "\n")))
				t.Errorf("%s, pod %s: record %d\n got %s\nwant %s", name, pod, n, g, w)
			}
		}
	}
}

func TestInstancesAreNamedByTheirPrefix(t *testing.T) {
	rows := logtest.Rows(t, "[pod/chat-1a/vllm] ERROR one\nllm-2  | ERROR two\nMar  2 09:30:00 web1 app[7]: ERROR three\nERROR four\n")
	if got := texts(rows, "instance"); !slices.Equal(got, []string{"chat-1a", "llm-2", "web1", ""}) {
		t.Errorf("instances %q", got)
	}
}

func TestARecordKeepsTheLinesThatGaveItValues(t *testing.T) {
	table := logtest.Read(t, "Why so slow?\n\n## Results\n"+
		"total duration:       2.5s\nprompt eval count:    26 token(s)\nprompt eval duration: 130ms\n"+
		"eval count:           90 token(s)\neval duration:        2s\n\nThanks for reading, all of you.\n")
	request := record.All(table).OfKind(record.Request).At(0)
	if got := request.Lines(); !slices.Equal(got, []int{4, 5, 6, 7, 8}) {
		t.Errorf("the request's lines are %v", got)
	}
	if used := table.UsedLines(); !used.Has(3) || !used.Has(8) || used.Has(10) {
		t.Errorf("the lines used are %v", slices.Collect(used.All()))
	}
}

func TestAWindowsCodePageGivesTheSameFigures(t *testing.T) {
	for _, name := range logtest.Samples(t) {
		log := logtest.Sample(t, name)
		saved, err := charmap.Windows1252.NewEncoder().String(log)
		if err != nil || saved == log {
			continue // it has characters that the code page lacks, or only ASCII
		}
		table := logtest.Read(t, saved)
		if got, want := strings.Join(figuresOf(record.All(table)), "\n"), strings.Join(figures(t, log), "\n"); got != want {
			n, g, w := logtest.FirstDifference([]byte(got), []byte(want))
			t.Errorf("%s: record %d\n got %s\nwant %s", name, n, g, w)
		}
		if !slices.ContainsFunc(table.Problems, func(p record.Problem) bool { return strings.Contains(p.Message, "were replaced") }) {
			t.Errorf("%s: nothing says that characters were replaced: %v", name, table.Problems)
		}
	}
}
