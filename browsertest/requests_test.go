//go:build !js

package browsertest

import (
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestASlowRequestOpensByMouseKeyboardAndTouch(t *testing.T) {
	const (
		request       = "button.cell[title=Open]"
		headingInView = `Array.from(document.querySelectorAll("#panel h2")).some(h => {
			const box = h.getBoundingClientRect();
			return /^Request .* took /.test(h.textContent) && box.top >= -1 && box.bottom <= innerHeight;
		})`
	)
	b, _ := openSite(t)
	b.load(readFile(t, "../static/examples/chat-cache.log"))
	b.press(request, "74")
	b.until(headingInView)
	b.shows("#panel", "Request 74 took")

	b.resize(375, 700)
	b.do(chromedp.Focus(request), chromedp.KeyEvent(kb.Enter))
	b.settle("done")
	b.until(headingInView)
	b.shows("#panel", "Request 123 took")
	if width := eval[int](b, "document.documentElement.scrollWidth"); width > 375 {
		t.Errorf("the page is %d px wide", width)
	}

	call(b, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true})
	x, y := b.centre(request, "205")
	call(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchStart, TouchPoints: []*input.TouchPoint{{X: x, Y: y}}})
	call(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchEnd, TouchPoints: []*input.TouchPoint{}})
	b.until(`document.querySelector("#panel").textContent.includes("Request 205 took")`)
	b.until(headingInView)
}
