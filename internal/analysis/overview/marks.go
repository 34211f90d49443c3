package overview

import (
	"slices"
	"sort"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const maxMarks = 12

// marks places findings on the X of a chart of rows: each at the first record from its line on.
func marks(findings []doc.Finding, rows record.Rows, x coordinate) []doc.Mark {
	var all []doc.Mark
	for _, source := range dataset.BySource(rows) {
		for _, f := range findings {
			if f.Mark.Label == "" || f.At.Source != source.At(0).Source() || f.At.Line == 0 || len(all) == maxMarks {
				continue
			}
			first := min(firstFrom(source, f.At.Line), source.Len()-1)
			from, placed := x.of(first, source.At(first))
			if !placed || first == 0 && f.ID == doc.IDPartialOffload { // that holds from the start
				continue
			}
			m := doc.Mark{From: from, Label: f.Mark.Label, Detail: f.Mark.Detail, Severity: f.Severity, At: f.At}
			if last := firstFrom(source, f.EndLine+1) - 1; last > first && f.Mark.Stretch {
				m.To, _ = x.of(last, source.At(last))
			}
			all = append(all, m)
		}
	}
	return all
}

// firstFrom returns the position of one source's first record at or after a line.
func firstFrom(rows record.Rows, line int) int {
	return sort.Search(rows.Len(), func(i int) bool { return rows.At(i).Line() >= line })
}

// explaining says that the charts show what a kind of finding describes.
func explaining(id doc.FindingID, charts []doc.Chart) []doc.Chart {
	for i := range charts {
		charts[i].Explains = append(charts[i].Explains, id)
	}
	return charts
}

// moveNotesToCharts makes captions of the notes that only say that what a chart shows is normal.
// A note stays a finding where it has no chart, or where other logs have the same note.
func moveNotesToCharts(d *doc.Document) {
	count := map[doc.FindingID]int{}
	for _, f := range d.Findings {
		count[f.ID]++
	}
	var kept []doc.Finding
	for _, f := range d.Findings {
		caption := captionFor(d.Sections, f.ID)
		if caption != nil && f.Normal && count[f.ID] == 1 {
			*caption = human.Join(" ", *caption, f.Title+".", f.Detail, "This is normal.")
		} else {
			kept = append(kept, f)
		}
	}
	d.Findings = kept
}

// captionFor returns the note of the chart that explains a kind of finding, or the text above a section of such panels, or nil.
func captionFor(sections []doc.Section, id doc.FindingID) *string {
	explains := func(c doc.Chart) bool { return slices.Contains(c.Explains, id) }
	for k, s := range sections {
		switch i := slices.IndexFunc(s.Charts, explains); {
		case i < 0:
		case slices.ContainsFunc(s.Charts[i+1:], explains):
			return &sections[k].Text
		default:
			return &s.Charts[i].Note
		}
	}
	return nil
}
