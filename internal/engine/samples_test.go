package engine

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/doc"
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
