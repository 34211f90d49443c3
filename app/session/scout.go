//go:build js

package session

import (
	"tokscope/app/browser"
	"tokscope/app/remote"
	"tokscope/app/wire"
)

// A scout is a second worker, which helps with a large log. It finds the patterns of a plain one, and splits
// the lines of any other ahead of the engine. Nothing is lost if it fails: the engine then does that itself.
type scout struct {
	*remote.Engine
	source    *Source     // nil unless it is running
	lines     remote.Port // for the engine's next read of source
	searching bool        // for patterns
	share     float64
}

// wakeScout starts it while the engine is on the preview.
func (s *Session) wakeScout(src *Source) {
	s.recallScout()
	s.scout.source = src
	s.scout.Send(&remote.Call{Request: wire.Request{Op: wire.Ping}, Done: func(wire.Reply, []browser.Blob) {}})
}

// sendScout gives it the work that suits the preview.
func (s *Session) sendScout(src *Source, preview wire.Reply) {
	switch {
	case s.scout.source != src:
	case preview.NeedsPatterns:
		s.scoutPatterns(src)
	default:
		split := &remote.Call{Request: wire.Request{Op: wire.Split}, Blob: src.blob, Done: func(wire.Reply, []browser.Blob) {}}
		split.Reading.Format = preview.Format
		split.Port, s.scout.lines = remote.NewChannel()
		s.scout.Send(split)
	}
}

// takeLines returns the port through which src's lines will come, if there is one.
func (s *Session) takeLines(src *Source) (lines remote.Port) {
	if s.scout.source == src {
		lines, s.scout.lines = s.scout.lines, lines
	}
	return lines
}

func (s *Session) scoutPatterns(src *Source) {
	s.scout.searching, s.scout.share = true, -1
	s.scout.Send(&remote.Call{
		Request: wire.Request{Op: wire.FindPatterns}, Blob: src.blob,
		Progress: func(share float64) { s.scout.share = share },
		Done: func(reply wire.Reply, blobs []browser.Blob) {
			if s.recallScout(); reply.Failure == "" {
				give := remote.Call{Request: wire.Request{Op: wire.GivePatterns, Name: src.Name}, Blob: blobs[0]}
				s.queue = append(s.queue, &task{label: "Analysing", Call: give, done: func(wire.Reply, []browser.Blob) {}})
			}
			s.advance()
		},
	})
}

// recallScout ends its worker, which frees that one's memory.
func (s *Session) recallScout() {
	s.scout.Stop()
	s.scout = scout{Engine: s.scout.Engine}
}
