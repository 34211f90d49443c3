//go:build js

package app

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/browser"
	"tokscope/app/widget"
	"tokscope/app/wire"
	"tokscope/internal/api"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/share/bundle"
)

// syncDialog opens or closes the dialog, which only a call can make modal.
func (p *page) syncDialog() {
	dialog := ui.Window().GetElementByID("share-dialog")
	switch wanted := p.s.Sharing != nil; {
	case wanted == dialog.Get("open").Bool():
	case wanted:
		dialog.Call("showModal")
	default:
		dialog.Call("close")
	}
}

func (p *page) dialogCancelled(ui.Context, ui.Event) { p.s.CloseSharing() }

// dialogClicked closes the dialog on a press outside it.
func (p *page) dialogClicked(ctx ui.Context, e ui.Event) {
	if e.Get("target").Equal(ctx.JSSrc()) {
		p.s.CloseSharing()
	}
}

func (p *page) shareDialog() ui.UI {
	s, link := p.s, p.s.Link()
	return ui.Div().Class("sheet").Body(
		ui.Div().Class("card-head").Body(
			ui.Elem("h2").ID("share-title").Text("Share"),
			widget.Button("close", "×", s.CloseSharing).Aria("label", "Close"),
		),
		p.linkForm(link),
		form("A file", "The report is one page with no script, and prints well. The app holds your logs, and works with no network.",
			widget.Button("button", "Save the report", s.SaveReport).ID("save-report"),
			widget.Button("button", "Save the app with the logs", s.SaveApp).ID("save-app"),
		),
		form("Markdown", "",
			widget.Button("button", "Copy for an issue", func() { s.CopyMarkdown(doc.Markdown) }).ID("copy-markdown"),
			widget.Button("button", "Copy for a chat", func() { s.CopyMarkdown(doc.Chat) }).ID("copy-chat"),
		),
		p.exhibitForm(),
		p.privacy(link),
		ui.Div().Class("outcome").Body(
			widget.Line("banner problem", strings.Join(s.Refusals(), " ")).Role("alert"),
			ui.P().ID("share-outcome").Role("status").Text(s.Sharing.Outcome),
			progress(s, true),
		),
	)
}

func form(title, help string, controls ...ui.UI) ui.UI {
	return ui.Elem("section").Body(ui.Elem("h3").Text(title), ui.Div().Class("controls").Body(controls...), widget.Line("caption", help))
}

func (p *page) linkForm(link *wire.SharedLink) ui.UI {
	address, help := linkText(link, p.s.Linkable())
	box := &linkBox{Value: address}
	return form("A link", help, box, widget.Button("button primary", "Copy the link", func() { p.s.CopyLink(address) }).ID("copy-link").Disabled(address == ""))
}

// linkText returns the whole link, or "", and what to say under it.
func linkText(link *wire.SharedLink, linkable bool) (address, help string) {
	switch {
	case !linkable:
		return "", "These logs are too large for a link. Save a file instead."
	case link == nil:
		return "", "The logs are packed into the link itself, so no server sees them."
	case link.Refusal != "":
		return "", "No link: " + link.Refusal + "."
	}
	address = browser.Address() + "#" + link.Fragment
	length := human.Plural(len(address), "character")
	switch {
	case len(address) > bundle.MaxLink:
		return "", fmt.Sprintf("The link would have %s, and the limit is %s. Save a file instead.", length, human.Count(bundle.MaxLink))
	case strings.HasPrefix(address, "file:"):
		return address, length + ". It holds this file's path. Others can open it by pasting it into their own tokscope."
	}
	return address, length + ". The logs are in the link itself, so no server sees them."
}

// linkBox is #share-link. It sets its own value, because go-app cannot set an empty one.
type linkBox struct {
	ui.Compo
	Value string
}

func (b *linkBox) OnUpdate(ui.Context) { b.JSValue().Set("value", b.Value) }

func (b *linkBox) Render() ui.UI {
	return widget.TextBox("share-link", "Link", "").ReadOnly(true).Value(b.Value).
		OnFocus(func(ctx ui.Context, _ ui.Event) { ctx.JSSrc().Call("select") })
}

func (p *page) exhibitForm() ui.UI {
	s := p.s
	tables, charts := s.Exhibits()
	type exhibit struct {
		name   string
		labels [2]string
		save   func(second bool)
	}
	asTable := func(save func(doc.Format)) func(bool) {
		return func(second bool) { save(map[bool]doc.Format{false: doc.CSV, true: doc.JSONL}[second]) }
	}
	tableLabels, chartLabels := [2]string{"CSV", "JSON Lines"}, [2]string{"SVG", "PNG"}
	var all []exhibit
	for i, c := range charts {
		all = append(all, exhibit{"Chart: " + c.Title + widget.When(c.Y.Title != "", " ("+c.Y.Title+")"), chartLabels, func(png bool) { s.ShareChart(i, png) }})
	}
	for i, t := range tables {
		all = append(all, exhibit{"Table: " + cmp.Or(t.Title, strconv.Itoa(i+1)), tableLabels, asTable(func(f doc.Format) { s.ShareTable(i, f) })})
	}
	all = append(all, exhibit{"Every record", tableLabels, asTable(s.SaveRecords)})

	options := make([]widget.Option, len(all))
	for i, e := range all {
		options[i] = widget.Option{Value: strconv.Itoa(i), Text: e.name}
	}
	i := min(p.exhibit, len(all)-1)
	return form("One table or chart", "",
		widget.Select("Table or chart", options, options[i].Value, func(value string) { p.exhibit, _ = strconv.Atoi(value) }).ID("exhibit"),
		widget.Button("button", all[i].labels[0], func() { all[i].save(false) }),
		widget.Button("button", all[i].labels[1], func() { all[i].save(true) }),
	)
}

func (p *page) privacy(link *wire.SharedLink) ui.UI {
	s, r := p.s, p.s.Sharing.Redaction
	var replaced []doc.Replaced
	help := "User and host names, addresses, keys, GPU ids, and prompt and reply text get stand-ins. Figures and line numbers stay."
	switch {
	case r.Off:
		help = "Everything in the logs is shared as it is."
	case link != nil && len(link.Replaced) == 0:
		help = "Nothing private was found in these logs. Look them over if it matters."
	case link != nil:
		replaced, help = link.Replaced, "These get stand-ins. Figures and line numbers stay."
	}
	const label = "Also hide these words"
	return ui.Elem("section").ID("privacy").Body(
		widget.Check("Redact private details", !r.Off, func(on bool) { s.Redact(api.Redaction{Off: !on, Words: r.Words}) }).ID("redact"),
		widget.Line("caption", help),
		ui.Elem("ul").ID("replaced").Hidden(len(replaced) == 0).Body(widget.Each(replaced, func(_ int, one doc.Replaced) ui.UI {
			return ui.Elem("li").Body(ui.Text(one.Kind+" ("+human.Count(one.Count)+") "), ui.Span().Class("muted").Text(strings.Join(one.Examples, ", ")))
		})),
		ui.Div().Hidden(r.Off).Body(widget.Labelled(label, &widget.Input{
			ID: "hide-words", Label: label, Hint: "separated by commas", Value: p.hideWords,
			Typed: func(text string) {
				p.hideWords = text
				s.Redact(api.Redaction{Words: words(text)})
			},
		})),
	)
}

func words(list string) (all []string) {
	for word := range strings.SplitSeq(list, ",") {
		if word = strings.TrimSpace(word); word != "" {
			all = append(all, word)
		}
	}
	return all
}
