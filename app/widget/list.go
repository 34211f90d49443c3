//go:build js

package widget

import (
	"math"
	"strconv"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/layout"
)

// A List scrolls through any number of rows of one height, and draws only those in view.
type List struct {
	ui.Compo
	Label        string
	Total, First int
	Visible      int // how many rows fit
	RowHeight    int // in pixels, as the stylesheet has it
	HeadHeight   int
	Uneven       bool // rows may be taller than RowHeight, so that fewer fit
	// Rows draws n rows from first, under the head.
	Rows   func(first, n int) ui.UI
	Scroll func(first int)

	wheel               float64 // pixels turned that do not yet make a row
	placed, placedTotal int     // the row and the total that the scroll position was last known to suit
}

// CompoID gives each list its own scroll position.
func (l *List) CompoID() string { return l.Label }

func (l *List) scroller() layout.Scroller {
	s := layout.Scroller{Total: l.Total, Visible: l.Visible, RowHeight: l.RowHeight}
	if l.Uneven {
		s.Visible = 1
	}
	return s
}

func (l *List) first() int { return min(l.First, l.scroller().Last()) }

func (l *List) top() float64 { return l.JSValue().Get("scrollTop").Float() }

// OnInit notes that a new list is at its top. OnMount comes a frame later, by when the user may have scrolled.
func (l *List) OnInit() { l.placedTotal = l.Total }

// OnMount scrolls to First.
func (l *List) OnMount(ctx ui.Context) { ctx.Defer(l.follow) }

// OnUpdate scrolls to First.
func (l *List) OnUpdate(ctx ui.Context) { ctx.Defer(l.follow) }

// follow scrolls to First, unless neither it nor Total has changed: a position that differs is
// then the user's, and its event is on the way.
func (l *List) follow(ui.Context) {
	changed := l.placed != l.first() || l.placedTotal != l.Total
	if changed && !l.scroller().Shows(l.top(), l.first()) {
		l.JSValue().Set("scrollTop", l.scroller().Top(l.first()))
	}
	l.placed, l.placedTotal = l.first(), l.Total
}

func (l *List) scrolled(ctx ui.Context, _ ui.Event) {
	if l.scroller().Shows(l.top(), l.first()) {
		ctx.PreventUpdate()
		return
	}
	l.placed = l.scroller().Row(l.top())
	l.move(l.placed)
}

func (l *List) move(row int) {
	l.First = max(0, min(row, l.scroller().Last()))
	l.Scroll(l.First)
}

func (l *List) wheeled(ctx ui.Context, e ui.Event) {
	turn := e.Get("deltaY").Float()
	if !l.scroller().Squeezed() || e.Get("ctrlKey").Bool() || math.Abs(turn) < math.Abs(e.Get("deltaX").Float()) {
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
	page := l.scroller().Visible
	steps := map[string]int{"ArrowDown": 1, "ArrowUp": -1, "PageDown": page, "PageUp": -page, "End": l.Total, "Home": -l.Total}
	if step, ok := steps[e.Get("key").String()]; ok {
		e.PreventDefault()
		l.move(l.first() + step)
	}
}

// Render draws the rows in view, stuck to the top of a track as tall as they would all be.
func (l *List) Render() ui.UI {
	shown := min(l.Visible, l.Total-l.first())
	height := l.HeadHeight + shown*l.RowHeight
	if l.Uneven {
		height = l.HeadHeight + l.Visible*l.RowHeight
	}
	pixels := func(n int) string { return strconv.Itoa(n) + "px" }
	// The list's height is its content's, so that a sideways scroll bar hides no row.
	return ui.Div().Class("list").Role("region").Aria("label", l.Label).TabIndex(0).
		OnScroll(l.scrolled).OnWheel(l.wheeled).OnKeyDown(l.keyed).Body(
		ui.Div().Style("height", pixels(height)).Body(
			ui.Div().Class("track").Style("height", pixels(height+int(l.scroller().Travel()))).Body(
				ui.Div().Class("window").Style("height", pixels(height)).Body(l.Rows(l.first(), shown)),
			),
		),
	)
}
