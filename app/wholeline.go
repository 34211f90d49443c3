//go:build js

package app

import (
	"strconv"
	"strings"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/session"
	"tokscope/app/widget"
	"tokscope/internal/api"
)

// wholeLine is the dialog that shows one line uncut, with its fields to filter on.
type wholeLine struct {
	ui.Compo
	Line    *api.WholeLine
	Session *session.Session
}

func (w *wholeLine) OnMount(ui.Context) { w.JSValue().Call("showModal") }

// close lets the browser give the keyboard back to the line. The close event follows.
func (w *wholeLine) close() { w.JSValue().Call("close") }

func (w *wholeLine) Render() ui.UI {
	l, s := w.Line, w.Session
	title := "Line " + strconv.Itoa(l.At.Line) + " of " + l.At.Source
	text := []string{l.Text}
	for _, frame := range l.Trace {
		text = append(text, frame.Text)
	}
	return ui.Elem("dialog").ID("whole-line").Aria("label", title).Attr("closedby", "any").On("close", func(ui.Context, ui.Event) { s.CloseLine() }).Body(
		ui.Div().Class("stack").Body(
			ui.Div().Class("card-head").Body(ui.Elem("h2").Text(title), widget.Button("close", "×", w.close).Aria("label", "Close")),
			ui.Elem("pre").TabIndex(0).Text(strings.Join(text, "\n")),
			ui.Elem("pre").TabIndex(0).Aria("label", "As JSON").Hidden(l.JSON == "").Text(l.JSON),
			ui.Elem("table").Aria("label", "Fields").Hidden(len(l.Fields) == 0).Body(ui.Elem("tbody").Body(widget.Each(l.Fields, w.field))),
		),
	)
}

func (w *wholeLine) field(_ int, f api.LineField) ui.UI {
	keep := func() {
		w.close()
		w.Session.AddFilter(f.Filter)
	}
	return ui.Tr().Body(
		ui.Elem("th").Attr("scope", "row").Text(f.Name),
		ui.Elem("td").Text(f.Value),
		ui.Elem("td").Class("tools").Body(widget.Button("link", "Filter", keep).Title("Keep only "+f.Filter).Hidden(f.Filter == "")),
	)
}
