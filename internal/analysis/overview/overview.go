// Package overview composes the first screen: headline figures, charts and tables for each of the
// dataset's groups. docs/speed.md describes them.
package overview

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/decision"
	"tokscope/internal/analysis/hardware"
	"tokscope/internal/analysis/timeline"
	"tokscope/internal/analysis/usage"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// maxGroups bounds the Overview of many unlike logs.
const maxGroups = 6

var (
	latencies = []record.Field{record.TTFTS, record.TPOTS, record.ITLS, record.TotalS}
	readings  = []record.Field{record.PowerW, record.TempC, record.ClockMHz, record.MemoryBytes, record.GPUUtil}
)

// An input is what the Overview is made from.
type input struct {
	data     *dataset.Dataset
	findings []doc.Finding
	hardware hardware.Report
	timeline []doc.Section
}

// A content is what one group adds to the Overview.
type content struct {
	subject  string // names it among the others
	figures  []figure
	leading  []doc.Chart // show the leading finding, so they stand before the timeline
	sections []doc.Section
	cards    []doc.Card
}

// Build returns the Overview of the shown records, their findings and their speeds against the hardware.
// Its size is bounded, however many there are.
// The caller's own sections follow the timeline.
func Build(data *dataset.Dataset, findings []doc.Finding, speeds hardware.Report, afterTimeline ...doc.Section) doc.Document {
	in := input{data, findings, speeds, timeline.Section(data, findings)}
	decided := decision.Of(data)
	contents, omitted := in.contents(decided.Answer != nil)
	d := doc.Document{
		Answer: decided.Answer, Figures: headline(contents, findings), Findings: findings,
		Notes: slices.Clone(data.Omissions()), Cards: setupCards(data),
	}
	if omitted > 0 {
		d.Notes = append(d.Notes, "Not shown: "+human.Plural(omitted, "more group")+" of records. Filter by source to see them.")
	}
	var leading doc.Section
	var own []doc.Section
	for _, c := range contents {
		sections := slices.DeleteFunc(c.sections, isEmpty)
		if len(contents) > 1 && len(sections) > 0 && sections[0].Title == "" {
			sections[0].Title = c.subject
		}
		leading.Charts = append(leading.Charts, c.leading...)
		own = append(own, sections...)
		d.Cards = append(d.Cards, c.cards...)
	}
	gauge, question := in.hardwareSections()
	firstTable := slices.IndexFunc(own, func(s doc.Section) bool { return len(s.Charts) == 0 })
	if firstTable < 0 {
		firstTable = len(own)
	}
	d.Sections = slices.DeleteFunc(slices.Concat(
		decided.Sections, gauge, []doc.Section{leading}, in.timeline, afterTimeline, []doc.Section{usage.Section(data)},
		own[:firstTable], question, own[firstTable:],
	), isEmpty)
	moveNotesToCharts(&d)
	return d
}

// contents returns what each group adds, and how many groups there was no room for.
func (in input) contents(isDecided bool) (contents []content, omitted int) {
	for _, g := range in.data.Groups() {
		if len(contents) == maxGroups {
			omitted++
			continue
		}
		c := in.contentOf(g)
		if isDecided && (g.Kind == dataset.LoadTest || g.Kind == dataset.Benchmark) {
			c.sections = tablesOnly(c.sections)
		}
		if len(c.figures)+len(c.sections) > 0 {
			contents = append(contents, c)
		}
	}
	if energy := in.energyContent(); len(energy.figures) > 0 {
		contents = slices.Insert(contents, min(len(contents), 1), energy)
	}
	return contents, omitted
}

func (in input) contentOf(g *dataset.Group) content {
	switch g.Kind {
	case dataset.LoadTest:
		return loadTestContent(g)
	case dataset.Report:
		return in.reportContent(g)
	case dataset.Benchmark:
		return benchmark{in, g}.content()
	case dataset.Windows:
		return in.windowsContent(g)
	case dataset.Readings:
		return in.sensorsContent(g)
	default:
		return in.trafficContent(g)
	}
}

// hardwareSections returns the speed that the hardware should give. It leads where it can be drawn, unless the log is
// a sweep or has a slowdown to show; else it follows the log's own charts.
func (in input) hardwareSections() (leading, following []doc.Section) {
	sections := in.hardware.Sections()
	isSweep := func(g *dataset.Group) bool {
		return g.Kind == dataset.LoadTest || g.Kind == dataset.Benchmark && len(in.hardware.Assessments) > 1
	}
	if len(sections) > 0 && len(sections[0].Charts) > 0 && !slices.ContainsFunc(in.data.Groups(), isSweep) && !slices.ContainsFunc(in.findings, isDrop) {
		return sections, nil
	}
	return nil, sections
}

// tablesOnly folds a benchmark's tables away, and drops its charts, where a decision shows what matters of them.
func tablesOnly(sections []doc.Section) []doc.Section {
	all := doc.Section{Title: "All results", Folded: true}
	for _, s := range sections {
		all.Tables = append(all.Tables, s.Tables...)
	}
	return []doc.Section{all}
}

func isDrop(f doc.Finding) bool { return f.ID == doc.IDDecodeDrop }

// withUsualRange draws the range that is usual on this hardware behind a single chart of decode speed against depth.
func (in input) withUsualRange(charts []doc.Chart) []doc.Chart {
	if len(charts) != 1 || charts[0].X.Categories != nil {
		return charts
	}
	if band, ok := in.hardware.Band(extent(charts[0].Series)); ok {
		band.Points = slices.DeleteFunc(band.Points, func(p doc.Point) bool { return !record.Num(p.X + p.Y + p.Low + p.High).Present() })
		charts[0].Series = slices.Insert(charts[0].Series, 0, band)
	}
	return charts
}

func isEmpty(s doc.Section) bool {
	return len(s.Charts)+len(s.Tables)+len(s.Lines)+len(s.Controls) == 0 && s.Text == ""
}
