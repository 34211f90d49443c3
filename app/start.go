//go:build js

package app

import (
	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/browser"
	"tokscope/app/session"
	"tokscope/app/widget"
	"tokscope/parse"
	"tokscope/static/examples"
)

// start is the start screen below the paste box.
type start struct {
	ui.Compo
	Session *session.Session
}

func (st *start) Render() ui.UI {
	return ui.Div().Class("start").Body(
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

func (st *start) example(_ int, e examples.Example) ui.UI {
	open := func() { st.Session.Add(browser.Input{Name: e.File, Blob: browser.NewBlob(e.Text())}) }
	return widget.Button("card example", "", open).Body(ui.Elem("strong").Text(e.Title), ui.Elem("small").Text(e.About))
}
