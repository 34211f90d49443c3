//go:build js

package app

import (
	"strconv"
	"strings"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/document"
	"tokscope/app/widget"
	"tokscope/app/wire"
	"tokscope/internal/api"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/view"
)

func (p *page) log() ui.UI {
	w, patterns := p.s.Answer(wire.Log).Log, p.s.Answer(wire.Patterns).Patterns
	if w == nil {
		w = &api.LogWindow{}
	}
	list := p.list(wire.Log, "Log", w.Total, lineHeight)
	list.Rows = func(first, n int) ui.UI { return p.logLines(w, first, n) }
	return ui.Div().Class("stack").Body(
		ui.Div().Class("card stack").Body(p.logControls(w), list),
		ui.If(!p.s.PatternsShown(), func() ui.UI {
			return ui.P().Body(widget.Button("button", "Group the lines into patterns", p.s.ShowPatterns))
		}).ElseIf(patterns != nil && len(patterns.Rows) > 0, func() ui.UI { return &document.Table{Table: patterns, Actions: p.s} }),
	)
}

func (p *page) logControls(w *api.LogWindow) ui.UI {
	s, place := p.s, p.s.View.Log
	var names []string
	for _, src := range s.Sources {
		names = append(names, src.Name)
	}
	line := ""
	if place.Line > 0 {
		line = strconv.Itoa(place.Line)
	}
	return ui.Div().Class("controls").Body(
		widget.Select("Log shown", widget.Options(names...), w.Source, func(name string) {
			s.Change(func(v *view.View) { v.Log = view.Place{Source: name, Search: place.Search} })
		}).Hidden(len(names) == 1),
		&widget.Input{ID: "search", Label: "Search the log", Hint: "Search", Value: place.Search, Typed: func(text string) {
			s.Type("search", text, func(v *view.View) { v.Log.Search, v.Log.Line = text, 0 })
		}},
		&widget.Input{ID: "go-to-line", Label: "Go to line", Hint: "Go to line", Value: line, Entered: func(text string) {
			if n, err := strconv.Atoi(strings.ReplaceAll(strings.TrimSpace(text), ",", "")); err == nil && n > 0 {
				s.ShowLine(doc.Ref{Source: w.Source, Line: n})
			}
		}},
		p.chip("Pattern: "+place.Pattern, func(v *view.View) { v.Log.Pattern = "" }).Hidden(place.Pattern == ""),
		ui.Span().Class("muted").Role("status").Text(human.Plural(w.Total, "line")+widget.When(place.Search != "", " found")),
	)
}

func (p *page) logLines(w *api.LogWindow, first, n int) ui.UI {
	start, end := inView(first, n, w.From, len(w.Lines))
	lines, place := w.Lines[start:end], p.s.View.Log
	digits, longest := 1, 0
	for _, l := range w.Lines {
		digits, longest = max(digits, len(strconv.Itoa(l.Number))), max(longest, len(l.Text))
	}
	mark := func(_ ui.Context, e ui.Event) {
		_, onNumber := widget.Closest(e, "button")
		if i, ok := document.ClickedRow(e); ok && onNumber {
			p.s.ShowLine(doc.Ref{Source: w.Source, Line: lines[i].Number})
		}
	}
	return ui.Div().Class("lines").Style("--digits", strconv.Itoa(digits)).Style("--longest", strconv.Itoa(longest)).OnClick(mark, widget.Fresh()).
		Body(widget.Each(lines, func(i int, l doc.LogLine) ui.UI {
			return ui.Div().Class("line", l.Level).DataSet("row", i).Aria("current", widget.When(l.Number == place.Line, "location")).Body(
				ui.Button().Title("Show this line among its neighbours").Text(l.Number),
				ui.Span().Body(highlighted(l.Text, strings.TrimSpace(place.Search))...),
			)
		}))
}

// highlighted marks phrase in text, in any letter case.
func highlighted(text, phrase string) (parts []ui.UI) {
	const most = 20
	lower, phrase := strings.ToLower(text), strings.ToLower(phrase)
	for phrase != "" && len(lower) == len(text) && len(parts) < 2*most {
		i := strings.Index(lower, phrase)
		if i < 0 {
			break
		}
		end := i + len(phrase)
		parts = append(parts, ui.Text(text[:i]), ui.Elem("mark").Text(text[i:end]))
		text, lower = text[end:], lower[end:]
	}
	return append(parts, ui.Text(text))
}
