package text

import (
	"bytes"
	"encoding/json"
	"time"
	"unicode/utf8"

	"tokscope/internal/model/scan"
)

// A batch is a chunk of a source that ends at a line's end, and the lines in it.
// Splitting needs nothing from other batches, so it may run in parallel.
type batch struct {
	offset int64
	raw    []byte
	piece  Piece
	err    error

	lines   []Line // numbered from 0 until the batch takes its turn
	count   int    // of distinct line numbers that end here
	cleaned []byte // backs the lines that had to be rewritten
	done    chan struct{}
	end     position // of the batch that follows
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
	for rest := b.raw; len(rest) > 0; {
		var raw rawLine
		raw, rest = s.cut(b, rest)
		line := raw.text
		for redrawn := raw.dirty; redrawn; {
			var part []byte
			part, line, redrawn = bytes.Cut(line, []byte("\r"))
			if !redrawn {
				line = part
			} else if drawn := trimEnd(part); len(drawn) > 0 {
				s.add(b, drawn, raw.count).Redrawn = true
			}
		}
		l := s.add(b, line, raw.count)
		l.Unended, l.Undecoded = len(rest) == 0 && b.raw[len(b.raw)-1] != '\n', raw.undecoded
		b.count += raw.count
	}
}

// A rawLine is a line as Line.Full has it, but for its inner carriage returns.
type rawLine struct {
	text      []byte
	count     int  // of the source's lines that it was joined from
	dirty     bool // it had to be rewritten
	undecoded bool
}

// cut returns the first line of raw, and what follows it.
func (s *splitter) cut(b *batch, raw []byte) (line rawLine, rest []byte) {
	end, dirty := lineEnd(raw)
	line, rest = rawLine{text: raw[:end], count: 1, dirty: dirty}, raw[min(end+1, len(raw)):]
	if s.wrap != nil || len(rest) > 0 && rest[0] == JoinedMark[0] {
		line.text, rest, line.count = s.rejoin(raw)
		line.dirty = dirty || line.count > 1
	}
	line.undecoded = line.dirty && !utf8.Valid(line.text)
	if scan.HasPrefix(line.text, dockerStart) {
		if inner, ok := unwrapDocker(line.text); ok {
			line.text, line.dirty = inner, true
		}
	}
	if line.dirty {
		start := len(b.cleaned)
		b.cleaned = appendClean(b.cleaned, line.text)
		line.text = b.cleaned[start:]
	}
	line.text = trimEnd(line.text)
	return line, rest
}

func (s *splitter) add(b *batch, full []byte, count int) *Line {
	b.lines = append(b.lines, Line{Number: b.count, Last: b.count + count - 1, Full: full})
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

const dockerStart = `{"log":`

// unwrapDocker returns a line of Docker's json-file log as `docker logs --timestamps` prints it.
func unwrapDocker(raw []byte) ([]byte, bool) {
	var entry struct {
		Log, Stream string
		Time        time.Time
	}
	if json.Unmarshal(raw, &entry) != nil || entry.Stream == "" || entry.Time.IsZero() {
		return nil, false
	}
	return append(entry.Time.AppendFormat(nil, time.RFC3339Nano+" "), entry.Log...), true
}
