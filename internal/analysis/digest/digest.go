// Package digest is the Overview of a log that has no inference in it: when its lines came, what
// went wrong, what it mostly says, and what its numbers are.
package digest

import (
	"slices"

	"tokscope/internal/analysis/errorgroup"
	"tokscope/internal/analysis/patterns"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// Build returns the Overview of rows. Sets holds each source's patterns, by its name.
func Build(rows record.Rows, sets map[string]*patterns.Set) doc.Document {
	logs := surveyAll(rows, sets)
	if len(logs) == 0 {
		return doc.Document{}
	}
	found := mergeTallies(logs)
	d := doc.Document{Figures: figures(logs, found)}
	web := findAccess(rows)
	if web != nil {
		d.Figures = slices.Concat(d.Figures[:min(2, len(d.Figures))], web.figures())
	}
	errors, warnings := errorgroup.Find(rows, record.Error), errorgroup.Find(rows, record.Warning)
	d.Answer = offer(logs, errors, warnings, web)
	sections := slices.Concat(stepSections(logs), errorSections(logs, errors, warnings), []doc.Section{web.section()}, activity(logs))
	words, numbers := wording(found), numbers(rows, logs)
	if rows.MayHave(record.Message) {
		sections = append(sections, words, numbers)
	} else {
		sections = append(sections, numbers, words)
	}
	d.Sections = slices.DeleteFunc(sections, func(s doc.Section) bool { return len(s.Charts)+len(s.Tables)+len(s.Lines) == 0 })
	return d
}

type totals struct {
	lines  int
	levels levelCounts
	span   float64 // of the longest log
}

func sum(logs []*survey) totals {
	var t totals
	for _, s := range logs {
		t.lines += s.lines
		t.levels.add(s.levels)
		if s.timed {
			t.span = max(t.span, s.to-s.from)
		}
	}
	return t
}

// extent writes "2,000 lines over 3 h".
func extent(logs []*survey) string {
	t := sum(logs)
	if t.span > 0 {
		return human.Plural(t.lines, "line") + " over " + human.Seconds(t.span)
	}
	return human.Plural(t.lines, "line")
}

func figures(logs []*survey, found []*tally) []doc.Figure {
	t := sum(logs)
	all := []doc.Figure{{Label: "Lines", Value: human.Count(t.lines)}}
	if len(logs) > 1 {
		all[0].Note = "in " + human.Plural(len(logs), "log")
	}
	if t.span > 0 {
		f := doc.Figure{Label: "Covers", Value: human.Seconds(t.span), Note: "the longest log"}
		if len(logs) == 1 {
			f.Note = logs[0].start
		}
		all = append(all, f)
	}
	if t.levels.stated() {
		for _, l := range [...]level{errorLevel, warningLevel} {
			f := doc.Figure{Label: levelTitles[l], Value: human.Count(t.levels[l])}
			if t.levels[l] > 0 {
				f.Note = share(t.levels[l], t.lines) + " of the lines"
			}
			all = append(all, f)
		}
	}
	if len(found) > 0 {
		all = append(all, doc.Figure{
			Label: "Patterns", Value: human.Count(len(found)),
			Note: "the commonest has " + share(found[0].count, t.lines) + " of the lines",
		})
	}
	return all
}

// share writes a part of a whole, and never rounds some to none or to all.
func share(part, whole int) string {
	switch s := float64(part) / float64(max(whole, 1)); {
	case part > 0 && s < 0.001:
		return "under 0.1%"
	case part < whole && s > 0.999:
		return "over 99.9%"
	default:
		return human.Percent(s)
	}
}

func shareCell(part, whole int) doc.Cell {
	return doc.NumberCell(share(part, whole), float64(part)/float64(max(whole, 1)))
}

func numeric(title string) doc.Column { return doc.Column{Title: title, Numeric: true} }

func shorten(s string) string { return human.Clip(s, longestText) }
