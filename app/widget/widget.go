//go:build js

// Package widget is the page's small controls. They know nothing of logs.
package widget

import (
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/output/render"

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

// SingleButton is a Button that ignores the second click of a double click, by when another
// button may have taken its place.
func SingleButton(class, text string, do func()) ui.HTMLButton {
	return ui.Button().Type("button").Class(class).Text(text).OnClick(func(_ ui.Context, e ui.Event) {
		if e.Get("detail").Int() <= 1 {
			do()
		}
	}, Fresh())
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
type Option struct {
	Value, Text string
	Group       string // the heading over it and its neighbours, if any
}

// Options returns choices that show their own values.
func Options(values ...string) []Option {
	options := make([]Option, len(values))
	for i, v := range values {
		options[i] = Option{Value: v, Text: v}
	}
	return options
}

// Offers reports whether one of the options has that value.
func Offers(options []Option, value string) bool {
	return slices.ContainsFunc(options, func(o Option) bool { return o.Value == value })
}

// Select returns a drop-down list named label. A chosen value that is not on offer is added.
func Select(label string, options []Option, chosen string, choose func(string)) ui.HTMLSelect {
	if !Offers(options, chosen) {
		options = append(slices.Clip(options), Option{Value: chosen, Text: chosen})
	}
	option := func(_ int, o Option) ui.UI {
		return ui.Elem("option").Attr("value", o.Value).Attr("selected", o.Value == chosen).Text(o.Text)
	}
	var groups []ui.UI
	for rest := options; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Group == rest[0].Group {
			n++
		}
		group := Each(rest[:n], option)
		if rest[0].Group != "" {
			group = ui.Elem("optgroup").Attr("label", rest[0].Group).Body(group)
		}
		groups, rest = append(groups, group), rest[n:]
	}
	index := slices.IndexFunc(options, func(o Option) bool { return o.Value == chosen })
	return ui.Select().Aria("label", label).DataSet("index", index).Body(groups...).
		OnChange(func(ctx ui.Context, _ ui.Event) {
			if i := ctx.JSSrc().Get("selectedIndex").Int(); i >= 0 && i < len(options) {
				choose(options[i].Value)
			}
		}, Fresh())
}

// valueMark starts a data-value attribute, so that an empty value is still an attribute.
const valueMark = "="

// SyncControls makes each control show the value that it was drawn with. The browser keeps the
// user's choice otherwise, even where the engine answered for another.
func SyncControls() {
	for _, element := range All("select[data-index]") {
		index, _ := strconv.Atoi(Data(element, "index")) // Select wrote it
		if element.Get("selectedIndex").Int() != index {
			element.Set("selectedIndex", index)
		}
	}
	for _, element := range All("input[data-value]") {
		if value := strings.TrimPrefix(Data(element, "value"), valueMark); element.Get("value").String() != value {
			element.Set("value", value)
		}
	}
}

// All returns the elements that match selector.
func All(selector string) []ui.Value {
	found := ui.Window().Get("document").Call("querySelectorAll", selector)
	elements := make([]ui.Value, found.Length())
	for i := range elements {
		elements[i] = found.Index(i)
	}
	return elements
}

// Reveal scrolls the first match of selector to the top of the window, unless it is in view.
func Reveal(selector string) {
	found := All(selector)
	if len(found) == 0 {
		return
	}
	_, height := ui.Window().Size()
	box := found[0].Call("getBoundingClientRect")
	if box.Get("top").Float() < 0 || box.Get("bottom").Float() > float64(height) {
		found[0].Call("scrollIntoView")
	}
}

// Labelled puts words before a control.
func Labelled(words string, control ui.UI) ui.HTMLLabel {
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
	return ProseWith(text, func(code string) ui.UI { return ui.Elem("code").Text(code) })
}

// ProseWith is Prose with the caller's way of drawing code.
func ProseWith(text string, code func(string) ui.UI) ui.UI {
	return Each(render.SplitCode(text), func(i int, part string) ui.UI {
		if i%2 == 1 {
			return code(part)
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
