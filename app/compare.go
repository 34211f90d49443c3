//go:build js

package app

import (
	"cmp"
	"slices"
	"strings"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/document"
	"tokscope/app/widget"
	"tokscope/app/wire"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

func (p *page) compare() ui.UI {
	c := p.s.Answer(wire.Compare).Compare
	if c == nil {
		return ui.Div()
	}
	choose := func(edit func(*view.Comparison)) { p.s.Change(func(v *view.View) { edit(&v.Compare) }) }
	chosen, baseLabel := c.Chosen, "against"
	if len(c.Values) == 0 { // the logs' lines are compared
		baseLabel = "Good run"
	}
	return ui.Div().Class("stack").Body(
		ui.Div().Class("controls").Hidden(len(c.Values)+len(c.Bases) == 0).Body(
			widget.Labelled("Compare", widget.Select("Compare", document.Options(c.Values), chosen.Value, func(name string) {
				choose(func(c *view.Comparison) { c.Value = name })
			})).Hidden(len(c.Values) == 0),
			widget.Labelled("across", widget.Select("across", document.Options(c.Bys), chosen.By, func(name string) {
				choose(func(c *view.Comparison) { c.By, c.Base, c.Match = name, "", nil })
			})).Hidden(len(c.Bys) == 0 || len(c.Values) == 0),
			widget.Labelled(baseLabel, widget.Select(baseLabel, widget.Options(c.Bases...), chosen.Base, func(base string) {
				choose(func(c *view.Comparison) { c.By, c.Base = chosen.By, base })
			})).Hidden(len(c.Bases) == 0),
			ui.Div().Class("labelled").Hidden(len(c.Matches) == 0).Body(ui.Span().Text("where these match"), p.matchChooser(c)),
		),
		ui.P().Class("card muted").Hidden(c.Empty == "").Body(widget.Prose(c.Empty)),
		p.document(&c.Document, p.width),
	)
}

func (p *page) matchChooser(c *doc.Comparison) ui.UI {
	match := p.s.View.Compare.Match
	if match == nil || !p.s.Unanswered() {
		match = c.Chosen.Match
	}
	text := cmp.Or(strings.Join(match, ", "), "nothing")
	return &widget.Menu{Text: text, Label: "where these match: " + text, Content: func() []ui.UI {
		return []ui.UI{widget.Each(c.Matches, func(_ int, setting doc.Choice) ui.UI {
			return widget.Check(setting.Title, slices.Contains(match, setting.Name), func(on bool) {
				p.s.Change(func(v *view.View) {
					v.Compare.By, v.Compare.Match = c.Chosen.By, widget.Toggled(match, setting.Name, on)
				})
			})
		})}
	}}
}
