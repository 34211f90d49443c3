//go:build js

package app

import (
	"errors"
	"unicode/utf16"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/complete"
	"tokscope/app/widget"
	"tokscope/internal/analysis/filter"
	"tokscope/internal/model/view"
)

// A filterBox takes a filter. It completes field names, and points at a mistake.
type filterBox struct {
	ui.Compo
	ID, Label, Hint string
	Value           string // the filter in force
	Names           []string
	Mistake         *filter.Error // what the engine found in this filter or another
	Apply           func(string)  // is given only filters that parse
	Finished        func()        // is called on Enter, and when the box is left

	text, applied string
	syntax        *filter.Error
	word          complete.Word
	offers        widget.Suggestions
}

// filterBox returns a box for one of the view's filters, which set changes.
func (p *page) filterBox(id, label, hint, value string, set func(*view.View, string)) ui.UI {
	s := p.s
	return &filterBox{
		ID: id, Label: label, Hint: hint, Value: value, Names: s.Held.Names, Mistake: s.Mistake(), Finished: s.EndTyping,
		Apply: func(text string) { s.Type(id, text, func(v *view.View) { set(v, text) }) },
	}
}

func (f *filterBox) input() ui.Value { return ui.Window().GetElementByID(f.ID) }

func (f *filterBox) OnMount(ctx ui.Context) { f.OnUpdate(ctx) }

// OnUpdate shows a filter that was set elsewhere.
func (f *filterBox) OnUpdate(ui.Context) {
	if f.Value != f.applied {
		f.text, f.applied, f.syntax, f.offers = f.Value, f.Value, nil, widget.Suggestions{}
		f.input().Set("value", f.Value)
	}
}

func (f *filterBox) typed(ui.Context, ui.Event) {
	f.text = f.input().Get("value").String()
	units := utf16.Encode([]rune(f.text))
	caret := len(string(utf16.Decode(units[:min(f.input().Get("selectionStart").Int(), len(units))])))
	f.word = complete.At(f.text, caret)
	f.offers = widget.Suggestions{Options: widget.Options(f.word.Offers(f.Names)...)}
	f.apply()
}

func (f *filterBox) apply() {
	_, err := filter.Parse(f.text)
	f.syntax, _ = errors.AsType[*filter.Error](err)
	if err == nil && f.text != f.applied {
		f.applied = f.text
		f.Apply(f.text)
	}
}

func (f *filterBox) accept(name widget.Option) {
	text, caret := f.word.Replace(name.Value)
	f.text, f.offers = text, widget.Suggestions{}
	place := len(utf16.Encode([]rune(text[:caret])))
	f.input().Set("value", text)
	f.input().Call("setSelectionRange", place, place)
	f.apply()
}

func (f *filterBox) key(_ ui.Context, e ui.Event) {
	f.offers.Key(e, f.accept)
	if e.Get("key").String() == "Enter" && !e.Get("defaultPrevented").Bool() {
		f.Finished()
	}
}

func (f *filterBox) left(ui.Context, ui.Event) {
	f.offers = widget.Suggestions{}
	f.Finished()
}

func (f *filterBox) mistake() *filter.Error {
	if f.syntax == nil && f.Mistake != nil && f.Mistake.Filter == f.text {
		return f.Mistake
	}
	return f.syntax
}

func (f *filterBox) Render() ui.UI {
	mistake, mistakeID := f.mistake(), f.ID+"-mistake"
	return ui.Div().Class("filter").Body(
		f.offers.Box(f.ID, f.Label, f.Hint).Aria("invalid", mistake != nil).Aria("describedby", mistakeID).
			OnInput(f.typed).OnKeyDown(f.key).OnBlur(f.left),
		f.offers.List(f.ID, "Fields", f.accept),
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
