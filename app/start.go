//go:build js

package app

import (
	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/browser"
	"tokscope/app/host"
	"tokscope/app/session"
	"tokscope/app/widget"
	"tokscope/internal/model/human"
	"tokscope/parse"
	"tokscope/static/examples"
)

// start is the start screen below the paste box.
type start struct {
	ui.Compo
	Session *session.Session
	Recent  []session.Recent
}

func (st *start) Render() ui.UI {
	return ui.Div().Class("start").Body(
		ui.Elem("section").ID("recent").Aria("label", "Recent work").Hidden(len(st.Recent) == 0).Body(
			ui.Elem("h2").Text("Recent work: the latest "+human.Count(session.MaxRecent)+" are kept in this browser, unredacted"),
			ui.Elem("ul").Class("card").Body(widget.Each(st.Recent, st.recent)),
		),
		ui.Elem("h2").Text("Or try an example"),
		ui.Div().Class("examples").Body(widget.Each(examples.All(), st.example)),
		ui.Elem("details").Body(
			ui.Elem("summary").Text("How do I get a log from my engine?"),
			ui.Elem("dl").Class("card how").Body(widget.Each(parse.Formats(), func(_ int, f parse.Format) ui.UI {
				return ui.Div().Body(ui.Elem("dt").Text(f.Title), ui.Elem("dd").Body(widget.Prose(f.How)))
			})),
		),
	)
}

func (st *start) recent(_ int, r session.Recent) ui.UI {
	return ui.Elem("li").Body(
		widget.SingleButton("open", "", func() { st.Session.OpenRecent(r.ID) }).Body(
			ui.Elem("strong").Text(r.Title), ui.Elem("small").Text(r.About), ui.Elem("small").Text(r.Changed.Format("2 Jan 15:04")),
		),
		widget.SingleButton("close", "×", func() { st.Session.EraseRecent(r) }).Aria("label", "Remove "+r.Title),
	)
}

func (st *start) example(_ int, e examples.Example) ui.UI {
	open := func() {
		var inputs []host.Input
		for _, name := range e.Files {
			inputs = append(inputs, host.Input{Name: name, Blob: browser.NewBlob(examples.Text(name))})
		}
		st.Session.AddFirst(inputs...)
	}
	return widget.SingleButton("card example", "", open).Body(ui.Elem("strong").Text(e.Title), ui.Elem("small").Text(e.About))
}
