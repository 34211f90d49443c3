package digest

import (
	"cmp"
	"fmt"
	"slices"

	"tokscope/internal/analysis/patterns"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

const (
	shownPatterns  = 10
	mostInOneTable = 15
	longestText    = 240
)

// Patterns returns a row for each pattern of the lines in view, the commonest first.
func Patterns(rows record.Rows, sets map[string]*patterns.Set) doc.Table {
	logs := surveyAll(rows, sets)
	return patternTable("Patterns", mergeTallies(logs), sum(logs).lines)
}

// mergeTallies adds up the templates that logs share, and returns the commonest first.
func mergeTallies(logs []*survey) []*tally {
	var all []*tally
	byTemplate := map[string]*tally{}
	for _, s := range logs {
		for _, t := range s.tallies {
			switch known := byTemplate[t.template]; {
			case t.count == 0:
			case known == nil:
				all, byTemplate[t.template] = append(all, &t), &t
			default:
				known.inSeveral = true
				known.count += t.count
				known.levels.add(t.levels)
				for i, n := range t.spark {
					known.spark[i] += n
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *tally) int { return b.count - a.count })
	return all
}

func patternTable(title string, found []*tally, lines int) doc.Table {
	table := doc.Table{Title: title, Columns: []doc.Column{{Title: "Pattern"}, numeric("Lines"), numeric("Share"), {Title: "Level"}, {Title: "When"}}}
	for _, t := range found {
		if t.template == patterns.OtherLines {
			table.Note = fmt.Sprintf("A log has at most %s patterns. The lines of rarer ones, and any line over 16 MiB, are counted as %s.",
				human.Count(patterns.Max), patterns.OtherLines)
		}
		table.Rows = append(table.Rows, doc.Row{At: t.at, Pattern: t.template, Lines: t.place(), Cells: []doc.Cell{
			doc.TextCell(shorten(t.template)), doc.CountCell(t.count), shareCell(t.count, lines), t.levelCell(), t.sparkCell(),
		}})
	}
	return table
}

// place returns the Log tab that shows the lines that were counted.
func (t *tally) place() *view.Place {
	return &view.Place{Source: t.at.Source, Pattern: t.template, Merged: t.inSeveral}
}

// levelCell names the commonest stated level, and counts any lines that are worse.
func (t *tally) levelCell() doc.Cell {
	if !t.levels.stated() {
		return doc.Cell{Text: human.Missing, Tone: doc.Muted}
	}
	stated := t.levels[infoLevel:]
	commonest := infoLevel + level(slices.Index(stated, slices.Max(stated)))
	c := doc.Cell{Text: levelNames[commonest], Tone: [...]doc.Tone{infoLevel: doc.Muted, warningLevel: doc.Strong, errorLevel: doc.Bad}[commonest]}
	for l := commonest + 1; l <= errorLevel; l++ {
		if t.levels[l] > 0 {
			c.Aside = human.Plural(t.levels[l], levelNames[l])
		}
	}
	return c
}

func (t *tally) sparkCell() doc.Cell {
	c := doc.Cell{Spark: make([]float64, sparkBins)}
	for i, n := range t.spark {
		c.Spark[i] = float64(n)
	}
	return c
}

// wording returns the section on what the log mostly says, and what it hardly ever does.
func wording(found []*tally) doc.Section {
	lines := 0
	for _, t := range found {
		lines += t.count
	}
	found = slices.DeleteFunc(slices.Clone(found), func(t *tally) bool { return t.template == patterns.EmptyLines })
	if len(found) == 0 {
		return doc.Section{}
	}
	s := doc.Section{Title: "Patterns", Text: "Lines that differ only in their values share a pattern, in which " + patterns.Wildcard + " stands for a value."}
	if len(found) <= mostInOneTable {
		s.Tables = []doc.Table{patternTable("All patterns", found, lines)}
		return s
	}
	rest := found[shownPatterns:]
	// Among the equally rare, what went wrong comes first.
	slices.SortStableFunc(rest, func(a, b *tally) int {
		return cmp.Or(a.count-b.count, b.levels[errorLevel]-a.levels[errorLevel], b.levels[warningLevel]-a.levels[warningLevel])
	})
	rarest := patternTable("Rarest patterns", rest[:min(len(rest), shownPatterns)], lines)
	if left := len(rest) - shownPatterns; left > 0 {
		rarest.Note = fmt.Sprintf("The Log tab lists the other %s.", human.Count(left))
	}
	s.Tables = []doc.Table{patternTable("Commonest patterns", found[:shownPatterns], lines), rarest}
	return s
}
