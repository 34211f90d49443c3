package engine

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"tokscope/internal/api"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

var notANumber = regexp.MustCompile(`NaN|[+-]Inf\b|%!`)

// showEverything asks for every tab and form. Encoding as JSON, as the worker must, fails on NaN and infinity.
func showEverything(t *testing.T, log string) {
	t.Helper()
	e := loaded("a.log", log)
	var v view.View
	tabs := []any{
		e.Sources(), must(e.Overview(ctx, v)), must(e.Compare(ctx, v)), must(e.Explore(ctx, v)), must(e.Fields(ctx, v)),
		must(e.Patterns(ctx, v)), must(e.Records(ctx, v, 0, 50)), must(e.Log(ctx, v, 0, 50)),
	}
	if _, err := json.Marshal(tabs); err != nil {
		t.Errorf("%v, for\n%s", err, log)
	}
	v.Tab = view.Compare
	html := must(e.Report(ctx, v, doc.HTML, raw))
	if bad := notANumber.FindIndex(html); bad != nil && !notANumber.MatchString(log) {
		t.Errorf("the report has %s, for\n%s", html[max(0, bad[0]-80):bad[1]], log)
	}
	if bytes.Contains(html, []byte("<script")) {
		t.Errorf("the report has a script, for\n%s", log)
	}
	if chat := utf16.Encode(bytes.Runes(must(e.Report(ctx, v, doc.Chat, raw)))); len(chat) >= 2000 {
		t.Errorf("the chat message has %d characters, for\n%s", len(chat), log)
	}
}

func TestEverySampleShowsWholeAndCut(t *testing.T) {
	for _, name := range logtest.Samples(t) {
		t.Run(name, func(t *testing.T) {
			log := logtest.Sample(t, name)
			for _, part := range []string{log, log[:len(log)*4/5], log[len(log)*3/5:]} {
				showEverything(t, part)
			}
		})
	}
}

func TestRedactionChangesNoMeasurement(t *testing.T) {
	for _, name := range logtest.Samples(t) {
		e := loaded(name, logtest.Sample(t, name))
		shown, err := e.Redacted(ctx, view.View{}, api.Redaction{})
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		before, after := e.sources[0].table, shown.Engine.sources[0].table
		if before.Lines != after.Lines {
			t.Errorf("%s: %d lines became %d", name, before.Lines, after.Lines)
		}
		for _, f := range record.Fields() {
			if a, b := record.All(before).OfKind(record.Request).Sum(f), record.All(after).OfKind(record.Request).Sum(f); a != b {
				t.Errorf("%s: the sum of %s went from %v to %v", name, f.Name(), a, b)
			}
		}
	}
}

func FuzzEngine(f *testing.F) {
	const small = 2500
	for _, name := range logtest.Samples(f) {
		log := logtest.Sample(f, name)
		if tail := log[max(0, len(log)-small):]; len(log) > small {
			_, log, _ = strings.Cut(tail, "\n")
		}
		f.Add(log)
	}
	f.Fuzz(showEverything)
}
