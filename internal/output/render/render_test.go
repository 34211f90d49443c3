package render

import (
	"fmt"
	"strings"
	"testing"

	"tokscope/internal/model/doc"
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
	if length(got) >= chatLimit || !strings.HasPrefix(got, "**a.log**\nA beats B\n") || !strings.HasSuffix(got, left) {
		t.Errorf("%d characters:\n%s", length(got), got)
	}
}
