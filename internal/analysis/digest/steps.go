package digest

import (
	"tokscope/internal/analysis/ci"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// shownSteps is how many steps of a job are listed. One that failed always is.
const shownSteps = 60

// stepSections returns the steps of each log that is a CI job's.
func stepSections(logs []*survey) []doc.Section {
	var sections []doc.Section
	for _, s := range logs[:min(len(logs), mostTimelines)] {
		job, ok := ci.Read(s.table)
		if !ok || len(job.Steps) < 2 && job.Failed < 0 {
			continue
		}
		table := stepTable(s.table, job)
		if len(logs) > 1 {
			table.Title += " of " + s.table.Source
		}
		sections = append(sections, doc.Section{Tables: []doc.Table{table}})
	}
	return sections
}

func stepTable(log *record.Table, job ci.Job) doc.Table {
	t := doc.Table{Title: "Steps", Columns: []doc.Column{
		{Title: "Step"}, {Title: "Duration", Numeric: true, Unit: record.Seconds}, numeric("Lines"), {Title: "Failed with"},
	}}
	for i, step := range job.Steps {
		if i >= shownSteps && i != job.Failed {
			t.Note = "The job has " + human.Plural(len(job.Steps), "step") + "; later ones that passed are left out."
			continue
		}
		row := doc.Row{
			At:    doc.Ref{Source: log.Source, Line: step.First},
			Cells: []doc.Cell{doc.TextCell(shorten(step.Name)), doc.TextCell(human.Missing), doc.CountCell(step.Last - step.First + 1), {}},
		}
		if step.Timed {
			row.Cells[1] = doc.NumberCell(human.Seconds(step.Seconds), step.Seconds)
		}
		if i == job.Failed {
			row.At.Line, row.Cells[3] = job.ErrorLine, doc.Cell{Text: shorten(ci.Message(log, job.ErrorLine)), Tone: doc.Bad}
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
