//go:build js

package widget

import (
	"math"
	"strconv"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"
)

// maxTrack is the tallest that a list's content is made, well under what browsers allow.
const maxTrack = 6_000_000

// A List scrolls through any number of rows of one height, and draws only those in view.
// The scroll position maps to a row by proportion.
type List struct {
	ui.Compo
	Label        string
	Total, First int
	Visible      int // how many rows fit
	RowHeight    int // in pixels, as the stylesheet has it
	HeadHeight   int
	// Rows draws n rows from first, under the head.
	Rows   func(first, n int) ui.UI
	Scroll func(first int)

	wheel               float64 // pixels turned that do not yet make a row
	placed, placedTotal int     // the row and the total that the scroll position was last known to suit
}

// CompoID gives each list its own scroll position.
func (l *List) CompoID() string { return l.Label }

func (l *List) last() int  { return max(0, l.Total-l.Visible) }
func (l *List) first() int { return min(l.First, l.last()) }

// travel is how far the list scrolls, in pixels.
func (l *List) travel() float64 { return min(float64(l.last()*l.RowHeight), maxTrack) }

// OnMount scrolls to First.
func (l *List) OnMount(ctx ui.Context) { ctx.Defer(l.follow) }

// OnUpdate scrolls to First.
func (l *List) OnUpdate(ctx ui.Context) { ctx.Defer(l.follow) }

// scrolledTo returns the row that the scroll position stands for, and whether that is First as
// nearly as the position can say.
func (l *List) scrolledTo() (row int, agrees bool) {
	if l.last() == 0 {
		return 0, true
	}
	top, pixelsPerRow := l.JSValue().Get("scrollTop").Float(), l.travel()/float64(l.last())
	row = min(int(math.Round(top/pixelsPerRow)), l.last())
	if top >= l.travel()-1 {
		row = l.last()
	}
	return row, row == l.first() || math.Abs(top-float64(l.first())*pixelsPerRow) <= 1
}

func (l *List) follow(ui.Context) {
	// A position that has moved since it was last seen is the user's, and its event is on the way.
	if _, agrees := l.scrolledTo(); !agrees && (l.placed != l.first() || l.placedTotal != l.Total) {
		l.JSValue().Set("scrollTop", float64(l.first())*l.travel()/float64(l.last()))
	}
	l.placed, l.placedTotal = l.first(), l.Total
}

func (l *List) scrolled(ctx ui.Context, _ ui.Event) {
	row, agrees := l.scrolledTo()
	if agrees {
		ctx.PreventUpdate()
		return
	}
	l.placed = row
	l.move(row)
}

func (l *List) move(row int) {
	l.First = max(0, min(row, l.last()))
	l.Scroll(l.First)
}

// squeezed reports whether a pixel of scrolling is more than a pixel of rows, so that the
// browser's own steps would skip some.
func (l *List) squeezed() bool { return l.last()*l.RowHeight > maxTrack }

func (l *List) wheeled(ctx ui.Context, e ui.Event) {
	turn := e.Get("deltaY").Float()
	if !l.squeezed() || e.Get("ctrlKey").Bool() || math.Abs(turn) < math.Abs(e.Get("deltaX").Float()) {
		ctx.PreventUpdate()
		return
	}
	e.PreventDefault()
	if e.Get("deltaMode").Int() != 0 {
		turn *= float64(l.RowHeight)
	}
	l.wheel += turn
	rows := int(l.wheel) / l.RowHeight
	l.wheel -= float64(rows * l.RowHeight)
	l.move(l.first() + rows)
}

func (l *List) keyed(_ ui.Context, e ui.Event) {
	steps := map[string]int{"ArrowDown": 1, "ArrowUp": -1, "PageDown": l.Visible, "PageUp": -l.Visible, "End": l.Total, "Home": -l.Total}
	if step, ok := steps[e.Get("key").String()]; ok {
		e.PreventDefault()
		l.move(l.first() + step)
	}
}

// Render draws the rows in view, stuck to the top of a track as tall as they would all be.
func (l *List) Render() ui.UI {
	shown := min(l.Visible, l.Total)
	height := l.HeadHeight + shown*l.RowHeight
	pixels := func(n int) string { return strconv.Itoa(n) + "px" }
	// The list's height is its content's, so that a sideways scroll bar hides no row.
	return ui.Div().Class("list").Role("region").Aria("label", l.Label).TabIndex(0).
		OnScroll(l.scrolled).OnWheel(l.wheeled).OnKeyDown(l.keyed).Body(
		ui.Div().Style("height", pixels(height)).Body(
			ui.Div().Class("track").Style("height", pixels(height+int(l.travel()))).Body(
				ui.Div().Class("window").Style("height", pixels(height)).Body(l.Rows(l.first(), shown)),
			),
		),
	)
}
