//go:build !js

package browsertest

import (
	"encoding/json"
	"fmt"
	"testing"

	"tokscope/internal/share/bundle"
)

// A window is a browser other than Chromium, driven by WebDriver.
type window struct {
	t    *testing.T
	send driver
}

func (w window) do(c command, parameters any) json.RawMessage {
	w.t.Helper()
	value, err := w.send(c, parameters)
	if err != nil {
		w.t.Fatal(err)
	}
	return value
}

// eval runs an expression, and decodes its value into result.
func (w window) eval(expression string, result any) {
	w.t.Helper()
	if err := json.Unmarshal(w.do(execute, map[string]any{"script": "return " + expression, "args": []any{}}), result); err != nil {
		w.t.Fatal(err)
	}
}

// shows waits until the page is idle and selector's text holds words.
func (w window) shows(selector, words string) {
	w.t.Helper()
	retry(w.t, func() error {
		var page struct {
			Shown bool
			Text  string
		}
		w.eval(script(`{
			shown: ["ready", "done"].includes(document.documentElement.dataset.state) && document.querySelector(%s)?.textContent.includes(%s),
			text: document.body.innerText,
		}`, selector, words), &page)
		if !page.Shown {
			return fmt.Errorf("%s never showed %q. The page shows:\n%.1500s", selector, words, page.Text)
		}
		return nil
	})
}

func (w window) open(address string) {
	w.t.Helper()
	w.do(navigate, map[string]string{"url": "about:blank"}) // so that a new fragment loads the page anew
	w.do(navigate, map[string]string{"url": address})
	w.shows("body", "tokscope")
}

type action map[string]any

func (w window) act(device string, actions ...action) {
	w.t.Helper()
	w.do(perform, action{"actions": []action{{"type": device, "id": device, "actions": actions}}})
}

func (w window) click(selector string) {
	w.t.Helper()
	var at [2]int
	w.eval(script(`(e => {
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
	})(document.querySelector(%s))`, selector), &at)
	w.act("pointer", action{"type": "pointerMove", "x": at[0], "y": at[1]}, action{"type": "pointerDown", "button": 0}, action{"type": "pointerUp", "button": 0})
}

// withControl presses Ctrl and a letter.
func (w window) withControl(letter string) {
	w.t.Helper()
	const control = "\uE009"
	key := func(kind, value string) action { return action{"type": kind, "value": value} }
	w.act("key", key("keyDown", control), key("keyDown", letter), key("keyUp", letter), key("keyUp", control))
}

// paste puts text on the real clipboard, by cutting it from the paste box, and pastes it.
func (w window) paste(text string) {
	w.t.Helper()
	w.click("#paste")
	w.eval(script(`(e => { e.value = %s; e.select(); return true })(document.querySelector("#paste"))`, text), new(bool))
	w.withControl("x")
	w.withControl("v")
}

// copiesMarkdown presses Copy, and pastes the result back as a log.
func (w window) copiesMarkdown() {
	w.t.Helper()
	w.click("#copy-markdown")
	w.shows("dialog", "copied")
	w.click("dialog .close")
	w.shows("dialog:not([open])", "")
	w.click("#clear")
	w.shows(".start", "example")
	w.click("#paste")
	w.withControl("v")
	w.shows("#sources", "Pasted text")
	w.click("#tab-Log")
	w.shows(".lines", "Decode fell")
}

func TestPasteLinkCopyAndTheAppFileInOtherBrowsers(t *testing.T) {
	log := slowingServer(t)
	app, err := bundle.Embed([]byte(readFile(t, dist+"/tokscope.html")), bundle.Bundle{Sources: []bundle.Source{{Name: "saved.log", Text: []byte(log)}}})
	if err != nil {
		t.Fatal(err)
	}
	appFile := writeFile(t, "app.html", string(app))

	for name, start := range map[string]func(*testing.T) driver{"WebKit": webKit, "Firefox": firefox} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, nil)
			w := window{t, start(t)}
			w.open(s.address)
			w.paste(log)
			w.shows("#answer", "Decode fell")
			w.click("#share")
			w.shows("dialog", "characters")
			var link string
			w.eval(`document.querySelector("#share-link").value`, &link)
			w.copiesMarkdown()
			w.open(link)
			w.shows("#answer", "Decode fell")

			w.open("file://" + appFile)
			w.shows("#answer", "Decode fell")
			w.click("#share")
			w.shows("dialog", "characters")
			w.copiesMarkdown()
		})
	}
}
