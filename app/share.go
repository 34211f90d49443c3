//go:build js

package app

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/browser"
	"tokscope/app/widget"
	"tokscope/app/wire"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/output/render"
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

// dialogClicked closes the dialog on a press outside it. A press on its scrollbar has the same target, but lies inside.
func (p *page) dialogClicked(ctx ui.Context, e ui.Event) {
	box := ctx.JSSrc().Call("getBoundingClientRect")
	x, y := e.Get("clientX").Float(), e.Get("clientY").Float()
	outside := x < box.Get("left").Float() || x > box.Get("right").Float() || y < box.Get("top").Float() || y > box.Get("bottom").Float()
	if outside && e.Get("target").Equal(ctx.JSSrc()) {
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
		p.privacy(),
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
	case strings.HasPrefix(address, "#"):
		length += ", to paste into any tokscope"
	}
	if len(address) > render.ChatLimit {
		return address, length + ". That is too long for a chat, which takes " + human.Count(render.ChatLimit) +
			": there, use “Copy for a chat”, or attach the report."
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

// exhibitForm offers each chart and table of the tab in view, and the records.
func (p *page) exhibitForm() ui.UI {
	const records = "records"
	s, exhibits := p.s, p.s.Exhibits()
	var options []widget.Option
	for _, c := range exhibits.Charts {
		options = append(options, widget.Option{Value: c.Key(), Text: "Chart: " + c.Title + widget.When(c.Y.Title != "", " ("+c.Y.Title+")")})
	}
	charts := len(options)
	for i, t := range exhibits.Tables {
		options = append(options, widget.Option{Value: t.Key(), Text: "Table: " + cmp.Or(t.Title, strconv.Itoa(i+1))})
	}
	options = append(options, widget.Option{Value: records, Text: "Every record"})
	chosen := max(0, slices.IndexFunc(options, func(o widget.Option) bool { return o.Value == s.Sharing.Exhibit }))
	key := options[chosen].Value
	list := widget.Select("Table or chart", options, key, func(value string) { s.Sharing.Exhibit = value }).ID("exhibit")

	const title = "One table or chart"
	if chosen < charts {
		return form(title, "", list,
			widget.Button("button", "SVG", func() { s.SaveChart(key, false) }),
			widget.Button("button", "PNG", func() { s.SaveChart(key, true) }))
	}
	save := func(format doc.Format) { s.SaveTableOf(key, format) }
	if key == records {
		save = s.SaveRecords
	}
	return form(title, "", list,
		widget.Button("button", "CSV", func() { save(doc.CSV) }),
		widget.Button("button", "JSON Lines", func() { save(doc.JSONL) }))
}
