package explore

import (
	"cmp"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// The charts.
const (
	lineChart      = "line"
	barChart       = "bar"
	scatterChart   = "scatter"
	boxChart       = "box"
	histogramChart = "histogram"
)

var chartKinds = []string{lineChart, barChart, scatterChart, boxChart, histogramChart}

// None declines the proposal, as a question's Colour or Panels.
const None = "-"

// A proposer fills in a question from a sample of the records.
type proposer struct {
	view.Question
	data    *dataset.Dataset
	sample  record.Rows
	results []string
	// measures says that the records are measurements, and not a log's lines.
	measures bool
}

func propose(data *dataset.Dataset, q view.Question) view.Question {
	p := proposer{Question: q, data: data, sample: dataset.Sample(data.Matched, shapeSample)}
	if p.X != "" {
		col := record.Col(p.X)
		if held := p.sample.Where(func(r record.Row) bool { return col.Of(r).Present() }); held.Len() > 0 {
			p.sample = held
		}
	}
	p.results = slices.DeleteFunc(dataset.Results(p.sample), func(name string) bool { return name == p.Colour || name == p.Panels })
	for r := range p.sample.All() {
		p.measures = p.measures || r.Kind() != record.Event && r.Kind() != record.Other
	}
	fresh := p.X == "" && p.Chart != histogramChart
	p.proposeY()
	if fresh && q.Y == "" && p.Y != "" && p.measures {
		p.Y = p.varied()
	}
	held := p.sample
	if p.Y != "" {
		if runs := dataset.Of(p.sample).Measured(p.Y).Runs; runs.Len() > 0 {
			p.sample = runs
		}
	}
	p.proposeLayout(fresh)
	// A few requests say little without the progress points inside them.
	if fresh && p.Colour == "" && p.X == record.TimeS.Name() && p.sample.Len() < maxCategories &&
		p.sample.At(0).Kind() == record.Request && len(dataset.Numbers(held.OfKind(record.Progress), p.Y)) > p.sample.Len() {
		p.Colour = record.KindField.Name()
	}
	p.proposeChart()
	return p.Question
}

func (p *proposer) proposeY() {
	switch needsY := p.Chart == scatterChart || p.Chart == boxChart || p.Summary != "" && p.Summary != count; {
	case p.Summary == count && !needsY && p.Chart != histogramChart:
		p.Y = ""
	case p.Y != "":
	case p.X == "":
		if needsY || p.measures || p.Chart == histogramChart || p.Pattern != "" || p.stepField() != "" || !p.sample.Any(record.TimeS) {
			p.Y = p.result()
		}
	case needsY:
		p.Y = p.result()
	case p.Chart == histogramChart || slices.Contains(p.results, p.X) && !shapeOf(p.sample, p.X).rising && p.Chart != lineChart:
	case p.measures || p.Pattern != "" || !isTime(p.X) && shapeOf(p.sample, p.X).rising:
		p.Y = p.result()
	}
}

// varied returns the likeliest result that has something to be drawn against: a setting or the clock.
func (p *proposer) varied() string {
	hasProgress := p.sample.OfKind(record.Progress).Len() > 0
	for _, name := range p.results[:min(len(p.results), 4)] {
		g := p.data.Measured(name)
		runs := g.Runs
		if runs.Len() > 1 && (runs.Any(record.TimeS) || len(g.Design().Settings) > 0) || runs.Len() == 1 && hasProgress {
			return name
		}
	}
	return p.Y
}

// result returns the likeliest number to ask about, other than a step count or X.
func (p *proposer) result() string {
	rest := slices.DeleteFunc(slices.Clone(p.results), func(name string) bool { return name == p.X })
	for _, name := range rest[:min(len(rest), 8)] {
		if _, own := record.FieldNamed(name); own || !shapeOf(p.sample, name).rising {
			return name
		}
	}
	if len(rest) > 0 {
		return rest[0]
	}
	return ""
}

// firstField returns the first of the sources' own fields that most records hold and that fits.
func (p *proposer) firstField(fits func(name string, s shape) bool) string {
	sample := dataset.Sample(p.sample, 400)
	names := slices.DeleteFunc(sample.Names(), func(name string) bool { _, own := record.FieldNamed(name); return own || p.taken(name) })
	for _, name := range names[:min(len(names), 100)] {
		if s := shapeOf(sample, name); 2*s.held >= sample.Len() && fits(name, s) {
			return name
		}
	}
	return ""
}

func (p *proposer) taken(name string) bool {
	return name == p.X || name == p.Y || name == p.Colour || name == p.Panels
}

// stepField returns the field that counts a job's progress, as a training log's step does.
func (p *proposer) stepField() string {
	return p.firstField(func(name string, s shape) bool { return s.rising && 2*s.distinct > s.held && dataset.IsCounter(name) })
}

// category returns a field with a few values.
func (p *proposer) category(most int) string {
	for _, f := range []record.Field{record.SourceField, record.Level} {
		if n := shapeOf(p.sample, f.Name()).distinct; n > 1 && n <= most && !p.taken(f.Name()) {
			return f.Name()
		}
	}
	few := func(s shape) bool { return s.distinct > 1 && s.distinct <= most && s.held > s.distinct }
	return cmp.Or(
		p.firstField(func(name string, s shape) bool { return few(s) && name == record.NameOf("status") }),
		p.firstField(func(_ string, s shape) bool { return few(s) && !s.numeric }))
}

// proposeLayout gives the parts of a benchmark's design to X, if it is open, and to colour and panels.
func (p *proposer) proposeLayout(open bool) {
	var design dataset.Design
	if p.measures && p.Y != "" {
		design = p.data.MeasuredOfKind(p.Y, p.sample.At(0).Kind()).Design()
	}
	parts := []string{design.Size, design.Series, design.Panel}
	if !open {
		parts = parts[1:]
	}
	fill := func(place *string) {
		for ; *place == "" && len(parts) > 0; parts = parts[1:] {
			if s, ok := design.Setting(parts[0]); ok && !slices.ContainsFunc([]string{p.X, p.Y, p.Colour, p.Panels}, s.Is) {
				*place = s.Name
			}
		}
	}
	if open && !design.Traffic {
		fill(&p.X)
	}
	if open && p.X == "" {
		p.X = p.sequence()
	}
	fill(&p.Colour)
	if open && p.Colour == "" && !p.measures && (p.Y == "" || !isTime(p.X)) && shapeOf(p.sample, p.X).numeric {
		p.Colour = p.category(maxColours)
	}
	fill(&p.Panels)
}

// sequence returns the x axis for records that sweep nothing.
func (p *proposer) sequence() string {
	if step := p.stepField(); step != "" && p.Y != "" {
		return step
	}
	for _, f := range []record.Field{record.TimeS, record.ContextTokens} {
		if !p.taken(f.Name()) && shapeOf(p.sample, f.Name()).distinct > 1 {
			return f.Name()
		}
	}
	if name := p.category(maxCategories); name != "" && p.Pattern == "" && !p.measures {
		return name
	}
	return record.LineField.Name()
}

func (p *proposer) proposeChart() {
	if p.Chart == "" {
		p.Chart = p.likelyChart()
	}
	switch {
	case p.Chart == histogramChart:
		p.Summary = count
	case p.Y == "" && p.Summary == "":
		p.Summary = count
	case p.Y != "" && (p.Summary == "" || p.Summary == count || p.Chart == boxChart):
		p.Summary = median
	}
}

func (p *proposer) likelyChart() string {
	x := shapeOf(p.sample, p.X)
	switch {
	case p.Y == "" && x.numeric && x.distinct > maxCategories && !isTime(p.X):
		return histogramChart
	case p.Y == "" || !x.numeric:
		return barChart
	case p.Summary != "" || 2*x.distinct <= x.held && x.distinct <= maxCategories:
		return lineChart
	case p.sample.At(0).Kind() == record.Request && (isTime(p.X) || p.X == record.LineField.Name()):
		return scatterChart // one request does not lead to the next
	case x.rising || isTime(p.X) || x.distinct <= fewValues:
		return lineChart
	}
	return scatterChart
}
