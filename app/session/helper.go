package session

import (
	"tokscope/app/host"
	"tokscope/app/remote"
	"tokscope/app/wire"
)

// Further workers help with a large log. Nothing is lost if one fails: the engine then does its work.

// A log is read in at most maxParts parts, of at least minPartSize each.
const maxParts, minPartSize = 8, 8 << 20

// partReaders each read one part of a log after the first, which is the engine's own.
// One whose lines cannot be read alone gives up at once.
type partReaders struct {
	source  *Source // nil unless they are running
	workers []*remote.Engine
	ports   []host.Port // through which the parts come, in order
}

func (s *Session) startPartReaders(src *Source) {
	s.parts.stop()
	s.parts.source = src
	count := min(s.host.Workers.Cores(), maxParts, int(src.Size/minPartSize))
	for part := 1; part < count; part++ {
		sending, receiving := s.host.Workers.Channel()
		request := wire.Request{Op: wire.ReadPart, Name: src.Name, Reading: src.Reading, From: part, Count: count}
		worker := remote.New(s.host, func() {})
		worker.Send(&remote.Call{Request: request, Blob: src.blob, Ports: []host.Port{sending}})
		s.parts.workers = append(s.parts.workers, worker)
		s.parts.ports = append(s.parts.ports, receiving)
	}
}

// takePorts returns the ports of src's parts, and starts their readers unless they are already on it.
func (s *Session) takePorts(src *Source) []host.Port {
	if s.parts.source != src {
		s.startPartReaders(src)
	}
	s.parts.source = nil // a port can be sent only once
	return s.parts.ports
}

// stop ends the workers, which frees their memory.
func (p *partReaders) stop() {
	for _, w := range p.workers {
		w.Stop()
	}
	*p = partReaders{}
}

// A patternFinder groups the lines of a plain log while the engine reads it.
type patternFinder struct {
	source *Source // nil unless it is running
	worker *remote.Engine
	share  float64
}

func (s *Session) findPatterns(src *Source) {
	s.patterns.stop()
	s.patterns = patternFinder{source: src, share: -1, worker: remote.New(s.host, func() {
		s.patterns.stop()
		s.advance()
	})}
	s.patterns.worker.Send(&remote.Call{
		Request: wire.Request{Op: wire.FindPatterns}, Blob: src.blob,
		Progress: func(share float64) { s.patterns.share = share },
		Done: func(reply wire.Reply, blobs []host.Blob) {
			s.patterns.stop()
			if reply.Failure == "" {
				s.queue = append(s.queue, newTask("Analysing", wire.Request{Op: wire.GivePatterns, Name: src.Name}, blobs[0], nil))
			}
			s.advance()
		},
	})
}

func (p *patternFinder) running() bool { return p.source != nil }

func (p *patternFinder) stop() {
	if p.running() {
		p.worker.Stop()
	}
	*p = patternFinder{}
}

func (s *Session) stopHelpers() {
	s.parts.stop()
	s.patterns.stop()
}
