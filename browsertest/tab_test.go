//go:build !js

package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"tokscope/internal/dev/chrome"
)

// patience is how long anything may take. It guards against hangs, and tests no speed.
const patience = 90 * time.Second

// A tab is a browser with a new profile and one page.
type tab struct {
	t         *testing.T
	ctx       context.Context
	downloads string

	mu       sync.Mutex
	requests []string
}

func newTab(t *testing.T) *tab {
	t.Helper()
	if browserPath == "" {
		t.Skip("no browser")
	}
	ctx, stop := chrome.Open(browserPath)
	t.Cleanup(stop)
	b := &tab{t: t, ctx: ctx, downloads: t.TempDir()}
	b.check(chromedp.Listen(ctx, b.note))
	_, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: b.downloads})
	b.check(err)
	return b
}

// openSite returns a tab on a new site's start screen.
func openSite(t *testing.T) (*tab, site) {
	t.Helper()
	s := serve(t, nil)
	b := newTab(t)
	b.open(s.address, "ready")
	return b, s
}

func (b *tab) note(event any) {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		b.mu.Lock()
		defer b.mu.Unlock()
		b.requests = append(b.requests, e.Request.URL)
	case *runtime.EventExceptionThrown:
		b.t.Errorf("the page threw %v", e.ExceptionDetails)
	}
}

// askedOnly fails if the page asked for anything that is neither local data nor under prefix.
func (b *tab) askedOnly(prefix string) {
	b.t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.requests) == 0 {
		b.t.Error("no request was recorded, not even the page's own")
	}
	for _, url := range b.requests {
		if !slices.ContainsFunc([]string{prefix, "blob:", "data:"}, func(p string) bool { return strings.HasPrefix(url, p) }) {
			b.t.Errorf("the page asked for %s", url)
		}
	}
}

func (b *tab) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	b.check(chromedp.Do(ctx, steps...))
}

func call[P, R any](b *tab, command cdp.Command[P, R], params P) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, command, params)
	b.check(err)
}

// script fills a JavaScript template's %s with the JSON of each string.
func script(template string, args ...string) string {
	quoted := make([]any, len(args))
	for i, arg := range args {
		quoted[i], _ = json.Marshal(arg)
	}
	return fmt.Sprintf(template, quoted...)
}

func eval[T any](b *tab, expression string) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatalf("%.200s: %v", expression, err)
	}
	return value
}

func (b *tab) run(expression string) {
	b.t.Helper()
	eval[chromedp.Void](b, expression)
}

// beforeEachPage runs source ahead of a page's own scripts.
func (b *tab) beforeEachPage(source string) {
	call(b, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source})
}

// until waits for an expression to be true, through reloads too.
func (b *tab) until(expression string) {
	b.t.Helper()
	for start := time.Now(); time.Since(start) < patience; time.Sleep(20 * time.Millisecond) {
		if ok, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")")); err == nil && ok {
			return
		}
	}
	b.t.Fatalf("never true: %s\nThe page is %s, and shows:\n%.1500s", expression, b.state(), b.text("body"))
}

func (b *tab) state() string { return eval[string](b, "document.documentElement.dataset.state") }

// settle waits until the page is idle, and fails unless it is then in that state.
func (b *tab) settle(want string) {
	b.t.Helper()
	b.until(`["ready", "done", "error"].includes(window.settledAs = document.documentElement.dataset.state)`)
	if got := eval[string](b, "window.settledAs ?? document.documentElement.dataset.state"); got != want {
		b.t.Fatalf("the state is %s, want %s. The page shows:\n%.1500s", got, want, b.text("body"))
	}
}

func (b *tab) open(address, state string) {
	b.t.Helper()
	b.do(chromedp.Navigate(address))
	b.settle(state)
}

func (b *tab) reload(state string) {
	b.t.Helper()
	b.do(chromedp.Reload())
	b.settle(state)
}

// text returns the visible text of everything that matches selector.
func (b *tab) text(selector string) string {
	b.t.Helper()
	return eval[string](b, script(`Array.from(document.querySelectorAll(%s), e => e.checkVisibility() ? e.innerText : "").join("\n")`, selector))
}

func (b *tab) count(selector string) int {
	b.t.Helper()
	return eval[int](b, script(`document.querySelectorAll(%s).length`, selector))
}

func (b *tab) value(selector string) string {
	b.t.Helper()
	return eval[string](b, script(`document.querySelector(%s).value`, selector))
}

func (b *tab) shows(selector string, parts ...string) {
	b.t.Helper()
	got := b.text(selector)
	for _, part := range parts {
		if !strings.Contains(got, part) {
			b.t.Errorf("%s lacks %q; it shows:\n%.1500s", selector, part, got)
		}
	}
}

