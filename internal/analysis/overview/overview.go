// Package overview composes the first screen: headline figures, charts and tables for each of the
// dataset's groups. docs/overview.md describes them.
package overview

import (
	"slices"

	"tokscope/internal/analysis/dataset"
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
	in := input{data, findings}
	d := doc.Document{Findings: findings, Notes: slices.Clone(data.Omissions()), Cards: setupCards(data)}
	var contents []content
	for i, g := range data.Groups() {
		if len(contents) == maxGroups {
			d.Notes = append(d.Notes, "Not shown: "+human.Plural(len(data.Groups())-i, "more group")+" of records. Filter by source to see them.")
			break
		}
		if c := in.contentOf(g); len(c.figures)+len(c.sections) > 0 {
			contents = append(contents, c)
		}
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

func isEmpty(s doc.Section) bool { return len(s.Charts)+len(s.Tables) == 0 && s.Text == "" }

// Suits is dataset.IsInference.
func Suits(rows record.Rows) bool { return dataset.IsInference(rows) }
