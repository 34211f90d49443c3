package session

import (
	"tokscope/app/host"
	"tokscope/app/remote"
	"tokscope/app/wire"
)

// A helper is a second worker for a large log. It finds the patterns of a plain log, and splits the
// lines of any other ahead of the engine. Nothing is lost if it fails: the engine then does that itself.
type helper struct {
	*remote.Engine
	source          *Source   // nil unless it is running
	lines           host.Port // for the engine's next read of source
	findingPatterns bool
	share           float64
}

// startHelper starts its worker while the engine is on the preview.
func (s *Session) startHelper(src *Source) {
	s.stopHelper()
	s.helper.source = src
	s.helper.Send(&remote.Call{Request: wire.Request{Op: wire.Ping}})
}

// assignHelper gives it the work that suits the preview.
func (s *Session) assignHelper(src *Source, preview wire.Reply) {
	switch {
	case s.helper.source != src:
	case preview.NeedsPatterns:
		s.findPatterns(src)
	default:
		split := &remote.Call{Request: wire.Request{Op: wire.Split}, Blob: src.blob}
		split.Reading.Format = preview.Format
		split.Port, s.helper.lines = s.host.Workers.Channel()
		s.helper.Send(split)
	}
}

// takeLines returns the port through which src's lines will come, or nil.
func (s *Session) takeLines(src *Source) host.Port {
	if s.helper.source != src {
		return nil
	}
	lines := s.helper.lines
	s.helper.lines = nil
	return lines
}

func (s *Session) findPatterns(src *Source) {
	s.helper.findingPatterns, s.helper.share = true, -1
	s.helper.Send(&remote.Call{
		Request: wire.Request{Op: wire.FindPatterns}, Blob: src.blob,
		Progress: func(share float64) { s.helper.share = share },
		Done: func(reply wire.Reply, blobs []host.Blob) {
			s.stopHelper()
			if reply.Failure == "" {
				s.queue = append(s.queue, newTask("Analysing", wire.Request{Op: wire.GivePatterns, Name: src.Name}, blobs[0], nil))
			}
			s.advance()
		},
	})
}

// stopHelper ends its worker, which frees that one's memory.
func (s *Session) stopHelper() {
	s.helper.Stop()
	s.helper = helper{Engine: s.helper.Engine}
}
