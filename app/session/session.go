//go:build js

// Package session is the page's state: the sources, the view, and the engine's answers about them.
// Every change ends in advance, which starts whatever is still missing, so the worker can be lost
// and rebuilt at any point. A Session is used only from the UI goroutine.
package session

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"tokscope/app/browser"
	"tokscope/app/remote"
	"tokscope/app/wire"
	"tokscope/internal/model/view"
)

// A State is the value of the html element's data-state.
type State string

// The states.
const (
	Loading State = "loading"
	Ready   State = "ready"
	Working State = "working"
	Done    State = "done"
	Failed  State = "error"
)

// A Session is the work in hand. Its exported members are for reading.
type Session struct {
	Sources []*Source
	View    view.View
	Held    wire.Held
	Sharing *Sharing // nil unless the Share dialog is open
	Stopped bool     // the user cancelled, and nothing starts until they act again
	Unsaved string   // why a reload would not bring everything back
	Update  func()   // moves to a newer version of the site, where there is one

	dispatch func(func())
	acted    func()
	engine   *remote.Engine
	scout    scout
	refusals []string
	started  bool
	chores   int // waits for the browser that have yet to end
	deaths   int // of workers, since the user last acted

	queue   []*task
	current *task

	generation   int // counts the changes to the sources
	questions    map[wire.Op]*question
	typing       *time.Timer // holds the questions back until a pause
	typed        bool        // the last change was a keystroke
	wantPatterns bool
	hidden       []string // the further words that the user last hid in a share

	origin origin
	keeper keeper
}

// Start begins a session, with the work that the address or the browser holds.
// dispatch runs a function on the UI goroutine and then draws the page.
// acted is called as soon as the user does something, before the page is drawn.
func Start(dispatch func(func()), acted func()) *Session {
	s := &Session{dispatch: dispatch, acted: acted, questions: map[wire.Op]*question{}}
	s.engine = remote.New(dispatch, s.died)
	s.scout.Engine = remote.New(dispatch, func() {
		s.recallScout()
		s.advance()
	})
	s.queue = []*task{{label: "Starting", Call: remote.Call{Request: wire.Request{Op: wire.Ping}}, done: func(wire.Reply, []browser.Blob) {}}}
	s.restore()
	browser.OnHistory(func() { dispatch(s.moved) })
	browser.OnInput(func(inputs []browser.Input) { dispatch(func() { s.Add(inputs...) }) })
	go func() {
		// Where the browser refuses, the site still works online.
		_ = browser.KeepOffline(func(update func()) { dispatch(func() { s.Update = update }) })
	}()
	return s
}

// State says where the work has got to.
func (s *Session) State() State {
	busy := s.current != nil || s.scout.searching || s.chores > 0 || s.typing != nil || s.asking() != nil
	switch {
	case busy && !s.started:
		return Loading
	case busy:
		return Working
	case len(s.Refusals()) > 0:
		return Failed
	case len(s.Sources) == 0 || s.Unanswered():
		return Ready
	}
	return Done
}

// Refusals lists what has gone wrong since the user last acted, and why the view has no answer.
func (s *Session) Refusals() []string {
	all := slices.Clone(s.refusals)
	for _, reply := range s.replies() {
		if failure := sentence(reply.Failure); reply.Failure != "" && reply.Mistake == nil && !slices.Contains(all, failure) {
			all = append(all, failure)
		}
	}
	return all
}

// Progress returns what is being done and how much of it is, from 0 to 1, or below 0 if that is
// not known. The label is empty where there is nothing to cancel.
func (s *Session) Progress() (label string, share float64) {
	if s.current != nil && s.current.Op != wire.Ping {
		return s.current.label, s.current.share
	}
	if s.scout.searching {
		return "Finding patterns", s.scout.share
	}
	if q := s.asking(); q != nil {
		return "Analysing", q.share
	}
	return "", 0
}

// Resume starts again after a Cancel or a refusal.
func (s *Session) Resume() {
	for op, q := range s.questions {
		if q.reply.Failure != "" && q.call == nil {
			delete(s.questions, op)
		}
	}
	s.act()
	s.advance()
}

// act notes that the user has done something, which ends what the last action left on screen.
func (s *Session) act() {
	s.Stopped, s.refusals, s.deaths = false, nil, 0
	s.acted()
}

func (s *Session) refuse(message string) {
	if !strings.HasSuffix(message, ".") {
		message += "."
	}
	s.refusals = append(s.refusals, message)
}

// advance starts the next thing that is missing: a source in the worker, a task, or an answer.
func (s *Session) advance() {
	if s.Stopped || s.current != nil || s.keeper.restoring {
		return
	}
	if i := slices.IndexFunc(s.Sources, func(src *Source) bool { return !src.held }); i >= 0 && s.started {
		s.run(s.reading(s.Sources[i]))
		return
	}
	if len(s.queue) > 0 {
		next := s.queue[0]
		s.queue = s.queue[1:]
		s.run(next)
		return
	}
	if s.typing == nil && !s.scout.searching {
		s.ask()
	}
	s.keep()
}

// await runs wait in a goroutine, and then on the UI goroutine the function that it returns.
func (s *Session) await(wait func() (then func())) {
	s.chores++
	go func() {
		then := wait()
		s.dispatch(func() {
			s.chores--
			then()
			s.advance()
		})
	}()
}

// sentence gives an error a capital and a full stop.
func sentence(message string) string {
	first, size := utf8.DecodeRuneInString(message)
	if size == 0 {
		return ""
	}
	if !strings.HasPrefix(message, "tokscope") {
		message = string(unicode.ToUpper(first)) + message[size:]
	}
	return strings.TrimSuffix(message, ".") + "."
}
