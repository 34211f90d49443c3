package answer

import (
	"fmt"
	"strings"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

func found(id doc.FindingID, severity doc.Severity) doc.Finding {
	return doc.Finding{ID: id, Severity: severity, Title: string(id)}
}

func TestWhatLeads(t *testing.T) {
	failing := func(id doc.FindingID) doc.Finding {
		f := found(id, doc.Problem)
		f.Failure = doc.RequestsFailed
		return f
	}
	caveat, minor := found(doc.IDIncomplete, doc.Warning), found(doc.IDBadOption, doc.Warning)
	caveat.Caveat, minor.Minor = true, true
	drop, queue := found(doc.IDDecodeDrop, doc.Problem), found(doc.IDQueueing, doc.Warning)
	comparison := &doc.Answer{Verdict: doc.Result, Text: "a wins."}
	for _, c := range []struct {
		name       string
		findings   []doc.Finding
		comparison *doc.Answer
		verdict    doc.Verdict
		finding    doc.FindingID
	}{
		{"a failure before a problem", []doc.Finding{drop, failing(doc.IDFailed)}, comparison, doc.Failed, doc.IDFailed},
		{"a cause before its symptom", []doc.Finding{failing(doc.IDFailed), found(doc.IDOutOfMemory, doc.Problem)}, nil, doc.Failed, doc.IDOutOfMemory},
		{"a full cache before its queue", []doc.Finding{queue, found(doc.IDKVFull, doc.Warning)}, nil, doc.Trouble, doc.IDKVFull},
		{"a problem before a comparison", []doc.Finding{drop}, comparison, doc.Trouble, doc.IDDecodeDrop},
		{"a comparison before a warning", []doc.Finding{queue}, comparison, doc.Result, ""},
		{"a regression before a comparison", []doc.Finding{found(doc.IDRegression, doc.Warning)}, comparison, doc.Trouble, doc.IDRegression},
		{"a minor warning last", []doc.Finding{minor, queue}, nil, doc.Trouble, doc.IDQueueing},
		{"a minor warning before nothing", []doc.Finding{minor}, nil, doc.Trouble, doc.IDBadOption},
		{"never a caveat or a note", []doc.Finding{caveat, found(doc.IDCancelled, doc.Note)}, nil, doc.Unjudged, ""},
	} {
		a, rest := Choose(Input{Dataset: dataset.Of(record.All()), Findings: c.findings, Comparison: c.comparison})
		if a.Verdict != c.verdict || a.Finding != c.finding {
			t.Errorf("%s: got %s on %q, want %s on %q", c.name, a.Verdict, a.Finding, c.verdict, c.finding)
		}
		if listsIt := len(rest) == len(c.findings); listsIt != (c.finding == "") {
			t.Errorf("%s: %d of %d findings are left to list", c.name, len(rest), len(c.findings))
		}
	}
}

func TestLikeFindingsMerge(t *testing.T) {
	var all []doc.Finding
	for i := range 100 {
		all = append(all, doc.Finding{ID: doc.IDFewRuns, Severity: doc.Note, Title: "Few runs", At: doc.Ref{Source: fmt.Sprint(i)}})
	}
	for _, title := range []string{"1 J", "2 J", "3 J", "4 J"} {
		all = append(all, doc.Finding{ID: doc.IDEnergy, Severity: doc.Note, Title: title})
	}
	for _, title := range []string{"KeyError", "IOError"} {
		all = append(all, doc.Finding{ID: doc.IDErrors, Severity: doc.Warning, Title: title})
	}
	var got []string
	for _, f := range merged(all) {
		got = append(got, f.Title+": "+f.Detail)
	}
	want := "Few runs: The like was found in 99 other logs. | 1 J: Also: 2 J. 3 J. 4 J. | KeyError:  | IOError: "
	if strings.Join(got, " | ") != want {
		t.Errorf("got %q", got)
	}
}

func TestMuchWasNotUnderstood(t *testing.T) {
	for _, c := range []struct {
		unknown, lines int
		told           bool
	}{{19, 20, false}, {20, 20, true}, {50, 101, false}, {50, 100, true}} {
		if got := unread([]doc.Source{{Unknown: c.unknown, Lines: c.lines}}); (got != "") != c.told {
			t.Errorf("%d of %d lines: got %q", c.unknown, c.lines, got)
		}
	}
}

func TestASpeedWithNoPhaseIsAskedAbout(t *testing.T) {
	table := logtest.Read(t, "| Model | t/s |\n|---|---|\n| wren | 41.5 |\n| heron | 12.0 |\n")
	noErrors := &doc.Answer{Verdict: doc.Unjudged, Text: "No error was found."}
	a, _ := Choose(Input{Dataset: dataset.Of(record.All(table)), Sources: []doc.Source{{Meanings: table.Meanings}}, Offer: noErrors})
	if !strings.HasPrefix(a.Text, "Is “t/s” the speed of decode") {
		t.Errorf("got %q", a.Text)
	}
}
