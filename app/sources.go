//go:build js

package app

import (
	"strings"
	"time"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/document"
	"tokscope/app/session"
	"tokscope/app/widget"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
	"tokscope/internal/output/render"
	"tokscope/parse"
)

// So many logs, and remarks on each, are listed before the rest are folded. A phone has room
// for fewer above the answer.
const (
	sourcesInSight, sourcesInSightOnPhone = 6, 2
	remarksInSight, remarksInSightOnPhone = 2, 1
)

var formats = parse.Formats()

func (p *page) sourceList() ui.UI {
	shown, inSight := p.s.Sources, sourcesInSight
	if p.grid().IsPhone() {
		inSight = sourcesInSightOnPhone
	}
	if !p.allSources && len(shown) > inSight {
		shown = shown[:inSight-1]
	}
	folded := len(p.s.Sources) - len(shown)
	return ui.Elem("section").ID("sources").Class("card").Aria("label", "Logs").TabIndex(-1).Body(
		ui.Elem("ul").Body(widget.Each(shown, p.source)),
		widget.Button("link more", "Show "+human.Plural(folded, "more log"), func() { p.allSources = true }).Hidden(folded == 0),
		ui.If(p.s.Relation() != nil, p.relation),
	)
}

// relation says how the logs were taken to relate. A change leads to the Overview, which shows its effect.
func (p *page) relation() ui.UI {
	r := p.s.Relation()
	return ui.Div().ID("relation").Body(
		ui.P().Body(widget.Prose(r.Text)),
		document.Controls(r.Controls, func(input view.Input, value string) {
			p.s.Change(func(v *view.View) {
				v.Tab = view.Overview
				v.Set(input, value)
			})
		}),
	)
}

func (p *page) source(_ int, src *session.Source) ui.UI {
	about, notice := human.Bytes(float64(src.Size)), src.Damage
	var problems []record.Problem
	if info := src.Info; info != nil {
		about, problems, notice = info.About, info.Problems, strings.TrimSpace(src.Damage+" "+info.Notice)
	}
	return ui.Elem("li").Body(
		ui.Div().Class("source").Body(
			ui.Div().Class("named").Body(ui.Elem("strong").Text(src.Name), p.formatChooser(src)),
			ui.Span().Class("about").Text(about),
			p.followButton(src),
			widget.Button("link", "Fields", func() { p.toggleCorrections(src) }).Aria("expanded", p.correcting == src).
				Title("See and correct how the fields were read"),
			widget.SingleButton("close", "×", func() { p.s.Remove(src) }).Aria("label", "Remove "+src.Name),
		),
		ui.P().Class("notice").Hidden(notice == "").Body(widget.Prose(notice)),
		widget.Line("now", widget.When(src.Following(), src.Now)),
		widget.Line("notice", followNotice(src)).Role("status"),
		p.problems(src.Name, problems),
	)
}

func (p *page) followButton(src *session.Source) ui.UI {
	if src.Following() {
		return widget.SingleButton("live", "Following", func() { p.s.StopFollowing(src) }).
			Title("Stop following").Aria("label", "Stop following "+src.Name)
	}
	return widget.SingleButton("link", "Follow", func() { p.s.FollowDropped(src) }).Hidden(!src.CanFollow()).
		Title("Read the file as it grows").Aria("label", "Follow "+src.Name)
}

// followNotice says what has happened to a followed file.
func followNotice(src *session.Source) string {
	var sentences []string
	if n := len(src.Rotations); n > 0 {
		when := "at "
		if n > 1 {
			when = human.Plural(n, "time") + ", last at "
		}
		sentences = append(sentences, "The file was rotated or truncated "+when+src.Rotations[n-1].Format(time.TimeOnly)+". Its new text follows the old.")
	}
	if src.EngineRestart != "" {
		sentences = append(sentences, human.Capital(src.EngineRestart)+".")
	}
	if src.Trouble != "" && src.Following() {
		sentences = append(sentences, "Waiting, because "+strings.TrimSuffix(src.Trouble, ".")+".")
	}
	return strings.Join(sentences, " ")
}

func (p *page) formatChooser(src *session.Source) ui.UI {
	told := "detect"
	if src.Info != nil && len(src.Info.Formats) > 0 && src.Reading.Format == "" {
		told = strings.Join(src.Info.Formats[:min(3, len(src.Info.Formats))], " + ")
	}
	options := []widget.Option{{Text: told}}
	for _, f := range formats {
		options = append(options, widget.Option{Value: f.Name, Text: "as " + f.Name})
	}
	return widget.Select("Format of "+src.Name, options, src.Reading.Format, func(format string) {
		reading := src.Reading
		reading.Format = format
		p.s.Reread(src, reading)
	}).Class("pill")
}

// problems lists what could not be read. The first ones are always in sight.
func (p *page) problems(source string, all []record.Problem) ui.UI {
	inSight := remarksInSight
	if p.grid().IsPhone() {
		inSight = remarksInSightOnPhone
	}
	line := func(_ int, problem record.Problem) ui.UI {
		show := func() { p.s.ShowLine(doc.Ref{Source: source, Line: problem.Line}) }
		return ui.P().Class("notice").Body(ui.Text(render.Problem(problem)+" "), widget.Button("link", "Show", show).Hidden(problem.Line == 0))
	}
	first := min(len(all), inSight)
	return ui.Div().Body(
		widget.Each(all[:first], line),
		ui.If(len(all) > first, func() ui.UI {
			return ui.Elem("details").Body(ui.Elem("summary").Text(human.Plural(len(all)-first, "more remark")), widget.Each(all[first:], line))
		}),
	)
}
