//go:build js

package document

import (
	"strings"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/widget"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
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

func shownFindings(all []doc.Finding) []doc.Finding {
	if len(all) > foldAfter+1 {
		return all[:foldAfter]
	}
	return all
}

func (f *findings) Render() ui.UI {
	shown := shownFindings(f.List)
	folded := f.List[len(shown):]
	return ui.Elem("section").ID("findings").Class("card").Aria("label", "Findings").Body(
		ui.Elem("h2").Text("Findings"),
		widget.Line("healthy", f.Healthy),
		ui.Elem("ul").Hidden(len(shown) == 0).Body(widget.Each(shown, f.finding)),
		ui.Elem("details").Class("more").Hidden(len(folded) == 0).Body(
			ui.Elem("summary").Text(widget.When(len(folded) > 0, human.Plural(len(folded), "more finding"))),
			ui.Elem("ul").Body(widget.Each(folded, f.finding)),
		),
	)
}

func (f *findings) finding(_ int, one doc.Finding) ui.UI {
	severity := string(one.Severity)
	return ui.Elem("li").DataSet("finding", one.ID).Body(
		ui.Elem("h3").Body(
			ui.Span().Class("badge", severity).Text(strings.ToUpper(severity[:1])+severity[1:]),
			ui.Text(" "+one.Title),
		),
		ui.P().Body(widget.Prose(one.Detail+" "), lineLink(one.At, one.EndLine, f.Sources, f.Actions)),
		ui.If(one.Advice != "", func() ui.UI {
			return ui.Elem("details").Class("advice").Attr("open", one.Severity == doc.Problem).Body(
				ui.Elem("summary").Text("What to try"), ui.P().Body(widget.Prose(one.Advice)))
		}),
	)
}
