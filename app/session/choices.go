package session

import (
	"strings"
	"time"
	"unicode/utf8"

	"tokscope/app/wire"
	"tokscope/internal/analysis/filter"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

const (
	// askPause is how long typing must stop before the engine is asked.
	askPause = 120 * time.Millisecond
	// stepPause is how long it must stop for the next keystroke to be a new step in the history.
	stepPause = 2 * time.Second
)

// typing is the latest run of keystrokes.
type typing struct {
	box, text string // box is empty once the run has ended
	at        time.Time
	count     int
	active    bool // the questions are held back until a pause
}

// continues reports whether text in box is the next keystroke of the run, and not a new entry typed over the old.
func (t typing) continues(box, text string, now time.Time) bool {
	grown := utf8.RuneCountInString(text) - utf8.RuneCountInString(t.text)
	edited := strings.HasPrefix(text, t.text) || grown == 1 || grown == -1
	return box == t.box && edited && now.Sub(t.at) < stepPause
}

// Change makes a choice, which Back undoes. edit must not write through the view's slices, maps or pointers.
func (s *Session) Change(edit func(*view.View)) {
	s.act()
	s.leavePosition()
	edit(&s.View)
	s.noteChoices(s.sourceIDs())
	s.pushEntry()
	s.advance()
}

// Type is Change for a keystroke that leaves text in the named box. A run of them is one step in the history.
func (s *Session) Type(box, text string, edit func(*view.View)) {
	s.act()
	s.leavePosition()
	edit(&s.View)
	s.noteChoices(s.sourceIDs())
	now := s.host.Loop.Now()
	if s.typing.continues(box, text, now) {
		s.replaceEntry()
	} else {
		s.pushEntry()
	}
	s.typing.box, s.typing.text, s.typing.at = box, text, now
	s.waitForPause()
}

// EndTyping makes the next keystroke a new step in the history.
func (s *Session) EndTyping() { s.typing.box = "" }

func (s *Session) waitForPause() {
	s.typing.active = true
	s.typing.count++
	count := s.typing.count
	s.host.Loop.After(askPause, func() {
		if s.typing.count == count {
			s.typing.active = false
			s.advance()
		}
	})
}

// ShowLine opens the Log tab at a line, among its neighbours.
func (s *Session) ShowLine(at doc.Ref) {
	s.ShowLines(view.Place{Source: at.Source, Line: at.Line, Merged: s.View.Tab == view.Log && s.View.Log.Merged})
}

// ShowLines opens the Log tab on the lines that place selects.
func (s *Session) ShowLines(place view.Place) {
	place.Wrap = s.View.Log.Wrap
	s.Change(func(v *view.View) {
		v.Tab, v.Log = view.Log, place
		s.question(wire.Log).list = listPosition{} // the user may have scrolled away from that same line
	})
}

// ShowTab opens a tab.
func (s *Session) ShowTab(tab view.Tab) { s.Change(func(v *view.View) { v.Tab = tab }) }

// ChartPattern opens the Explore tab on the numbers in a template's lines.
func (s *Session) ChartPattern(template string) {
	s.Change(func(v *view.View) { v.Tab, v.Question = view.Explore, view.Question{Pattern: template} })
}

// AddFilter narrows every tab by further terms.
func (s *Session) AddFilter(terms string) {
	if narrowed := filter.And(s.View.Filter, terms); narrowed != s.View.Filter {
		s.Change(func(v *view.View) { v.Filter = narrowed })
	}
}

// SetTime narrows every tab to a stretch of time.
func (s *Session) SetTime(span view.Span) { s.Change(func(v *view.View) { v.Time = &span }) }

// SetInput gives a value to one of a document's controls, or with "" takes it back.
func (s *Session) SetInput(input view.Input, value string) {
	s.noteMachineInput(input, value)
	s.Change(func(v *view.View) { v.Set(input, value) })
}

// Open is SetInput for a row that has a view of its own, which the page then brings into view.
func (s *Session) Open(a doc.Assignment) {
	s.opened = a.Input
	s.SetInput(a.Input, a.Value)
}

// TakeOpened returns, once, the input that a row has set, or "".
func (s *Session) TakeOpened() view.Input {
	input := s.opened
	s.opened = ""
	return input
}

// Unfolded returns how far the user has opened the part of a document with that key: 0 at first.
// It lasts as long as the work, so a tab that the user comes back to is as it was left.
func (s *Session) Unfolded(key string) int { return s.unfolded[key] }

// Unfold sets it.
func (s *Session) Unfold(key string, amount int) { s.unfolded[key] = amount }
