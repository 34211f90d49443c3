//go:build js

package document

import (
	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/widget"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

func (v *View) controls(all []doc.Control) ui.UI { return Controls(all, v.Actions.SetInput) }

// Controls draws the controls that set the view's inputs.
func Controls(all []doc.Control, setInput func(view.Input, string)) ui.UI {
	return ui.Div().Class("controls inputs").Hidden(len(all) == 0).Body(widget.Each(all, func(_ int, c doc.Control) ui.UI {
		return ui.Div().DataSet("input", string(c.Input)).TabIndex(-1).Body(
			ui.Div().Class("labelled").Body(ui.Span().Text(c.Label), control(c, func(value string) { setInput(c.Input, value) })),
			ui.P().Class("wrong").Role("status").Hidden(c.Mistake == "").Body(widget.Prose(c.Mistake)),
		)
	}))
}

func control(c doc.Control, set func(string)) ui.UI {
	options := Options(c.Choices)
	if c.Typed {
		return &widget.Combo{
			ID: "input-" + string(c.Input), Label: c.Label, Hint: c.Hint,
			Value: c.Value, Invalid: c.Mistake != "", Options: options, Choose: set,
		}
	}
	if c.Value == "" && !widget.Offers(options, "") {
		options = append([]widget.Option{{Text: c.Hint}}, options...)
	}
	return widget.Select(c.Label, options, c.Value, set)
}

// Options returns choices as a drop-down list takes them.
func Options(choices []doc.Choice) []widget.Option {
	options := make([]widget.Option, len(choices))
	for i, c := range choices {
		options[i] = widget.Option{Value: c.Name, Text: c.Title}
	}
	return options
}
