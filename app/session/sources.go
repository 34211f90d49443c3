//go:build js

package session

import (
	"cmp"
	"fmt"
	"slices"

	"tokscope/app/browser"
	"tokscope/app/remote"
	"tokscope/app/wire"
	"tokscope/internal/input/text"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/view"
)

// previewFrom is the size from which a source's first figures are shown while the rest is read.
const previewFrom = 12 << 20

// A Source is a log that the page holds.
type Source struct {
	Name    string
	Size    int64
	Reading view.Reading
	Damage  string      // why only its start could be unpacked
	Info    *doc.Source // nil until it has been read

	blob      browser.Blob
	applied   view.Reading // the Reading behind Info
	held      bool         // the worker has it, read with Reading
	previewed bool
}

// Add opens what the user has pasted, dropped or chosen.
func (s *Session) Add(inputs ...browser.Input) {
	if s.started {
		s.act()
	}
	for _, in := range inputs {
		s.queue = append(s.queue, s.opening(wire.Open, cmp.Or(in.Name, "Pasted text"), in.Blob, func(shared *view.View) {
			s.own()
			if shared != nil {
				s.View = *shared
			}
			s.record(browser.ReplaceHistory)
		}))
	}
	s.advance()
}

// opening returns the task that finds the sources in blob. opened is given the view that came
// with them, if one did and no other log is open.
func (s *Session) opening(op wire.Op, name string, blob browser.Blob, opened func(*view.View)) *task {
	done := func(reply wire.Reply, blobs []browser.Blob) {
		if reply.Failure != "" {
			if op != wire.Open {
				reply.Failure = sentence(reply.Failure)
			}
			s.refuse(reply.Failure)
			return
		}
		if len(s.Sources) > 0 {
			reply.View = nil
		}
		for i, file := range reply.Files {
			s.admit(file, blobs[i])
		}
		opened(reply.View)
	}
	return &task{label: "Opening " + name, Call: remote.Call{Request: wire.Request{Op: op, Name: name}, Blob: blob}, done: done}
}

func (s *Session) admit(file wire.File, blob browser.Blob) {
	size := blob.Size()
	if s.size()+size > text.MaxUnpacked {
		s.refuse(fmt.Sprintf("%s (%s) would take the page past its limit of 2 GiB of text. Use the tokscope command for it",
			file.Name, human.Bytes(float64(size))))
		return
	}
	name := file.Name
	for n := 2; s.source(name) != nil; n++ {
		name = fmt.Sprintf("%s (%d)", file.Name, n)
	}
	s.Sources = append(s.Sources, &Source{Name: name, Size: size, Reading: file.Reading, Damage: file.Damage, blob: blob})
}

func (s *Session) source(name string) *Source {
	if i := slices.IndexFunc(s.Sources, func(src *Source) bool { return src.Name == name }); i >= 0 {
		return s.Sources[i]
	}
	return nil
}

func (s *Session) size() (total int64) {
	for _, src := range s.Sources {
		total += src.Size
	}
	return total
}

// reading returns the next task in giving src to the worker.
func (s *Session) reading(src *Source) *task {
	t := &task{label: "Reading " + src.Name, source: src}
	t.Request, t.Blob = wire.Request{Op: wire.Add, Name: src.Name, Reading: src.Reading}, src.blob
	if src == s.Sources[0] && src.Info == nil && src.Size >= previewFrom && !src.previewed {
		t.Op = wire.Preview
		s.wakeScout(src)
		t.done = func(reply wire.Reply, _ []browser.Blob) {
			src.previewed = true
			s.questions[wire.Overview] = &question{reply: wire.Reply{Overview: reply.Overview}}
			s.sendScout(src, reply)
		}
		return t
	}
	t.Port = s.takeLines(src)
	t.done = func(reply wire.Reply, _ []browser.Blob) {
		if s.scout.source == src && !s.scout.searching {
			s.recallScout()
		}
		if reply.Failure != "" {
			s.refuse(reply.Failure)
			s.drop(src)
			return
		}
		src.Info, src.applied, src.held, s.Held = reply.Source, src.Reading, true, *reply.Held
		s.generation++
	}
	return t
}

// Previewing reports whether the Overview is of the start of a source that is still being read.
func (s *Session) Previewing() bool {
	return len(s.Sources) > 0 && s.Sources[0].previewed && s.Sources[0].Info == nil
}

// Reread reads src again, with the user's corrections.
func (s *Session) Reread(src *Source, reading view.Reading) {
	s.act()
	s.own()
	if s.current != nil && s.current.source == src {
		s.interrupt()
	}
	src.Reading, src.held = reading, false
	s.advance()
}

// Remove takes src away.
func (s *Session) Remove(src *Source) {
	if len(s.Sources) == 1 && len(s.queue) == 0 {
		s.Clear()
		return
	}
	s.act()
	s.own()
	if s.current != nil && s.current.source == src {
		s.interrupt()
	}
	s.drop(src)
	s.advance()
}

func (s *Session) drop(src *Source) {
	if s.scout.source == src {
		s.recallScout()
	}
	s.Sources = slices.DeleteFunc(s.Sources, func(other *Source) bool { return other == src })
	if src.Info != nil {
		s.generation++
	}
	if src.Info != nil || src.previewed {
		s.forgetAnswers()
	}
	// Even a read that was withdrawn may have ended first.
	s.engine.Send(&remote.Call{
		Request: wire.Request{Op: wire.Remove, Name: src.Name},
		Done: func(reply wire.Reply, _ []browser.Blob) {
			if reply.Held != nil {
				s.Held = *reply.Held
			}
		},
	})
}

// Clear ends the work in hand, and erases what the browser kept of it.
func (s *Session) Clear() {
	s.own()
	s.reset()
	s.record(browser.ReplaceHistory)
	s.erase()
}

func (s *Session) reset() {
	s.act()
	s.forgetAnswers()
	s.recallScout()
	s.engine.Stop()
	s.engine.Send(&remote.Call{Request: wire.Request{Op: wire.Ping}, Done: func(wire.Reply, []browser.Blob) {}})
	s.Sources, s.View, s.Held, s.Sharing, s.Unsaved = nil, view.View{}, wire.Held{}, nil, ""
	s.queue, s.current, s.started = nil, nil, true
	s.generation++
}
