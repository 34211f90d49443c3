package render

import (
	"fmt"
	"strings"
	"testing"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

func TestTableForms(t *testing.T) {
	table := doc.Table{
		Columns: []doc.Column{{Title: "=name"}, {Title: "tok/s", Numeric: true}},
		Rows: []doc.Row{
			{Cells: []doc.Cell{doc.TextCell("a|`b`<i>\x1b[2J"), doc.NumberCell("1,443", 1443.4)}},
			{Cells: []doc.Cell{doc.TextCell("@SUM(A1)\nn_gen"), doc.NumberCell("-2", -2)}},
		},
	}
	for format, want := range map[doc.Format]string{
		doc.Text:     "=name           tok/s\na|`b`<i>\ufffd[2J    1,443\n@SUM(A1) n_gen     -2\n",
		doc.Markdown: "| =name | tok/s |\n|---|--:|\n| a\\|\\`b\\`\\<i\\>\ufffd\\[2J | 1,443 |\n| @\u200bSUM(A1) n_gen | -2 |\n",
		doc.CSV:      "'=name,tok/s\na|`b`<i>\ufffd[2J,1443.4\n'@SUM(A1) n_gen,-2\n",
		doc.JSONL:    "{\"=name\":\"a|`b`<i>\\u001b[2J\",\"tok/s\":1443.4}\n{\"=name\":\"@SUM(A1)\\u000an_gen\",\"tok/s\":-2}\n",
	} {
		var got strings.Builder
		if err := Table(&got, table, format); err != nil || got.String() != want {
			t.Errorf("%s (%v):\n got %q\nwant %q", format, err, got.String(), want)
		}
	}
}

func TestCSVFromJSONL(t *testing.T) {
	var got strings.Builder
	err := CSVFromJSONL(&got, []byte(`{"key":{"eng":"=x","n":512},"n":3}`+"\n"+`{"n":4,"low":-1.5}`+"\n"))
	if want := "eng,key.n,n,low\n'=x,512,3,\n,,4,-1.5\n"; err != nil || got.String() != want {
		t.Errorf("got %q (%v), want %q", got.String(), err, want)
	}
}

func TestChatFitsAndCountsWhatItLeavesOut(t *testing.T) {
	d := doc.Document{Headline: "A beats B", Sections: []doc.Section{{Tables: []doc.Table{{
		Columns: []doc.Column{{Title: "model"}}, Rows: []doc.Row{{Cells: []doc.Cell{doc.TextCell("```m")}}},
	}}}}}
	for i := range 100 {
		d.Findings = append(d.Findings, doc.Finding{Severity: doc.Warning, Title: fmt.Sprint("𝓕inding number ", i), Detail: strings.Repeat("long ", 200)})
	}
	got := Chat(doc.Report{Sources: []doc.Source{{Name: "a.log"}}, Documents: []doc.Document{d}})
	left := fmt.Sprintf("- %d more in the full report\n```\nmodel\n'''m\n```\n", 100-strings.Count(got, "𝓕"))
	if length(got) >= ChatLimit || !strings.HasPrefix(got, "A beats B\n*a.log*\n") || !strings.HasSuffix(got, left) {
		t.Errorf("%d characters:\n%s", length(got), got)
	}
}

// speeds is a table whose decode speed is its seventh column.
func speeds(rows int) doc.Table {
	t := doc.Table{Columns: []doc.Column{
		{Title: "model"}, {Title: "a"}, {Title: "b"}, {Title: "c"}, {Title: "d"},
		{Title: "Total", Unit: record.Seconds}, {Title: "Decode tok/s", Unit: record.TokensPerSecond},
	}}
	decode := doc.NumberCell("41.5", 41.52).With("sd", 0.7)
	decode.Aside = "± 0.7"
	for range rows {
		one := doc.TextCell("1")
		t.Rows = append(t.Rows, doc.Row{Cells: []doc.Cell{doc.TextCell("m"), one, one, one, one, doc.NumberCell("1 min 13 s", 73), decode}})
	}
	return t
}

func TestCSVNamesUnitsAndKeepsSpreads(t *testing.T) {
	var got strings.Builder
	err := Table(&got, speeds(1), doc.CSV)
	if want := "model,a,b,c,d,Total (s),Decode (tok/s),Decode sd (tok/s)\nm,1,1,1,1,73,41.52,0.7\n"; err != nil || got.String() != want {
		t.Errorf("got %q (%v), want %q", got.String(), err, want)
	}
}

func TestChatTableKeepsDecodeSpeedAndSaysWhatItCut(t *testing.T) {
	got := smallTable(doc.Document{Sections: []doc.Section{{Tables: []doc.Table{speeds(8)}}}})
	if !strings.Contains(got, "41.5 ± 0.7") || !strings.Contains(got, "Left out: 3 more rows, Total") {
		t.Errorf("got\n%s", got)
	}
}

func TestTheAnswerHeadsEveryForm(t *testing.T) {
	r := doc.Report{Sources: []doc.Source{{Name: "a.log"}}, Documents: []doc.Document{{Answer: &doc.Answer{
		Label: "Did not start", Text: "It ran out of <memory>.", Advice: "Use `-c 4096`.", At: doc.Ref{Line: 10},
		Evidence: []doc.LogLine{{Number: 9, Text: "loading"}, {Number: 10, Text: "``` failed \x1b[2J"}},
	}}}}
	for _, c := range []struct{ got, want string }{
		{Text(r), "a.log\n\nDID NOT START\nIt ran out of <memory>.\n\n   9  loading\n> 10  ``` failed \ufffd[2J\n\nUse `-c 4096`.\n"},
		{Markdown(r), "## tokscope report\n\n- a.log\n\n### It ran out of \\<memory\\>.\n\n```text\n   9  loading\n> 10  ``` failed \ufffd[2J\n```\n\nUse `-c 4096`.\n"},
		{Chat(r), "**It ran out of \\<memory\\>.**\n```\n''' failed \ufffd[2J\n```\nUse `-c 4096`.\n*a.log*\n"},
	} {
		if c.got != c.want {
			t.Errorf("got  %q\nwant %q", c.got, c.want)
		}
	}
}
