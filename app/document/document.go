//go:build js

// Package document draws a doc.Document, whether an Overview, a comparison or an answer in Explore.
package document

import (
	"strconv"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/layout"
	"tokscope/app/widget"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

// Actions are what a document's links, rows, points and menus do. It should be a pointer.
type Actions interface {
	ShowLine(doc.Ref)
	ShowLines(view.Place)
	ChartPattern(template string)
	AddFilter(terms string)
	SetTime(view.Span)
	SetInput(view.Input, string)
	Open(doc.Assignment)
	ShowTab(view.Tab)
	Unfolded(key string) int
	Unfold(key string, amount int)
	Copy(text string)
	CopyMarkdown(doc.Format)
	SaveTable(doc.Table, doc.Format)
	SaveChart(key string, png bool)
	ChartState(key string) view.ChartState
	SetChartState(key string, state view.ChartState)
}

// A View draws a document. It is drawn again only when one of its members changes.
type View struct {
	ui.Compo
	Doc     *doc.Document
	Width   int  // in pixels
	Sources bool // there are several, so a line needs its source's name
	Grew    bool // Doc has changed because a followed log grew, and not by the user's doing
	Actions Actions

	ctx    ui.Context
	pace   pace
	anchor *anchor // until it has been restored
}

// OnMount draws what the first frame had no room for.
func (v *View) OnMount(ctx ui.Context) {
	v.ctx = ctx
	ctx.Defer(v.pace.goOn)
}

// OnUpdate does the same for a new document.
func (v *View) OnUpdate(ctx ui.Context) { ctx.Defer(v.pace.goOn) }

// Render draws words first, then pictures, then tables. It is aria-busy until it has drawn them all.
func (v *View) Render() ui.UI {
	d := v.Doc
	if v.Grew && v.ctx.Context != nil && (d != v.pace.of || v.pace.unfinished) {
		v.holdStill()
	}
	cells := v.pace.cells(d, v.grid)
	return ui.Div().Class("document").Aria("busy", v.pace.unfinished).Body(
		ui.Div().DataSet(partAttribute, "answer").Hidden(d.Answer == nil).Body(ui.If(d.Answer != nil, func() ui.UI { return v.answer(d.Answer) })),
		ui.Div().Class("card verdict").Hidden(d.Headline == "" && d.Lead == "").Body(
			ui.If(d.Headline != "", func() ui.UI { return ui.Elem("h2").Text(d.Headline) }),
			widget.Line("muted", d.Lead),
		),
		ui.Elem("dl").Class("figures").Hidden(len(d.Figures) == 0).Body(widget.Each(d.Figures, figure)),
		ui.Elem("ul").Class("notes").Hidden(len(d.Notes) == 0).Body(widget.Each(d.Notes, func(_ int, note string) ui.UI {
			return ui.Elem("li").Body(widget.Prose(note))
		})),
		ui.Div().Class("grid").Body(cells...),
		ui.If(d.Answer != nil && len(d.Findings) == 0, func() ui.UI { return v.findings(d) }),
	)
}

func figure(_ int, f doc.Figure) ui.UI {
	return ui.Div().Class("card").Body(
		ui.Elem("dt").Text(f.Label),
		ui.Elem("dd").Body(ui.Elem("strong").Text(f.Value), ui.Text(" "), ui.Span().Text(f.Unit)),
		ui.Elem("dd").Class("note").Text(f.Note),
	)
}

// grid returns the findings, the sections and the cards, each with its span of the columns.
func (v *View) grid(d *doc.Document) (cells []cell) {
	l := layout.Grid{Width: v.Width}
	add := func(span, work int, content ui.UI) {
		cells = append(cells, cell{ui.Div().Style("grid-column", "span "+strconv.Itoa(span)).Body(content), work})
	}
	addChart := func(span int, c *doc.Chart) {
		add(span, chartWork(*c), &Chart{Chart: c, Width: l.Inside(span), Actions: v.Actions})
	}

	beside := l.BesideFindings(d, shownFindings(d.Findings))
	if len(d.Findings) > 0 {
		span := layout.Columns
		if beside > 0 {
			span = layout.FindingsSpan
		}
		add(span, 3*cardWork, v.findings(d))
	}
	for i := range d.Sections {
		s := &d.Sections[i]
		charts := s.Charts
		if i == 0 && beside > 0 {
			const span = layout.Columns - layout.FindingsSpan
			add(span, chartWork(charts[:beside]...), ui.Div().Class("stack").Body(v.heading(s), widget.Each(charts[:beside], func(j int, _ doc.Chart) ui.UI {
				return &Chart{Chart: &s.Charts[j], Width: l.Inside(span), Actions: v.Actions}
			})))
			charts = charts[beside:]
		} else if hasHeading(s) {
			add(layout.Columns, 0, v.heading(s))
		}
		if !v.sectionOpen(s) {
			continue
		}
		for j, span := range l.Spans(charts) {
			addChart(span, &charts[j])
		}
		for j := range s.Tables {
			add(layout.Columns, tableWork(s.Tables[j]), &Table{Table: &s.Tables[j], Actions: v.Actions})
		}
		if len(s.Lines) > 0 {
			add(layout.Columns, cardWork, ui.Div().Class("card stack").Body(widget.Each(s.Lines, func(_ int, e doc.Excerpt) ui.UI { return v.excerpt(e) })))
		}
	}
	for _, c := range d.Cards {
		add(l.CardSpan(len(d.Cards)), cardWork, v.card(c))
	}
	return cells
}

func hasHeading(s *doc.Section) bool { return s.Title != "" || s.Text != "" || len(s.Controls) > 0 }

func sectionKey(s *doc.Section) string { return "section " + s.Title }

func (v *View) sectionOpen(s *doc.Section) bool { return !s.Folded || v.isOpen(sectionKey(s), false) }

// heading draws a section's title, words and controls. A folded section's title opens it.
func (v *View) heading(s *doc.Section) ui.UI {
	open := v.sectionOpen(s)
	title := ui.Text(s.Title)
	if s.Folded {
		title = widget.Button("folder", s.Title, func() { v.setOpen(sectionKey(s), !open) }).Aria("expanded", open)
	}
	return ui.Div().Class("heading", widget.When(s.Folded, "foldable")).DataSet(partAttribute, sectionKey(s)).Hidden(!hasHeading(s)).Body(
		ui.Elem("h2").Hidden(s.Title == "").Body(title),
		ui.Div().Hidden(!open).Body(ui.P().Class("muted").Hidden(s.Text == "").Body(widget.Prose(s.Text)), v.controls(s.Controls)),
	)
}

func (v *View) card(c doc.Card) ui.UI {
	return ui.Div().Class("card").DataSet(partAttribute, "card "+c.Title).Body(
		ui.Div().Class("card-head").Body(ui.Elem("h2").Text(c.Title), lineLink(c.At, 0, v.Sources, v.Actions)),
		facts(c.Facts),
	)
}

// lineLink leads to a line, or to the first of a stretch that goes on to end.
func lineLink(at doc.Ref, end int, nameSource bool, actions Actions) ui.UI {
	text := "Line " + strconv.Itoa(at.Line)
	if end > at.Line {
		text = "Lines " + strconv.Itoa(at.Line) + "–" + strconv.Itoa(end)
	}
	if nameSource {
		text += " of " + at.Source
	}
	return ui.If(at.Line > 0, func() ui.UI { return widget.Button("link", text, func() { actions.ShowLine(at) }) })
}
