//go:build js

package document

import (
	ui "github.com/maxence-charriere/go-app/v10/pkg/app"
)

// What Actions.Unfolded holds for a part that the user has opened or closed.
const opened, closed = 1, -1

func (v *View) isOpen(key string, atFirst bool) bool {
	state := v.Actions.Unfolded(key)
	return state == opened || atFirst && state != closed
}

func (v *View) setOpen(key string, open bool) {
	state := closed
	if open {
		state = opened
	}
	v.Actions.Unfold(key, state)
}

// fold returns content behind a summary. Whether it is open is remembered under key.
func (v *View) fold(key string, atFirst bool, summary string, content ui.UI) ui.HTMLElem {
	open := v.isOpen(key, atFirst)
	toggle := func(_ ui.Context, e ui.Event) {
		e.PreventDefault()
		v.setOpen(key, !v.isOpen(key, atFirst))
	}
	return ui.Elem("details").Attr("open", open).Body(ui.Elem("summary").OnClick(toggle, ui.EventScope(key, atFirst)).Text(summary), content)
}