// centre scrolls to the first visible match of selector whose text holds words, and returns its middle.
func (b *tab) centre(selector, words string) (x, y float64) {
	b.t.Helper()
	find := script(`Array.from(document.querySelectorAll(%s)).find(e => e.checkVisibility() && e.textContent.includes(%s))`, selector, words)
	b.until(find)
	at := eval[[2]float64](b, `(e => {
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(`+find+`)`)
	return at[0], at[1]
}

func (b *tab) click(selector, words string) {
	b.t.Helper()
	b.do(chromedp.MouseClickXY(b.centre(selector, words)))
}

// press clicks, and waits for the page to be done.
func (b *tab) press(selector, words string) {
	b.t.Helper()
	b.click(selector, words)
	b.settle("done")
}

func (b *tab) showTab(name string) {
	b.t.Helper()
	b.press("[role=tab]", name)
}

// write types over what a text box holds.
func (b *tab) write(selector, text string) {
	b.t.Helper()
	b.run(script(`document.querySelector(%s).select()`, selector))
	b.do(chromedp.Focus(selector), chromedp.KeyEvent(text))
	b.settle("done")
}

func (b *tab) pick(label, value string) {
	b.t.Helper()
	b.run(script(`(e => { e.value = %s; e.dispatchEvent(new Event("change", {bubbles: true})) })(document.querySelector(%s))`,
		value, `select[aria-label="`+label+`"]`))
	b.settle("done")
}

func (b *tab) paste(text string) {
	b.t.Helper()
	b.run(script(`{
		const clipboardData = new DataTransfer();
		clipboardData.setData("text/plain", %s);
		document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
	}`, text))
}

// load pastes text, and waits for its view.
func (b *tab) load(text string) {
	b.t.Helper()
	b.paste(text)
	b.settle("done")
}

func (b *tab) drop(name, content string) {
	b.t.Helper()
	b.run(script(`{
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([%s], %s));
		document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
	}`, content, name))
}

func (b *tab) choose(paths ...string) {
	b.t.Helper()
	for i, path := range paths {
		var err error
		paths[i], err = filepath.Abs(path)
		b.check(err)
	}
	b.run(`window.chosen = false; addEventListener("change", () => chosen = true, {once: true})`)
	b.do(chromedp.SetUploadFiles("#files", paths))
	b.until("chosen")
}

// downloaded waits for a file of that name, and returns its path.
func (b *tab) downloaded(name string) string {
	b.t.Helper()
	path := filepath.Join(b.downloads, name)
	for start := time.Now(); time.Since(start) < patience; time.Sleep(20 * time.Millisecond) {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			return path
		}
	}
	entries, _ := os.ReadDir(b.downloads)
	b.t.Fatalf("%s was not downloaded; there are %v", name, entries)
	return ""
}

// figures returns the headline numbers, which every form of sharing must keep.
func (b *tab) figures() []string {
	b.t.Helper()
	b.until(`document.querySelector(".figures strong")`)
	return strings.Split(b.text(".figures strong"), "\n")
}

func (b *tab) hasFigures(want []string) {
	b.t.Helper()
	if got := b.figures(); !slices.Equal(got, want) {
		b.t.Errorf("the figures are %q, want %q", got, want)
	}
}

// clipboard presses a button, and returns what it has copied.
func (b *tab) clipboard(selector, words string) string {
	b.t.Helper()
	b.run(`navigator.clipboard.write = async ([item]) => { window.copied = await (await item.getType("text/plain")).text() }`)
	b.press(selector, words)
	return eval[string](b, "copied")
}

// sibling opens another tab of the same browser, which shares its storage.
func (b *tab) sibling() *tab {
	ctx, closeTab := chromedp.NewContext(b.ctx)
	b.t.Cleanup(closeTab)
	other := &tab{t: b.t, ctx: ctx, downloads: b.downloads}
	other.check(chromedp.Listen(ctx, other.note))
	return other
}

// inView reports whether the first match of selector lies wholly within the window.
func (b *tab) inView(selector string) bool {
	b.t.Helper()
	return eval[bool](b, script(`(box => box.height > 0 && box.top >= -1 && box.bottom <= innerHeight)(document.querySelector(%s).getBoundingClientRect())`, selector))
}

// resize changes the window's size, and waits until the page has been laid out for it.
func (b *tab) resize(width, height int64) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(width, height))
	b.until(fmt.Sprintf(`innerWidth === %d && (e => e.dataset.width == e.clientWidth)(document.querySelector("#content"))`, width))
	b.until(`!document.querySelector("[aria-busy=true]")`)
}
