//go:build js

package session

import (
	"encoding/json"
	"strings"
	"time"

	"tokscope/app/browser"
	"tokscope/app/wire"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
	"tokscope/internal/share/bundle"
)

// pause is how long typing must stop before the engine is asked.
const pause = 120 * time.Millisecond

// An origin says whose work is on screen: the user's own, a link's (its fragment), or that inside
// the one-file app. Someone else's does not replace the saved work until its sources are changed.
type origin string

const (
	ownWork      origin = ""
	embeddedWork origin = "embedded"
)

// An entry is what the tab's history keeps of a view.
type entry struct {
	View *view.View
	Own  bool
}

// whereAmI reads the address and the current entry of the history.
func whereAmI() (origin, *view.View) {
	var e entry
	if json.Unmarshal([]byte(browser.HistoryState()), &e) != nil {
		e = entry{}
	}
	if fragment := browser.Fragment(); bundle.IsLink(fragment) {
		return origin(fragment), e.View
	}
	if _, ok := browser.EmbeddedBundle(); ok && !e.Own {
		return embeddedWork, e.View
	}
	return ownWork, e.View
}

// record writes the view to the history, with browser.PushHistory or browser.ReplaceHistory.
func (s *Session) record(write func(state, fragment string)) {
	state, _ := json.Marshal(entry{&s.View, s.origin == ownWork}) // plain data with finite numbers
	fragment := ""
	if bundle.IsLink(string(s.origin)) {
		fragment = string(s.origin)
	}
	write(string(state), fragment)
}

// own makes the work on screen the user's.
func (s *Session) own() {
	if s.origin != ownWork {
		s.origin = ownWork
		s.record(browser.PushHistory)
	}
}

// moved follows Back, Forward or a new fragment.
func (s *Session) moved() {
	origin, v := whereAmI()
	if origin != s.origin {
		s.reset()
		s.restore()
		return
	}
	if v != nil && len(s.Sources) > 0 {
		s.act()
		s.View, s.Sharing = *v, nil
		s.advance()
	}
}

// restore opens the work that the address points at.
func (s *Session) restore() {
	origin, v := whereAmI()
	s.origin = origin
	opened := func(shared *view.View) {
		if v == nil {
			v = shared
		}
		if v != nil {
			s.View = *v
		}
		s.record(browser.ReplaceHistory)
	}
	switch origin {
	case ownWork:
		s.load(opened)
	case embeddedWork:
		work, _ := browser.EmbeddedBundle()
		s.queue = append(s.queue, s.opening(wire.OpenBlock, "the saved logs", work, opened))
	default:
		s.queue = append(s.queue, s.opening(wire.OpenLink, "the link", browser.NewBlob([]byte(origin)), opened))
	}
	s.advance()
}

// Change makes a choice, which Back undoes. edit must not write through the view's slices or pointers.
func (s *Session) Change(edit func(*view.View)) {
	s.act()
	edit(&s.View)
	s.typed = false
	s.record(browser.PushHistory)
	s.advance()
}

// Type is Change for a keystroke. A run of them is one step in the history.
func (s *Session) Type(edit func(*view.View)) {
	s.act()
	edit(&s.View)
	if s.typed {
		s.record(browser.ReplaceHistory)
	} else {
		s.record(browser.PushHistory)
	}
	s.typed = true
	s.waitForPause()
}

func (s *Session) waitForPause() {
	var timer *time.Timer
	timer = time.AfterFunc(pause, func() {
		s.dispatch(func() {
			if s.typing == timer {
				s.typing = nil
				s.advance()
			}
		})
	})
	s.typing = timer
}

// ShowLine opens the Log tab at a line.
func (s *Session) ShowLine(at doc.Ref) {
	s.question(wire.Log).listed = "" // the user may have scrolled away from that same line
	s.Change(func(v *view.View) { v.Tab, v.Log = view.Log, view.Place{Source: at.Source, Line: at.Line} })
}

// ShowPattern opens the Log tab on the lines of a template. source may be empty.
func (s *Session) ShowPattern(source, template string) {
	s.Change(func(v *view.View) { v.Tab, v.Log = view.Log, view.Place{Source: source, Pattern: template} })
}

// ChartPattern opens the Explore tab on the numbers in a template's lines.
func (s *Session) ChartPattern(template string) {
	s.Change(func(v *view.View) { v.Tab, v.Question = view.Explore, view.Question{Pattern: template} })
}

// AddFilter narrows every tab by further terms.
func (s *Session) AddFilter(terms string) {
	if !strings.Contains(" "+s.View.Filter+" ", " "+terms+" ") {
		s.Change(func(v *view.View) { v.Filter = strings.TrimSpace(v.Filter + " " + terms) })
	}
}

// SetTime narrows every tab to a stretch of time.
func (s *Session) SetTime(span view.Span) { s.Change(func(v *view.View) { v.Time = &span }) }
