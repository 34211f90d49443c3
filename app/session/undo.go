package session

import (
	"slices"

	"tokscope/internal/model/human"
)

// An undo takes back one removal. Undos last until logs are next added or opened.
type undo struct {
	done    string // what was done, as a sentence
	restore func()
}

// Undoable says what Undo would take back, or is "".
func (s *Session) Undoable() string {
	if len(s.undos) == 0 {
		return ""
	}
	return s.undos[len(s.undos)-1].done
}

// Undo takes back the last removal.
func (s *Session) Undo() {
	if len(s.undos) == 0 {
		return
	}
	last := s.undos[len(s.undos)-1]
	s.undos = s.undos[:len(s.undos)-1]
	s.act()
	last.restore()
	s.advance()
}

// Remove takes src away.
func (s *Session) Remove(src *Source) {
	i := slices.Index(s.Sources, src)
	if i < 0 {
		return
	}
	if len(s.Sources) == 1 && len(s.queue) == 0 {
		s.Clear()
		return
	}
	s.act()
	s.makeOwn()
	before, ids, step := s.View, s.sourceIDs(), s.history.step
	s.undos = append(s.undos, undo{"Removed " + src.Name + ".", func() {
		s.insert(min(i, len(s.Sources)), src)
		if s.history.step == step { // the user has made no choice since
			s.adopt(before, ids)
		}
		s.replaceEntry()
	}})
	s.drop(src)
	for _, other := range s.Sources {
		other.held = other.held && other.Size != src.Size // it may have been set aside as a copy of src
	}
	s.sourcesChanged()
	s.advance()
}

// insert puts src back at its place. The engine keeps sources in the order of reading, so those after it are read again.
func (s *Session) insert(i int, src *Source) {
	for _, later := range s.Sources[i:] {
		s.unload(later)
	}
	s.Sources = slices.Insert(s.Sources, i, src)
	s.sourcesChanged()
}

// Clear removes the logs on screen. If they are the user's own, it erases the browser's copy too.
func (s *Session) Clear() {
	if len(s.Sources) == 0 {
		return
	}
	done := "Removed " + s.Sources[0].Name + "."
	if len(s.Sources) > 1 {
		done = "Removed " + human.Plural(len(s.Sources), "log") + "."
	}
	s.undos = append(s.undos, undo{done, s.snapshot()})
	work := s.origin.work
	s.closeWork()
	if work == "" {
		s.pushEntry()
	} else {
		s.replaceEntry()
		s.eraseWork(work)
	}
	s.listRecent()
}

// leaveWork closes the work in hand as the user goes elsewhere. What could not be saved stays within reach of Undo.
func (s *Session) leaveWork() {
	switch {
	case len(s.Sources) == 0:
	case s.Unsaved != "":
		s.undos = []undo{{"Closed logs that this browser could not save.", s.snapshot()}}
	default:
		s.undos = nil
	}
	s.closeWork()
}

// setAside closes the work in hand to make way for someone else's.
func (s *Session) setAside() {
	s.undos = append(s.undos, undo{"This share is open apart from the logs that you had.", s.snapshot()})
	waiting := s.queue
	s.leavePosition()
	s.closeWork()
	s.queue = waiting
	s.pushEntry()
}

// snapshot returns a function that brings back the work in hand from memory, so that it need not have been saved.
func (s *Session) snapshot() (restore func()) {
	sources, ids := slices.Clone(s.Sources), s.sourceIDs()
	from, v, hidden := s.origin, s.View, s.hidden
	return func() {
		s.closeWork()
		for _, src := range sources {
			src.held = false
		}
		s.Sources, s.hidden = sources, hidden
		s.setOrigin(from)
		s.sourcesChanged()
		s.adopt(v, ids)
		s.replaceEntry()
	}
}
