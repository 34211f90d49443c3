//go:build js

package app

import (
	"cmp"
	"slices"
	"strings"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/widget"
	"tokscope/app/wire"
	"tokscope/internal/analysis/explore"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/view"
)

const (
	// fieldsWidth is what the field list takes of a wide page, with its gap.
	fieldsWidth = 300 + 14
	// maxFields is how many fields are listed at once, and maxAxisFields how many an axis offers.
	maxFields, maxAxisFields = 30, 200
)

var (
	summaries  = widget.Options("count", "sum", "mean", "median", "p5", "p25", "p75", "p90", "p95", "p99")
	chartKinds = widget.Options("line", "bar", "scatter", "box", "histogram")
)

func (p *page) explore() ui.UI {
	e, fields := p.s.Answer(wire.Explore).Explore, p.s.Answer(wire.Fields).Fields
	if e == nil {
		e = &doc.Exploration{}
	}
	width, wide := p.width, p.grid().IsWide()
	if wide {
		width -= fieldsWidth
	}
	return ui.Div().Class("explore", widget.When(wide, "wide")).Body(
		ui.Div().Class("stack").Body(
			p.questionControls(e, fields),
			ui.P().Class("card muted").Hidden(e.Empty == "").Body(widget.Prose(e.Empty)),
			p.document(&e.Document, width),
		),
		&fieldList{Fields: fields, Page: p},
	)
}

func (p *page) ask(edit func(*view.Question)) { p.s.Change(func(v *view.View) { edit(&v.Question) }) }

// questionControls shows the user's choices, and for each that is left open, what was proposed.
func (p *page) questionControls(e *doc.Exploration, fields []doc.FieldProfile) ui.UI {
	q, chosen := p.s.View.Question, e.Chosen
	names := []widget.Option{{Value: explore.None, Text: "none"}}
	for _, f := range fields[:min(len(fields), maxAxisFields)] {
		names = append(names, widget.Option{Value: f.Name, Text: f.Name})
	}
	control := func(label string, options []widget.Option, member func(*view.Question) *string) ui.UI {
		value, used := *member(&q), *member(&chosen)
		if !p.s.Unanswered() && e.Empty == "" && value != cmp.Or(used, explore.None) {
			value = "" // the engine set the user's choice aside
		}
		proposal := "auto"
		if value == "" {
			proposal = cmp.Or(strings.TrimSuffix(used, explore.None), "none") + " (auto)"
		}
		options = slices.Concat([]widget.Option{{Text: proposal}}, options)
		return widget.Labelled(label, widget.Select(label, options, value, func(value string) {
			p.ask(func(q *view.Question) { *member(q) = value })
		}))
	}
	asked := q
	asked.Pattern = ""
	return ui.Div().Class("card controls question").Body(
		control("X", names[1:], func(q *view.Question) *string { return &q.X }),
		control("Y", names[1:], func(q *view.Question) *string { return &q.Y }),
		control("Colour", names, func(q *view.Question) *string { return &q.Colour }),
		control("Panels", names, func(q *view.Question) *string { return &q.Panels }),
		control("Summary", summaries, func(q *view.Question) *string { return &q.Summary }),
		control("Chart", chartKinds, func(q *view.Question) *string { return &q.Chart }),
		ui.Div().Class("scales").Body(
			widget.Check("Log X", q.LogX, func(on bool) { p.ask(func(q *view.Question) { q.LogX = on }) }),
			widget.Check("Log Y", q.LogY, func(on bool) { p.ask(func(q *view.Question) { q.LogY = on }) }),
		),
		widget.Button("link", "Start again", func() { p.ask(func(q *view.Question) { *q = view.Question{Pattern: q.Pattern} }) }).
			Hidden(asked == view.Question{}),
		ui.Div().Class("subject").Hidden(len(e.Patterns) == 0 && q.Pattern == "").Body(p.subjectControl(e.Patterns)),
	)
}

// subjectControl chooses between the records and the numbers in the lines of one pattern.
func (p *page) subjectControl(templates []string) ui.UI {
	const label = "Numbers from"
	options := append([]widget.Option{{Text: "the records"}}, widget.Options(templates...)...)
	return widget.Labelled(label, widget.Select(label, options, p.s.View.Question.Pattern, func(template string) {
		p.ask(func(q *view.Question) { *q = view.Question{Pattern: template} })
	}))
}

// fieldList describes the fields. A press on a value filters by it.
type fieldList struct {
	ui.Compo
	Fields []doc.FieldProfile
	Page   *page

	search   string
	unfolded int
}

func (l *fieldList) Render() ui.UI {
	matching := slices.DeleteFunc(slices.Clone(l.Fields), func(f doc.FieldProfile) bool { return !contains(f.Name+" "+f.Title, l.search) })
	// A field with one value tells no records apart, so it comes last.
	slices.SortStableFunc(matching, func(a, b doc.FieldProfile) int { return min(b.Distinct, 2) - min(a.Distinct, 2) })
	shown := matching[:min(len(matching), maxFields+l.unfolded)]
	return ui.Elem("section").ID("fields").Class("card").Aria("label", "Fields").Body(
		ui.Elem("h2").Text(human.Plural(len(l.Fields), "field")),
		&widget.Input{ID: "find-profile", Label: "Find a field", Hint: "Find a field", Typed: func(text string) { l.search = text }},
		ui.Elem("ul").Body(widget.Each(shown, l.field)),
		widget.Button("link more", "Show more fields", func() { l.unfolded += maxFields }).Hidden(len(shown) == len(matching)),
	)
}

func (l *fieldList) field(_ int, f doc.FieldProfile) ui.UI {
	axis := func(name string, set func(*view.Question)) ui.UI {
		return widget.Button("axis", name, func() { l.Page.ask(set) }).Aria("label", "Put "+f.Name+" on "+name).Title("Put it on " + name)
	}
	about := f.Type + " · in " + human.Percent(f.Present)
	if f.Range != "" {
		about += " · " + f.Range
	}
	return ui.Elem("li").Body(
		ui.Div().Class("name").Body(
			ui.Elem("strong").Title(f.Title).Text(f.Name),
			axis("X", func(q *view.Question) { q.X = f.Name }),
			axis("Y", func(q *view.Question) { q.Y = f.Name }),
		),
		ui.Elem("small").Text(about),
		ui.Div().Body(
			ui.If(len(f.Histogram) > 0, func() ui.UI { return widget.Bars(f.Histogram) }),
			widget.Each(f.Top, func(_ int, top doc.TopValue) ui.UI {
				return widget.Button("value", "", func() { l.Page.s.AddFilter(top.Filter) }).Title("Keep only "+top.Filter).Disabled(top.Filter == "").
					Body(ui.Span().Text(top.Text), ui.Elem("small").Text(" "+human.Count(top.Count)))
			}),
		),
	)
}
