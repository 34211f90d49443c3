package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/api"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
	"tokscope/internal/share/bundle"
	"tokscope/internal/share/redact"
)

// logsIn reads the files that match a pattern under testdata, by name.
func logsIn(t *testing.T, pattern string) map[string]string {
	t.Helper()
	paths := must(filepath.Glob(filepath.Join("testdata", pattern)))
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	logs := map[string]string{}
	for _, path := range paths {
		logs[filepath.Base(path)] = string(must(os.ReadFile(path)))
	}
	return logs
}

// results writes what redaction must not change: the verdict, the findings, the figures, and the size of each chart and table.
func results(e *Engine) string {
	var b strings.Builder
	d := must(e.Overview(ctx, view.View{}))
	fmt.Fprintln(&b, d.Answer.Verdict, d.Answer.Finding, d.Answer.At.Line)
	for _, f := range must(e.Findings(view.View{})) {
		fmt.Fprintln(&b, f.ID, f.Severity, f.At.Line, f.Values)
	}
	for _, f := range d.Figures {
		fmt.Fprintln(&b, f.Value, f.Unit)
	}
	for _, t := range d.Exhibits().Tables {
		fmt.Fprintln(&b, "table", len(t.Rows), len(t.Columns))
	}
	fmt.Fprintln(&b, len(d.Exhibits().Charts), "charts")
	return b.String()
}

func TestRedactionChangesNoResult(t *testing.T) {
	logs := logsIn(t, "*crash*")
	for _, name := range logtest.Samples(t) {
		logs[name] = logtest.Sample(t, name)
	}
	for name, log := range logs {
		t.Run(name, func(t *testing.T) {
			e := loaded("a.log", log)
			want := results(e)
			for _, redaction := range []api.Redaction{{}, {Whole: true}} {
				shown, err := e.Redacted(ctx, view.View{}, redaction)
				if err != nil {
					t.Fatal(err)
				}
				if got := results(shown.Engine); got != want {
					line, g, w := logtest.FirstDifference([]byte(got), []byte(want))
					t.Errorf("with %+v, line %d:\n got %s\nwant %s", redaction, line, g, w)
				}
			}
		})
	}
}

func TestACrashAfterAReplyReachesTheReceiver(t *testing.T) {
	for name, log := range logsIn(t, "*crash*") {
		shown := must(loaded(name, log).Redacted(ctx, view.View{}, api.Redaction{}))
		if a := must(shown.Engine.Answer(ctx, shown.View)); a.Finding != doc.IDOutOfMemory {
			t.Errorf("%s: the receiver gets %q", name, a.Text)
		}
	}
}

// everyForm returns all that a view can be shared as, decoded.
func everyForm(t *testing.T, e *Engine, v view.View, redaction api.Redaction) []byte {
	t.Helper()
	work, err := e.Bundle(ctx, v, redaction, nil)
	if err != nil {
		t.Fatal(err)
	}
	opened := must(bundle.OpenLink(must(bundle.Link(work))))
	all := bytes.NewBuffer(must(json.Marshal(opened.View)))
	for _, s := range opened.Sources {
		fmt.Fprintln(all, s.Name, string(s.Text), s.Reading)
	}
	shown := must(e.Redacted(ctx, v, redaction))
	for _, format := range []doc.Format{doc.HTML, doc.Markdown, doc.Chat} {
		all.Write(must(shown.Report(ctx, format)))
	}
	if err := shown.Engine.WriteRecords(ctx, all, shown.View, doc.JSONL); err != nil {
		t.Fatal(err)
	}
	all.WriteString(shown.caption())
	return all.Bytes()
}

// checkNoLeak looks for the marks of planted values: "zq" in a word, and 7770 at the start of a token id.
func checkNoLeak(t *testing.T, shared []byte) {
	t.Helper()
	lower := bytes.ToLower(shared)
	for _, mark := range []string{"zq", " 7770", "[7770", ",7770"} {
		if at := bytes.Index(lower, []byte(mark)); at >= 0 {
			t.Errorf("this leaks: %s", shared[max(0, at-60):min(len(shared), at+40)])
		}
	}
}

func TestKnownShapesDoNotLeak(t *testing.T) {
	for name, log := range logsIn(t, "private/*") {
		t.Run(name, func(t *testing.T) {
			checkNoLeak(t, everyForm(t, loaded("a.log", log), view.View{}, api.Redaction{}))
			checkNoLeak(t, everyForm(t, loaded("a.log", log), view.View{}, api.Redaction{Whole: true}))
		})
	}
}

// plantedLines are private values as they occur in any log.
var plantedLines = []string{
	"zquser@zqhost:~$ export HF_TOKEN=zqtoken",
	"loading /home/zqname/notes.txt",
	`debug: {"api_key": "zqkey", "prompt": "zqprompt about my health"}`,
	"sent Authorization: Basic zqcredentials to https://zqserver.example.org/v1",
	"mail to zqperson@mail.test",
	"request prompt_token_ids: [77701, 77702]",
}

