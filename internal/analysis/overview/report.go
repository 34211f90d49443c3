package overview

import (
	"cmp"
	"slices"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A chapter is one section of a report: the runs of one test.
type chapter struct {
	name string
	runs record.Rows
}

func sectionName(r record.Row) string { return cmp.Or(r.Text(record.Section), "whole report") }

func (c chapter) median(f record.Field) (float64, bool) { return median(c.runs, f) }

// firstToken is the median time to first token: as measured, or else all that is not decoding.
func (c chapter) firstToken() (float64, bool) {
	if c.runs.Any(record.TTFTS) {
		return c.median(record.TTFTS)
	}
	waits := gather(c.runs, position, formula(func(_ int, r record.Row) (float64, bool) {
		return r.Or(record.TotalS, 0) - r.Or(record.DecodeS, 0), r.Has(record.TotalS) && r.Has(record.DecodeS)
	}))
	return medianOf(waits.ys)
}

func reportPart(rows record.Rows, findings []doc.Finding) part {
	runs, meters := measured(rows), rows.OfKind(record.Summary).Having(record.Meter)
	var chapters []chapter
	for _, g := range runs.GroupBy(record.Section.Name()) {
		chapters = append(chapters, chapter{sectionName(g.Rows.At(0)), g.Rows})
	}
	p := part{subject: rows.At(0).Source(), seen: tally{meters.Len(), "meter reading"}}
	p.figures = slices.Concat(
		chapterFigure(chapters, record.DecodeTPS, record.OutputTokens), chapterFigure(chapters, record.PrefillTPS, record.PromptTokens),
		chapterFigure(chapters, record.TTFTS, record.TTFTS), powerFigure(meters))
	if runs.Len() > 0 {
		p.seen = tally{runs.Len(), "run"}
		p.figures = append(p.figures, countFigure("Runs", runs.Len(), phrase("; ", "in "+human.Plural(len(chapters), "section"), leftOut(rows))))
	}
	shown := chapters[:min(len(chapters), mostBars)]
	charts := slices.Concat(firstTokenChart(shown), runsChart(shown, record.PrefillTPS), runsChart(shown, record.DecodeTPS), runsChart(shown, record.TTFTS))
	p.sections = []doc.Section{{Charts: charts, Tables: chapterTable(chapters)}, metersSection(meters, findings)}
	return p
}

// chapterFigure takes a result from the section that tests it: the one with the most work of that kind.
func chapterFigure(chapters []chapter, f, work record.Field) []doc.Figure {
	having := slices.DeleteFunc(slices.Clone(chapters), func(c chapter) bool { return !c.runs.Any(f) })
	if len(having) == 0 {
		return nil
	}
	best := slices.MaxFunc(having, func(a, b chapter) int {
		if work == f {
			return a.runs.Len() - b.runs.Len()
		}
		x, _ := a.median(work)
		y, _ := b.median(work)
		return cmp.Compare(x, y)
	})
	v, _ := best.median(f)
	note := "median of " + human.Plural(best.runs.Having(f).Len(), "run") + " in “" + best.name + "”"
	return []doc.Figure{figure(shortTitle(f), f.Unit(), v, note)}
}

func firstTokenChart(chapters []chapter) []doc.Chart {
	c := doc.Chart{Title: "Time to first token", Note: "Medians.", Sideways: true, Stacked: true, Y: doc.Axis{Title: "time", Unit: record.Seconds}, Series: stageSeries(doc.Bars)}
	var derived []string
	for _, ch := range chapters {
		total, ok := ch.firstToken()
		if !ok {
			continue
		}
		if !ch.runs.Any(record.TTFTS) {
			derived = append(derived, "“"+ch.name+"”")
		}
		add := func(stage int, seconds float64) {
			if seconds = min(seconds, total); seconds > 0 {
				p := doc.Point{X: float64(len(c.X.Categories)), Y: seconds, At: doc.RefTo(ch.runs.At(0))}
				c.Series[stage].Points, total = append(c.Series[stage].Points, p), total-seconds
			}
		}
		for stage, f := range []record.Field{record.QueueS, record.LoadS, record.PrefillS} {
			seconds, _ := ch.median(f)
			add(stage, seconds)
		}
		add(theRest, total)
		c.X.Categories = append(c.X.Categories, ch.name)
	}
	if len(derived) > 0 {
		c.Note += " For " + human.List(derived[:min(len(derived), 5)]) + " it is the total time less decoding."
	}
	return drawn(c, 2)
}

// runsChart gives each run a dot, in its section's row, or in order where only one section has the result.
func runsChart(chapters []chapter, f record.Field) []doc.Chart {
	c := doc.Chart{Title: f.Title() + " of each run", Sideways: true, Y: axisOf(f)}
	dots := doc.Series{Shape: doc.Dots}
	var only chapter
	for _, ch := range chapters {
		row := float64(len(c.X.Categories))
		if runs := gather(ch.runs, formula(func(int, record.Row) (float64, bool) { return row, true }), field(f)); runs.len() > 0 {
			only, c.X.Categories = ch, append(c.X.Categories, ch.name)
			dots.Points = append(dots.Points, runs.dots("", 0).Points...)
		}
	}
	c.Series = []doc.Series{dots}
	if len(c.X.Categories) == 1 {
		axis := inOrder("runs in “" + only.name + "”")
		c.Sideways, c.X, c.Series = false, axis.Axis, gather(only.runs, axis.x, field(f)).scatter("", 0)
		return drawn(c, 5) // fewer say no more than their median in the table
	}
	return drawn(c, 2)
}

func chapterTable(chapters []chapter) []doc.Table {
	of := func(title string, f record.Field) column[chapter] {
		return numberColumn(title, f.Unit(), func(c chapter) (float64, bool) { return c.median(f) })
	}
	return noted(tabulate("Sections", "section", chapters, len(chapters), func(c chapter) doc.Ref { return doc.RefTo(c.runs.At(0)) },
		textColumn("Section", func(c chapter) string { return c.name }),
		numberColumn("Runs", record.Count, func(c chapter) (float64, bool) { return float64(c.runs.Len()), true }),
		of("Prompt", record.PromptTokens), of("Prefill", record.PrefillTPS), of("Output", record.OutputTokens), of("Decode", record.DecodeTPS),
		of("Overall", record.OverallTPS), of("Load time", record.LoadS), of("Prefill time", record.PrefillS),
		numberColumn("First token", record.Seconds, chapter.firstToken), of("Total", record.TotalS), of("Memory", record.MemoryBytes),
	), "Figures are medians.")
}
