//go:build js

package app

import (
	"slices"
	"strconv"
	"unicode/utf8"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/document"
	"tokscope/app/session"
	"tokscope/app/widget"
	"tokscope/app/wire"
	"tokscope/internal/api"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/view"
)

// The heights of the lists' rows, as the stylesheet has them.
const recordHeight, lineHeight = 30, 20

// list returns the virtual list that op fills, as tall as the window has room for.
func (p *page) list(op wire.Op, label string, total, rowHeight int) *widget.List {
	const chrome, leastRows = 300, 10
	return &widget.List{
		Label: label, Total: total, First: p.s.First(op), RowHeight: rowHeight,
		Visible: min(max((p.height-chrome)/rowHeight, leastRows), session.MaxRows),
		Scroll:  func(first int) { p.s.Scroll(op, first) },
	}
}

// emptyList says why a list has no rows.
func emptyList(why string) ui.UI {
	return ui.P().Class("muted").Role("status").Hidden(why == "").Body(widget.Prose(why))
}

// inView returns where n rows from first lie in a window of so many that starts at from. While
// the window lags behind the scrolling, they are its nearest ones.
func inView(first, n, from, held int) (start, end int) {
	start = max(0, min(first-from, held-n))
	return start, min(start+n, held)
}

func (p *page) records() ui.UI {
	l := p.s.Answer(wire.Records).Records
	if l == nil {
		return ui.Div()
	}
	list := p.list(wire.Records, "Records", l.Total, recordHeight)
	list.HeadHeight, list.Rows = recordHeight, func(first, n int) ui.UI { return p.recordRows(l, first, n) }
	return ui.Div().Class("card stack").Body(
		ui.Div().Class("card-head").Body(
			ui.Elem("h2").Aria("live", "polite").Text(human.Plural(l.Total, "record")),
			&widget.Menu{Class: "end", Text: "Columns", Content: func() []ui.UI { return p.columnChooser(l) }},
			document.TableMenu("the records", p.s.SaveRecords),
		),
		emptyList(l.Empty),
		list,
	)
}

func (p *page) recordRows(l *api.Listing, first, n int) ui.UI {
	start, end := inView(first, n, l.From, len(l.Table.Rows))
	rows := l.Table.Rows[start:end]
	show := func(_ ui.Context, e ui.Event) {
		if i, ok := document.ClickedRow(e); ok {
			p.s.ShowLine(rows[i].At)
		}
	}
	return ui.Elem("table").Class("records").Aria("label", "Records").Aria("rowcount", l.Total+1).Body(
		ui.Elem("thead").Body(ui.Tr().Aria("rowindex", 1).Body(widget.Each(l.Table.Columns, func(i int, c doc.Column) ui.UI {
			return p.sortHead(l.Columns[i], c, columnWidth(l.Table, i))
		}))),
		ui.Elem("tbody").OnClick(show, widget.Fresh()).Body(widget.Each(rows, func(i int, r doc.Row) ui.UI {
			return document.Row(l.Table.Columns, i, r, 0).Aria("rowindex", l.From+start+i+2)
		})),
	)
}

// columnWidth is in characters. It suits the whole window, so that it seldom changes in scrolling.
func columnWidth(t doc.Table, column int) int {
	const widest = 70
	width := utf8.RuneCountInString(t.Columns[column].Title)
	for _, r := range t.Rows {
		width = max(width, utf8.RuneCountInString(r.Cells[column].Text)+1)
	}
	return min(width, widest) + 2
}

// sortHead goes from rising to falling to the log's own order.
func (p *page) sortHead(name string, c doc.Column, width int) ui.UI {
	now, order := p.s.View.Records, ""
	next := view.Listing{Columns: now.Columns, Sort: name}
	switch {
	case now.Sort == name && now.Descending:
		order, next.Sort = "descending", ""
	case now.Sort == name:
		order, next.Descending = "ascending", true
	}
	return ui.Elem("th").Attr("scope", "col").Class(widget.When(c.Numeric, "number")).Aria("sort", order).Style("width", strconv.Itoa(width)+"ch").
		OnClick(func(ui.Context, ui.Event) { p.s.Change(func(v *view.View) { v.Records = next }) }, widget.Fresh()).
		Body(ui.Button().Class("cell").Title("Sort").Text(c.Title))
}

func (p *page) columnChooser(l *api.Listing) []ui.UI {
	const most = 150
	chosen := p.s.View.Records.Columns
	if len(chosen) == 0 {
		chosen = l.Columns
	}
	set := func(columns []string) { p.s.Change(func(v *view.View) { v.Records.Columns = columns }) }
	names := slices.DeleteFunc(slices.Clone(l.Available), func(name string) bool { return !contains(name, p.fieldSearch) })
	return []ui.UI{
		&widget.Input{ID: "find-field", Label: "Find a field", Hint: "Find a field", Value: p.fieldSearch, Typed: func(text string) { p.fieldSearch = text }},
		widget.Button("item", "Use the proposed columns", func() { set(nil) }),
		widget.Each(names[:min(len(names), most)], func(_ int, name string) ui.UI {
			return widget.Check(name, slices.Contains(chosen, name), func(on bool) { set(widget.Toggled(chosen, name, on)) })
		}),
	}
}
