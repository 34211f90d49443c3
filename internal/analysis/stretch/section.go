package stretch

import (
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

const (
	// summarised is how many changes a sentence names, and listed how many a table does.
	summarised, listed = 5, 12
)

// Summary lists the largest changes as a sentence, or returns "".
func Summary(changes []Change) string {
	var phrases []string
	for _, c := range changes[:min(len(changes), summarised)] {
		phrases = append(phrases, c.Phrase)
	}
	if len(phrases) == 0 {
		return ""
	}
	return "Against the rest of the log: " + strings.Join(phrases, "; ") + "."
}

// Section shows what changed in the stretch that the user has chosen. A filter does not narrow it.
func Section(data *dataset.Dataset, span view.Span) doc.Section {
	changes := Changes(data, data.All, span)
	section := doc.Section{Title: "What changed in this stretch", Text: Summary(changes)}
	if len(changes) == 0 {
		section.Text = "No figure or category differs from the rest of the log by more than chance would. A stretch with few records cannot show much."
		return section
	}
	t := doc.Table{
		Columns: []doc.Column{{Title: "What"}, {Title: "The rest", Numeric: true}, {Title: "This stretch", Numeric: true}},
		Note:    "Figures are medians, and categories are shares of their records. The largest change comes first.",
	}
	for _, c := range changes[:min(len(changes), listed)] {
		row := doc.Row{Cells: []doc.Cell{doc.TextCell(c.Subject), doc.TextCell(c.Rest), {Text: c.Inside, Tone: doc.Strong}}}
		if c.At != (record.Row{}) {
			row.At = doc.RefTo(c.At)
		}
		t.Rows = append(t.Rows, row)
	}
	section.Tables = []doc.Table{t}
	return section
}
