//go:build js

package document

import (
	"cmp"
	"slices"
	"strconv"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/widget"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
	"tokscope/internal/output/chart"
)

// A Chart draws a doc.Chart as a card, with its legend, tooltip and zoom.
type Chart struct {
	ui.Compo
	Chart   *doc.Chart
	Width   int
	Actions Actions

	cursor cursor
}

// CompoID forgets the cursor when another chart takes this one's place.
func (c *Chart) CompoID() string { return c.Chart.Key() }

func (c *Chart) state() view.ChartState { return c.Actions.ChartState(c.Chart.Key()) }

func (c *Chart) change(edit func(*view.ChartState)) {
	state := c.state()
	edit(&state)
	c.Actions.SetChartState(c.Chart.Key(), state)
}

// Render draws the chart.
func (c *Chart) Render() ui.UI {
	resetZoom := func() { c.change(func(s *view.ChartState) { s.Zoom = view.Span{} }) }
	plot := ui.Div().Class("plot")
	if len(c.Chart.Tracks) > 0 {
		plot = plot.TabIndex(0).Role("group").OnKeyDown(c.keyPressed).OnBlur(c.leave).
			Aria("label", "Timeline. Arrow keys move the cursor, Shift selects a stretch, and Enter opens it.")
	}
	return ui.Elem("figure").Class("card chart").DataSet(partAttribute, c.Chart.Key()).Body(
		ui.Div().Class("card-head").Body(
			ui.If(c.Chart.Title != "", func() ui.UI { return ui.Elem("h2").Text(c.Chart.Title) }),
			widget.Button("link", "Reset zoom", resetZoom).Hidden(c.state().Zoom == view.Span{}),
			&widget.Menu{Class: "quiet end", Text: "Save", Label: "Save " + cmp.Or(c.Chart.Title, "chart"), Content: c.downloads},
		),
		ui.Div().Class("legend").Body(widget.Each(chart.Legend(*c.Chart), c.legendEntry)),
		plot.On("pointerdown", c.press).On("pointermove", c.move).On("pointerup", c.release).
			On("pointerleave", c.leave).On("pointercancel", c.leave).OnClick(c.click).
			Body(
				ui.Raw(chart.SVG(*c.Chart, chart.Options{Width: c.Width, State: c.state()})),
				ui.Div().Class("band"),
				ui.Div().Class("tip").Aria("live", "polite"),
			),
		ui.Elem("figcaption").Class("caption").Hidden(c.Chart.Note == "").Text(c.Chart.Note),
	)
}

func (c *Chart) downloads() []ui.UI {
	return []ui.UI{
		widget.Button("item", "SVG", func() { c.Actions.SaveChart(c.Chart.Key(), false) }),
		widget.Button("item", "PNG", func() { c.Actions.SaveChart(c.Chart.Key(), true) }),
	}
}

func (c *Chart) legendEntry(_ int, e chart.Entry) ui.UI {
	shown := !slices.Contains(c.state().Hidden, e.Name)
	toggle := func() { c.change(func(s *view.ChartState) { s.Hidden = widget.Toggled(s.Hidden, e.Name, shown) }) }
	return widget.Button("", "", toggle).Aria("pressed", shown).Body(ui.Span().Class(e.Class), ui.Text(e.Name))
}

// applySelection ends a drag. One over time filters every tab; any other zooms this chart.
func (c *Chart) applySelection() {
	c.place(".band", "")
	plot, ok := c.plot()
	_, _, width := bounds(c.part("svg"))
	a, b := plot.X(c.cursor.anchor, width), plot.X(c.cursor.at, width)
	switch span := (view.Span{From: min(a, b), To: max(a, b)}); {
	case !ok || a == b:
	case plot.Elapsed:
		span.Origin = plot.Origin
		c.Actions.SetTime(span)
	default:
		c.change(func(s *view.ChartState) { s.Zoom = span })
	}
}

// open shows the line that a point of the picture leads to.
func (c *Chart) open(point ui.Value) {
	var at doc.Ref
	at.Line, _ = strconv.Atoi(widget.Data(point, "line")) // package chart wrote it
	if holder := point.Call("closest", "[data-source]"); holder.Truthy() {
		at.Source = widget.Data(holder, "source")
	}
	c.Actions.ShowLine(at)
}
