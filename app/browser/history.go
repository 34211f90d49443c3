//go:build js

package browser

import (
	"strings"
	"syscall/js"
)

func location() js.Value { return js.Global().Get("location") }

// Address returns what stands before the "#" of a link: the site's address without its query.
// It is empty for a page opened from disk, whose path is private and of no use to others.
func Address() string {
	if !strings.HasPrefix(location().Get("protocol").String(), "http") {
		return ""
	}
	return location().Get("origin").String() + location().Get("pathname").String()
}

// siteName tells this copy of the site from others of the same origin.
func siteName() string {
	return "tokscope " + strings.TrimSuffix(location().Get("pathname").String(), "index.html")
}

type history struct{}

func (history) Current() (state, fragment string) {
	if value := js.Global().Get("history").Get("state"); value.Type() == js.TypeString {
		state = value.String()
	}
	return state, location().Get("hash").String()
}

func (history) Push(state, fragment string)    { writeHistory("pushState", state, fragment) }
func (history) Replace(state, fragment string) { writeHistory("replaceState", state, fragment) }

func writeHistory(method, state, fragment string) {
	address, _, _ := strings.Cut(location().Get("href").String(), "#")
	// Safari refuses entries that come too fast; the view itself still changes.
	_ = Try(func() { js.Global().Get("history").Call(method, state, "", address+fragment) })
}

func (history) ScrollPosition() float64 { return js.Global().Get("scrollY").Float() }

func (history) LastWork() (work string) {
	_ = Try(func() { // blocked storage remembers nothing
		if value := global("sessionStorage").Call("getItem", siteName()); value.Truthy() {
			work = value.String()
		}
	})
	return work
}

func (history) SetLastWork(work string) {
	_ = Try(func() { global("sessionStorage").Call("setItem", siteName(), work) }) // as above
}

// OnHistory calls moved after Back, Forward or a change of the fragment. It takes these from
// go-app, which would treat them as routes. The page restores the scroll position itself, once
// the view is drawn.
func OnHistory(moved func()) {
	js.Global().Get("history").Set("scrollRestoration", "manual")
	js.Global().Set("onpopstate", js.Null())
	Listen(js.Global(), "popstate", func(js.Value) { moved() })
}
