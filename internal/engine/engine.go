// Package engine holds the loaded sources and answers for a view of them. The command and the
// page's worker both call it, and neither does any arithmetic of its own.
package engine

import (
	"context"
	"fmt"
	"slices"

	"tokscope/internal/analysis/patterns"
	"tokscope/internal/input/text"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
	"tokscope/parse/ingest"
)

// An Engine is not safe for concurrent use.
type Engine struct {
	// Progress, if set, is called during the long passes over a source's text that follow Add.
	Progress func(done, total int64)
	// KeepRepeats lets a log count even if one with the same text has been added, as where sources are compared.
	KeepRepeats bool
	// Spool holds redacted copies of the sources. If it is nil they are kept in memory.
	Spool func() (text.Spool, error)

	sources   []*source
	repeats   []repeat
	positions map[string]int // of the first so many sources, by name
	alike     map[fingerprint][]*source
	// What the last view selected, since scrolling and changing tabs ask for it again.
	selection *selection
	listing   *listing
	matches   *matches
	redacted  *redacted
}

type source struct {
	text        *text.Source
	reading     view.Reading
	table       *record.Table
	info        doc.Source
	fingerprint fingerprint
	patterns    *patterns.Set // found when first shown

	// These are set while it is being followed.
	stream *ingest.Stream
	now    string // what its engine is doing
	busy   bool

	numbers   *record.Table // in the lines of the pattern last explored
	numbersOf string
}

// New returns an engine with no sources.
func New() *Engine { return &Engine{} }

// Add reads a blob that text.Unpack returned, in place of any source of that name.
// If it fails, the sources are as they were. Progress may be nil.
func (e *Engine) Add(ctx context.Context, name string, blob text.Blob, reading view.Reading, progress func(done int64)) (doc.Source, error) {
	return e.AddInParts(ctx, name, blob, reading, nil, progress)
}

// AddInParts is Add where other workers read the later parts of the blob, with ReadPart.
// Each function waits for what one of them sends, and returns nil if that sends nothing.
func (e *Engine) AddInParts(ctx context.Context, name string, blob text.Blob, reading view.Reading, parts []func() []byte, progress func(done int64)) (doc.Source, error) {
	s := &source{reading: reading, fingerprint: fingerprintOf(blob)}
	if original := e.original(name, s, blob); original != nil {
		e.Remove(name)
		r := repeat{name, original, blob}
		e.repeats = append(e.repeats, r)
		return r.info(), nil
	}
	opts := readingOptions(reading, progress)
	if len(parts) > 0 {
		opts = inWorkers(opts, blob, parts)
	}
	log, err := ingest.Read(ctx, name, blob, opts)
	if err != nil {
		return doc.Source{}, fmt.Errorf("%s: %w", name, err)
	}
	return e.put(s, log), nil
}

func readingOptions(reading view.Reading, progress func(done int64)) ingest.Options {
	return ingest.Options{Format: reading.Format, Meanings: reading.Meanings, Progress: progress}
}

// put gives s its log, and lists it in place of any source of that name.
func (e *Engine) put(s *source, log ingest.Log) doc.Source {
	s.text, s.table = log.Text, log.Table
	s.info = describe(s)
	name := s.table.Source
	e.repeats = slices.DeleteFunc(e.repeats, func(r repeat) bool { return r.name == name })
	if e.alike == nil {
		e.alike = map[fingerprint][]*source{}
	}
	e.alike[s.fingerprint] = append(e.alike[s.fingerprint], s)
	if i := e.index(name); i >= 0 {
		replaced := e.sources[i]
		e.sources[i] = s
		e.retire(replaced)
	} else {
		e.sources = append(e.sources, s)
	}
	e.forget()
	return s.info
}

// Remove drops the named source.
func (e *Engine) Remove(name string) {
	e.repeats = slices.DeleteFunc(e.repeats, func(r repeat) bool { return r.name == name })
	if i := e.index(name); i >= 0 {
		removed := e.sources[i]
		e.sources = slices.Delete(e.sources, i, i+1)
		e.positions = nil
		e.retire(removed)
		e.forget()
	}
}

// Sources describes the sources, in the order added, and then those that only repeat another.
func (e *Engine) Sources() []doc.Source {
	infos := make([]doc.Source, len(e.sources))
	for i, s := range e.sources {
		infos[i] = s.info
	}
	for _, r := range e.repeats {
		infos = append(infos, r.info())
	}
	return infos
}

// Names returns the field names that a filter or a grouping can use.
func (e *Engine) Names() []string { return record.All(e.tables()...).Names() }

func (e *Engine) forget() { e.selection, e.listing, e.matches, e.redacted = nil, nil, nil, nil }

func (e *Engine) index(name string) int {
	if e.positions == nil {
		e.positions = map[string]int{}
	}
	for i := len(e.positions); i < len(e.sources); i++ {
		e.positions[e.sources[i].table.Source] = i
	}
	if i, ok := e.positions[name]; ok {
		return i
	}
	return -1
}

func (e *Engine) tables() []*record.Table {
	tables := make([]*record.Table, len(e.sources))
	for i, s := range e.sources {
		tables[i] = s.table
	}
	return tables
}

// progress returns the callback for a pass over s.
func (e *Engine) progress(s *source) func(done int64) {
	return func(done int64) {
		if e.Progress != nil {
			e.Progress(done, s.info.Size)
		}
	}
}
