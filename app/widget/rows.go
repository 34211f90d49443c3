//go:build js

package widget

import (
	"maps"
	"slices"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"
)

// Rows is a stretch of a list's rows, given as HTML. A row keeps its element while the list
// scrolls, so selected text stays selected; go-app would write other rows' text into it.
type Rows struct {
	ui.Compo
	Subject string   // changes when the positions come to mean other rows
	First   int      // the position of HTML[0]
	HTML    []string // one element each, with all text escaped
	Drawn   func(newSubject bool)

	subject string
	rows    map[int]drawnRow // by position
}

type drawnRow struct {
	html    string
	element ui.Value
}

// Render draws the empty holder, which OnMount and OnUpdate fill.
func (r *Rows) Render() ui.UI { return ui.Div() }

// OnMount draws the rows.
func (r *Rows) OnMount(ctx ui.Context) {
	ctx.PreventUpdate()
	r.OnUpdate(ctx)
}

// OnUpdate adds the rows that have come into view, and removes those that have left it.
func (r *Rows) OnUpdate(ui.Context) {
	holder, newSubject := r.JSValue(), r.rows == nil || r.subject != r.Subject
	if newSubject {
		holder.Call("replaceChildren")
		r.subject, r.rows = r.Subject, map[int]drawnRow{}
	}
	r.removeOutdated()
	for i, html := range r.HTML {
		if _, drawn := r.rows[r.First+i]; !drawn {
			r.rows[r.First+i] = drawnRow{html, r.insert(r.First+i, html)}
		}
	}
	r.Drawn(newSubject)
}

// removeOutdated keeps a row that has left the view only while it is selected, and then hides it.
func (r *Rows) removeOutdated() {
	selection := ui.Window().Call("getSelection")
	selecting := !selection.Get("isCollapsed").Bool()
	for position, row := range r.rows {
		i := position - r.First
		inView := i >= 0 && i < len(r.HTML)
		if inView && row.html == r.HTML[i] || !inView && selecting && selection.Call("containsNode", row.element, true).Bool() {
			row.element.Get("classList").Call("toggle", "away", !inView)
			continue
		}
		row.element.Call("remove")
		delete(r.rows, position)
	}
}

func (r *Rows) insert(position int, html string) ui.Value {
	positions := slices.Sorted(maps.Keys(r.rows))
	if i, _ := slices.BinarySearch(positions, position); i < len(positions) {
		next := r.rows[positions[i]].element
		next.Call("insertAdjacentHTML", "beforebegin", html)
		return next.Get("previousElementSibling")
	}
	r.JSValue().Call("insertAdjacentHTML", "beforeend", html)
	return r.JSValue().Get("lastElementChild")
}
