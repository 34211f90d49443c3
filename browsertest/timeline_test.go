//go:build !js

package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// busyServer is an hour of vLLM from 14:00, whose prompts are six times as long in the last quarter.
func busyServer() string {
	var log strings.Builder
	for i := range 360 {
		prompt := 1000 + i%7
		if i >= 270 {
			prompt *= 6
		}
		fmt.Fprintf(&log, "INFO 03-09 14:%02d:%d0 [loggers.py:259] Engine 000: Avg prompt throughput: %d.0 tokens/s, Avg generation throughput: %d.0 tokens/s, "+
			"Running: 6 reqs, Waiting: 0 reqs, GPU KV cache usage: 20.0%%, Prefix cache hit rate: 80.0%%\n", i/6, i%6, prompt, 300+i%5)
	}
	return log.String()
}

// timelineEnd returns the places on the screen of the last fifth of the timeline.
func (b *tab) timelineEnd() (from, to, y float64) {
	x, y := b.centre(".plot[tabindex]", "")
	width := eval[float64](b, `document.querySelector(".plot[tabindex] svg").getBoundingClientRect().width`)
	return x + 0.32*width, x + 0.48*width, y
}

func TestSelectingAStretchOfTheTimelineSaysWhatChanged(t *testing.T) {
	for name, selectEnd := range map[string]func(b *tab){
		"mouse": func(b *tab) {
			from, to, y := b.timelineEnd()
			left := input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMousePressed, X: from, Y: y, Button: input.MouseButtonLeft, ClickCount: 1}
			call(b, input.DispatchMouseEvent, left)
			left.Type, left.X = input.DispatchMouseEventTypeMouseMoved, to
			call(b, input.DispatchMouseEvent, left)
			left.Type = input.DispatchMouseEventTypeMouseReleased
			call(b, input.DispatchMouseEvent, left)
		},
		"touch": func(b *tab) {
			call(b, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true})
			from, to, y := b.timelineEnd()
			call(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchStart, TouchPoints: []*input.TouchPoint{{X: from, Y: y}}})
			for _, x := range []float64{(from + to) / 2, to} {
				call(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchMove, TouchPoints: []*input.TouchPoint{{X: x, Y: y}}})
			}
			call(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchEnd, TouchPoints: []*input.TouchPoint{}})
		},
		"keyboard": func(b *tab) {
			b.run(`document.querySelector(".plot[tabindex]").focus()`)
			b.do(chromedp.KeyEvent(kb.End), chromedp.KeyEvent(kb.PageUp, chromedp.KeyModifiers(chromedp.ModifierShift)), chromedp.KeyEvent(kb.Enter))
		},
	} {
		t.Run(name, func(t *testing.T) {
			b, _ := openSite(t)
			b.load(busyServer())
			b.shows(".plot[tabindex]", "14:30")
			selectEnd(b)
			b.until(`document.querySelector(".chip")?.textContent.includes("to 14:5")`)
			b.settle("done")
			b.shows("#panel", "What changed", "6.0")
		})
	}
}
