package overview

import (
	"cmp"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A reportSection is the runs of one test.
type reportSection struct {
	name string
	runs record.Rows
}

func sectionName(r record.Row) string { return cmp.Or(r.Text(record.Section), "whole report") }

func (c reportSection) median(f record.Field) (float64, bool) { return estimate(c.runs, f) }

// firstToken is the median time to first token: as measured, or else all that is not decoding.
func (c reportSection) firstToken() (float64, bool) {
	if c.runs.Any(record.TTFTS) {
		return c.median(record.TTFTS)
	}
	waits := pointsOf(c.runs, position, formula(func(_ int, r record.Row) (float64, bool) {
		return r.Or(record.TotalS, 0) - r.Or(record.DecodeS, 0), r.Has(record.TotalS) && r.Has(record.DecodeS)
	}))
	return stats.Median(waits.ys), waits.len() > 0
}

func (in input) reportContent(group *dataset.Group) content {
	runs, meters := group.Runs, group.Summaries.Having(record.Meter)
	var sections []reportSection
	for _, g := range runs.GroupBy(record.Section.Name()) {
		sections = append(sections, reportSection{sectionName(g.Rows.At(0)), g.Rows})
	}
	p := content{subject: group.Rows.At(0).Source()}
	p.figures = slices.Concat(
		sectionFigure(sections, record.DecodeTPS, record.OutputTokens), sectionFigure(sections, record.PrefillTPS, record.PromptTokens),
		sectionFigure(sections, record.TTFTS, record.TTFTS), powerFigure(meters))
	if runs.Len() > 0 {
		p.figures = append(p.figures, countFigure("Runs", runs.Len(), human.Join("; ", "in "+human.Plural(len(sections), "section"), group.LeftOut())))
	}
	shown := sections[:min(len(sections), maxBars)]
	charts := slices.Concat(firstTokenChart(shown), runsChart(shown, record.PrefillTPS), runsChart(shown, record.DecodeTPS), runsChart(shown, record.TTFTS))
	p.sections = []doc.Section{{Charts: charts, Tables: sectionTable(sections)}, metersSection(meters, in.findings)}
	return p
}

// sectionFigure takes a result from the section that tests it: the one with the most work of that kind.
func sectionFigure(sections []reportSection, f, work record.Field) []figure {
	having := slices.DeleteFunc(slices.Clone(sections), func(c reportSection) bool { return !c.runs.Any(f) })
	if len(having) == 0 {
		return nil
	}
	best := slices.MaxFunc(having, func(a, b reportSection) int {
		if work == f {
			return a.runs.Len() - b.runs.Len()
		}
		x, _ := a.median(work)
		y, _ := b.median(work)
		return cmp.Compare(x, y)
	})
	v, _ := best.median(f)
	note := "median of " + human.Plural(best.runs.Having(f).Len(), "run") + " in “" + best.name + "”"
	return []figure{fieldFigure(f, v, note)}
}

func firstTokenChart(sections []reportSection) []doc.Chart {
	c := doc.Chart{Title: "Time to first token", Note: "Medians.", Sideways: true, Stacked: true, Y: doc.Axis{Title: "time", Unit: record.Seconds}, Series: stageSeries()}
	var derived []string
	for _, ch := range sections {
		total, ok := ch.firstToken()
		if !ok {
			continue
		}
		if !ch.runs.Any(record.TTFTS) {
			derived = append(derived, "“"+ch.name+"”")
		}
		add := func(stage int, seconds float64) {
			seconds = min(seconds, total)
			if seconds > 0 {
				p := doc.Point{X: float64(len(c.X.Categories)), Y: seconds, At: doc.RefTo(ch.runs.At(0))}
				c.Series[stage].Points = append(c.Series[stage].Points, p)
				total -= seconds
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
		c.Note += " For " + dataset.Some(derived, maxNamed) + " it is the total time less decoding."
	}
	return ifEnough(c, 2)
}

// minDots is the fewest runs that say more than their median in the table.
const minDots = 5

// runsChart gives each run a dot, in its section's row, or in order where only one section has the result.
func runsChart(sections []reportSection, f record.Field) []doc.Chart {
	c := doc.Chart{Title: f.Title() + " of each run", Sideways: true, Y: axisOf(f)}
	dots := doc.Series{Shape: doc.Dots}
	var only reportSection
	for _, ch := range sections {
		row := float64(len(c.X.Categories))
		if runs := pointsOf(ch.runs, formula(func(int, record.Row) (float64, bool) { return row, true }), field(f)); runs.len() > 0 {
			only = ch
			c.X.Categories = append(c.X.Categories, ch.name)
			dots.Points = append(dots.Points, runs.dots("", 0).Points...)
		}
	}
	c.Series = []doc.Series{dots}
	if len(c.X.Categories) == 1 {
		axis := inOrder("runs in “" + only.name + "”")
		c.Sideways, c.X, c.Series = false, axis.Axis, pointsOf(only.runs, axis.x, field(f)).scatter("", 0)
		return ifEnough(c, minDots)
	}
	return ifEnough(c, 2)
}

func sectionTable(sections []reportSection) []doc.Table {
	of := func(title string, f record.Field) column[reportSection] {
		return numberColumn(title, f.Unit(), func(c reportSection) (float64, bool) { return c.median(f) })
	}
	return withNote(tableOf("Sections", "section", sections, len(sections), func(c reportSection) doc.Ref { return doc.RefTo(c.runs.At(0)) },
		textColumn("Section", func(c reportSection) string { return c.name }),
		numberColumn("Runs", record.Count, func(c reportSection) (float64, bool) { return float64(c.runs.Len()), true }),
		of("Prompt", record.PromptTokens), of("Prefill", record.PrefillTPS), of("Output", record.OutputTokens), of("Decode", record.DecodeTPS),
		of("Overall", record.OverallTPS), of("Load time", record.LoadS), of("Prefill time", record.PrefillS),
		numberColumn("TTFT", record.Seconds, reportSection.firstToken), of("Total", record.TotalS), of("Memory", record.MemoryBytes),
	), "Figures are medians.")
}
