package digest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/analysis/errorgroup"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

const (
	shownGroups  = 15
	shownTraces  = 5
	longestTrace = 40 // lines
)

// errorSections returns the distinct errors, their stack traces, and the distinct warnings.
func errorSections(logs []*survey, errors, warnings []errorgroup.Group) []doc.Section {
	return slices.Concat(
		[]doc.Section{groupSection(logs, errorLevel, errors)}, traceSections(errors), []doc.Section{groupSection(logs, warningLevel, warnings)},
	)
}

func groupSection(logs []*survey, l level, groups []errorgroup.Group) doc.Section {
	if len(groups) == 0 {
		return doc.Section{}
	}
	table := doc.Table{Title: levelTitles[l], Columns: []doc.Column{{Title: "First message"}, numeric("Times"), {Title: "First"}, {Title: "Last"}, {Title: "When"}}}
	if left := len(groups) - shownGroups; left > 0 {
		table.Note = fmt.Sprintf("%s left out; filter by level=%s to see them in the Log tab.", human.Plural(left, "rarer kind"), levelNames[l])
	}
	for _, g := range groups[:min(len(groups), shownGroups)] {
		first, last := g.Span()
		at := doc.RefTo(g.At(0))
		table.Rows = append(table.Rows, doc.Row{
			At: at, Lines: &view.Place{Source: at.Source, Like: at.Line, Merged: len(logs) > 1},
			Cells: []doc.Cell{
				{Text: shorten(g.Message), Aside: shorten(g.Cause)}, doc.CountCell(g.Len()),
				doc.TextCell(errorgroup.When(first)), doc.TextCell(errorgroup.When(last)), sparkOf(logs, g.Rows),
			},
		})
	}
	if slices.ContainsFunc(groups, errorgroup.Group.IsInferred) {
		table.Note = strings.TrimSpace("Where a line states no level, it was told from its words. " + table.Note)
	}
	return doc.Section{Tables: []doc.Table{table}}
}

// sparkOf counts records along their own log's axis.
func sparkOf(logs []*survey, rows record.Rows) doc.Cell {
	c := doc.Cell{Spark: make([]float64, sparkBins)}
	for _, s := range logs {
		for r := range rows.All() {
			if r.Table() == s.table {
				c.Spark[s.slot(s.places[s.indexOf(r.Line())], sparkBins)]++
			}
		}
	}
	return c
}

// traceSections returns the stack trace of each of the commonest errors, folded.
func traceSections(groups []errorgroup.Group) []doc.Section {
	var sections []doc.Section
	for _, g := range groups[:min(len(groups), shownGroups)] {
		r := g.At(0)
		last, cause := errorgroup.LastLine(r), errorgroup.CauseLine(r)
		if last == r.Line() || len(sections) == shownTraces {
			continue
		}
		excerpt := doc.Excerpt{At: doc.Ref{Source: r.Source(), Line: cause}}
		for n := r.Line(); n <= last; n++ {
			if n < r.Line()+longestTrace/2 || max(n-cause, cause-n) < longestTrace/2 {
				excerpt.Lines = append(excerpt.Lines, doc.LogLine{Number: n})
			}
		}
		title := "Stack trace at line " + strconv.Itoa(r.Line()) + ": " + shorten(errorgroup.Cause(r))
		sections = append(sections, doc.Section{Title: title, Folded: true, Lines: []doc.Excerpt{excerpt}})
	}
	return sections
}

// offer is the answer where no error leads.
func offer(logs []*survey, errors, warnings []errorgroup.Group, web *accessLog) *doc.Answer {
	if len(errors) > 0 || !slices.ContainsFunc(logs, func(s *survey) bool { return s.table.Has(record.Message) || s.levels.stated() }) {
		return nil
	}
	a := &doc.Answer{Verdict: doc.Unjudged, Label: "No errors found", Text: "No error was found in " + extent(logs) + ".", Checked: []string{"levels", "error words", "stack traces"}}
	if web != nil {
		a.Checked = append(a.Checked, "HTTP statuses")
	}
	if len(warnings) > 0 {
		a.Detail = fmt.Sprintf("It has %s. The commonest, on %s, is “%s”.",
			human.Plural(sum(logs).levels[warningLevel], "warning"), human.Plural(warnings[0].Len(), "line"), shorten(warnings[0].Message))
		a.At = doc.RefTo(warnings[0].At(0))
	}
	if len(logs) == 1 {
		a.Unchecked = []string{"what is unusual for this program (add the log of a good run)"}
	}
	return a
}
