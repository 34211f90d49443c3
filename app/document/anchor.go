//go:build js

package document

import (
	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/widget"
)

// When a followed log gains a finding or a chart, the parts after it move down, and go-app gives
// their elements to other parts. So neither the focus nor the browser's scroll anchoring stays with a part.

// partAttribute holds a name by which a part of the document is found again.
const partAttribute = "part"

const focusable = "button, input, select, summary, [tabindex]"

// An anchor is where the user was before the document changed.
type anchor struct {
	inView string  // the part to hold still, or "" at the top of the page
	top    float64 // of that part, in the window
	focus  string  // the part that has the keyboard, or ""
	index  int     // of the focused element among those of its part
}

func parts() []ui.Value { return widget.All("[data-" + partAttribute + "]") }

func partNamed(name string) (ui.Value, bool) {
	for _, part := range parts() {
		if widget.Data(part, partAttribute) == name {
			return part, true
		}
	}
	return nil, false
}

// currentAnchor holds on to the focused part if that is in view, and else to the first that is.
func currentAnchor() *anchor {
	a := &anchor{}
	_, height := ui.Window().Size()
	scrolled := ui.Window().Get("scrollY").Float() > 0
	active := ui.Window().Get("document").Get("activeElement")
	for _, part := range parts() {
		name, box := widget.Data(part, partAttribute), part.Call("getBoundingClientRect")
		top := box.Get("top").Float()
		focused := part.Call("contains", active).Bool()
		if focused {
			a.focus = name
			a.index = ui.Window().Get("Array").Call("from", part.Call("querySelectorAll", focusable)).Call("indexOf", active).Int()
		}
		visible := box.Get("bottom").Float() > 0 && top < float64(height)
		if scrolled && visible && (focused || a.inView == "") {
			a.inView, a.top = name, top
		}
	}
	return a
}

// restore puts the scroll position and the focus back, and reports whether their parts were there.
func (a *anchor) restore() bool {
	held, isHeld := partNamed(a.inView)
	if isHeld {
		ui.Window().Call("scrollBy", 0, held.Call("getBoundingClientRect").Get("top").Float()-a.top)
	}
	focused, isFocused := partNamed(a.focus)
	if isFocused && !focused.Call("contains", ui.Window().Get("document").Get("activeElement")).Bool() {
		if element := focused.Call("querySelectorAll", focusable).Call("item", a.index); element.Truthy() {
			element.Call("focus", map[string]any{"preventScroll": true})
		}
	}
	return (isHeld || a.inView == "") && (isFocused || a.focus == "")
}

// holdStill keeps the user's place through the drawing that is about to happen.
func (v *View) holdStill() {
	if v.anchor == nil {
		v.anchor = currentAnchor()
	}
	v.ctx.Defer(func(ui.Context) {
		// A part that is missing may come with a later frame.
		if v.anchor != nil && (v.anchor.restore() || !v.pace.unfinished) {
			v.anchor = nil
		}
	})
}
