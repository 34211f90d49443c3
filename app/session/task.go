package session

import (
	"slices"
	"time"

	"tokscope/app/host"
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
	source *Source   // the one being read
	batch  []*Source // or those being read together
	done   func(wire.Reply, []host.Blob)
}

// newTask returns a task. The blob and done may be nil.
func newTask(label string, r wire.Request, blob host.Blob, done func(wire.Reply, []host.Blob)) *task {
	return &task{label: label, Call: remote.Call{Request: r, Blob: blob}, done: done}
}

func (s *Session) run(t *task) {
	s.withdrawQuestions(nil)
	s.current, t.share = t, -1
	t.Progress = func(share float64) { t.share = share }
	t.Done = func(reply wire.Reply, blobs []host.Blob) {
		s.current, s.started = nil, true
		if t.done != nil {
			t.done(reply, blobs)
		}
		s.advance()
	}
	s.engine.Send(&t.Call)
}

// Cancel stops all work. Sources that were read stay, as they were read.
func (s *Session) Cancel() {
	s.act()
	s.queue = nil
	s.stopHelpers()
	s.interrupt()
	s.withdrawQuestions(nil)
	for _, src := range slices.Clone(s.Sources) {
		switch {
		case src.Info != nil:
			src.Reading = src.applied
		case !src.restored:
			s.drop(src)
		}
	}
	s.Stopped = true
	s.saveWork()

	grace := shortGrace
	if s.size() > quicklyRead {
		grace = longGrace
	}
	s.engine.IfUnresponsive(grace, s.replaceWorker)
}

// replaceWorker ends the worker. The next one takes over the task that it was doing.
func (s *Session) replaceWorker() {
	s.engine.Stop()
	if t := s.forgetWorker(); t != nil && t.source == nil && t.batch == nil {
		s.queue = slices.Insert(s.queue, 0, newTask(t.label, t.Request, t.Blob, t.done))
	}
	s.advance()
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
	s.parts.stop()
	s.current, s.started, s.unloading = nil, true, 0
	s.withdrawQuestions(nil)
	for _, src := range s.Sources {
		src.held = false
	}
	return lost
}

func (s *Session) workerDied() {
	const cause = "It may have run out of memory; the tokscope command can use more"
	// What was being asked is not asked again, since it would end the next worker too.
	asked := s.asking()
	if asked != nil {
		asked.answered = asked.sent
		asked.reply = wire.Reply{Failure: "the engine stopped while it worked on this view. " + cause}
	}
	t := s.forgetWorker()
	switch {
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
