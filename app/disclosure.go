//go:build js

package app

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/widget"
	"tokscope/internal/api"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
)

// An extent is one of the choices of how much to share.
type extent struct {
	value, title string
	whole, off   bool
}

var extents = []extent{
	{"needed", "Only the lines that the results need, redacted", false, false},
	{"whole", "The whole log, redacted", true, false},
	{"off", "The whole log, with no redaction", true, true},
}

// privacy draws the choice of what to share, and the text that will leave.
func (p *page) privacy() ui.UI {
	s, r := p.s, p.s.Sharing.Redaction
	var options []widget.Option
	chosen := extents[0].value
	for _, e := range extents {
		options = append(options, widget.Option{Value: e.value, Text: e.title})
		if e.whole == r.Whole && e.off == r.Off {
			chosen = e.value
		}
	}
	choose := func(value string) {
		e := extents[slices.IndexFunc(extents, func(e extent) bool { return e.value == value })]
		s.Redact(api.Redaction{Off: e.off, Whole: e.whole, Words: r.Words})
	}
	const label = "Also hide"
	d := s.Disclosure()
	return ui.Elem("section").ID("privacy").Body(
		widget.Labelled("Share", widget.Select("What to share", options, chosen, choose).ID("redact")),
		ui.Div().Hidden(r.Off).Body(widget.Labelled(label, &widget.Input{
			ID: "hide-words", Label: "Also hide these words", Hint: "words, separated by commas", Value: s.Sharing.Typed, Typed: s.TypeHiddenWords,
		})),
		ui.If(d != nil, func() ui.UI { return &disclosure{Text: d, Redacted: !r.Off, Hide: s.HideWord} }),
	)
}

// disclosure shows the text of a share. It is drawn again only when the text changes.
type disclosure struct {
	ui.Compo
	Text     *doc.Disclosure
	Redacted bool
	Hide     func(word string)

	linesShown bool
}

func (d *disclosure) Render() ui.UI {
	kept, total := 0, 0
	for _, log := range d.Text.Logs {
		kept += log.Kept
		total += log.Total
	}
	return ui.Div().OnClick(d.pressed).Body(
		widget.Each(d.Text.Warnings, func(_ int, warning string) ui.UI { return widget.Line("banner", warning) }),
		ui.P().ID("replaced").Class("caption").Text(d.summary()),
		ui.Div().ID("free-text").Class("shared-text").TabIndex(0).Role("group").Aria("label", "Free text that will be shared").
			Hidden(len(d.Text.FreeText) == 0).Body(
			widget.Each(d.Text.FreeText, func(_ int, parts []string) ui.UI { return ui.Div().Body(marked(parts)) }),
			widget.Line("muted", widget.When(d.Text.MoreFreeText > 0, "and "+human.Count(d.Text.MoreFreeText)+" more")),
		),
		widget.Button("link", "The text that will leave: "+human.Count(kept)+" of "+human.Plural(total, "line"), func() { d.linesShown = !d.linesShown }).
			ID("show-shared").Aria("expanded", d.linesShown),
		ui.If(d.linesShown, func() ui.UI {
			return ui.Div().ID("shared-lines").Class("shared-text").TabIndex(0).Role("group").Aria("label", "The text that will leave").
				Body(widget.Each(d.Text.Logs, sharedLog))
		}),
	)
}

// summary never says that nothing private is left, since no rule can know that.
func (d *disclosure) summary() string {
	if !d.Redacted {
		return "Everything in the logs is shared as it is."
	}
	var counts []string
	for _, r := range d.Text.Replaced {
		counts = append(counts, r.Kind+" ("+human.Count(r.Count)+")")
	}
	replaced := "No rule replaced anything."
	if len(counts) > 0 {
		replaced = "Replaced: " + strings.Join(counts, ", ") + "."
	}
	return replaced + " Rules miss some things, so look over what remains. Press a word to hide it."
}

func sharedLog(_ int, log doc.SharedLog) ui.UI {
	more := log.Kept - len(log.Lines)
	return ui.Div().Body(
		ui.Elem("strong").Text(log.Name),
		widget.Each(log.Lines, func(_ int, l doc.SharedLine) ui.UI {
			return ui.Div().Body(ui.Span().Class("number").Text(strconv.Itoa(l.Number)+" "), marked(l.Parts), ui.Span().Class("number").Text(widget.When(l.Cut, " …")))
		}),
		widget.Line("muted", widget.When(more > 0, human.Plural(more, "more line")+" will be shared. The command “tokscope redact” prints them all.")),
	)
}

func marked(parts []string) ui.UI {
	return widget.Each(parts, func(i int, part string) ui.UI {
		if i%2 == 1 {
			return ui.Elem("mark").Text(part)
		}
		return ui.Span().Class("own").Text(part)
	})
}

// pressed hides the word under the pointer, or the text that was selected. A press leaves the caret in the word.
func (d *disclosure) pressed(ctx ui.Context, e ui.Event) {
	if _, onText := widget.Closest(e, ".shared-text .own"); !onText || !d.Redacted {
		return
	}
	ctx.PreventUpdate()
	selection := ui.Window().Call("getSelection")
	word := selection.Call("toString").String()
	if node := selection.Get("anchorNode"); word == "" && node.Truthy() && node.Get("splitText").Truthy() {
		offset := selection.Get("anchorOffset").Int()
		word = wordAround(node.Call("substringData", 0, offset).String(), node.Call("substringData", offset, node.Get("length")).String())
	}
	word = strings.TrimSpace(word)
	if word != "" && !strings.ContainsAny(word, ",\n") {
		d.Hide(word)
	}
}

func wordAround(before, after string) string {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	start := before[len(strings.TrimRightFunc(before, inWord)):]
	return start + after[:len(after)-len(strings.TrimLeftFunc(after, inWord))]
}
