//go:build js

package document

import (
	"slices"
	"strconv"
	"strings"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/widget"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/view"
	"tokscope/internal/output/render"
)

// longSentence is the length from which an answer is set in smaller type, so that it fits a phone.
const longSentence = 110

// answer draws the sentence that a document opens on, its evidence, and what to do.
func (v *View) answer(a *doc.Answer) ui.UI {
	coverage := render.Coverage(*a)
	more := widget.Button("link", "Open "+TabName(a.More), func() { v.Actions.ShowTab(a.More) }).Hidden(a.More == view.Overview)
	return ui.Elem("section").ID("answer").Class("card answer").DataSet("verdict", string(a.Verdict)).Aria("label", "Answer").Body(
		widget.Line("label", a.Label),
		ui.Elem("h2").Class(widget.When(len(a.Text) > longSentence, "long")).Body(widget.Prose(a.Text)),
		ui.P().Hidden(a.Detail == "" && a.More == view.Overview).Body(widget.Prose(a.Detail+" "), more),
		v.excerpt(doc.Excerpt{At: a.At, Lines: a.Evidence}),
		v.advice(a.Advice, a.Options),
		v.controls(a.Controls),
		ui.P().Class("scope").Hidden(coverage == "").Body(widget.Prose(coverage)),
		ui.Div().Class("for-issue").Hidden(len(a.Facts) == 0 && a.Verdict != doc.Failed).Body(
			facts(a.Facts),
			widget.Button("button", "Copy for an issue", func() { v.Actions.CopyMarkdown(doc.Markdown) }).ID("copy-issue").
				Title("Copy this report as Markdown, with private details replaced"),
		),
	)
}

// TabName returns the name that the page gives a tab.
func TabName(tab view.Tab) string {
	if tab == view.Overview {
		return "Overview"
	}
	return human.Capital(string(tab))
}

// advice draws what to do. Each option that is ready to type has a Copy button, beside it where the text names it.
func (v *View) advice(text string, options []doc.Option) ui.UI {
	var toCopy []string
	for _, o := range options {
		if o.Copy != "" {
			toCopy = append(toCopy, o.Copy)
		}
	}
	copyable := func(_ int, code string) ui.UI {
		return ui.Span().Class("option").Body(
			ui.Elem("code").Text(code),
			widget.Button("button small", "Copy", func() { v.Actions.Copy(code) }).Aria("label", "Copy "+code),
		)
	}
	unnamed := slices.DeleteFunc(slices.Clone(toCopy), func(code string) bool { return strings.Contains(text, "`"+code+"`") })
	prose := func(text string) ui.UI {
		return widget.ProseWith(text, func(code string) ui.UI {
			if slices.Contains(toCopy, code) {
				return copyable(0, code)
			}
			return ui.Elem("code").Text(code)
		})
	}
	first, rest := firstSentence(text)
	return ui.P().Class("advice").Hidden(text == "").Body(ui.Span().Class("first").Body(prose(first)), prose(rest+" "), widget.Each(unnamed, copyable))
}

// firstSentence splits text after its first full stop outside backticks.
func firstSentence(text string) (first, rest string) {
	for i := range text {
		if strings.HasPrefix(text[i:], ". ") && strings.Count(text[:i], "`")%2 == 0 {
			return text[:i+1], text[i+1:]
		}
	}
	return text, ""
}

// excerpt draws lines of a log word for word. Each leads to its place in the Log tab.
func (v *View) excerpt(e doc.Excerpt) ui.UI {
	digits := 1
	for _, l := range e.Lines {
		digits = max(digits, len(strconv.Itoa(l.Number)))
	}
	show := func(_ ui.Context, event ui.Event) {
		if i, ok := ClickedRow(event); ok {
			v.Actions.ShowLine(doc.Ref{Source: e.At.Source, Line: e.Lines[i].Number})
		}
	}
	return ui.Div().Class("excerpt").Hidden(len(e.Lines) == 0).Style("--digits", strconv.Itoa(digits)).OnClick(show, widget.Fresh()).Body(
		widget.Line("from", widget.When(v.Sources, e.At.Source)),
		widget.Each(e.Lines, func(i int, l doc.LogLine) ui.UI {
			skips := i > 0 && l.Number > e.Lines[i-1].Number+1
			return ui.Div().Class("quoted", widget.When(l.Number == e.At.Line, "marked"), widget.When(skips, "after-gap")).DataSet("row", i).Body(
				ui.Button().Aria("label", "Show line "+strconv.Itoa(l.Number)+" in the log").Text(l.Number),
				ui.Span().Text(l.Text),
			)
		}),
	)
}

func facts(all []doc.Fact) ui.UI {
	return ui.Elem("dl").Class("facts").Hidden(len(all) == 0).Body(widget.Each(all, func(_ int, f doc.Fact) ui.UI {
		return ui.Div().Body(ui.Elem("dt").Text(f.Label), ui.Elem("dd").Text(f.Value))
	}))
}
