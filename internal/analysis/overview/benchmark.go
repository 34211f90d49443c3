package overview

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A benchmark is runs that follow a plan, or a table of their results.
type benchmark struct {
	input
	*dataset.Group
}

// metricFields are what a benchmark may report, the most asked about first.
var metricFields = []record.Field{
	record.DecodeTPS, record.PrefillTPS, record.OutputThroughput, record.InputThroughput, record.OverallTPS, record.TTFTS,
	record.MemoryBytes, record.PowerW, record.TPOTS, record.ITLS, record.TotalS, record.EnergyJ, record.DraftRate, record.TempC,
}

const maxMetrics = 6

// listsRuns reports whether the figures come from runs, and not from the log's own summaries.
func (b benchmark) listsRuns() bool { return b.Runs.At(0).Kind() == record.Request }

func (b benchmark) content() content {
	metrics := b.metrics()
	if len(metrics) == 0 {
		return content{}
	}
	if b.listsRuns() && len(b.Design().Settings) == 0 {
		return b.trials(metrics)
	}
	colours := palette{}
	c := content{subject: b.subject(), figures: b.figures(metrics), sections: b.chartSections(metrics, colours), cards: b.constantsCard()}
	if b.listsRuns() {
		c.sections = append(c.sections, b.steadiness(metrics[0], colours))
	}
	c.sections = append(c.sections, doc.Section{Tables: b.tables(metrics)})
	return c
}

// trials shows the runs of a single test one by one, under their medians.
func (b benchmark) trials(metrics []metric) content {
	c := b.trafficContent(b.Group)
	if !slices.ContainsFunc(b.findings, isDrop) {
		c.figures = b.figures(metrics)
	}
	c.sections = append(c.sections, doc.Section{Tables: b.tables(metrics)})
	return c
}

// fields orders the metrics. Where the number of streams was swept, what counts is their sum,
// and one stream's share of a batch's prefill means little.
func (b benchmark) fields() []record.Field {
	if _, swept := b.Design().Setting(record.Concurrency.Name()); !swept {
		return metricFields
	}
	first := []record.Field{record.OutputThroughput, record.DecodeTPS, record.InputThroughput}
	return append(first, slices.DeleteFunc(slices.Clone(metricFields), func(f record.Field) bool {
		return slices.Contains(first, f) || f == record.PrefillTPS && b.Runs.Any(record.InputThroughput)
	})...)
}

// phasesApart reports whether the rows measure either prefill or decode, and never both.
func (b benchmark) phasesApart() bool {
	const looked = 500
	var somePrefill, someDecode bool
	for r := range dataset.Sample(b.Runs, looked).All() {
		prefills := dataset.HasCentre(r, record.PrefillTPS, record.InputThroughput)
		decodes := dataset.HasCentre(r, record.DecodeTPS, record.OutputThroughput)
		if prefills && decodes {
			return false
		}
		somePrefill, someDecode = somePrefill || prefills, someDecode || decodes
	}
	return somePrefill && someDecode
}

// metrics works out each metric. Where the phases lie apart, each has a design of its own.
func (b benchmark) metrics() []metric {
	var all []metric
	apart := b.phasesApart()
	for _, f := range b.fields() {
		if len(all) == maxMetrics || !mayHaveCentre(b.Runs, f) {
			continue
		}
		g := b.Group
		if apart {
			g = g.Where(func(r record.Row) bool { return dataset.HasCentre(r, f) })
		}
		if m := newMetric(f, g); len(m.results) > 0 && !slices.ContainsFunc(all, m.duplicates) {
			all = append(all, m)
		}
	}
	return all
}

// subject names a benchmark by whatever tells it from the others.
func (b benchmark) subject() string {
	names := func(g *dataset.Group) [3]string {
		first := g.Runs.At(0)
		if first.Kind() == record.Request {
			return [...]string{"Benchmark runs", first.Source(), first.Format()}
		}
		return [...]string{"Benchmark table", first.Source(), first.Format()}
	}
	own := names(b.Group)
	for i, name := range own {
		shares := func(g *dataset.Group) bool { return g != b.Group && g.Kind == dataset.Benchmark && names(g)[i] == name }
		if !slices.ContainsFunc(b.data.Groups(), shares) {
			return name
		}
	}
	return own[1] + ", " + own[2]
}

func (b benchmark) figures(metrics []metric) []figure {
	var figures []figure
	for _, m := range metrics[:min(len(metrics), maxFigures-1)] {
		figures = append(figures, m.figure(b.listsRuns()))
	}
	if b.listsRuns() {
		note := b.LeftOut()
		if n := len(metrics[0].results); note == "" && n > 1 {
			note = "at " + human.Plural(n, "setting")
		}
		return append(figures, countFigure("Runs", b.Runs.Len(), note))
	}
	count := countFigure("Results", b.Runs.Len(), "")
	count.onlyAlone = true
	if runs := b.Runs.Nums(record.Runs); len(runs) == b.Runs.Len() && slices.Min(runs) == slices.Max(runs) && runs[0] > 1 {
		count.Note = "each of " + human.Plural(runs[0], "run")
	}
	return append(figures, count)
}
