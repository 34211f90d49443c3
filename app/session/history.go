package session

import (
	"cmp"
	"encoding/json"
	"maps"

	"tokscope/app/host"
	"tokscope/app/wire"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
	"tokscope/internal/share/bundle"
)

// An origin says where the logs on screen come from. The zero origin is the start screen. Someone
// else's logs become the user's own work, and are saved, only once a log is added, removed or corrected.
type origin struct {
	work     string // the id of the user's own work
	link     string // a link's fragment
	embedded bool   // the logs inside a saved app file
}

func (o origin) shared() bool { return o.link != "" || o.embedded }

// An entry is what the tab's history keeps of a view.
type entry struct {
	Step int64 // identifies the entry
	Own  bool
	Work string
	Logs []string // the ids of the sources that View was chosen for
	View *view.View
}

// history is what the session knows of the tab's entries.
type history struct {
	step      int64 // the current entry's
	lastStep  int64
	positions map[int64]position // as each entry was left
	scrollTo  *float64           // where the page is to be scrolled once it is drawn
}

// A position is what the session remembers of an entry that it has left.
type position struct {
	page    float64 // how far it was scrolled
	madeFor map[string][]string
	lists   map[wire.Op]listPosition
}

// currentEntry reads the address and the current entry of the history.
func (s *Session) currentEntry() (origin, entry) {
	state, fragment := s.host.History.Current()
	var e entry
	if json.Unmarshal([]byte(state), &e) != nil {
		e = entry{}
	}
	switch {
	case bundle.IsLink(fragment):
		return origin{link: fragment}, e
	case s.host.Files.Embedded() != nil && !e.Own:
		return origin{embedded: true}, e
	}
	return origin{work: e.Work}, e
}

func (s *Session) entryState() string {
	e := entry{Step: s.history.step, Own: !s.origin.shared(), Work: s.origin.work, Logs: s.sourceIDs(), View: &s.View}
	state, _ := json.Marshal(e) // plain data with finite numbers
	return string(state)
}

func (s *Session) replaceEntry() { s.host.History.Replace(s.entryState(), s.origin.link) }

func (s *Session) pushEntry() {
	s.typing.box = ""
	s.history.step = s.newStep()
	s.host.History.Push(s.entryState(), s.origin.link)
}

// newStep goes by the clock, so that it differs from the steps of earlier visits too.
func (s *Session) newStep() int64 {
	s.history.lastStep = max(s.history.lastStep+1, s.host.Loop.Now().UnixMilli())
	return s.history.lastStep
}

// leavePosition notes how the current entry is scrolled, for when the user comes back to it.
func (s *Session) leavePosition() {
	p := position{page: s.host.History.ScrollPosition(), lists: map[wire.Op]listPosition{}, madeFor: maps.Clone(s.fit.madeFor)}
	for op, q := range s.questions {
		p.lists[op] = q.list
	}
	s.history.positions[s.history.step] = p
}

// TakeScroll returns, once, where Back or Forward wants the page to be scrolled.
func (s *Session) TakeScroll() (pixels float64, ok bool) {
	to := s.history.scrollTo
	if to == nil {
		return 0, false
	}
	s.history.scrollTo = nil
	return *to, true
}

func (s *Session) setOrigin(o origin) {
	s.origin = o
	s.storage.savedState = ""
	s.storage.restoring = false
	s.host.Store.Lock(o.work)
	if o.work != "" {
		s.host.History.SetLastWork(o.work)
	}
}

// makeOwn makes the logs on screen the user's own work.
func (s *Session) makeOwn() {
	if s.origin.work != "" {
		return
	}
	wasShared := s.origin.shared()
	s.setOrigin(origin{work: newWorkID()})
	s.storage.sourcesChanged = true
	if wasShared {
		s.pushEntry()
	}
}

// visitFirst opens what the page was loaded for.
func (s *Session) visitFirst() {
	o, e := s.currentEntry()
	s.enter(e)
	if o.shared() {
		s.openShared(o, e)
		s.listRecent()
	} else {
		s.openSaved(cmp.Or(e.Work, s.host.History.LastWork()), e)
	}
	s.advance()
}

// Moved follows Back, Forward or a new fragment.
func (s *Session) Moved() {
	o, e := s.currentEntry()
	s.leavePosition()
	s.enter(e)
	left := s.history.positions[e.Step]
	s.history.scrollTo = &left.page
	switch {
	case o != s.origin:
		s.leaveWork()
		if o.shared() {
			s.openShared(o, e)
		} else {
			s.openSaved(o.work, e)
		}
	case e.View != nil && len(s.Sources) > 0:
		s.act()
		s.Sharing = nil
		s.adopt(*e.View, e.Logs)
		maps.Copy(s.fit.madeFor, left.madeFor)
		for op, list := range left.lists {
			s.question(op).list = list
		}
	}
	s.advance()
}

func (s *Session) enter(e entry) {
	s.typing.box = ""
	s.openedLine = doc.Ref{}
	s.history.step = e.Step
	if e.Step == 0 {
		s.history.step = s.newStep()
	}
}

// openShared opens the logs of a link or an app file.
func (s *Session) openShared(o origin, e entry) {
	s.setOrigin(o)
	opened := func(reply wire.Reply, blobs []host.Blob) {
		s.admitAll(reply.Files, blobs)
		s.resume(e, *reply.View)
	}
	if o.embedded {
		s.queue = append(s.queue, s.openTask(wire.OpenBlock, "the saved logs", s.host.Files.Embedded(), opened))
	} else {
		s.queue = append(s.queue, s.openTask(wire.OpenLink, "the link", s.host.Files.NewBlob([]byte(o.link)), opened))
	}
}

// resume shows the entry's view of the logs that have just been opened, or else the view that came with them.
func (s *Session) resume(e entry, theirs view.View) {
	if e.View != nil && len(e.Logs) > 0 {
		s.adopt(*e.View, e.Logs)
	} else {
		s.adopt(theirs, nil)
	}
	s.replaceEntry()
}

// Home goes to the start screen. The user's own work stays in the list of recent work.
func (s *Session) Home() {
	if len(s.Sources) == 0 {
		return
	}
	s.leavePosition()
	s.leaveWork()
	s.host.History.SetLastWork("")
	s.pushEntry()
	s.listRecent()
}
