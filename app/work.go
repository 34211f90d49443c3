//go:build js

package app

import (
	"slices"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/browser"
	"tokscope/app/document"
	"tokscope/app/widget"
	"tokscope/app/wire"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

type tab struct {
	id   view.Tab
	draw func(*page) ui.UI
}

func (t tab) name() string { return document.TabName(t.id) }

var tabs = []tab{
	{view.Overview, (*page).overview},
	{view.Records, (*page).records},
	{view.Compare, (*page).compare},
	{view.Explore, (*page).explore},
	{view.Log, (*page).log},
}

// tabIndex is that of the view's tab, or of the Overview where a share names one that is unknown.
func (p *page) tabIndex() int {
	return max(0, slices.IndexFunc(tabs, func(t tab) bool { return t.id == p.s.View.Tab }))
}

// work draws everything below the header once there is a source.
func (p *page) work() ui.UI {
	s, current := p.s, tabs[p.tabIndex()]
	return ui.Div().Class("work").Body(
		ui.Elem("h1").Class("unseen").Text("tokscope: "+current.name()),
		p.sourceList(),
		ui.Div().Body(ui.If(slices.Contains(s.Sources, p.correcting), p.corrections)),
		ui.Div().Class("tab-row").Body(
			ui.Div().Role("tablist").Aria("label", "Views").OnKeyDown(p.tabKey).Body(widget.Each(tabs, p.tabButton)),
			p.filterBox("filter", "Filter", p.filterHint(), s.View.Filter, func(v *view.View, text string) { v.Filter = text }),
		),
		p.scope(),
		ui.Div().Class("banner").Hidden(!s.Stopped || !s.Unanswered()).Body(
			ui.P().Text("Stopped before this view was ready."), widget.Button("button", "Go on", s.Resume),
		),
		ui.Div().ID("panel").Class(widget.When(s.Unanswered() && !s.Previewing(), "stale")).
			Role("tabpanel").Aria("labelledby", "tab-"+current.name()).TabIndex(-1).
			Body(&panel{Name: current.name(), Content: func() ui.UI { return current.draw(p) }}),
	)
}

// filterHint gives an example that suits the logs.
func (p *page) filterHint() string {
	names := p.s.Held.Names
	if !slices.Contains(names, record.Model.Name()) && slices.Contains(names, record.Level.Name()) {
		return `Filter, such as level=error or "timed out"`
	}
	return "Filter, such as prompt_tokens>=2048"
}

// A panel starts afresh for each tab, so that no tab inherits another's elements.
type panel struct {
	ui.Compo
	Name    string
	Content func() ui.UI
}

func (p *panel) CompoID() string { return p.Name }
func (p *panel) Render() ui.UI   { return p.Content() }

// OnMount catches the keyboard where it was on a link of the tab that has just gone.
func (p *panel) OnMount(ctx ui.Context) {
	ctx.PreventUpdate()
	browser.AfterPaint(func() {
		if page := ui.Window().Get("document"); page.Get("activeElement").Equal(page.Get("body")) {
			widget.Focus("panel")
		}
	})
}

func (p *page) tabButton(i int, t tab) ui.UI {
	selected, order := i == p.tabIndex(), -1
	if selected {
		order = 0
	}
	return widget.Button("", t.name(), func() { p.showTab(i) }).
		ID("tab-"+t.name()).Role("tab").Aria("selected", selected).Aria("controls", "panel").TabIndex(order)
}

func (p *page) showTab(i int) {
	if i != p.tabIndex() {
		p.s.ShowTab(tabs[i].id)
	}
}

func (p *page) tabKey(_ ui.Context, e ui.Event) {
	i, n := p.tabIndex(), len(tabs)
	next, ok := map[string]int{"ArrowRight": (i + 1) % n, "ArrowLeft": (i + n - 1) % n, "Home": 0, "End": n - 1}[e.Get("key").String()]
	if ok && !e.Get("altKey").Bool() {
		e.PreventDefault()
		p.showTab(next)
		widget.Focus("tab-" + tabs[next].name())
	}
}

// scope shows the choices, other than the filter, that narrow every tab.
func (p *page) scope() ui.UI {
	v := p.s.View
	var chips []ui.UI
	if v.Time != nil {
		chips = append(chips, p.chip("Time "+v.Time.Times(), func(v *view.View) { v.Time = nil }))
	}
	if v.Warmup != "" {
		chips = append(chips, p.chip("Warm-up: "+v.Warmup, func(v *view.View) { v.Warmup = "" }))
	}
	if v.Discard != "" {
		chips = append(chips, p.chip("Discarded: "+v.Discard, func(v *view.View) { v.Discard = "" }))
	}
	return ui.Div().Class("controls").Hidden(len(chips) == 0).Body(chips...)
}

// chip shows a choice, and undoes it when pressed.
func (p *page) chip(text string, undo func(*view.View)) ui.HTMLButton {
	return widget.Button("chip", text, func() { p.s.Change(undo) }).Title("Remove").Aria("label", "Remove: "+text)
}

func (p *page) document(d *doc.Document, width int) ui.UI {
	return &document.View{Doc: d, Width: width, Sources: len(p.s.Sources) > 1, Grew: p.s.Grew, Actions: p.s}
}

func (p *page) overview() ui.UI {
	d := p.s.Answer(wire.Overview).Overview
	if d == nil {
		return ui.Div()
	}
	return p.document(d, p.width)
}
