//go:build js

package app

import (
	"errors"
	"strconv"
	"unicode/utf16"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/complete"
	"tokscope/app/widget"
	"tokscope/internal/analysis/filter"
)

// A filterBox takes a filter. It completes field names, and points at a mistake.
type filterBox struct {
	ui.Compo
	ID, Label, Hint string
	Value           string // the filter in force
	Names           []string
	Mistake         *filter.Error // what the engine found in this filter or another
	Apply           func(string)  // is given only filters that parse

	text, applied string
	syntax        *filter.Error
	word          complete.Word
	offers        []string
	active        int // 1 + the index of the offer that the arrow keys are on
}

func (f *filterBox) input() ui.Value { return ui.Window().GetElementByID(f.ID) }

func (f *filterBox) OnMount(ctx ui.Context) { f.OnUpdate(ctx) }

// OnUpdate shows a filter that was set elsewhere.
func (f *filterBox) OnUpdate(ui.Context) {
	if f.Value != f.applied {
		f.text, f.applied, f.syntax, f.offers = f.Value, f.Value, nil, nil
		f.input().Set("value", f.Value)
	}
}

func (f *filterBox) typed(ui.Context, ui.Event) {
	f.text = f.input().Get("value").String()
	units := utf16.Encode([]rune(f.text))
	caret := len(string(utf16.Decode(units[:min(f.input().Get("selectionStart").Int(), len(units))])))
	f.word = complete.At(f.text, caret)
	f.offers, f.active = f.word.Offers(f.Names), 0
	f.apply()
}

func (f *filterBox) apply() {
	_, err := filter.Parse(f.text)
	if f.syntax, _ = errors.AsType[*filter.Error](err); err == nil && f.text != f.applied {
		f.applied = f.text
		f.Apply(f.text)
	}
}

func (f *filterBox) accept(name string) {
	text, caret := f.word.Replace(name)
	f.text, f.offers, f.active = text, nil, 0
	place := len(utf16.Encode([]rune(text[:caret])))
	f.input().Set("value", text)
	f.input().Call("setSelectionRange", place, place)
	f.apply()
}

func (f *filterBox) key(_ ui.Context, e ui.Event) {
	n := len(f.offers)
	switch key := e.Get("key").String(); {
	case n == 0:
		return
	case key == "ArrowDown":
		f.active = f.active%n + 1
	case key == "ArrowUp":
		f.active = (max(f.active, 1)+n-2)%n + 1
	case (key == "Enter" || key == "Tab") && f.active > 0:
		f.accept(f.offers[f.active-1])
	case key == "Enter" || key == "Escape":
		f.offers, f.active = nil, 0
	default:
		return
	}
	e.PreventDefault()
}

func (f *filterBox) mistake() *filter.Error {
	if f.syntax == nil && f.Mistake != nil && f.Mistake.Filter == f.text {
		return f.Mistake
	}
	return f.syntax
}

func (f *filterBox) Render() ui.UI {
	mistake, listID, mistakeID := f.mistake(), f.ID+"-names", f.ID+"-mistake"
	optionID := func(i int) string { return listID + "-" + strconv.Itoa(i) }
	return ui.Div().Class("filter").Body(
		widget.TextBox(f.ID, f.Label, f.Hint).Role("combobox").Aria("autocomplete", "list").
			Aria("expanded", len(f.offers) > 0).Aria("controls", listID).
			Aria("activedescendant", widget.When(f.active > 0, optionID(f.active-1))).
			Aria("invalid", mistake != nil).Aria("describedby", mistakeID).
			OnInput(f.typed).OnKeyDown(f.key).OnBlur(func(ui.Context, ui.Event) { f.offers, f.active = nil, 0 }),
		ui.Elem("ul").ID(listID).Class("popup").Role("listbox").Aria("label", "Fields").Hidden(len(f.offers) == 0).Body(
			widget.Each(f.offers, func(i int, name string) ui.UI {
				return ui.Elem("li").ID(optionID(i)).Class("item").Role("option").Aria("selected", i+1 == f.active).Text(name).
					OnMouseDown(func(_ ui.Context, e ui.Event) {
						e.PreventDefault() // the box keeps the keyboard
						f.accept(name)
					}, widget.Fresh())
			}),
		),
		ui.Div().ID(mistakeID).Class("mistake").Role("status").Body(ui.If(mistake != nil, func() ui.UI { return pointAt(mistake) })),
	)
}

func pointAt(m *filter.Error) ui.UI {
	from := min(m.Offset, len(m.Filter))
	to := min(from+m.Length, len(m.Filter))
	return ui.P().Body(
		ui.Elem("code").Body(ui.Text(m.Filter[:from]), ui.Elem("mark").Text(m.Filter[from:to]), ui.Text(m.Filter[to:])),
		ui.Text(" "+m.Message),
	)
}
