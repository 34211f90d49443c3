package ingest

import (
	"context"

	"tokscope/internal/input/text"
)

// A Stream reads a source that grows. Every snapshot, and the log that Close returns, is what Read
// makes of the same lines. Each call is given all the bytes so far. It is not safe for concurrent use.
type Stream struct {
	reader  reader
	growing *text.Growing
}

// NewStream starts the named source. spool, which may be nil, gives room for text that must be decoded.
func NewStream(name string, spool func() (text.Spool, error), opts Options) (*Stream, error) {
	r, err := newReader(name, opts)
	if err != nil {
		return nil, err
	}
	return &Stream{r, text.NewGrowing(spool)}, nil
}

// Report sets Options.Progress for the calls that follow.
func (s *Stream) Report(progress func(done int64)) { s.reader.opts.Progress = progress }

// Snapshot returns the log up to its last whole line. Requests that are open there are in it as
// unfinished, and stay open in s. It reads again only the last few hundred kilobytes.
func (s *Stream) Snapshot(ctx context.Context, soFar text.Blob) (Log, error) {
	lines, err := s.growing.WholeLines(soFar)
	if err != nil {
		return Log{}, err
	}
	if err := s.reader.advance(ctx, lines); err != nil {
		return Log{}, err
	}
	log, err := s.reader.fork().finish(ctx, lines)
	if err != nil {
		return Log{}, err
	}
	log.Table.Growing = true
	return log, nil
}

// Close returns the whole log. The stream must not be used afterwards.
func (s *Stream) Close(ctx context.Context, whole text.Blob) (Log, error) {
	all, err := s.growing.All(whole)
	if err != nil {
		return Log{}, err
	}
	return s.reader.finish(ctx, all)
}
