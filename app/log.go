//go:build js

package app

import (
	"cmp"
	"strconv"
	"strings"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/document"
	"tokscope/app/logline"
	"tokscope/app/widget"
	"tokscope/app/wire"
	"tokscope/internal/api"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/view"
)

// allLogs is the value of the choice that merges the logs. No log has an empty name.
const allLogs = ""

func (p *page) log() ui.UI {
	w, patterns := p.s.Answer(wire.Log).Log, p.s.Answer(wire.Patterns).Patterns
	if w == nil {
		w = &api.LogWindow{}
	}
	list := p.list(wire.Log, "Log", w.Total, lineHeight)
	list.Uneven = p.s.View.Log.Wrap
	list.Rows = func(first, n int) ui.UI { return p.logLines(w, first, n) }
	return ui.Div().Class("stack").Body(
		ui.Div().Class("card stack").Body(p.logControls(w), emptyList(w.Empty), list),
		ui.Div().Class("line-holder").Body(ui.If(p.s.OpenedLine() != nil, func() ui.UI { return &wholeLine{Line: p.s.OpenedLine(), Session: p.s} })),
		ui.If(!p.s.PatternsShown(), func() ui.UI {
			return ui.P().Body(widget.Button("button", "Group the lines into patterns", p.s.ShowPatterns))
		}).ElseIf(patterns != nil && len(patterns.Rows) > 0, func() ui.UI { return &document.Table{Table: patterns, Actions: p.s} }),
	)
}

func (p *page) logControls(w *api.LogWindow) ui.UI {
	s, place := p.s, p.s.View.Log
	line := ""
	if place.Line > 0 {
		line = strconv.Itoa(place.Line)
	}
	count := human.Plural(w.Total, "line")
	if place.Search != "" || s.View.Filter != "" {
		count += " found"
	}
	return ui.Div().Class("controls").Body(
		p.logChooser(w),
		&widget.Input{ID: "search", Label: "Search the log", Hint: "Search", Value: place.Search, Typed: func(text string) {
			s.Type("search", text, func(v *view.View) { v.Log.Search, v.Log.Line = text, 0 })
		}},
		&widget.Input{ID: "go-to-line", Label: "Go to line", Hint: "Go to line", Value: line, Entered: func(text string) {
			if n, err := strconv.Atoi(strings.ReplaceAll(strings.TrimSpace(text), ",", "")); err == nil && n > 0 {
				s.ShowLine(doc.Ref{Source: w.Source, Line: n})
			}
		}},
		widget.Check("Regex", place.Regexp, func(on bool) { s.Change(func(v *view.View) { v.Log.Regexp = on }) }).ID("regexp"),
		widget.Check("Wrap", place.Wrap, func(on bool) { s.Change(func(v *view.View) { v.Log.Wrap = on }) }).ID("wrap"),
		p.chip("Pattern: "+place.Pattern, func(v *view.View) { v.Log.Pattern = "" }).Hidden(place.Pattern == ""),
		p.chip("Same error as line "+strconv.Itoa(place.Like), func(v *view.View) { v.Log.Like = 0 }).Hidden(place.Like == 0),
		ui.Span().Class("muted").Role("status").Text(count),
	)
}

func (p *page) logChooser(w *api.LogWindow) ui.UI {
	s := p.s
	options := []widget.Option{{Value: allLogs, Text: "All logs, by time"}}
	for _, src := range s.Sources {
		options = append(options, widget.Option{Value: src.Name, Text: src.Name})
	}
	chosen := cmp.Or(w.Source, s.Sources[0].Name)
	if s.View.Log.Merged {
		chosen = allLogs
	}
	return widget.Select("Log shown", options, chosen, func(name string) {
		s.Change(func(v *view.View) {
			if name == allLogs {
				v.Log.Merged = true
			} else {
				v.Log = view.Place{Source: name, Search: v.Log.Search, Regexp: v.Log.Regexp, Wrap: v.Log.Wrap}
			}
		})
	}).Hidden(len(s.Sources) == 1)
}

func (p *page) logLines(w *api.LogWindow, first, n int) ui.UI {
	start, end := inView(first, n, w.From, len(w.Lines))
	place := p.s.View.Log
	digits, longest, longestName := 1, 0, 0
	for i, l := range w.Lines {
		digits, longest = max(digits, len(strconv.Itoa(l.Number))), max(longest, len(l.Text))
		longestName = max(longestName, len(w.Places[i].Source))
	}
	rows := &widget.Rows{Subject: p.s.Subject(wire.Log), First: w.From + start, Drawn: revealMatch}
	for i := start; i < end; i++ {
		l := logline.Line{LogLine: w.Lines[i], LinePlace: w.Places[i], Position: w.From + i, NameSource: place.Merged && len(p.s.Sources) > 1}
		l.Marked = l.Number == place.Line && l.Source == w.Source
		rows.HTML = append(rows.HTML, l.HTML())
	}
	press := func(_ ui.Context, e ui.Event) {
		position, ok := document.ClickedRow(e)
		i := position - w.From
		if !ok || i < 0 || i >= len(w.Lines) {
			return
		}
		at := doc.Ref{Source: w.Places[i].Source, Line: w.Lines[i].Number}
		if _, onNumber := widget.Closest(e, "button"); onNumber {
			p.s.ShowLine(at)
		} else {
			p.s.OpenLine(at)
		}
	}
	key := func(ctx ui.Context, e ui.Event) {
		if _, onText := widget.Closest(e, "span"); onText && e.Get("key").String() == "Enter" {
			e.PreventDefault() // or the key would go on to press the dialog's first button
			press(ctx, e)
		}
	}
	return ui.Div().Class("lines", widget.When(place.Wrap, "wrapped")).
		Style("--digits", strconv.Itoa(digits)).Style("--longest", strconv.Itoa(longest)).Style("--name", strconv.Itoa(longestName)).
		OnClick(press, widget.Fresh()).OnKeyDown(key, widget.Fresh()).Body(rows)
}

// revealMatch scrolls the lines sideways to the first match of a new search, or else to their start.
func revealMatch(newSubject bool) {
	list := ui.Window().Get("document").Call("querySelector", ".list")
	if !newSubject || !list.Truthy() {
		return
	}
	list.Set("scrollLeft", 0)
	match := list.Call("querySelector", "mark")
	if !match.Truthy() {
		return
	}
	edge := func(element ui.Value, side string) float64 {
		return element.Call("getBoundingClientRect").Get(side).Float()
	}
	if edge(match, "right") > edge(list, "right") {
		list.Set("scrollLeft", edge(match, "left")-(edge(list, "left")+edge(list, "right"))/2)
	}
}