func TestPlantedValuesReachNoFormOfShare(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range logtest.Samples(t) {
		lines := strings.SplitAfter(logtest.Sample(t, name), "\n")
		for range 3 {
			lines = slices.Insert(lines, random.IntN(len(lines)), plantedLines[random.IntN(len(plantedLines))]+"\n")
		}
		v := view.View{
			Tab:     []view.Tab{view.Overview, view.Compare, view.Explore, view.Log}[random.IntN(4)],
			Filter:  `!"zqfilter"`,
			Warmup:  `"zqwarm"`,
			Compare: view.Comparison{Base: "zqbase"},
			Records: view.Listing{Sort: "zqsort", Columns: []string{"line", "zqcolumn"}},
			Log:     view.Place{Search: "zqsearch", Pattern: "zqpattern <*>", Source: "zqgone.log"},
			Charts:  map[string]view.ChartState{"zqchart": {Hidden: []string{"zqseries"}}},
		}
		whole := random.IntN(2) == 0
		t.Run(name, func(t *testing.T) {
			checkNoLeak(t, everyForm(t, loaded("/home/zqname/a.log", strings.Join(lines, "")), v, api.Redaction{Whole: whole}))
		})
	}
}

func TestAShareLeavesOutWhatNoResultComesFrom(t *testing.T) {
	log := logtest.Sample(t, "llamacpp/server-b9222-collapse.log")
	e := loaded("a.log", "a remark about zqsomething that no shape gives away\n"+log)
	checkNoLeak(t, everyForm(t, e, view.View{}, api.Redaction{}))
	d := must(e.Disclosure(ctx, view.View{}, api.Redaction{Whole: true}))
	if !slices.ContainsFunc(d.FreeText, func(parts []string) bool { return strings.Contains(parts[0], "zqsomething") }) {
		t.Errorf("the whole log's free text lacks the remark: %q", d.FreeText)
	}
}

const prompts = `model,prompt,decode_tps
m,my diagnosis is bad,50
m,write a poem,90
m,my diagnosis is bad,51
m,write a poem,91
`

func TestAFilterOnHiddenTextSelectsTheSameRecords(t *testing.T) {
	shown := must(loaded("a.csv", prompts).Redacted(ctx, view.View{Filter: "prompt~diagnosis"}, api.Redaction{}))
	if shown.View.Filter != "line=2,4" || len(shown.Warnings) > 0 {
		t.Errorf("got %q and %q", shown.View.Filter, shown.Warnings)
	}
	shown = must(loaded("a.csv", prompts).Redacted(ctx, view.View{Filter: "decode_tps>60 kind=request"}, api.Redaction{}))
	if shown.View.Filter != "decode_tps>60 kind=request" {
		t.Errorf("a harmless filter became %q", shown.View.Filter)
	}
}

func TestAHiddenBaselineStaysTheBaseline(t *testing.T) {
	v := view.View{Tab: view.Compare, Compare: view.Comparison{By: "prompt", Base: "write a poem"}}
	shown := must(loaded("a.csv", prompts).Redacted(ctx, v, api.Redaction{}))
	if shown.View.Compare.Base != "hidden text 2" {
		t.Errorf("got %+v", shown.View.Compare)
	}
}

func TestTheSenderHearsOfWhatCannotBeCarried(t *testing.T) {
	for _, v := range []view.View{{Filter: "nosuch>1"}, {Tab: view.Log, Log: view.Place{Search: "diagnosis"}}} {
		shown := must(loaded("a.csv", prompts).Redacted(ctx, v, api.Redaction{}))
		if shown.View.Filter != "" || shown.View.Log.Search != "" || len(shown.Warnings) != 1 {
			t.Errorf("%+v became %+v, with %q", v, shown.View, shown.Warnings)
		}
	}
}

func TestASavedChartNamesItsFilterAndNoFile(t *testing.T) {
	shown := must(loaded("zqfile.csv", prompts).Redacted(ctx, view.View{Filter: "decode_tps>60"}, api.Redaction{}))
	if got, want := shown.caption(), "2 runs. Only records where decode_tps>60."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// A server prints much besides its figures, so its share must not fall back on all the lines that a reader knew.
func TestAServersRecordsCiteEveryLineThatTheyNeed(t *testing.T) {
	for _, name := range logtest.Samples(t) {
		s := loaded("a.log", logtest.Sample(t, name)).sources[0]
		log := redact.NewLog(s.text, s.table)
		extents := log.Extents(nil)
		if len(extents) == 0 || len(s.table.Formats) == 0 || s.table.Formats[0].Traits.Class != record.Server {
			continue
		}
		var cited strings.Builder
		if err := redact.New(nil).Copy(ctx, &cited, log, redact.Options{Keep: extents[0]}); err != nil {
			t.Fatal(err)
		}
		if line, same := redact.SameResults(s.table, loaded("a.log", cited.String()).sources[0].table); !same {
			t.Errorf("%s: the record at line %d needs a line that it does not cite", name, line)
		}
	}
}
