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
	input, inputChanged := changedInput(before.view, now.view)
	switch {
	case s.Sharing != nil:
	case restored:
		ui.Window().Call("scrollTo", 0, pixels)
	case now.messages != "" && now.messages != before.messages:
		ui.Window().Call("scrollTo", 0, 0)
	case inputChanged && widget.Reveal(`[data-input="`+string(input)+`"]`):
	case inputChanged, now.view.Tab != before.view.Tab, now.view.Filter != before.view.Filter:
		widget.Reveal(".tab-row")
	case now.view.Tab == view.Log && (now.view.Log.Pattern != before.view.Log.Pattern || now.view.Log.Like != before.view.Log.Like):
		widget.Reveal(".tab-row")
	}
}

func changedInput(before, now view.View) (view.Input, bool) {
	for input, value := range now.Inputs {
		if before.Inputs[input] != value {
			return input, true
		}
	}
	return "", false
}
