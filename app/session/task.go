//go:build js

package session

import (
	"slices"
	"time"

	"tokscope/app/browser"
	"tokscope/app/remote"
	"tokscope/app/wire"
)

const (
	// A worker that ignores a Cancel is ended soon where its sources are quickly read again.
	shortGrace, longGrace = 150 * time.Millisecond, 3 * time.Second
	quicklyRead           = 32 << 20

	// maxDeaths stops a worker that cannot live from being started for ever.
	maxDeaths = 3
)

// A task is work for the engine that is done once, and alone: opening, reading or exporting.
type task struct {
	remote.Call
	label  string
	share  float64
	source *Source // the one being read
	done   func(wire.Reply, []browser.Blob)
}

func (s *Session) run(t *task) {
	s.withdrawQuestions(nil)
	s.current, t.share = t, -1
	t.Progress = func(share float64) { t.share = share }
	t.Done = func(reply wire.Reply, blobs []browser.Blob) {
		s.current, s.started = nil, true
		t.done(reply, blobs)
		s.advance()
	}
	s.engine.Send(&t.Call)
}

// Cancel stops all work. Sources that were read stay, as they were read.
func (s *Session) Cancel() {
	s.act()
	s.queue = nil
	s.recallScout()
	s.interrupt()
	s.withdrawQuestions(nil)
	for _, src := range slices.Clone(s.Sources) {
		if src.Info == nil {
			s.drop(src)
		} else {
			src.Reading = src.applied
		}
	}
	s.Stopped = true
	s.keep()

	grace := shortGrace
	if s.size() > quicklyRead {
		grace = longGrace
	}
	s.engine.IfDeaf(grace, func() {
		s.engine.Stop()
		if t := s.forgetWorker(); t != nil && t.source == nil {
			s.queue = slices.Insert(s.queue, 0, &task{Call: remote.Call{Request: t.Request, Blob: t.Blob}, label: t.label, done: t.done})
		}
		s.advance()
	})
}

// interrupt withdraws the current task.
func (s *Session) interrupt() {
	if s.current != nil {
		s.engine.Withdraw(&s.current.Call)
		s.current = nil
	}
}

// forgetWorker notes that the worker is gone, and returns the task that it was doing.
func (s *Session) forgetWorker() *task {
	lost := s.current
	s.current, s.started = nil, true
	s.withdrawQuestions(nil)
	for _, src := range s.Sources {
		src.held = false
	}
	return lost
}

func (s *Session) died() {
	const cause = "It may have run out of memory; the tokscope command can use more"
	// What was being asked is not asked again, since it would end the next worker too.
	asked := s.asking()
	if asked != nil {
		asked.answered, asked.reply = asked.sent, wire.Reply{Failure: "the engine stopped while it worked on this view. " + cause}
	}
	switch t := s.forgetWorker(); {
	case t != nil && t.Op == wire.Ping:
		s.refuse("The engine could not start. Check the connection, then reload the page")
	case t != nil && t.Name != "":
		s.refuse("The engine stopped while reading " + t.Name + ". " + cause)
		if t.source != nil && t.source.Info == nil {
			s.drop(t.source)
		}
	case asked == nil:
		s.refuse("The engine stopped, and has been started again. Your logs are kept")
	}
	s.deaths++
	s.Stopped = s.Stopped || s.deaths >= maxDeaths
	s.advance()
}
