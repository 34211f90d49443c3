// Package overview composes the first screen: headline figures, charts and tables for each of the
// dataset's groups. docs/overview.md describes them.
package overview

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/decision"
	"tokscope/internal/analysis/hardware"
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
}

// A content is what one group adds to the Overview.
type content struct {
	subject  string // names it among the others
	figures  []figure
	sections []doc.Section
	cards    []doc.Card
}

// Build returns the Overview of the shown records and their findings. Its size is bounded, however many there are.
func Build(data *dataset.Dataset, findings []doc.Finding) doc.Document {
	in := input{data, findings, hardware.Assess(data, data.Groups())}
	d := doc.Document{Findings: findings, Notes: slices.Clone(data.Omissions()), Cards: setupCards(data)}
	decided := decision.Of(data)
	d.Answer, d.Sections = decided.Answer, decided.Sections
	var contents []content
	for i, g := range data.Groups() {
		if len(contents) == maxGroups {
			d.Notes = append(d.Notes, "Not shown: "+human.Plural(len(data.Groups())-i, "more group")+" of records. Filter by source to see them.")
			break
		}
		c := in.contentOf(g)
		if decided.Answer != nil && (g.Kind == dataset.LoadTest || g.Kind == dataset.Benchmark) {
			c.sections = tablesOnly(c.sections)
		}
		if len(c.figures)+len(c.sections) > 0 {
			contents = append(contents, c)
		}
	}
	if energy := in.energyContent(); len(energy.figures) > 0 {
		contents = slices.Insert(contents, min(len(contents), 1), energy)
	}
	d.Figures = headline(contents, findings)
	for _, c := range contents {
		sections := slices.DeleteFunc(c.sections, isEmpty)
		if len(contents) > 1 && len(sections) > 0 && sections[0].Title == "" {
			sections[0].Title = c.subject
		}
		d.Sections = append(d.Sections, sections...)
		d.Cards = append(d.Cards, c.cards...)
	}
	if section := usage.Section(data); !isEmpty(section) {
		d.Sections = slices.Insert(d.Sections, min(len(d.Sections), 1), section)
	}
	d.Sections = in.withHardware(d.Sections, max(len(decided.Sections), 1))
	moveNotesToCharts(&d)
	return d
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

// withHardware puts the speed that the hardware should give first, where it can be drawn and the log is of one setup.
// Else it follows the leading sections.
func (in input) withHardware(sections []doc.Section, leading int) []doc.Section {
	own := in.hardware.Sections()
	isSweep := func(g *dataset.Group) bool {
		return g.Kind == dataset.LoadTest || g.Kind == dataset.Benchmark && len(in.hardware.Assessments) > 1
	}
	if len(own) > 0 && len(own[0].Charts) > 0 && !slices.ContainsFunc(in.data.Groups(), isSweep) && !slices.ContainsFunc(in.findings, isDrop) {
		return slices.Concat(own, sections)
	}
	return slices.Insert(sections, min(len(sections), leading), own...)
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

func isEmpty(s doc.Section) bool { return len(s.Charts)+len(s.Tables) == 0 && s.Text == "" }
