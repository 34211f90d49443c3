package text

import (
	"bytes"
	"encoding/json"
	"time"
	"unicode/utf8"

	"tokscope/internal/model/clock"
)

// A batch is a chunk of a source that ends at a line's end, and the lines in it.
// Splitting needs nothing from other batches, so it may run in parallel.
type batch struct {
	offset int64
	raw    []byte
	piece  Piece
	err    error

	lines    []Line // numbered from 0 until the batch takes its turn
	count    int    // of distinct line numbers that end here
	cleaned  []byte // backs the lines that had to be rewritten
	done     chan struct{}
	preparer Preparer
	end      position // of the batch that follows
}

// A splitter holds what was learnt from the start of a source.
type splitter struct {
	prefixes
	jobs     bool // lines begin with a CI job and step
	indented bool // the log is a block of indented code
	mark     func(*Line)
}

func (s *splitter) split(b *batch) {
	b.lines, b.cleaned, b.count = b.lines[:0], b.cleaned[:0], 0
	if b.piece != Whole {
		b.lines = append(b.lines, Line{Text: b.raw, Full: b.raw, Piece: b.piece})
		if b.piece == Last {
			b.count = 1
		}
		return
	}
	for rest := b.raw; len(rest) > 0; b.count++ {
		end, dirty := lineEnd(rest)
		line, stamp := b.clean(rest[:end], dirty)
		undecoded := dirty && !utf8.Valid(rest[:end])
		unended := end == len(rest)
		rest = rest[min(end+1, len(rest)):]
		for dirty = dirty || stamp.Form != clock.None; dirty; {
			var part []byte
			if part, line, dirty = bytes.Cut(line, []byte("\r")); !dirty {
				line = part
			} else if part = trimEnd(part); len(part) > 0 {
				s.add(b, part, stamp).Redrawn = true
			}
		}
		l := s.add(b, line, stamp)
		l.Unended, l.Undecoded = unended, undecoded
	}
}

func (s *splitter) add(b *batch, full []byte, stamp clock.Stamp) *Line {
	b.lines = append(b.lines, Line{Number: b.count, Full: full, Time: stamp})
	l := &b.lines[len(b.lines)-1]
	if s.jobs {
		l.Full = full[jobPrefixLen(full):]
	}
	if s.indented {
		l.Full = bytes.TrimPrefix(l.Full, []byte(codeIndent))
	}
	s.peel(l)
	if s.mark != nil {
		s.mark(l)
	}
	return l
}

// clean returns a raw line as Line.Full has it, but for its inner carriage returns.
func (b *batch) clean(raw []byte, dirty bool) ([]byte, clock.Stamp) {
	var stamp clock.Stamp
	if len(raw) > len(dockerStart) && raw[0] == '{' && string(raw[:len(dockerStart)]) == dockerStart {
		if inner, at, ok := unwrapDocker(raw); ok {
			raw, stamp, dirty = inner, at, true
		}
	}
	if dirty {
		start := len(b.cleaned)
		b.cleaned = appendClean(b.cleaned, raw)
		raw = b.cleaned[start:]
	}
	return trimEnd(raw), stamp
}

const dockerStart = `{"log":`

// unwrapDocker opens a line of Docker's json-file log.
func unwrapDocker(raw []byte) ([]byte, clock.Stamp, bool) {
	var entry struct {
		Log, Stream string
		Time        time.Time
	}
	if json.Unmarshal(raw, &entry) != nil || entry.Stream == "" || entry.Time.IsZero() {
		return nil, clock.Stamp{}, false
	}
	_, offset := entry.Time.Zone()
	stamp := clock.Stamp{Seconds: float64(entry.Time.UnixMicro()) / 1e6, Form: clock.Dated, Zoned: true, Zone: int16(offset / 60)}
	return []byte(entry.Log), stamp, true
}
