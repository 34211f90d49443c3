package session

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"tokscope/app/host"
	"tokscope/app/remote"
	"tokscope/app/wire"
	"tokscope/internal/api"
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

	Rotations     []time.Time // when its followed file was rotated or truncated
	Now           string      // what its engine is doing
	EngineRestart string      // says where its engine last started, if that was while it was followed
	Trouble       string      // why that file cannot be read at present

	id        string     // tells it from an earlier source of the same name
	following *following // nil unless it is followed
	tail      host.Tail  // of a dropped file that could be followed, or nil
	blob      host.Blob
	applied   view.Reading // the Reading behind Info
	held      bool         // the worker has it, read with Reading
	previewed bool
	unbatched bool // its batch failed
	restored  bool // it came from saved work, which a Cancel or a failure must not change
}

func (s *Session) sourceIDs() []string {
	ids := make([]string, len(s.Sources))
	for i, src := range s.Sources {
		ids[i] = src.id
	}
	return ids
}

// Add opens what the user has pasted, dropped or chosen. A link or an app file that comes alone
// opens apart from the work in hand.
func (s *Session) Add(inputs ...host.Input) {
	if s.started {
		s.act()
	}
	for _, in := range inputs {
		s.queue = append(s.queue, s.openTask(wire.Open, cmp.Or(in.Name, "Pasted text"), in.Blob, func(reply wire.Reply, blobs []host.Blob) {
			s.undos = nil
			if reply.View != nil && len(inputs) == 1 && len(s.Sources) > 0 {
				s.setAside()
			}
			before := len(s.Sources)
			s.admitAll(reply.Files, blobs)
			if added := s.Sources[before:]; len(added) == 1 && added[0].Size == in.Blob.Size() { // so it was not unpacked
				added[0].tail = in.Tail
			}
			s.makeOwn()
			if reply.View != nil && before == 0 {
				s.adopt(*reply.View, nil)
			}
			s.replaceEntry()
		}))
	}
	s.advance()
}

// AddFirst is Add for the start screen, where a second press must not load a second copy.
func (s *Session) AddFirst(inputs ...host.Input) {
	opening := func(t *task) bool { return t != nil && t.Op == wire.Open }
	if len(s.Sources) == 0 && !opening(s.current) && !slices.ContainsFunc(s.queue, opening) {
		s.Add(inputs...)
	}
}

// openTask returns the task that finds the sources in blob. opened is called unless it is refused.
func (s *Session) openTask(op wire.Op, name string, blob host.Blob, opened func(wire.Reply, []host.Blob)) *task {
	return newTask("Opening "+name, wire.Request{Op: op, Name: name}, blob, func(reply wire.Reply, blobs []host.Blob) {
		switch {
		case reply.Failure == "":
			opened(reply, blobs)
		case op == wire.Open: // it starts with a file's name, whose letter case must stay
			s.refuse(reply.Failure)
		default:
			s.refuse(sentence(reply.Failure))
		}
	})
}

// admitAll makes sources of the files, each under a name of its own.
func (s *Session) admitAll(files []wire.File, blobs []host.Blob) {
	total, taken := s.size(), api.Names{}
	for _, src := range s.Sources {
		taken[src.Name] = true
	}
	for i, file := range files {
		size := blobs[i].Size()
		if !s.hasRoom(file.Name, total, size) {
			continue
		}
		name := taken.Take(file.Name)
		total += size
		s.Sources = append(s.Sources, &Source{
			id: fmt.Sprint(size, " ", name), Name: name, Size: size, Reading: file.Reading, Damage: file.Damage, blob: blobs[i],
		})
	}
	s.sourcesChanged()
}

// hasRoom reports whether a log of that size fits beside the bytes that are held. If not, it refuses the log.
func (s *Session) hasRoom(name string, held, size int64) bool {
	if held+size <= text.MaxUnpacked {
		return true
	}
	s.refuse(fmt.Sprintf("%s (%s) would take the page past its limit of 2 GiB of text. Use the tokscope command for it", name, human.Bytes(float64(size))))
	return false
}

