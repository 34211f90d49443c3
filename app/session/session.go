// Package session is the page's state: the sources, the view, and the engine's answers about them.
// Every change ends in advance, which starts whatever is still missing, so the worker can be lost
// and rebuilt at any point. A Session is used only from the UI goroutine.
package session

import (
	"slices"
	"strings"

	"tokscope/app/host"
	"tokscope/app/remote"
	"tokscope/app/wire"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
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
	Grew    bool     // a followed log has grown since the user last acted
	Unsaved string   // why a reload would not bring everything back
	Outcome string   // of the last press that saved or copied something
	Recent  []Recent // the saved work, latest first

	host      host.Host
	acted     func()
	engine    *remote.Engine
	parts     partReaders
	patterns  patternFinder
	refusals  []string
	started   bool
	waits     int // for the host, that have yet to end
	unloading int // sources that the worker has yet to drop
	deaths    int // of workers, since the user last acted

	queue   []*task
	current *task

	generation   int // counts the changes to what the worker holds
	revision     int // counts the growth of followed files, after which an answer is old but still of use
	questions    map[wire.Op]*question
	wantPatterns bool
	opened       view.Input
	openedLine   doc.Ref
	unfolded     map[string]int
	hidden       []string // the further words that the user hides in shares

	origin  origin
	history history
	typing  typing
	fit     fit
	undos   []undo
	storage storage
	machine machine
}

// Start begins a session, with the work that the address or the tab points at.
// acted is called as soon as the user does something, before the page is drawn.
func Start(h host.Host, acted func()) *Session {
	s := &Session{host: h, acted: acted, questions: map[wire.Op]*question{}, unfolded: map[string]int{}}
	s.machine.values = savedMachine{}
	s.history.positions = map[int64]position{}
	s.engine = remote.New(h, s.workerDied)
	s.queue = []*task{newTask("Starting", wire.Request{Op: wire.Ping}, nil, nil)}
	s.visitFirst()
	return s
}

// State says where the work has got to.
func (s *Session) State() State {
	busy := s.current != nil || s.patterns.running() || s.waits > 0 || s.unloading > 0 && !s.Stopped || s.typing.active || s.asking() != nil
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
		failure := sentence(reply.Failure)
		if failure != "" && reply.Mistake == nil && !slices.Contains(all, failure) {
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
	if s.patterns.running() {
		return "Finding patterns", s.patterns.share
	}
	if q := s.asking(); q != nil && q.sent.subject != q.answered.subject {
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

// Dismiss ends the message about the last outcome, or else the offer to undo, which frees the removed logs' memory.
func (s *Session) Dismiss() {
	if s.Outcome == "" {
		s.undos = nil
	}
	s.Outcome = ""
}

// act notes that the user has done something, which ends the messages about the last action.
func (s *Session) act() {
	s.Stopped, s.Grew, s.deaths = false, false, 0
	s.Outcome, s.refusals, s.fit.reset = "", nil, nil
	s.acted()
}

func (s *Session) refuse(message string) {
	s.refusals = append(s.refusals, strings.TrimSuffix(message, ".")+".")
}

// advance starts the next thing that is missing: a source in the worker, a task, or an answer.
func (s *Session) advance() {
	if s.Stopped || s.current != nil || s.storage.restoring {
		return
	}
	if i := slices.IndexFunc(s.Sources, func(src *Source) bool { return !src.held }); i >= 0 && s.started {
		s.run(s.readTask(i))
		return
	}
	if len(s.queue) == 0 && s.fit.due && s.unloading == 0 {
		s.checkChoices()
	}
	if len(s.queue) > 0 {
		next := s.queue[0]
		s.queue = s.queue[1:]
		s.run(next)
		return
	}
	if !s.typing.active && !s.patterns.running() && !s.fit.due {
		s.ask()
	}
	s.saveWork()
	if t := s.nextGrowth(); t != nil {
		s.run(t)
	}
}

// await runs wait in a goroutine, and then on the UI goroutine the function that it returns.
func (s *Session) await(wait func() (then func())) {
	s.waits++
	s.host.Loop.Go(func() func() {
		then := wait()
		return func() {
			s.waits--
			then()
			s.advance()
		}
	})
}

// sentence gives an error a capital and a full stop.
func sentence(message string) string {
	if message == "" {
		return ""
	}
	if !strings.HasPrefix(message, "tokscope") {
		message = human.Capital(message)
	}
	return strings.TrimSuffix(message, ".") + "."
}
