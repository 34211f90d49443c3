//go:build js

package document

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/widget"
	"tokscope/internal/analysis/patterns"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/view"
)

// A long table starts with firstRows, and each press of its button adds moreRows.
const firstRows, moreRows = 25, 100

// longCell is the most bytes that a cell holds on one line.
const longCell = 48

// A Table draws a doc.Table as a card.
type Table struct {
	ui.Compo
	Table   *doc.Table
	Actions Actions
}

// Render draws the table.
func (t *Table) Render() ui.UI {
	table := t.Table
	rows := table.Rows
	unfolded := t.Actions.Unfolded(table.Key())
	if limit := firstRows + unfolded; len(rows) > limit+firstRows/2 {
		rows = rows[:limit]
	}
	name := cmp.Or(table.Title, "Table")
	filters := slices.ContainsFunc(rows, func(r doc.Row) bool { return r.Filter != "" || strings.Contains(r.Pattern, patterns.Wildcard) })
	scale := ratioScale(table)
	return ui.Div().Class("card").DataSet(partAttribute, table.Key()).Body(
		ui.Div().Class("card-head").Body(
			ui.If(table.Title != "", func() ui.UI { return ui.Elem("h2").Text(table.Title) }),
			TableMenu(name, func(format doc.Format) { t.Actions.SaveTable(*t.Table, format) }),
		),
		ui.Div().Class("scroll").TabIndex(0).Role("group").Aria("label", name).Body(
			ui.Elem("table").Aria("label", name).Body(
				ui.Elem("thead").Body(ui.Tr().Body(
					widget.Each(table.Columns, func(_ int, c doc.Column) ui.UI { return columnHead(c) }),
					ui.If(filters, func() ui.UI { return ui.Elem("td") }),
				)),
				ui.Elem("tbody").OnClick(t.clicked).Body(widget.Each(rows, func(i int, r doc.Row) ui.UI {
					return Row(table.Columns, i, r, scale, ui.If(filters, func() ui.UI { return rowTools(r) }))
				})),
			),
		),
		widget.Button("link more", fmt.Sprintf("Show more (%s of %s)", human.Count(len(rows)), human.Plural(len(table.Rows), "row")),
			func() { t.Actions.Unfold(table.Key(), unfolded+moreRows) }).Hidden(len(rows) == len(table.Rows)),
		ui.P().Class("caption").Hidden(table.Note == "").Body(widget.Prose(table.Note)),
	)
}

// TableMenu offers a table's downloads.
func TableMenu(name string, save func(doc.Format)) ui.UI {
	return &widget.Menu{Class: "quiet end", Text: "Save", Label: "Save " + name, Content: func() []ui.UI {
		return []ui.UI{
			widget.Button("item", "CSV", func() { save(doc.CSV) }),
			widget.Button("item", "JSON Lines", func() { save(doc.JSONL) }),
		}
	}}
}

func columnHead(c doc.Column) ui.UI {
	if c.Title == "" {
		return ui.Elem("td")
	}
	return ui.Elem("th").Attr("scope", "col").Class(widget.When(c.Numeric, "number")).Text(c.Title)
}

func rowTools(r doc.Row) ui.UI {
	cell := ui.Elem("td").Class("tools")
	switch {
	case r.Filter != "":
		return cell.Body(ui.Button().Class("link").DataSet("tool", "filter").Title("Keep only " + r.Filter).Text("Filter"))
	case strings.Contains(r.Pattern, patterns.Wildcard):
		return cell.Body(ui.Button().Class("link").DataSet("tool", "chart").Title("Chart the numbers in these lines").Text("Chart"))
	}
	return cell
}

