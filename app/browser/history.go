//go:build js

package browser

import (
	"strings"
	"syscall/js"
)

func location() js.Value { return js.Global().Get("location") }

// Address returns the page's address without its fragment.
func Address() string {
	address, _, _ := strings.Cut(location().Get("href").String(), "#")
	return address
}

// Fragment returns the address's fragment with its "#", or "".
func Fragment() string { return location().Get("hash").String() }

// HistoryState returns the text kept with the current entry of the tab's history.
func HistoryState() string {
	if state := js.Global().Get("history").Get("state"); state.Type() == js.TypeString {
		return state.String()
	}
	return ""
}

// PushHistory adds an entry to the tab's history.
func PushHistory(state, fragment string) { writeHistory("pushState", state, fragment) }

// ReplaceHistory changes the current entry.
func ReplaceHistory(state, fragment string) { writeHistory("replaceState", state, fragment) }

func writeHistory(method, state, fragment string) {
	// Safari refuses entries that come too fast; the view itself still changes.
	_ = Try(func() { js.Global().Get("history").Call(method, state, "", Address()+fragment) })
}

// OnHistory calls moved after Back, Forward or a change of the fragment. It takes these from
// go-app, which would treat them as routes.
func OnHistory(moved func()) {
	js.Global().Set("onpopstate", js.Null())
	Listen(js.Global(), "popstate", func(js.Value) { moved() })
}
