package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"tokscope/internal/engine"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

const (
	apiLog = `2026-03-02 10:00:00 INFO started
2026-03-02 10:00:30 ERROR request 1 failed
Traceback (most recent call last):
  File "a.py", line 1, in f
KeyError: 'x'
2026-03-02 10:00:10 INFO late  line
2026-03-02 10:00:40 ERROR request 2 failed
Traceback (most recent call last):
  File "a.py", line 2, in g
TimeoutError: slow
2026-03-02 10:00:50 ERROR request 3 failed
Traceback (most recent call last):
  File "a.py", line 1, in f
KeyError: 'x'
`
	dbLog = `{"time":"2026-03-02T10:00:05Z","level":"info","msg":"lock taken","table":"users"}
{"time":"2026-03-02T10:00:35Z","level":"error","msg":"lock failed","table":"orders"}
`
)

func withLogs(t *testing.T, namesAndTexts ...string) *engine.Engine {
	t.Helper()
	e := engine.New()
	for i := 0; i < len(namesAndTexts); i += 2 {
		if _, err := e.Add(t.Context(), namesAndTexts[i], strings.NewReader(namesAndTexts[i+1]), view.Reading{}, nil); err != nil {
			t.Fatal(err)
		}
	}
	return e
}

func TestLinesOfTheLogTab(t *testing.T) {
	e := withLogs(t, "a", apiLog, "d", dbLog)
	for want, v := range map[string]view.View{
		"a6":                          {Log: view.Place{Search: "E  L"}},
		"a5 a10 a14":                  {Log: view.Place{Search: `^\w+error:`, Regexp: true}},
		"a1 a6 a7":                    {Filter: "level=info", Log: view.Place{Line: 7}},
		"a2 a11":                      {Log: view.Place{Like: 11}},
		"a7 a8 a9 a10":                {Filter: `level=ERROR "request 2"`},
		"a2 a3 a4 a5 a7 a8 a9 a10":    {Time: &view.Span{From: 25, To: 45}},
		"a2 d2 a7 a11":                {Log: view.Place{Merged: true, Search: "failed"}},
		"a1 d1 a6":                    {Filter: "level=info", Log: view.Place{Merged: true}},
		"This is no regular expressi": {Log: view.Place{Search: "(a", Regexp: true}},
		"No record passes table=x. I": {Filter: "table=x"},
	} {
		w, err := e.Log(t.Context(), v, 0, 100)
		var lines []string
		for i, l := range w.Lines {
			lines = append(lines, fmt.Sprint(w.Places[i].Source, l.Number))
		}
		got := strings.Join(lines, " ") + w.Empty[:min(len(w.Empty), len(want))]
		if err != nil || got != want {
			t.Errorf("got %q (%v), want %q", got, err, want)
		}
	}
}

func TestAMatchFarIntoALineIsShown(t *testing.T) {
	e := withLogs(t, "a", strings.Repeat("é ", 9000)+"Needle end\n")
	w, err := e.Log(t.Context(), view.View{Log: view.Place{Search: "needle"}}, 0, 1)
	if err != nil || len(w.Lines) != 1 || len(w.Places[0].Matches) != 1 {
		t.Fatalf("got %+v, %v", w, err)
	}
	if m := w.Places[0].Matches[0]; w.Lines[0].Text[m[0]:m[1]] != "Needle" {
		t.Errorf("the match is %v in %q", m, w.Lines[0].Text)
	}
}

func TestWholeLine(t *testing.T) {
	e := withLogs(t, "a", apiLog, "d", dbLog)
	line, err := e.WholeLine(doc.Ref{Source: "d", Line: 2})
	if err != nil || !strings.Contains(line.JSON, "\n  \"table\": \"orders\"") || !strings.Contains(fmt.Sprint(line.Fields), "table=orders") {
		t.Errorf("got %+v, %v", line, err)
	}
	line, err = e.WholeLine(doc.Ref{Source: "a", Line: 7})
	if err != nil || len(line.Trace) != 3 {
		t.Errorf("got %+v, %v", line, err)
	}
}

func TestEveryCountOpensExactlyItsLines(t *testing.T) {
	e := withLogs(t, "a", apiLog, "d", dbLog)
	opened := 0
	for _, v := range []view.View{{}, {Filter: "level=error"}, {Time: &view.Span{From: 25, To: 45}}} {
		d, err := e.Overview(t.Context(), v)
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range d.Sections {
			for _, table := range s.Tables {
				for _, row := range table.Rows {
					if row.Lines == nil {
						continue
					}
					v.Log = *row.Lines
					w, err := e.Log(t.Context(), v, 0, 0)
					if err != nil || float64(w.Total) != *row.Cells[1].Exact {
						t.Errorf("%s: %q counts %s lines and opens %d (%v)", table.Title, row.Cells[0].Text, row.Cells[1].Text, w.Total, err)
					}
					opened++
				}
			}
		}
	}
	if opened == 0 {
		t.Error("no row leads to its lines")
	}
}

func TestTheBadRunIsToldFromItsErrors(t *testing.T) {
	const start = "fetching sources\nconfiguring\ncompiling\n"
	e := withLogs(t, "north.log", start+"ld: cannot find -lz\n", "south.log", start+"installing\n")
	a, err := e.Answer(t.Context(), view.View{})
	if want := "“ld: cannot find -lz” is new in north.log."; err != nil || a.Text != want {
		t.Errorf("got %q (%v), want %q", a.Text, err, want)
	}
}
