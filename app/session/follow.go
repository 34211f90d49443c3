package session

import (
	"cmp"
	"slices"
	"time"

	"tokscope/app/host"
	"tokscope/app/wire"
	"tokscope/internal/api"
)

// followedSaveInterval is how often a growing log is saved, since each save copies all of it.
const followedSaveInterval = 30 * time.Second

// following is the state of a source whose file is being read as it grows.
type following struct {
	tail     host.Tail
	update   *host.Growth // the latest, until the worker is given it
	grown    time.Time    // when the file last had new bytes
	saved    time.Time
	activity api.Activity // the latest
	ended    bool         // the user has stopped, and the worker has yet to hear
}

// Following reports whether src's file is being read as it grows.
func (src *Source) Following() bool { return src.following != nil && !src.following.ended }

// Follow asks the user for a file, and reads it as it grows.
func (s *Session) Follow() {
	s.act()
	pick := s.host.Files.PickTail()
	s.host.Loop.Go(func() func() {
		tail, err := pick()
		return func() {
			switch {
			case err != nil:
				s.refuse(sentence(err.Error()))
			case tail != nil:
				s.readTail(tail, func(text host.Blob) { s.addFollowed(tail, text) })
			}
		}
	})
}

// CanFollow reports whether src is a dropped file that FollowDropped would take.
func (src *Source) CanFollow() bool { return src.tail != nil }

// FollowDropped reads src's file again as it is now, and then as it grows.
func (s *Session) FollowDropped(src *Source) {
	if !src.CanFollow() {
		return
	}
	s.act()
	tail := src.tail
	src.tail = nil // a tail serves once
	s.readTail(tail, func(text host.Blob) {
		if slices.Contains(s.Sources, src) && s.hasRoom(src.Name, s.size()-src.Size, text.Size()) {
			src.blob, src.Size = text, text.Size()
			s.startFollowing(src, tail)
			s.Reread(src, src.Reading)
		}
	})
}

// readTail gives take the text that a file has so far.
func (s *Session) readTail(tail host.Tail, take func(text host.Blob)) {
	s.await(func() func() {
		first := tail.Next()
		return func() {
			if first.Trouble != "" {
				s.refuse(tail.Name() + " cannot be followed: " + first.Trouble)
				return
			}
			take(first.Text)
		}
	})
}

func (s *Session) addFollowed(tail host.Tail, text host.Blob) {
	before := len(s.Sources)
	s.undos = nil
	s.admitAll([]wire.File{{Name: tail.Name()}}, []host.Blob{text})
	if len(s.Sources) == before {
		return
	}
	s.startFollowing(s.Sources[before], tail)
	s.makeOwn()
	s.replaceEntry()
}

func (s *Session) startFollowing(src *Source, tail host.Tail) {
	now := s.host.Loop.Now()
	src.following = &following{tail: tail, grown: now, saved: now}
	s.watch(src)
}

// watch waits for the file to change. The session counts as idle meanwhile.
func (s *Session) watch(src *Source) {
	f := src.following
	s.host.Loop.Go(func() func() {
		growth := f.tail.Next()
		return func() {
			if src.following != f || f.ended {
				return
			}
			silent := growth.Text.Size() == src.Size && !growth.Restarted && growth.Trouble == src.Trouble
			if silent && !f.activity.Busy { // only silence with work open is news
				s.watch(src)
				return
			}
			f.update = &growth
			s.advance()
		}
	})
}

// StopFollowing reads src to its end as it is now, and keeps it as an ordinary log.
func (s *Session) StopFollowing(src *Source) {
	if !src.Following() {
		return
	}
	s.act()
	f := src.following
	f.ended = true
	f.tail.Close()
	if f.update == nil {
		f.update = &host.Growth{Text: src.blob}
	}
	s.advance()
}

// forgetFile stops following a source that is going away.
func (src *Source) forgetFile() {
	if src.following != nil {
		src.following.tail.Close()
		src.following = nil
	}
}

// nextGrowth returns the task that gives the worker a followed file's new text, or nil. It waits
// until the view is answered, so that a fast-growing log cannot hold the answers back for ever.
func (s *Session) nextGrowth() *task {
	i := slices.IndexFunc(s.Sources, func(src *Source) bool { return src.following != nil && src.following.update != nil })
	if i < 0 || s.asking() != nil || s.typing.active || s.Sharing != nil {
		return nil
	}
	src := s.Sources[i]
	f, growth := src.following, *src.following.update
	f.update = nil
	s.takeGrowth(src, growth)
	t := newTask("", s.growRequest(src), src.blob, func(reply wire.Reply, _ []host.Blob) {
		if reply.Failure != "" {
			s.refuse(reply.Failure)
			src.forgetFile()
			return
		}
		src.Info, s.Held = reply.Source, *reply.Held
		src.takeActivity(reply.Activity)
		s.revision++
		s.Grew = true
	})
	if f.ended {
		src.following = nil
	} else {
		s.watch(src)
	}
	return t
}

func (s *Session) takeGrowth(src *Source, growth host.Growth) {
	f, now := src.following, s.host.Loop.Now()
	src.Trouble = growth.Trouble
	if growth.Restarted {
		src.Rotations = append(src.Rotations, now)
	}
	if growth.Text.Size() > src.Size {
		f.grown = now
	}
	src.blob, src.Size = growth.Text, growth.Text.Size()
	if f.ended || f.grown.After(f.saved) && now.Sub(f.saved) >= followedSaveInterval {
		f.saved = now
		s.storage.sourcesChanged = true
	}
}

func (src *Source) takeActivity(a *api.Activity) {
	f := src.following
	if f == nil || a == nil {
		return
	}
	src.EngineRestart = cmp.Or(a.RestartSince(f.activity), src.EngineRestart)
	f.activity, src.Now = *a, a.Now
}

func (s *Session) growRequest(src *Source) wire.Request {
	f := src.following
	return wire.Request{Op: wire.Grow, Name: src.Name, Reading: src.Reading, Silent: s.host.Loop.Now().Sub(f.grown), Ended: f.ended}
}
