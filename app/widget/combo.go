//go:build js

package widget

import (
	"slices"
	"strconv"
	"strings"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"
)

// Suggestions is the list under a text box, which the arrow keys move through.
type Suggestions struct {
	Options []Option
	active  int // 1 + the index of the option that the arrow keys are on
}

// Key follows a key pressed in the box, and calls accept if it chooses an option.
func (s *Suggestions) Key(e ui.Event, accept func(Option)) {
	n := len(s.Options)
	switch key := e.Get("key").String(); {
	case n == 0:
		return
	case key == "ArrowDown":
		s.active = s.active%n + 1
	case key == "ArrowUp":
		s.active = (max(s.active, 1)+n-2)%n + 1
	case (key == "Enter" || key == "Tab") && s.active > 0:
		accept(s.Options[s.active-1])
	case key == "Enter" || key == "Escape":
		*s = Suggestions{}
	default:
		return
	}
	e.PreventDefault()
}

func optionID(box string, i int) string { return box + "-option-" + strconv.Itoa(i) }

// Box returns the text box that the list belongs to.
func (s *Suggestions) Box(id, label, hint string) ui.HTMLInput {
	return TextBox(id, label, hint).Role("combobox").Aria("autocomplete", "list").
		Aria("expanded", len(s.Options) > 0).Aria("controls", id+"-options").
		Aria("activedescendant", When(s.active > 0, optionID(id, s.active-1)))
}

// List draws the list of the box with that id.
func (s *Suggestions) List(id, label string, accept func(Option)) ui.UI {
	keepFocus := func(_ ui.Context, e ui.Event) { e.PreventDefault() }
	return ui.Elem("ul").ID(id+"-options").Class("popup").Role("listbox").Aria("label", label).TabIndex(-1).
		Hidden(len(s.Options) == 0).OnMouseDown(keepFocus).Body(
		Each(s.Options, func(i int, o Option) ui.UI {
			return ui.Elem("li").ID(optionID(id, i)).Class("item").Role("option").Aria("selected", i+1 == s.active).Text(o.Text).
				OnClick(func(ui.Context, ui.Event) { accept(o) }, Fresh())
		}),
	)
}

// A Combo is a text box that searches a list of options, and also takes any other text.
type Combo struct {
	ui.Compo
	ID, Label, Hint string
	Value           string
	Invalid         bool // what was typed is wrong, and stays to be mended
	Options         []Option
	Choose          func(string)

	list   Suggestions
	edited bool
}

// CompoID keeps one box's text from turning up in another.
func (c *Combo) CompoID() string { return c.ID }

func (c *Combo) input() ui.Value { return ui.Window().GetElementByID(c.ID) }

func (c *Combo) search(text string) {
	words := strings.Fields(strings.ToLower(text))
	c.list = Suggestions{Options: slices.DeleteFunc(slices.Clone(c.Options), func(o Option) bool {
		name := strings.ToLower(o.Text)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name, word) })
	})}
}

func (c *Combo) open(ui.Context, ui.Event) {
	if !c.edited && len(c.list.Options) == 0 {
		c.input().Call("select")
		c.search("")
	}
}

func (c *Combo) typed(ui.Context, ui.Event) {
	c.edited = true
	c.search(c.input().Get("value").String())
}

func (c *Combo) accept(o Option) {
	c.list, c.edited = Suggestions{}, false
	c.input().Set("value", o.Value)
	c.Choose(o.Value)
}

// finish takes what has been typed.
func (c *Combo) finish(ui.Context, ui.Event) {
	c.list = Suggestions{}
	if c.edited {
		c.accept(Option{Value: strings.TrimSpace(c.input().Get("value").String())})
	}
}

func (c *Combo) key(ctx ui.Context, e ui.Event) {
	c.list.Key(e, c.accept)
	if c.list.active > 0 {
		ui.Window().GetElementByID(optionID(c.ID, c.list.active-1)).Call("scrollIntoView", map[string]any{"block": "nearest"})
	}
	if e.Get("key").String() == "Enter" {
		c.finish(ctx, e)
	}
}

// Render draws the box and its list.
func (c *Combo) Render() ui.UI {
	box := c.list.Box(c.ID, c.Label, c.Hint).Aria("invalid", c.Invalid).
		OnFocus(c.open).OnClick(c.open).OnInput(c.typed).OnKeyDown(c.key).OnBlur(c.finish)
	if !c.Invalid && !c.edited {
		box = box.DataSet("value", valueMark+c.Value)
	}
	return ui.Div().Class("combo", When(len(c.Options) > 0, "listed")).Body(box, c.list.List(c.ID, c.Label, c.accept))
}
