//go:build js

package document

import (
	"fmt"
	"math"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/widget"
	"tokscope/internal/output/chart"
)

// The handlers here move the cursor, the tooltip and the band themselves, so that nothing is drawn again.
// Their places are pixels from the left edge of the picture.

const (
	minDrag  = 8  // pixels that tell a drag from a click
	keySteps = 60 // presses of an arrow key across the plot
)

// A cursor is where the pointer or the keyboard stands in a chart, and where a selection began.
type cursor struct {
	at, anchor float64
	pressed    bool // the pointer is down
	selecting  bool
}

func (c *Chart) part(selector string) ui.Value { return c.JSValue().Call("querySelector", selector) }

func (c *Chart) place(selector, style string) { c.part(selector).Get("style").Set("cssText", style) }

func (c *Chart) plot() (chart.Plot, bool) { return chart.ParsePlot(widget.Data(c.part("svg"), "plot")) }

func bounds(element ui.Value) (left, top, width float64) {
	box := element.Call("getBoundingClientRect")
	return box.Get("left").Float(), box.Get("top").Float(), box.Get("width").Float()
}

func (c *Chart) pointerAt(e ui.Event) (x, y float64) {
	left, top, width := bounds(c.part("svg"))
	return min(max(e.Get("clientX").Float()-left, 0), width), e.Get("clientY").Float() - top
}

func (c *Chart) press(ctx ui.Context, e ui.Event) {
	ctx.PreventUpdate()
	_, continuous := c.plot()
	x, y := c.pointerAt(e)
	c.cursor = cursor{at: x, anchor: x, pressed: continuous && e.Get("button").Int() == 0}
	c.pointAt(e, y)
}

func (c *Chart) move(ctx ui.Context, e ui.Event) {
	ctx.PreventUpdate()
	x, y := c.pointerAt(e)
	c.cursor.at = x
	if !c.cursor.pressed {
		c.cursor.selecting = false
	} else if !c.cursor.selecting && math.Abs(x-c.cursor.anchor) >= minDrag {
		c.cursor.selecting = true
		ctx.JSSrc().Call("setPointerCapture", e.Get("pointerId"))
	}
	c.pointAt(e, y)
}

func (c *Chart) pointAt(e ui.Event, y float64) {
	tip := ""
	if point, ok := widget.Closest(e, "[data-tip]"); ok && !c.cursor.selecting {
		tip = widget.Data(point, "tip")
	}
	c.showCursor(tip, y)
}

// showCursor draws the selection, or else the line through a timeline's tracks, and the tooltip if there is one.
func (c *Chart) showCursor(tip string, y float64) {
	x := c.cursor.at
	switch {
	case c.cursor.selecting:
		c.place(".band", fmt.Sprintf("display:block;left:%.0fpx;width:%.0fpx", min(x, c.cursor.anchor), math.Abs(x-c.cursor.anchor)))
	case len(c.Chart.Tracks) > 0:
		c.place(".band", fmt.Sprintf("display:block;left:%.0fpx;width:1px;opacity:1", x))
	default:
		c.place(".band", "")
	}
	c.part(".tip").Set("textContent", tip)
	if tip == "" {
		c.place(".tip", "")
		return
	}
	side := fmt.Sprintf("left:%.0fpx", x+12)
	if _, _, width := bounds(c.part("svg")); x > width/2 {
		side = fmt.Sprintf("right:%.0fpx", width-x+12)
	}
	c.place(".tip", fmt.Sprintf("display:block;top:%.0fpx;%s", y+12, side))
}

func (c *Chart) leave(ctx ui.Context, _ ui.Event) {
	ctx.PreventUpdate()
	c.cursor.pressed = false
	c.place(".tip", "")
	c.place(".band", "")
}

func (c *Chart) release(ctx ui.Context, _ ui.Event) {
	dragged := c.cursor.pressed && c.cursor.selecting
	c.cursor.pressed = false
	if !dragged {
		ctx.PreventUpdate() // drawing again would take the point from under the click that follows
		return
	}
	c.applySelection()
}

func (c *Chart) click(ctx ui.Context, e ui.Event) {
	point, ok := widget.Closest(e, "[data-line]")
	if !ok || c.cursor.selecting {
		ctx.PreventUpdate()
		return
	}
	c.open(point)
}

// keyPressed moves the cursor with the arrow keys and selects with Shift. Enter takes the selection, or opens the nearest point.
func (c *Chart) keyPressed(ctx ui.Context, e ui.Event) {
	ctx.PreventUpdate()
	plot, ok := c.plot()
	if !ok || e.Get("altKey").Bool() {
		return
	}
	_, _, width := bounds(c.part("svg"))
	left, right := plot.Left*width/plot.Width, plot.Right*width/plot.Width
	step := (right - left) / keySteps
	moves := map[string]float64{"ArrowLeft": -step, "ArrowRight": step, "PageUp": -10 * step, "PageDown": 10 * step, "Home": -width, "End": width}
	key := e.Get("key").String()
	switch by, isMove := moves[key]; {
	case isMove:
		e.PreventDefault()
		c.cursor.at = max(c.cursor.at, left)
		if !c.cursor.selecting {
			c.cursor.anchor = c.cursor.at
		}
		c.cursor.selecting = e.Get("shiftKey").Bool()
		c.cursor.at = min(max(c.cursor.at+by, left), right)
		tip := ""
		if point, found := c.nearestPoint(); found {
			tip = widget.Data(point, "tip")
		}
		c.showCursor(tip, plot.Top)
	case key == "Enter" && c.cursor.selecting:
		c.applySelection()
		c.cursor.selecting = false
	case key == "Enter":
		if point, found := c.nearestPoint(); found {
			c.open(point)
		}
	}
}

// nearestPoint returns the point, bar or block that lies closest to the cursor along the bottom axis.
func (c *Chart) nearestPoint() (nearest ui.Value, found bool) {
	origin, _, _ := bounds(c.part("svg"))
	points := c.JSValue().Call("querySelectorAll", "[data-tip][data-line]")
	least := math.Inf(1)
	for i := range points.Length() {
		left, _, width := bounds(points.Index(i))
		from := left - origin
		if distance := max(from-c.cursor.at, c.cursor.at-from-width, 0); distance < least {
			nearest, least = points.Index(i), distance
		}
	}
	return nearest, nearest != nil
}
