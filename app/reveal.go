//go:build js

package app

import (
	"strings"

	ui "github.com/maxence-charriere/go-app/v10/pkg/app"

	"tokscope/app/widget"
	"tokscope/internal/model/view"
)

// settled is what the page showed when it last had nothing left to do.
type settled struct {
	view     view.View
	messages string
}

// reveal brings into view what the user's last action has changed.
func (p *page) reveal() {
	s := p.s
	before, now := p.settled, settled{s.View, strings.Join(s.Refusals(), "") + s.ResetChoices()}
	p.settled = now
	pixels, restored := s.TakeScroll()
	opened := s.TakeOpened()
	switch {
	case s.Sharing != nil:
	case restored:
		ui.Window().Call("scrollTo", 0, pixels)
	case now.messages != "" && now.messages != before.messages:
		ui.Window().Call("scrollTo", 0, 0)
	case opened != "":
		revealSection(opened)
	case now.view.Tab != before.view.Tab, now.view.Filter != before.view.Filter:
		widget.Reveal(".tab-row")
	case now.view.Log.Pattern != before.view.Log.Pattern, now.view.Log.Like != before.view.Log.Like:
		widget.Reveal(".tab-row")
	}
}

// revealSection goes to the section that has an input's control, or else to the top of the tab.
func revealSection(input view.Input) {
	control := ui.Window().Get("document").Call("querySelector", `.heading [data-input="`+string(input)+`"]`)
	if !control.Truthy() {
		widget.Reveal(".tab-row")
		return
	}
	control.Call("closest", ".heading").Call("scrollIntoView")
	control.Call("focus", map[string]any{"preventScroll": true})
}
