package ingest

import (
	"bytes"
	"context"
	"errors"
	"io"

	"golang.org/x/text/transform"

	"tokscope/internal/input/text"
)

// A Stream reads a source whose bytes are pushed to it. Every snapshot, and the log that Close
// returns, is what Read makes of the same lines. It is not safe for concurrent use.
type Stream struct {
	reader  reader
	decoder *transform.Writer
	lines   *wholeLines
}

var errClosed = errors.New("the log has been closed")

// NewStream starts the named source. Its text is kept in spool.
func NewStream(name string, spool text.Spool, opts Options) (*Stream, error) {
	r, err := newReader(name, opts)
	if err != nil {
		return nil, err
	}
	lines := &wholeLines{spool: spool}
	return &Stream{r, transform.NewWriter(lines, text.Decoder()), lines}, nil
}

// Write appends bytes, which may end anywhere. They are read by the next Snapshot or Close.
func (s *Stream) Write(p []byte) (int, error) {
	if s.decoder == nil {
		return 0, errClosed
	}
	return s.decoder.Write(p)
}

// NewFile says that the next bytes begin another file, as after a rotation. It ends a half-written line.
func (s *Stream) NewFile() error {
	if s.decoder == nil {
		return errClosed
	}
	err := s.decoder.Close()
	s.decoder = transform.NewWriter(s.lines, text.Decoder())
	if err == nil && len(s.lines.unended) > 0 {
		_, err = io.WriteString(s.lines, "\n")
	}
	return err
}

// Size returns the bytes of text that a snapshot would cover.
func (s *Stream) Size() int64 { return s.lines.size }

// Snapshot returns the log up to its last whole line. Requests that are open there are in it as
// unfinished, and stay open in s. It reads again only the last few hundred kilobytes.
func (s *Stream) Snapshot(ctx context.Context) (Log, error) {
	if s.decoder == nil {
		return Log{}, errClosed
	}
	blob, err := s.lines.spool.Blob()
	if err != nil {
		return Log{}, err
	}
	if err := s.reader.advance(ctx, blob); err != nil {
		return Log{}, err
	}
	return s.reader.fork().finish(ctx, blob)
}

// Close ends the source, and returns the whole log.
func (s *Stream) Close(ctx context.Context) (Log, error) {
	if s.decoder == nil {
		return Log{}, errClosed
	}
	err := s.decoder.Close()
	s.decoder = nil
	if err := errors.Join(err, s.lines.flush()); err != nil {
		return Log{}, err
	}
	blob, err := s.lines.spool.Blob()
	if err != nil {
		return Log{}, err
	}
	return s.reader.finish(ctx, blob)
}

// wholeLines passes text on to a spool, and holds back a line until it ends.
type wholeLines struct {
	spool   text.Spool
	size    int64 // passed on
	unended []byte
}

func (w *wholeLines) Write(p []byte) (int, error) {
	end := bytes.LastIndexByte(p, '\n') + 1
	if len(w.unended)+len(p)-end > text.MaxLine {
		end = len(p)
	}
	if end > 0 {
		w.unended = append(w.unended, p[:end]...)
		if err := w.flush(); err != nil {
			return 0, err
		}
	}
	w.unended = append(w.unended, p[end:]...)
	return len(p), nil
}

func (w *wholeLines) flush() error {
	n, err := w.spool.Write(w.unended)
	w.size += int64(n)
	w.unended = w.unended[:0]
	return err
}
