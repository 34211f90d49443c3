//go:build js

package widget

import ui "github.com/maxence-charriere/go-app/v10/pkg/app"

// An Input is a text box. What the user types stays until Value itself changes.
type Input struct {
	ui.Compo
	ID, Label, Hint, Value string
	// Typed is called at each keystroke, and Entered on Enter or on leaving. Either may be nil.
	Typed, Entered func(string)

	shown string
}

// OnMount shows Value.
func (in *Input) OnMount(ui.Context) { in.show() }

// OnUpdate shows a new Value. It is set here because go-app cannot set an empty one.
func (in *Input) OnUpdate(ui.Context) {
	if in.shown != in.Value {
		in.show()
	}
}

func (in *Input) show() {
	in.shown = in.Value
	if in.JSValue().Get("value").String() != in.Value {
		in.JSValue().Set("value", in.Value)
	}
}

// CompoID keeps one box's text from turning up in another.
func (in *Input) CompoID() string { return in.ID }

// Render draws the box.
func (in *Input) Render() ui.UI {
	tell := func(listener func(string)) ui.EventHandler {
		return func(ctx ui.Context, _ ui.Event) {
			if listener != nil {
				listener(ctx.JSSrc().Get("value").String())
			}
		}
	}
	return TextBox(in.ID, in.Label, in.Hint).OnInput(tell(in.Typed), Fresh()).OnChange(tell(in.Entered), Fresh())
}

// TextBox returns an input for text that is not prose.
func TextBox(id, label, hint string) ui.HTMLInput {
	return ui.Input().ID(id).Type("text").Aria("label", label).Placeholder(hint).
		Attr("autocomplete", "off").Attr("autocapitalize", "off").Attr("spellcheck", "false")
}

// A Menu is a button that opens a panel, which closes on Escape or when the user goes elsewhere.
type Menu struct {
	ui.Compo
	Class, Text string
	Label       string // its name for a screen reader, where Text is not enough
	// Content is called only while the panel is open.
	Content func() []ui.UI

	open bool
}

// Render draws the button and the panel.
func (m *Menu) Render() ui.UI {
	button := Button("opener", m.Text, func() {
		m.open = !m.open
		m.focus() // Safari gives a clicked button no focus, and then none would be lost
	})
	return ui.Div().Class("menu", m.Class).OnKeyDown(m.key).On("focusout", m.leave).Body(
		button.Aria("expanded", m.open).Aria("label", m.Label),
		ui.If(m.open, func() ui.UI { return ui.Div().Class("popup").TabIndex(-1).OnClick(m.click).Body(m.Content()...) }),
	)
}

func (m *Menu) focus() { m.JSValue().Get("firstElementChild").Call("focus") }

func (m *Menu) close() {
	m.open = false
	m.focus()
}

func (m *Menu) key(_ ui.Context, e ui.Event) {
	if m.open && e.Get("key").String() == "Escape" {
		e.PreventDefault()
		m.close()
	}
}

func (m *Menu) click(_ ui.Context, e ui.Event) {
	if _, ok := Closest(e, "button"); ok {
		m.close()
	}
}

func (m *Menu) leave(_ ui.Context, e ui.Event) {
	if !m.JSValue().Call("contains", e.Get("relatedTarget")).Bool() {
		m.open = false
	}
}
