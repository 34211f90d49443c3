//go:build js

package session

import (
	"tokscope/app/browser"
	"tokscope/app/remote"
	"tokscope/app/wire"
)

// A scout is a second worker, which finds the patterns of a large plain log while the engine reads it.
// Nothing is lost if it fails: the engine then finds them itself.
type scout struct {
	*remote.Engine
	source *Source // nil unless it is running
	share  float64
}

func (s *Session) sendScout(src *Source) {
	s.recallScout()
	s.scout.source, s.scout.share = src, -1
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
	s.scout.source = nil
}
