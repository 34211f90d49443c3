//go:build js

package app

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/browser"
	"tokscope/app/session"
	"tokscope/app/widget"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/internal/model/view"
)

// maxMeanings is how many of a source's names are listed at once.
const maxMeanings = 40

func (p *page) toggleCorrections(src *session.Source) {
	if p.correcting == src {
		p.correcting = nil
		return
	}
	p.correcting = src
	browser.AfterPaint(func() { widget.Reveal("#corrections h2") })
}

func (p *page) corrections() ui.UI {
	s, src := p.s, p.correcting
	role := func(id, words, hint, value string, set func(*view.View, string)) ui.UI {
		return ui.Div().Class("labelled").Body(ui.Label().For(id).Text(words), p.filterBox(id, words, hint, value, set))
	}
	return ui.Elem("section").ID("corrections").Class("card stack").Aria("label", "Corrections").Body(
		ui.Div().Class("card-head").Body(
			ui.Elem("h2").Text("How the fields were read"),
			widget.Button("close", "×", func() { p.correcting = nil }).Aria("label", "Close the corrections"),
		),
		ui.Div().Class("controls").Body(
			role("warmup", "Warm-up rows", "a filter, such as run=1", s.View.Warmup, func(v *view.View, text string) { v.Warmup = text }),
			role("discard", "Discarded rows", "a filter, such as line<20", s.View.Discard, func(v *view.View, text string) { v.Discard = text }),
			ui.If(s.Held.SensorOffset != nil || s.View.SensorOffset != nil, p.sensorOffset),
		),
		ui.If(src.Info != nil, func() ui.UI {
			return &meanings{Session: s, Source: src, Understood: src.Info.Meanings, Corrected: src.Reading.Meanings}
		}),
	)
}

func (p *page) sensorOffset() ui.UI {
	value, hint := "", ""
	if offset := p.s.View.SensorOffset; offset != nil {
		value = strconv.FormatFloat(*offset, 'f', -1, 64)
	}
	if proposed := p.s.Held.SensorOffset; proposed != nil {
		hint = "proposed: " + human.Number(*proposed)
	}
	const label = "Seconds to add to the sensor's clock"
	box := &widget.Combo{ID: "sensor-offset", Label: label, Hint: hint, Value: value, Invalid: p.offsetMistake != "", Choose: p.setSensorOffset}
	return ui.Div().Body(widget.Labelled(label, box), widget.Line("wrong", p.offsetMistake).Role("status"))
}

func (p *page) setSensorOffset(text string) {
	var offset *float64
	if text != "" {
		seconds, ok := scan.Number([]byte(strings.Replace(text, ",", ".", 1)))
		if !ok {
			p.offsetMistake = "“" + text + "” is not a number of seconds."
			return
		}
		offset = &seconds
	}
	p.offsetMistake = ""
	p.s.Change(func(v *view.View) { v.SensorOffset = offset })
}

// meanings shows how one source's names were understood, and takes corrections.
type meanings struct {
	ui.Compo
	Session    *session.Session
	Source     *session.Source
	Understood []record.Meaning
	Corrected  map[string]string

	search string
}

func (m *meanings) Render() ui.UI {
	name := m.Source.Name
	if len(m.Understood) == 0 {
		return ui.P().Class("muted").Text("The fields of " + name + " are fixed by its format, and need no correcting.")
	}
	matching := slices.DeleteFunc(slices.Clone(m.Understood), func(one record.Meaning) bool { return !contains(one.Name, m.search) })
	heads := []string{name, "Values", "Means", "In", "Why"}
	return ui.Div().Body(
		ui.Div().Class("controls").Hidden(len(m.Understood) <= maxMeanings).Body(
			&widget.Input{ID: "names-of-" + name, Label: "Find a field of " + name, Hint: "Find a field", Typed: func(text string) { m.search = text }},
			ui.Span().Class("muted").Text(human.Count(min(len(matching), maxMeanings))+" of "+human.Plural(len(m.Understood), "field")),
		),
		ui.Div().Class("scroll").Body(ui.Elem("table").Aria("label", "Fields of "+name).Body(
			ui.Elem("thead").Body(ui.Tr().Body(widget.Each(heads, func(_ int, head string) ui.UI { return ui.Elem("th").Attr("scope", "col").Text(head) }))),
			ui.Elem("tbody").Body(widget.Each(matching[:min(len(matching), maxMeanings)], m.row)),
		)),
	)
}

func (m *meanings) row(_ int, one record.Meaning) ui.UI {
	_, corrected := m.Corrected[one.Name]
	units := unitOptions(one)
	return ui.Tr().Body(
		ui.Elem("td").Body(ui.Elem("code").Text(one.Name)),
		ui.Elem("td").Class("samples").Title(strings.Join(one.Samples, "\n")).Text(strings.Join(one.Samples, " · ")),
		ui.Elem("td").Body(widget.Select("Meaning of "+one.Name, meaningOptions, cmp.Or(one.Field, "none"), func(field string) { m.correct(one.Name, field) })),
		ui.Elem("td").Body(ui.If(len(units) > 0, func() ui.UI {
			return widget.Select("Unit of "+one.Name, units, one.Unit, func(unit string) { m.correct(one.Name, one.Field+":"+unit) }).
				Aria("invalid", one.Unit == "" && corrected)
		}).Else(func() ui.UI { return ui.Text(one.Unit) })),
		ui.Elem("td").Class("muted long", widget.When(corrected && one.Doubt != "", "bad")).Body(
			ui.Text(one.Reason+" "),
			widget.Button("link", "Undo", func() { m.correct(one.Name, "") }).Hidden(!corrected),
		),
	)
}

// unitOptions returns the units that a name's values may be said to be in.
func unitOptions(m record.Meaning) []widget.Option {
	field, known := record.FieldNamed(m.Field)
	if !known && m.Doubt != record.WhichUnit {
		return nil
	}
	if !known {
		field = record.TotalS // only a duration is recognised without a meaning
	}
	options := widget.Options(view.SourceUnits(field)...)
	if len(options) > 0 && m.Unit == "" {
		options = slices.Insert(options, 0, widget.Option{Text: "which unit?"})
	}
	return options
}

// meaningOptions are our fields that a source's name can stand for.
var meaningOptions = func() []widget.Option {
	options := []widget.Option{{Value: "none", Text: "an ordinary field"}}
	for _, group := range view.MeaningGroups() {
		for _, f := range group.Fields {
			options = append(options, widget.Option{Value: f.Name(), Text: f.Title(), Group: group.Title})
		}
	}
	return options
}()

// correct sets a name's meaning, or with "" takes the correction back.
func (m *meanings) correct(name, meaning string) {
	reading := view.Reading{Format: m.Source.Reading.Format, Meanings: map[string]string{}}
	maps.Copy(reading.Meanings, m.Corrected)
	reading.Meanings[name] = meaning
	if meaning == "" {
		delete(reading.Meanings, name)
	}
	m.Session.Reread(m.Source, reading)
}

// contains ignores letter case.
func contains(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}
