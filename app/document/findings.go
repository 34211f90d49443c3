//go:build js

package document

import (
	"fmt"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/widget"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
)

// foldAfter is how many findings are shown before the rest are folded, if that hides two or more.
const foldAfter = 4

func shownFindings(all []doc.Finding) []doc.Finding {
	if len(all) > foldAfter+1 {
		return all[:foldAfter]
	}
	return all
}

// findings lists every finding. The one that the answer has shown is there only for scripts and screen readers.
func (v *View) findings(d *doc.Document) ui.UI {
	shown := shownFindings(d.Findings)
	folded := d.Findings[len(shown):]
	title, inAnswer := "Findings", d.Answer != nil && d.Answer.Finding != ""
	if inAnswer {
		title = "Also found"
	}
	return ui.Elem("section").ID("findings").DataSet(partAttribute, "findings").Class("card", widget.When(len(shown) == 0, "unseen")).Aria("label", "Findings").Body(
		ui.Elem("h2").Hidden(len(shown) == 0).Text(title),
		ui.Elem("ul").Body(
			ui.If(inAnswer, func() ui.UI {
				return ui.Elem("li").Class("unseen").DataSet("finding", string(d.Answer.Finding)).Text(d.Answer.Text)
			}),
			widget.Each(shown, func(i int, f doc.Finding) ui.UI { return v.finding(f, i == 0) }),
		),
		v.fold("more findings", false, human.Plural(len(folded), "more finding"),
			ui.Elem("ul").Body(widget.Each(folded, func(_ int, f doc.Finding) ui.UI { return v.finding(f, false) })),
		).Class("more").Hidden(len(folded) == 0),
	)
}

// finding draws one with its lines. The top one's advice is never folded, and a problem starts unfolded.
func (v *View) finding(f doc.Finding, top bool) ui.UI {
	severity := string(f.Severity)
	key := fmt.Sprint("finding ", f.ID, f.At)
	lines, advice := v.excerpt(doc.Excerpt{At: f.At, Lines: f.Evidence}), v.advice(f.Advice, f.Options)
	var rest ui.UI = ui.Div().Body(lines, advice)
	if summary := foldedSummary(f); !top && summary != "" {
		rest = v.fold(key, f.Severity == doc.Problem, summary, rest)
	}
	return ui.Elem("li").DataSet("finding", string(f.ID)).Body(
		ui.Elem("h3").Body(ui.Span().Class("badge", severity).Text(human.Capital(severity)), ui.Text(" "+f.Title)),
		ui.P().Body(widget.Prose(f.Detail+" "), lineLink(f.At, f.EndLine, v.Sources, v.Actions)),
		rest,
	)
}

func foldedSummary(f doc.Finding) string {
	switch {
	case f.Advice != "" && len(f.Evidence) > 0:
		return "The lines, and what to try"
	case f.Advice != "":
		return "What to try"
	case len(f.Evidence) > 0:
		return "The lines"
	}
	return ""
}
