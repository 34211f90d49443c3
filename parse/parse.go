// Package parse reads the logs of language-model engines, benchmarks and other programs into records.
//
// Formats are told by content, one log may hold several, and a line that no format knows is never
// fatal. [Read] reads a whole input, and a [Writer] one that is still growing. Both keep the text
// and its records in memory. docs/records.md lists the fields, and docs/formats.md the formats.
package parse

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"tokscope/internal/input/text"
	"tokscope/parse/ingest"
)

// A Format describes one kind of input. Its sentences put commands in backticks.
type Format struct {
	Name  string // for Options.Format, and in each record
	Title string // as people call it
	How   string // how to get such a log
	Reads string // what is read from it
	Means string // what its numbers mean
}

// Formats returns every format, the engines' first.
func Formats() []Format {
	var all []Format
	for _, f := range ingest.Formats() {
		all = append(all, Format{f.Name, f.Title, f.How, f.Reads, f.Means})
	}
	return all
}

// Options adjust a reading. The zero Options tell everything by content.
type Options struct {
	// Format names the format to read the log as.
	Format string
	// Meanings corrects how the general readers understand the log's field names.
	// Each is "FIELD", "FIELD:UNIT", ":UNIT" or "none".
	Meanings map[string]string
}

// Check returns an error if the options name a format, a field or a unit that does not exist.
func (o Options) Check() error { return o.ingest().Check() }

func (o Options) ingest() ingest.Options {
	return ingest.Options{Format: o.Format, Meanings: o.Meanings}
}

// Read returns the records of r, with name as their source. It unpacks compressed input, and an
// archive gives a source for each file in it. It fails if r does, if the input is not text, if
// ctx ends or if the options are wrong; what is wrong within the text is in [Log.Problems].
func Read(ctx context.Context, name string, r io.Reader, opts Options) (*Log, error) {
	input, err := io.ReadAll(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	files, err := text.Unpack(ctx, name, bytes.NewReader(input), text.UnpackOptions{})
	if err != nil {
		return nil, err
	}
	log := &Log{}
	for _, f := range files {
		read, err := ingest.Read(ctx, f.Name, f.Blob, opts.ingest())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
		if f.Damage != "" {
			log.Problems = append(log.Problems, Problem{Source: f.Name, Message: f.Damage, Count: 1})
		}
		log.add(read.Table)
	}
	return log, nil
}

// A Writer reads a log of plain text as it is written. It is not safe for concurrent use.
type Writer struct {
	stream  *ingest.Stream // nil once it is closed
	written []byte
}

// ErrClosed is the error of a Writer that is used after Close.
var ErrClosed = errors.New("the log has been closed")

// NewWriter starts a log, with name as its records' source. It fails if the options are wrong.
func NewWriter(name string, opts Options) (*Writer, error) {
	stream, err := ingest.NewStream(name, nil, opts.ingest())
	if err != nil {
		return nil, err
	}
	return &Writer{stream: stream}, nil
}

// Write appends bytes, which may end anywhere.
func (w *Writer) Write(p []byte) (int, error) {
	if w.stream == nil {
		return 0, ErrClosed
	}
	w.written = append(w.written, p...)
	return len(p), nil
}

// Snapshot returns the log up to its last whole line. A request that is still open is in it with the
// status "unfinished", and may end in a later snapshot. Later writes do not change the snapshot.
func (w *Writer) Snapshot(ctx context.Context) (*Log, error) {
	if w.stream == nil {
		return nil, ErrClosed
	}
	return logOf(w.stream.Snapshot(ctx, bytes.NewReader(w.written)))
}

// Close ends the log and returns all of it, as [Read] would.
func (w *Writer) Close(ctx context.Context) (*Log, error) {
	stream := w.stream
	if stream == nil {
		return nil, ErrClosed
	}
	w.stream = nil
	return logOf(stream.Close(ctx, bytes.NewReader(w.written)))
}

func logOf(read ingest.Log, err error) (*Log, error) {
	if err != nil {
		return nil, err
	}
	log := &Log{}
	log.add(read.Table)
	return log, nil
}
