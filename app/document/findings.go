//go:build js

package document

import (
	"strings"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/widget"
	"tokscope/internal/doc"
	"tokscope/internal/human"
)

// foldAfter is how many findings are shown before the rest are folded, if that hides two or more.
const foldAfter = 4

type findings struct {
	ui.Compo
	List    []doc.Finding
	Healthy string
	Sources bool
	Actions Actions
}

func (f *findings) Render() ui.UI {
	shown, folded := f.List, []doc.Finding(nil)
	if len(shown) > foldAfter+1 {
		shown, folded = shown[:foldAfter], shown[foldAfter:]
	}
	return ui.Section().ID("findings").Class("card").Aria("label", "Findings").Body(
		ui.H2().Text("Findings"),
		widget.Line("healthy", f.Healthy),
		ui.Ul().Hidden(len(shown) == 0).Body(widget.Each(shown, f.finding)),
		ui.Details().Class("more").Hidden(len(folded) == 0).Body(
			ui.Summary().Text(widget.When(len(folded) > 0, human.Plural(len(folded), "more finding"))),
			ui.Ul().Body(widget.Each(folded, f.finding)),
		),
	)
}

func (f *findings) finding(_ int, one doc.Finding) ui.UI {
	severity := string(one.Severity)
	return ui.Li().DataSet("finding", one.ID).Body(
		ui.H3().Body(
			ui.Span().Class("badge", severity).Text(strings.ToUpper(severity[:1])+severity[1:]),
			ui.Text(" "+one.Title),
		),
		ui.P().Body(widget.Prose(one.Detail+" "), lineLink(one.At, one.EndLine, f.Sources, f.Actions)),
		ui.If(one.Advice != "", func() ui.UI {
			return ui.Details().Class("advice").Open(one.Severity == doc.Problem).Body(
				ui.Summary().Text("What to try"), ui.P().Body(widget.Prose(one.Advice)))
		}),
	)
}
