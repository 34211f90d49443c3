// Package parse reads logs into records. Formats are told by content, one source may hold several,
// and a line that no format knows is counted and never fatal.
//
// A new format is one file in a family's package under internal/, one line in that family's
// table, and its samples.
package parse

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
	"tokscope/parse/internal/jsondoc"
	"tokscope/parse/internal/keyvalue"
	"tokscope/parse/internal/labels"
	"tokscope/parse/internal/llamacpp"
	"tokscope/parse/internal/loadtest"
	"tokscope/parse/internal/mlx"
	"tokscope/parse/internal/ollama"
	"tokscope/parse/internal/plaintext"
	"tokscope/parse/internal/sensors"
	"tokscope/parse/internal/serving"
	"tokscope/parse/internal/tabular"
	"tokscope/parse/internal/vocab"
)

// Lines are offered to the formats in this order.
var (
	engineFormats   = slices.Concat(ollama.Formats, llamacpp.Formats, serving.Formats, mlx.Formats, loadtest.Formats, sensors.Formats)
	generalFormats  = slices.Concat(jsondoc.Formats, tabular.Formats, keyvalue.Formats, labels.Formats)
	fallbackFormats = plaintext.Formats
)

// observers see every line.
var observers = []func(*format.Sink) format.Observer{}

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
	for _, f := range slices.Concat(engineFormats, generalFormats, fallbackFormats) {
		if !slices.ContainsFunc(all, func(g Format) bool { return g.Name == f.Name }) {
			all = append(all, Format{f.Name, f.Title, f.How, f.Reads, f.Means})
		}
	}
	return all
}

// Options adjust a Read. The zero Options tell everything by content.
type Options struct {
	// Format names the format to read the source as.
	Format string
	// Meanings corrects how the general readers understand the source's field names.
	// Each is "FIELD", "FIELD:UNIT", ":UNIT" or "none".
	Meanings map[string]string
	// Progress is told how many bytes are done, a few times for each megabyte.
	Progress func(done int64)
	// ChunkSize is how many bytes are read at a time, or 0 for the usual. No result depends on it.
	ChunkSize int
	// Feed, if set, gives what Split sent from another worker. No result depends on it.
	Feed text.Feed
}

// Read returns the records of src, under the given source name. It fails only if src cannot be
// read, ctx ends or the options are wrong; faults in the text are listed in the table.
func Read(ctx context.Context, name string, src *text.Source, opts Options) (*record.Table, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	d := newDispatcher(&format.Sink{Builder: record.NewBuilder(name), Meanings: opts.Meanings}, opts.Format)
	scan := text.Options{ChunkSize: opts.ChunkSize, Progress: opts.Progress, Feed: opts.Feed, Head: d.head, Mark: engineMarks().find}
	for _, s := range d.general {
		if r, ok := s.reader.(format.PreparingReader); ok {
			scan.NewPreparer = r.NewPreparer
		}
	}
	if err := src.Scan(ctx, scan, d.line); err != nil {
		return nil, err
	}
	t := d.finish()
	t.Lines = src.Len()
	t.LineText = func(n int) string {
		line, _ := src.Line(n) // a source that has gone leaves the value absent; the Log tab says why
		return text.WithoutClosingTicks(line)
	}
	return t, nil
}

// Split does the part of a Read that needs no order, and sends it for that Read's Feed.
// Options.Format is the format that src is expected to have.
func Split(ctx context.Context, src *text.Source, opts Options, send func(batch []byte) error) error {
	scan := text.Options{ChunkSize: opts.ChunkSize, Mark: engineMarks().find}
	if opts.Format == keyvalue.Formats[0].Name {
		scan.NewPreparer = keyvalue.NewPreparer
	}
	return src.Split(ctx, scan, send)
}

// Check returns an error if the options name a format, a field or a unit that does not exist.
func (o Options) Check() error {
	var names []string
	for _, f := range Formats() {
		names = append(names, f.Name)
	}
	if o.Format != "" && !slices.Contains(names, o.Format) {
		return fmt.Errorf("there is no format %q; the formats are %s", o.Format, strings.Join(names, ", "))
	}
	for _, name := range slices.Sorted(maps.Keys(o.Meanings)) {
		if err := vocab.CheckMeaning(o.Meanings[name]); err != nil {
			return fmt.Errorf("the meaning given for %s: %w", name, err)
		}
	}
	return nil
}