func (t *Table) clicked(_ ui.Context, e ui.Event) {
	i, ok := ClickedRow(e)
	if !ok {
		return
	}
	r := t.Table.Rows[i]
	_, tool := widget.Closest(e, "[data-tool]")
	switch {
	case tool && r.Filter != "":
		t.Actions.AddFilter(r.Filter)
	case tool:
		t.Actions.ChartPattern(r.Pattern)
	case r.Opens != nil:
		t.Actions.Open(*r.Opens)
	case r.Lines != nil:
		t.Actions.ShowLines(*r.Lines)
	case r.Pattern != "":
		t.Actions.ShowLines(view.Place{Source: r.At.Source, Pattern: r.Pattern})
	case r.At.Line > 0:
		t.Actions.ShowLine(r.At)
	}
}

// ClickedRow returns the index given to the Row that was clicked, unless text was being selected.
func ClickedRow(e ui.Event) (int, bool) {
	row, ok := widget.Closest(e, "[data-row]")
	_, onButton := widget.Closest(e, "button")
	if !ok || !onButton && !ui.Window().Call("getSelection").Get("isCollapsed").Bool() {
		return 0, false
	}
	i, err := strconv.Atoi(widget.Data(row, "row"))
	return i, err == nil
}

// Row draws a row, and then the further cells. Where it leads somewhere its first cell is a
// button, for the keyboard. scale is the logarithm of the ratio that fills a bar.
func Row(columns []doc.Column, index int, r doc.Row, scale float64, further ...ui.UI) ui.HTMLTr {
	title := rowAction(r)
	leads := title != ""
	cells := make([]ui.UI, 0, len(r.Cells)+len(further))
	for i, c := range r.Cells[:min(len(r.Cells), len(columns))] {
		content := cellContent(c, scale)
		if i == 0 && leads && c.Text != "" {
			content = []ui.UI{ui.Button().Class("cell").Title(title).Body(content...)}
		}
		cell := ui.Elem("td").Class(widget.When(columns[i].Numeric, "number"), widget.When(len(c.Text) > longCell, "long"), string(c.Tone))
		if c.Heat > 0 {
			cell = cell.Class("heat").Style("--heat", fmt.Sprintf("%.0f%%", 100*c.Heat))
		}
		cells = append(cells, cell.Body(content...))
	}
	return ui.Tr().Class(widget.When(leads, "leads")).DataSet("row", index).Body(append(cells, further...)...)
}

// rowAction says what a press on a row does, or is "".
func rowAction(r doc.Row) string {
	switch {
	case r.Opens != nil:
		return "Open"
	case r.Pattern != "" || r.Lines != nil:
		return "Show these lines"
	case r.At.Line > 0:
		return "Show line " + strconv.Itoa(r.At.Line)
	}
	return ""
}

func cellContent(c doc.Cell, scale float64) []ui.UI {
	content := []ui.UI{ui.Text(c.Text)}
	if c.Aside != "" {
		content = append(content, ui.Elem("small").Text(" "+c.Aside))
	}
	if c.Ratio > 0 && scale > 0 {
		half := 50 * math.Log(c.Ratio) / scale
		content = slices.Insert[[]ui.UI, ui.UI](content, 0, ui.Span().Class("ratio").Style("--from", fmt.Sprintf("%.0f%%", 50+min(half, 0))).
			Style("--size", fmt.Sprintf("%.0f%%", math.Abs(half))))
	}
	if len(c.Shares) > 0 {
		content = append(content, ui.Span().Class("shares").Body(widget.Each(c.Shares, func(colour int, share float64) ui.UI {
			return ui.Span().Class("tsc-key t-c"+strconv.Itoa(colour)).Style("width", fmt.Sprintf("%.1f%%", 100*share))
		})))
	}
	if len(c.Spark) > 0 {
		content = append(content, widget.Bars(c.Spark))
	}
	return content
}

// leastFullRatio keeps a slight difference from filling a bar.
const leastFullRatio = 1.25

func ratioScale(t *doc.Table) (scale float64) {
	for _, r := range t.Rows {
		for _, c := range r.Cells {
			if c.Ratio > 0 {
				scale = max(scale, math.Abs(math.Log(c.Ratio)), math.Log(leastFullRatio))
			}
		}
	}
	return scale
}
