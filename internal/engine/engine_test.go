package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/analysis/filter"
	"tokscope/internal/api"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

var (
	ctx = context.Background()
	raw = api.Redaction{Off: true}
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func loaded(name, log string) *Engine {
	e := New()
	must(e.Add(ctx, name, strings.NewReader(log), view.Reading{}, nil))
	return e
}

// A synthetic sweep, one run every ten seconds.
const sweep = `10:00:00 RUN eng=fast r=0 decode_tps=5
10:00:10 RUN eng=fast r=1 decode_tps=100
10:00:20 RUN eng=slow r=1 decode_tps=9
10:00:30 RUN eng=fast r=2 decode_tps=110
10:00:40 RUN eng=slow r=2 total_s=3
`

func TestRecordsWindow(t *testing.T) {
	e := loaded("a.log", sweep)
	for _, c := range []struct {
		view    view.View
		from, n int
		want    []int
	}{
		{view.View{}, 1, 2, []int{2, 3}},
		{view.View{}, 9, 2, nil},
		{view.View{Records: view.Listing{Sort: "decode_tps"}}, 0, 9, []int{1, 3, 2, 4, 5}},
		{view.View{Records: view.Listing{Sort: "decode_tps", Descending: true}}, 0, 9, []int{4, 2, 3, 1, 5}},
		{view.View{Records: view.Listing{Sort: "eng", Descending: true}}, 0, 9, []int{3, 5, 1, 2, 4}},
		{view.View{Filter: "eng=fast", Time: &view.Span{From: 10, To: 30}}, 0, 9, []int{2, 4}},
		{view.View{Filter: "role=warmup", Warmup: "r=0"}, 0, 9, []int{1}},
		{view.View{Filter: "role=warmup"}, 0, 9, nil},
	} {
		var got []int
		for _, row := range must(e.Records(ctx, c.view, c.from, c.n)).Table.Rows {
			got = append(got, row.At.Line)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v from %d: lines %v, want %v", c.view, c.from, got, c.want)
		}
	}
	if _, err := e.Records(ctx, view.View{Filter: "egn=x"}, 0, 1); !errors.As(err, new(*filter.Error)) {
		t.Errorf("a wrong name: %v", err)
	}
}

func TestLogWindow(t *testing.T) {
	e := loaded("a.log", sweep)
	for _, c := range []struct {
		view view.View
		want string
	}{
		{view.View{Log: view.Place{Line: 4}}, "[1 2 3 4 5] at 3"},
		{view.View{Log: view.Place{Line: 4, Search: "SLOW"}}, "[3 5] at 1"},
		{view.View{Log: view.Place{Search: "nowhere"}}, "[] at 0"},
		{view.View{Log: view.Place{Search: "fast"}, Time: &view.Span{From: 5, To: 25}}, "[2] at 0"},
	} {
		w := must(e.Log(ctx, c.view, 0, 9))
		var lines []int
		for _, l := range w.Lines {
			if lines = append(lines, l.Number); l.Text != strings.Split(sweep, "\n")[l.Number-1] {
				t.Errorf("line %d is %q", l.Number, l.Text)
			}
		}
		if got := fmt.Sprint(lines, " at ", w.Marked); got != c.want {
			t.Errorf("%+v: got %s, want %s", c.view.Log, got, c.want)
		}
	}
}

func TestAFailedAddKeepsTheSources(t *testing.T) {
	e := loaded("a.log", sweep)
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := e.Add(cancelled, "a.log", strings.NewReader("other\n"), view.Reading{}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	if s := e.Sources(); len(s) != 1 || s[0].Lines != 5 {
		t.Errorf("sources: %+v", s)
	}
	if e.Remove("a.log"); must(e.Rows(view.View{})).Len() != 0 {
		t.Error("the records outlived their source")
	}
}

func TestLogTextStaysText(t *testing.T) {
	const markup = "</script><img src=x onerror=alert(1)>|`"
	var log strings.Builder
	for i := range 12 {
		fmt.Fprintf(&log, `{"model":"%s%d\u001b[2J","%s":"=1+%d","decode_tps":%d}`+"\n", markup, i%2, markup, i%2, 50+i)
	}
	e := loaded(markup+"\x1b[2J", log.String())
	for format, want := range map[doc.Format]string{
		doc.HTML: "&lt;/script&gt;&lt;img src=x", doc.Markdown: "\\</script\\>\\<img src=x onerror=alert(1)\\>\\|\\`", doc.Text: markup,
	} {
		got := string(must(e.Report(ctx, view.View{Tab: view.Compare}, format, raw)))
		got = regexp.MustCompile("(?s)```text\n.*?```\n").ReplaceAllString(got, "") // a code block shows markup as text
		if !strings.Contains(got, want) || format != doc.Text && strings.Contains(strings.ReplaceAll(got, `\<`, ""), "<img") || strings.Contains(got, "\x1b") {
			t.Errorf("%s:\n%.3000s", format, got)
		}
	}
	var csv bytes.Buffer
	if err := e.WriteRecords(ctx, &csv, view.View{}, doc.CSV); err != nil || !strings.Contains(csv.String(), ",'=1+0") || strings.Contains(csv.String(), "\x1b") {
		t.Errorf("csv (%v):\n%s", err, csv.String())
	}
}

func TestASharedViewSelectsTheSameRecords(t *testing.T) {
	e := loaded("marlowe.log", "RUN model=/home/marlowe/a decode_tps=5\nRUN model=/home/quince/a decode_tps=7\n")
	v := view.View{Filter: "model~marlowe", Log: view.Place{Source: "marlowe.log"}}
	b, err := e.Bundle(ctx, v, api.Redaction{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if all := fmt.Sprintf("%+v %s", b, b.Sources[0].Text); strings.Contains(all, "marlowe") {
		t.Errorf("bundle %s", all)
	}
	rows := must(loaded(b.Sources[0].Name, string(b.Sources[0].Text)).Rows(b.View))
	if rows.Len() != 1 || rows.At(0).Line() != 1 || b.View.Log.Source != b.Sources[0].Name {
		t.Errorf("%+v selects %d records", b.View, rows.Len())
	}
	if _, err := e.Bundle(ctx, v, api.Redaction{Words: []string{"decode_tps"}}, nil); err == nil || !strings.Contains(err.Error(), "line 1") {
		t.Errorf("hiding a word that the figures need: %v", err)
	}
}

func TestALogWithNoTimingsSaysWhatToDo(t *testing.T) {
	for log, want := range map[string]string{
		"the pump started\nthe pump stopped\n": "",
		"a,b\n1,2\n3,4\n":                      "No timings of a language model were found in this log. If its fields hold timings or sensor readings, name them under Fields, or with -field.",
		"model,tok/s\nheron,41\negret,52\n":    "",
	} {
		if info := loaded("a.log", log).Sources()[0]; info.Notice != want || strings.Contains(log, "tok/s") && len(info.Problems) != 1 {
			t.Errorf("%q: the notice is %q, beside %v", log, info.Notice, info.Problems)
		}
	}
}
