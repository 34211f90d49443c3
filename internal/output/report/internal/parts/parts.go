// Package parts is the Vugu components of the HTML report. The markup is in the .vugu files,
// from which `make generate` writes the Go; their data and helpers are here.
package parts

//go:generate go tool vugugen -skip-go-mod -skip-main
//go:generate gofmt -w .

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/vugu/vugu"

	"tokscope/internal/model/doc"
	"tokscope/internal/output/chart"
	"tokscope/internal/output/render"
)

// Page is the whole report.
type Page struct{ Report doc.Report }

func (c *Page) title() string {
	if len(c.Report.Sources) == 0 {
		return "tokscope report"
	}
	return c.Report.Sources[0].Name + " · tokscope report"
}

func (c *Page) relation() string                  { return render.Relation(c.Report) }
func (c *Page) sourceLine(s doc.Source) string    { return render.SourceLine(s) }
func (c *Page) sourceNotes(s doc.Source) []string { return render.SourceNotes(s) }

// prose escapes a sentence, and sets what it has in backticks as code.
func prose(s string) vugu.HTML {
	parts := render.SplitCode(s)
	for i, part := range parts {
		parts[i] = html.EscapeString(part)
		if i%2 == 1 {
			parts[i] = "<code>" + parts[i] + "</code>"
		}
	}
	return vugu.HTML(strings.Join(parts, ""))
}

// Answer is what a document opens on.
type Answer struct {
	Answer      doc.Answer
	NameSources bool
}

func (c *Answer) remarks() string {
	return strings.TrimSpace(render.Settings(c.Answer.Controls) + " " + render.Coverage(c.Answer))
}

// Lines is an excerpt of a log, with the line of At marked.
type Lines struct {
	Lines []doc.LogLine
	At    doc.Ref
	Named bool // by its source
}

func (c *Lines) class(l doc.LogLine) string {
	if l.Number == c.At.Line {
		return "line cited"
	}
	return "line"
}

// Document is an Overview, a comparison or a chart of Explore.
type Document struct {
	Doc         doc.Document
	NameSources bool
}

func (c *Document) place(f doc.Finding) string    { return render.Place(f, c.NameSources) }
func (c *Document) settings(s doc.Section) string { return render.Settings(s.Controls) }

// alone reports whether chart i is the odd one that would leave half a row empty. A panel keeps the others' scale.
func (c *Document) alone(charts []doc.Chart, i int) bool {
	narrow := func(c doc.Chart) bool { return c.Size != doc.Full }
	count := len(slices.DeleteFunc(slices.Clone(charts), func(c doc.Chart) bool { return !narrow(c) }))
	return count%2 == 1 && !slices.ContainsFunc(charts[i+1:], narrow) && (count == 1 || charts[i].Size != doc.Third)
}

// Picture is a chart with its title and legend.
type Picture struct {
	Chart doc.Chart
	Alone bool // in its row
}

// The widths of a chart in the report's column, which is as wide as fits a printed page.
const halfWidth, fullWidth = 450, 950

// phoneWidth is that of a second drawing of each chart, since text that shrinks with its picture cannot be read.
const phoneWidth = 309

func (c *Picture) wide() bool { return c.Alone || c.Chart.Size == doc.Full }

func (c *Picture) class() string {
	if c.wide() {
		return "card wide"
	}
	return "card"
}

func (c *Picture) legend() []chart.Entry { return chart.Legend(c.Chart) }

func (c *Picture) deskWidth() int {
	if c.wide() {
		return fullWidth
	}
	return halfWidth
}

func (c *Picture) svg(width int) vugu.HTML {
	return vugu.HTML(chart.SVG(c.Chart, chart.Options{Width: width, Static: true}))
}

// Grid is a table.
type Grid struct{ Table doc.Table }

func (c *Grid) align(column int) string {
	if column < len(c.Table.Columns) && c.Table.Columns[column].Numeric {
		return "n"
	}
	return "t"
}

func (c *Grid) class(column int, cell doc.Cell) string {
	return strings.TrimSpace(c.align(column) + " " + string(cell.Tone))
}

func (c *Grid) content(cell doc.Cell) vugu.HTML {
	content := html.EscapeString(render.CellText(cell))
	if cell.Heat > 0 {
		content = fmt.Sprintf(`<span class="heat" style="--heat:%.2f">%s</span>`, cell.Heat, content)
	}
	for colour, share := range slices.Backward(cell.Shares) {
		content += fmt.Sprintf(`<span class="tsc-key t-bars t-c%d" style="width:%.0fpx;border-radius:0"></span>`, colour, share*barWidth)
	}
	return vugu.HTML(content)
}

// barWidth is the pixels of a bar whose shares come to 1.
const barWidth = 140
