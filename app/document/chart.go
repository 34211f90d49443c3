//go:build js

package document

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/widget"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
	"tokscope/internal/output/chart"
)

// minDrag is how many pixels tell a drag from a click.
const minDrag = 8

// A Chart draws a doc.Chart as a card, with its legend, tooltip and zoom.
type Chart struct {
	ui.Compo
	Chart   *doc.Chart
	Width   int
	Actions Actions

	hidden []string
	zoom   chart.Range
	zoomed *doc.Chart // the chart that zoom is for

	pressed, dragged bool
	pressedAt        float64 // clientX
}

// CompoID forgets the legend's choices when another chart takes this one's place.
func (c *Chart) CompoID() string { return c.Chart.Title }

func (c *Chart) options() chart.Options {
	o := chart.Options{Width: c.Width, Hidden: c.hidden}
	if c.zoomed == c.Chart {
		o.Zoom = c.zoom
	}
	return o
}

// Render draws the chart.
func (c *Chart) Render() ui.UI {
	return ui.Elem("figure").Class("card chart").Body(
		ui.Div().Class("card-head").Body(
			ui.If(c.Chart.Title != "", func() ui.UI { return ui.Elem("h2").Text(c.Chart.Title) }),
			widget.Button("link", "Reset zoom", func() { c.zoomed = nil }).Hidden(c.zoomed != c.Chart),
			&widget.Menu{Class: "quiet end", Text: "Save", Label: "Save " + cmp.Or(c.Chart.Title, "chart"), Content: c.downloads},
		),
		ui.Div().Class("legend").Body(widget.Each(chart.Legend(*c.Chart), c.key)),
		ui.Div().Class("plot").
			On("pointerdown", c.press).On("pointermove", c.move).On("pointerup", c.release).
			On("pointerleave", c.leave).On("pointercancel", c.leave).OnClick(c.click).
			Body(
				ui.Raw(chart.SVG(*c.Chart, c.options())),
				ui.Div().Class("band"),
				ui.Div().Class("tip").Aria("hidden", true),
			),
		ui.Elem("figcaption").Class("caption").Hidden(c.Chart.Note == "").Text(c.Chart.Note),
	)
}

func (c *Chart) downloads() []ui.UI {
	return []ui.UI{
		widget.Button("item", "SVG", func() { c.Actions.SaveChart(*c.Chart, c.options(), false) }),
		widget.Button("item", "PNG", func() { c.Actions.SaveChart(*c.Chart, c.options(), true) }),
	}
}

func (c *Chart) key(_ int, e chart.Entry) ui.UI {
	shown := !slices.Contains(c.hidden, e.Name)
	return widget.Button("", "", func() { c.hidden = widget.Toggled(c.hidden, e.Name, shown) }).
		Aria("pressed", shown).Body(ui.Span().Class(e.Class), ui.Text(e.Name))
}

// The pointer's handlers move the tooltip and the band themselves, so that nothing is drawn again.

func (c *Chart) part(selector string) ui.Value { return c.JSValue().Call("querySelector", selector) }

func (c *Chart) plot() (chart.Plot, bool) { return chart.ParsePlot(widget.Data(c.part("svg"), "plot")) }

func (c *Chart) bounds() (left, top, width float64) {
	box := c.part("svg").Call("getBoundingClientRect")
	return box.Get("left").Float(), box.Get("top").Float(), box.Get("width").Float()
}

func (c *Chart) press(ctx ui.Context, e ui.Event) {
	ctx.PreventUpdate()
	_, continuous := c.plot()
	c.pressed, c.dragged, c.pressedAt = continuous && e.Get("button").Int() == 0, false, e.Get("clientX").Float()
	c.showTip(e)
}

func (c *Chart) move(ctx ui.Context, e ui.Event) {
	ctx.PreventUpdate()
	x := e.Get("clientX").Float()
	if c.pressed && !c.dragged && math.Abs(x-c.pressedAt) >= minDrag {
		c.dragged = true
		ctx.JSSrc().Call("setPointerCapture", e.Get("pointerId"))
		c.place(".tip", "")
	}
	if !c.pressed || !c.dragged {
		c.showTip(e)
		return
	}
	left, _, width := c.bounds()
	from, to := max(min(x, c.pressedAt)-left, 0), min(max(x, c.pressedAt)-left, width)
	c.place(".band", fmt.Sprintf("display:block;left:%.0fpx;width:%.0fpx", from, to-from))
}

func (c *Chart) place(selector, style string) { c.part(selector).Get("style").Set("cssText", style) }

func (c *Chart) showTip(e ui.Event) {
	point, ok := widget.Closest(e, "[data-tip]")
	if !ok {
		c.place(".tip", "")
		return
	}
	c.part(".tip").Set("textContent", widget.Data(point, "tip"))
	left, top, width := c.bounds()
	x, y := e.Get("clientX").Float()-left, e.Get("clientY").Float()-top
	side := fmt.Sprintf("left:%.0fpx", x+12)
	if x > width/2 {
		side = fmt.Sprintf("right:%.0fpx", width-x+12)
	}
	c.place(".tip", fmt.Sprintf("display:block;top:%.0fpx;%s", y+12, side))
}

func (c *Chart) leave(ctx ui.Context, _ ui.Event) {
	ctx.PreventUpdate()
	c.pressed = false
	c.place(".tip", "")
	c.place(".band", "")
}

// release ends a drag. One over time filters every tab; any other zooms this chart.
func (c *Chart) release(ctx ui.Context, e ui.Event) {
	plot, ok := c.plot()
	dragging := ok && c.pressed && c.dragged
	c.pressed = false
	if !dragging {
		ctx.PreventUpdate() // drawing again would take the point from under the click that follows
		return
	}
	c.place(".band", "")
	left, _, width := c.bounds()
	a, b := plot.X(c.pressedAt-left, width), plot.X(e.Get("clientX").Float()-left, width)
	switch from, to := min(a, b), max(a, b); {
	case from == to:
	case plot.Elapsed:
		c.Actions.SetTime(view.Span{From: from, To: to})
	default:
		c.zoom, c.zoomed = chart.Range{From: from, To: to}, c.Chart
	}
}

func (c *Chart) click(ctx ui.Context, e ui.Event) {
	point, ok := widget.Closest(e, "[data-line]")
	if !ok || c.dragged {
		ctx.PreventUpdate()
		return
	}
	var at doc.Ref
	at.Line, _ = strconv.Atoi(widget.Data(point, "line")) // package chart wrote it
	if holder, ok := widget.Closest(e, "[data-source]"); ok {
		at.Source = widget.Data(holder, "source")
	}
	c.Actions.ShowLine(at)
}
