//go:build js

// Package widget is the page's small controls. They know nothing of logs.
package widget

import (
	"slices"
	"strconv"
	"strings"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"
)

var scopes int

// Fresh makes go-app take a handler anew at each render. Otherwise it keeps the first closure
// made from the same code, with whatever that one captured.
func Fresh() ui.EventOption {
	scopes++
	return ui.EventScope(scopes)
}

// Button returns a button with that class and text.
func Button(class, text string, do func()) ui.HTMLButton {
	return ui.Button().Type("button").Class(class).Text(text).OnClick(func(ui.Context, ui.Event) { do() }, Fresh())
}

// Line returns a paragraph that is hidden where text is empty, and so keeps its siblings' places.
func Line(class, text string) ui.HTMLP { return ui.P().Class(class).Hidden(text == "").Text(text) }

// When returns class if on, else "".
func When(on bool, class string) string {
	if on {
		return class
	}
	return ""
}

// Each returns an element for each item, as one child.
func Each[T any](items []T, element func(int, T) ui.UI) ui.UI {
	return ui.Range(items).Slice(func(i int) ui.UI { return element(i, items[i]) })
}

// An Option is one choice of a Select.
type Option struct{ Value, Text string }

// Options returns choices that show their own values.
func Options(values ...string) []Option {
	options := make([]Option, len(values))
	for i, v := range values {
		options[i] = Option{v, v}
	}
	return options
}

// Select returns a drop-down list named label. A chosen value that is not on offer is added.
func Select(label string, options []Option, chosen string, choose func(string)) ui.HTMLSelect {
	if !slices.ContainsFunc(options, func(o Option) bool { return o.Value == chosen }) {
		options = append(slices.Clip(options), Option{chosen, chosen})
	}
	return ui.Select().Aria("label", label).
		Body(Each(options, func(_ int, o Option) ui.UI {
			return ui.Elem("option").Attr("value", o.Value).Attr("selected", o.Value == chosen).Text(o.Text)
		})).
		OnChange(func(ctx ui.Context, _ ui.Event) {
			if i := ctx.JSSrc().Get("selectedIndex").Int(); i >= 0 && i < len(options) {
				choose(options[i].Value)
			}
		}, Fresh())
}

// Labelled puts words before a control.
func Labelled(words string, control ui.UI) ui.UI {
	return ui.Label().Class("labelled").Body(ui.Span().Text(words), control)
}

// Check returns a checkbox with its text.
func Check(text string, on bool, set func(bool)) ui.HTMLLabel {
	box := ui.Input().Type("checkbox").Checked(on).
		OnChange(func(ctx ui.Context, _ ui.Event) { set(ctx.JSSrc().Get("checked").Bool()) }, Fresh())
	return ui.Label().Class("check").Body(box, ui.Span().Text(text))
}

// Toggled returns a copy of list, never nil, with or without item.
func Toggled(list []string, item string, with bool) []string {
	toggled := slices.DeleteFunc(append([]string{}, list...), func(other string) bool { return other == item })
	if with {
		toggled = append(toggled, item)
	}
	return toggled
}

// Prose returns text in which what lies between backticks is code.
func Prose(text string) ui.UI {
	parts := strings.Split(text, "`")
	if len(parts)%2 == 0 {
		parts = []string{text}
	}
	return Each(parts, func(i int, part string) ui.UI {
		if i%2 == 1 {
			return ui.Elem("code").Text(part)
		}
		return ui.Text(part)
	})
}

// Bars draws values as a sparkline. The text beside it must say what it shows.
func Bars(values []float64) ui.UI {
	top := slices.Max(values)
	var d strings.Builder
	for i, v := range values {
		if v > 0 {
			d.WriteString("M" + strconv.Itoa(i) + ".5 20v-" + strconv.Itoa(1+int(19*v/top)))
		}
	}
	return ui.Raw(`<svg class="spark" aria-hidden="true" preserveAspectRatio="none" viewBox="0 0 ` +
		strconv.Itoa(len(values)) + ` 20"><path d="` + d.String() + `"/></svg>`)
}

// Closest returns the nearest element at or above an event's target that matches selector.
func Closest(e ui.Event, selector string) (ui.Value, bool) {
	found := e.Get("target").Call("closest", selector)
	return found, found.Truthy()
}

// Data returns an element's data attribute, or "".
func Data(element ui.Value, name string) string {
	if value := element.Call("getAttribute", "data-"+name); value.Truthy() {
		return value.String()
	}
	return ""
}

// Focus moves the keyboard to the element with that id, if there is one.
func Focus(id string) {
	if element := ui.Window().GetElementByID(id); element.Truthy() {
		element.Call("focus", map[string]any{"preventScroll": true})
	}
}
