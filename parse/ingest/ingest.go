// Package ingest reads text into tokscope's own record tables. It serves the engine and package
// parse, which is the library for other programs; its own API may change in any release.
package ingest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/vocab"
)

// Options adjust a reading. The zero Options tell everything by content.
type Options struct {
	// Format and Meanings are those of parse.Options.
	Format   string
	Meanings map[string]string
	// Progress is told how many bytes are done, a few times for each megabyte.
	Progress func(done int64)
	// Parts gives the later parts of the source, where other workers read them with ReadPart. If it is nil, Read uses the cores itself.
	Parts []PartFunc
	// HeadStart is how many bytes more the first part has than each later one. All the parts must be given the same.
	HeadStart int64
	// ChunkSize and HeadSize are those of text.Options. Tests make them small.
	ChunkSize, HeadSize int
}

// Check returns an error if the options name a format, a field or a unit that does not exist.
func (o Options) Check() error {
	if o.Format != "" {
		var names []string
		for _, f := range Formats() {
			names = append(names, f.Name)
		}
		if !slices.Contains(names, o.Format) {
			return fmt.Errorf("there is no format %q; the formats are %s", o.Format, strings.Join(names, ", "))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.Meanings)) {
		if err := vocab.CheckMeaning(o.Meanings[name]); err != nil {
			return fmt.Errorf("the meaning given for %s: %w", name, err)
		}
	}
	return nil
}

// A Log is the text of a source and the records in it.
type Log struct {
	Text  *text.Source
	Table *record.Table
}

// Read returns the log in blob, under the given source name. It fails only if blob cannot be
// read, ctx ends or the options are wrong; faults in the text are listed in the table.
func Read(ctx context.Context, name string, blob text.Blob, opts Options) (Log, error) {
	r, err := newReader(name, opts)
	if err != nil {
		return Log{}, err
	}
	if err := text.CheckLines(blob); err != nil {
		return Log{}, err
	}
	later, stop := opts.Parts, func() {}
	if later == nil {
		later, stop = readOnCores(ctx, name, blob, opts)
	}
	if len(later) > 0 {
		log, err := r.readInParts(ctx, blob, later)
		stop()
		if !errors.Is(err, errTied) {
			return log, err
		}
	}
	return r.finish(ctx, blob)
}

// A reader is the state of reading one source.
type reader struct {
	opts       Options
	scanner    text.Scanner
	dispatcher *dispatcher
}

func newReader(name string, opts Options) (reader, error) {
	if err := opts.Check(); err != nil {
		return reader{}, err
	}
	return reader{opts: opts, dispatcher: newDispatcher(name, opts)}, nil
}

func (r *reader) scanOptions() text.Options {
	return text.Options{
		ChunkSize: r.opts.ChunkSize, HeadSize: r.opts.HeadSize, Progress: r.opts.Progress,
		Head: r.dispatcher.head, Mark: signatures().find, Try: r.try,
	}
}

// advance reads the part of a growing blob that later bytes cannot affect.
func (r *reader) advance(ctx context.Context, blob text.Blob) error {
	return r.scanner.Advance(ctx, blob, r.scanOptions(), r.dispatcher.line)
}

// fork returns a reader that goes on by itself from where r is.
func (r *reader) fork() *reader {
	units := reflect.TypeFor[*scan.Unit]() // which readers compare by their address
	return &reader{r.opts, r.scanner, record.Fork(r.dispatcher.builder, r.dispatcher, units)}
}

// finish reads the rest of blob, and ends what is open. The reader must not be used afterwards.
func (r *reader) finish(ctx context.Context, blob text.Blob) (Log, error) {
	src, err := r.scanner.Finish(ctx, blob, r.scanOptions(), r.dispatcher.line)
	if err != nil {
		return Log{}, err
	}
	if doubt := src.Doubt(); doubt != "" {
		r.dispatcher.builder.Problem(0, "%s", doubt)
	}
	return logOf(src, r.dispatcher.finish()), nil
}

func logOf(src *text.Source, t *record.Table) Log {
	t.Lines, t.LineText = src.Len(), src.Tail
	return Log{src, t}
}
