package compare

import (
	"fmt"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A setupDifference is an aspect in which the sides differ, with what each side had.
type setupDifference struct {
	dataset.Aspect
	texts []string
}

// findSetupDifferences needs two sides that tell: where a log is silent, nothing is known.
func (s *comparison) findSetupDifferences() []setupDifference {
	setups := mapped(s.sides, func(d side) []*record.Setup { return dataset.SetupsOf(d.runs) })
	var all []setupDifference
	for _, a := range dataset.Aspects {
		texts := mapped(setups, func(list []*record.Setup) string {
			distinct := slices.Compact(slices.Sorted(slices.Values(mapped(list, a.Text))))
			return dataset.Some(withoutEmpty(distinct), namedSides)
		})
		told := withoutEmpty(slices.Clone(texts))
		if len(slices.Compact(told)) > 1 {
			all = append(all, setupDifference{a, texts})
		}
	}
	return all
}

// setupsDiffer names the setupDifferences that no other sentence does.
func (s *comparison) setupsDiffer() string {
	var parts []string
	for _, c := range s.setupDifferences {
		named := c.Is(record.Model.Name()) && slices.Contains(s.describing(), record.Model.Name())
		if c.Follows || named || c.Is(s.by) {
			continue
		}
		title := human.InSentence(c.Title)
		if len(s.sides) == 2 {
			title += " (" + dataset.Clip(c.texts[1-s.base]) + " against " + dataset.Clip(c.texts[s.base]) + ")"
		}
		parts = append(parts, title)
	}
	if len(parts) == 0 {
		return ""
	}
	return "The setups differ in " + human.List(parts) + "."
}

const maxSetupColumns = 8

func (s *comparison) setupTable() (doc.Table, bool) {
	shown := min(len(s.sides), maxSetupColumns)
	t := doc.Table{Title: "How the setups differ", Columns: []doc.Column{{Title: "setup"}}, Note: "What only one log tells is not listed."}
	if shown < len(s.sides) {
		t.Note += fmt.Sprintf(" These are the first %d of %d sides.", shown, len(s.sides))
	}
	for _, d := range s.sides[:shown] {
		t.Columns = append(t.Columns, doc.Column{Title: d.label})
	}
	for _, c := range s.setupDifferences {
		row := doc.Row{Cells: []doc.Cell{doc.TextCell(c.Title)}}
		for _, text := range c.texts[:shown] {
			row.Cells = append(row.Cells, dataset.Cell("", record.Str(text)))
		}
		t.Rows = append(t.Rows, row)
	}
	return t, slices.ContainsFunc(s.setupDifferences, func(c setupDifference) bool { return !c.Is(s.by) })
}
