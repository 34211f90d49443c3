package builds

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
)

// Leads reports whether the history is the data's main shape. Two builds are a comparison,
// and a benchmark that merely took several days was not run to watch them.
func (h History) Leads() bool {
	return len(h.builds) > 2 && (!h.builds[0].isDate || len(h.Changes) > 0)
}

const maxCharts = 4

// Document returns the answer for a history whose regressions, if any, do not lead as findings, and its charts.
func (h History) Document() doc.Document {
	section := doc.Section{Title: "Speed by build"}
	tests := slices.SortedStableFunc(slices.Values(h.tests), func(a, b *test) int { return b.interest - a.interest })
	for _, t := range tests[:min(len(tests), maxCharts)] {
		section.Charts = append(section.Charts, h.chart(t))
	}
	if len(tests) > maxCharts {
		section.Text = fmt.Sprintf("These are %d of %s, those with a step first. Filter to see others.", maxCharts, human.Plural(len(tests), "test"))
	}
	if len(h.Changes) > 0 {
		section.Tables = []doc.Table{h.table()}
	}
	return doc.Document{Answer: h.answer(), Sections: []doc.Section{section}}
}

func (h History) answer() *doc.Answer {
	span := fmt.Sprintf("%s, from %s to %s", human.Plural(len(h.builds), "build"), h.builds[0].Name, h.builds[len(h.builds)-1].Name)
	a := &doc.Answer{Verdict: doc.Result, Label: "Builds"}
	if len(h.Changes) == 0 {
		a.Text = "No build changed the speed, over " + span + "."
		a.Detail = fmt.Sprintf("None of %s steps by %s or more, beyond the noise between builds.", human.Plural(len(h.tests), "test"), human.Percent(SmallestStep))
		for _, t := range h.tests {
			if len(t.levels) > 1 && math.Abs(t.levels[len(t.levels)-1].mean()-t.levels[0].mean()) >= math.Log1p(SmallestStep) {
				a.Text = "No single build changed the speed, over " + span + "."
				a.Detail = fmt.Sprintf("%s moved gradually, from %s to %s tok/s.", t.name(), human.Number(t.points[0].Median), human.Number(t.points[len(t.points)-1].Median))
			}
		}
		return a
	}
	weight := func(c Change) float64 {
		if !c.Lasts {
			return 0
		}
		return math.Abs(math.Log(c.Ratio))
	}
	largest := slices.MaxFunc(h.Changes, func(a, b Change) int { return cmp.Compare(weight(a), weight(b)) })
	a.Text, a.Detail, a.At = largest.Title()+".", largest.Detail()+" The history has "+span+".", largest.At
	return a
}

func (h History) chart(t *test) doc.Chart {
	c := doc.Chart{Title: t.name(), X: doc.Axis{Title: "Build"}, Y: dataset.Axis(t.field.Name())}
	results := doc.Series{Name: "each build", Shape: doc.Dots}
	least, most := math.Inf(1), 0.0
	for i, p := range t.points {
		c.X.Categories = append(c.X.Categories, h.builds[p.build].Name)
		results.Points = append(results.Points, doc.Point{X: float64(i), Y: p.Median, Label: h.builds[p.build].Commit, At: p.At})
		least, most = min(least, p.Median), max(most, p.Median)
	}
	const margin = 1.1 // so that noise looks small, and a step does not
	c.Y.Min, c.Y.Max = least/margin, most*margin
	levels := doc.Series{Name: "level", Shape: doc.Dashed}
	for _, l := range t.levels {
		y := math.Exp(l.mean())
		levels.Points = append(levels.Points, doc.Point{X: float64(l.from), Y: y, Gap: true}, doc.Point{X: float64(l.to - 1), Y: y})
	}
	for _, change := range h.Changes {
		i := slices.IndexFunc(t.points, func(p point) bool { return p.build == change.after })
		if slices.ContainsFunc(change.steps, func(s step) bool { return s.test == t }) {
			results.Points[i].Text, results.Points[i].Tone = change.After.Name, change.tone()
		}
	}
	c.Series = []doc.Series{levels, results}
	return c
}

func (c Change) tone() doc.Tone {
	if c.Ratio < 1 {
		return doc.Bad
	}
	return doc.Good
}

func (h History) table() doc.Table {
	const maxRows = 50
	t := doc.Table{Title: "Steps", Columns: []doc.Column{
		{Title: "Test"}, {Title: "Last before"}, {Title: "First after"},
		{Title: "Before (tok/s)", Numeric: true}, {Title: "After (tok/s)", Numeric: true}, {Title: "Ratio", Numeric: true},
	}}
	for _, c := range h.Changes {
		for _, s := range c.steps {
			ratio := doc.NumberCell(human.Ratio(s.after/s.before), s.after/s.before)
			ratio.Tone = c.tone()
			t.Rows = append(t.Rows, doc.Row{At: c.At, Cells: []doc.Cell{
				doc.TextCell(s.test.name()), doc.TextCell(c.Before.String()), doc.TextCell(c.After.String()),
				doc.NumberCell(human.Number(s.before), s.before), doc.NumberCell(human.Number(s.after), s.after), ratio,
			}})
		}
	}
	if len(t.Rows) > maxRows {
		t.Note = fmt.Sprintf("These are the newest %d of %s steps.", maxRows, human.Count(len(t.Rows)))
		t.Rows = t.Rows[len(t.Rows)-maxRows:]
	}
	return t
}