func (s *Session) sourcesChanged() {
	s.fit.due = true
	s.storage.sourcesChanged = true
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

// readTask returns the next task in giving the worker the sources from index i on.
func (s *Session) readTask(i int) *task {
	if t := s.batchTask(s.Sources[i:]); t != nil {
		return t
	}
	src := s.Sources[i]
	t := newTask("Reading "+src.Name, wire.Request{Op: wire.Add, Name: src.Name, Reading: src.Reading}, src.blob, nil)
	t.source = src
	switch {
	case src.following != nil:
		t.Request = s.growRequest(src)
	case i == 0 && src.Info == nil && src.Size >= previewFrom && !src.previewed:
		return s.previewTask(t)
	default:
		t.Ports = s.takePorts(src)
	}
	t.done = func(reply wire.Reply, _ []host.Blob) {
		s.parts.stop()
		if reply.Failure != "" {
			s.refuse(reply.Failure)
			s.drop(src)
			return
		}
		src.Info, src.applied, src.held = reply.Source, src.Reading, true
		s.takeHeld(reply)
		src.takeActivity(reply.Activity)
		s.generation++
	}
	return t
}

// previewTask turns a source's first read into a look at its start.
func (s *Session) previewTask(t *task) *task {
	src := t.source
	s.startPartReaders(src)
	t.Op = wire.Preview
	t.done = func(reply wire.Reply, _ []host.Blob) {
		src.previewed = true
		s.questions[wire.Overview] = &question{reply: wire.Reply{Overview: reply.Overview}}
		if reply.NeedsPatterns {
			s.findPatterns(src)
		}
	}
	return t
}

func (s *Session) takeHeld(reply wire.Reply) {
	if reply.Held != nil {
		s.Held = *reply.Held
	}
}

// Previewing reports whether the Overview is of the start of a source that is still being read.
func (s *Session) Previewing() bool {
	return len(s.Sources) > 0 && s.Sources[0].previewed && s.Sources[0].Info == nil
}

// Reread reads src again, with the user's corrections.
func (s *Session) Reread(src *Source, reading view.Reading) {
	s.act()
	s.makeOwn()
	s.stopReading(src)
	src.Reading, src.held = reading, false
	s.sourcesChanged()
	s.advance()
}

func (s *Session) stopReading(src *Source) {
	if s.current != nil && (s.current.source == src || slices.Contains(s.current.batch, src)) {
		s.interrupt()
		s.parts.stop()
	}
}

func (s *Session) drop(src *Source) {
	s.Sources = slices.DeleteFunc(s.Sources, func(other *Source) bool { return other == src })
	src.forgetFile()
	s.unload(src)
	s.fit.due = true
	if !src.restored { // a log that could not be read this time stays saved for the next
		s.storage.sourcesChanged = true
	}
	if len(s.Sources) == 0 {
		s.View = view.View{}
	}
}

// unload takes src out of the worker.
func (s *Session) unload(src *Source) {
	s.stopReading(src)
	if s.patterns.source == src {
		s.patterns.stop()
	}
	src.held = false
	if src.Info != nil || src.previewed {
		s.forgetAnswers()
	}
	s.unloading++
	// Even a read that was withdrawn may have ended first.
	s.engine.Send(&remote.Call{
		Request: wire.Request{Op: wire.Remove, Name: src.Name},
		Done: func(reply wire.Reply, _ []host.Blob) {
			s.takeHeld(reply)
			s.unloading--
			s.advance()
		},
	})
}

// closeWork empties the session, and leaves the saved work as it is.
func (s *Session) closeWork() {
	for _, src := range s.Sources {
		s.storage.sourcesChanged = s.storage.sourcesChanged || src.following != nil
		src.forgetFile()
	}
	s.saveWork()
	s.act()
	s.forgetAnswers()
	s.stopHelpers()
	s.engine.Stop()
	s.engine.Send(&remote.Call{Request: wire.Request{Op: wire.Ping}})
	s.Sources, s.View, s.Held, s.Sharing, s.Unsaved = nil, view.View{}, wire.Held{}, nil, ""
	s.queue, s.current, s.started, s.unloading = nil, nil, true, 0
	s.hidden, s.wantPatterns, s.fit = nil, false, fit{}
	s.machine.given, s.openedLine = "", doc.Ref{}
	clear(s.unfolded)
	s.setOrigin(origin{})
}
