//go:build !js

package browsertest

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestASlowRequestOpensByMouseAndOnAPhoneByKeyboard(t *testing.T) {
	const firstRequest = `[...document.querySelectorAll("#panel section")]` +
		`.findLast(s => s.textContent.includes("Slowest requests")).querySelector("tbody button")`
	for name, open := range map[string]func(b *tab){
		"mouse": func(b *tab) {
			b.run(firstRequest + `.id = "first-request"`)
			b.click("#first-request", "")
		},
		"keyboard": func(b *tab) {
			b.do(chromedp.EmulateViewport(375, 700))
			b.run(firstRequest + ".focus()")
			b.do(chromedp.KeyEvent(kb.Enter))
		},
	} {
		t.Run(name, func(t *testing.T) {
			b, _ := openSite(t)
			b.load(readFile(t, "../static/examples/chat-cache.log"))
			open(b)
			b.until(`[...document.querySelectorAll("#panel :is(h2, h3)")].some(h => {
				const box = h.getBoundingClientRect();
				return /^Request .* took /.test(h.textContent) && box.top >= -1 && box.bottom <= innerHeight;
			})`)
			b.shows(selectedTab, "Overview")
			if over := eval[int](b, "document.documentElement.scrollWidth - innerWidth"); over > 0 {
				t.Errorf("the page is %d px too wide", over)
			}
		})
	}
}

func TestADraggedStretchSaysWhatChanged(t *testing.T) {
	b, _ := openSite(t)
	b.load(readFile(t, "../static/examples/synthetic-vllm.log"))
	x, y := b.centre(".chart svg[data-plot]", "time since start")
	b.do(chromedp.DragAndDropXY(x-100, y, x+100, y))
	b.settle("done")
	b.shows("#panel", "What changed in this stretch")
}
