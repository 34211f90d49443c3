// Package parts is the Vugu components of the HTML report. The markup is in the .vugu files,
// from which `make generate` writes the Go; their data and helpers are here.
package parts

//go:generate go tool vugugen -skip-go-mod -skip-main
//go:generate gofmt -w .

import (
	"fmt"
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

func (c *Page) sourceLine(s doc.Source) string    { return render.SourceLine(s) }
func (c *Page) sourceNotes(s doc.Source) []string { return render.SourceNotes(s) }
func (c *Page) place(f doc.Finding) string        { return render.Place(f, len(c.Report.Sources) > 1) }

// anchor returns the id of the excerpt at a line, or "". It holds no log text.
func (c *Page) anchor(at doc.Ref) string {
	i := slices.IndexFunc(c.Report.Excerpts, func(e doc.Excerpt) bool { return e.At == at })
	if i < 0 {
		return ""
	}
	return fmt.Sprintf("cited-%d", i+1)
}

func (c *Page) excerptTitle(e doc.Excerpt) string {
	return fmt.Sprintf("%s, line %d", e.At.Source, e.At.Line)
}

func (c *Page) lineClass(e doc.Excerpt, l doc.LogLine) string {
	if l.Number == e.At.Line {
		return "line cited"
	}
	return "line"
}

// Document is an Overview, a comparison or an answer.
type Document struct {
	Doc  doc.Document
	Page *Page
}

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

func (c *Picture) wide() bool { return c.Alone || c.Chart.Size == doc.Full }

func (c *Picture) class() string {
	if c.wide() {
		return "card wide"
	}
	return "card"
}

func (c *Picture) legend() []chart.Entry { return chart.Legend(c.Chart) }

func (c *Picture) svg() vugu.HTML {
	width := halfWidth
	if c.wide() {
		width = fullWidth
	}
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

func (c *Grid) text(cell doc.Cell) string { return render.CellText(cell) }
