package hardware

import (
	"cmp"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
)

// Document returns what `tokscope expect` prints.
func (r Report) Document() doc.Document {
	t := doc.Table{Title: "Decode speed (tok/s)", Columns: []doc.Column{{Title: "device"}, {Title: "model"}}}
	for _, title := range []string{"depth", "measured", "usual", "ceiling", "% of ceiling"} {
		t.Columns = append(t.Columns, doc.Column{Title: title, Numeric: true})
	}
	t.Columns = append(t.Columns, doc.Column{Title: "verdict"})
	for _, a := range r.Assessments {
		estimate := slices.Repeat([]doc.Cell{doc.TextCell(human.Missing)}, 3)
		if a.Ceiling > 0 {
			estimate = []doc.Cell{
				doc.NumberCell(a.Range.String(), a.Expected).With("low", a.Low).With("high", a.High),
				doc.NumberCell(rough(a.Ceiling), a.Ceiling), doc.NumberCell(human.Percent(a.Measured/a.Ceiling), a.Measured/a.Ceiling),
			}
		}
		t.Rows = append(t.Rows, doc.Row{At: a.At, Cells: slices.Concat([]doc.Cell{
			doc.TextCell(cmp.Or(a.deviceName(), a.unknownGPU, human.Missing)), doc.TextCell(cmp.Or(dataset.Clip(a.model.name), human.Missing)),
			doc.NumberCell(human.Count(a.Depth), a.Depth), doc.NumberCell(human.Number(a.Measured), a.Measured),
		}, estimate, []doc.Cell{doc.TextCell(string(a.Verdict))})})
	}
	d := doc.Document{Sections: []doc.Section{{Tables: []doc.Table{t}}}}
	a, _ := r.Main()
	if a.Ceiling == 0 {
		why, _ := a.whatIsMissing()
		d.Notes = append(d.Notes, why)
	} else {
		d.Notes = append(d.Notes, a.gauge().Note)
		d.Sections = append(d.Sections, doc.Section{Title: "Assumptions", Tables: []doc.Table{a.assumptions()}})
	}
	if a.memory.known() {
		d.Notes = append(d.Notes, a.fitNote(r.inputs.tried(a.memory)))
	}
	return d
}
