package render

import (
	"fmt"
	"slices"
	"strings"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	chatRows    = 5
	chatColumns = 6
	chatCell    = 24 // characters
	chatNote    = 160
)

// smallTable returns a part of the first table in a code block, since chats draw no Markdown tables.
func smallTable(d doc.Document) string {
	i := slices.IndexFunc(d.Sections, func(s doc.Section) bool { return len(s.Tables) > 0 && !s.Folded })
	if i < 0 {
		return ""
	}
	whole := d.Sections[i].Tables[0]
	kept := chatColumnsOf(whole)
	t := doc.Table{Rows: make([]doc.Row, min(len(whole.Rows), chatRows))}
	var cut []string
	for k, column := range whole.Columns {
		if !slices.Contains(kept, k) {
			cut = append(cut, column.Title)
			continue
		}
		t.Columns = append(t.Columns, column)
		for r := range t.Rows {
			cell := cellAt(whole.Rows[r], k)
			cell.Text = human.Clip(cell.Text, chatCell)
			t.Rows[r].Cells = append(t.Rows[r].Cells, cell)
		}
	}
	cut = slices.DeleteFunc(cut, func(title string) bool { return title == "" })
	if more := len(whole.Rows) - len(t.Rows); more > 0 {
		cut = slices.Insert(cut, 0, human.Plural(more, "more row"))
	}
	if len(cut) > 0 {
		t.Note = fmt.Sprintf("Left out: %s", human.Clip(strings.Join(cut, ", "), chatNote))
	}
	var b strings.Builder
	textTable(&b, t)
	return codeBlock(b.String())
}

// chatColumnsOf chooses the first column and the speeds, and then the others from the left.
func chatColumnsOf(t doc.Table) []int {
	var first, others []int
	for i, c := range t.Columns {
		if i == 0 || c.Unit == record.TokensPerSecond {
			first = append(first, i)
		} else {
			others = append(others, i)
		}
	}
	return append(first, others...)[:min(len(t.Columns), chatColumns)]
}
