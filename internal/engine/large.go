package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/patterns"
	"tokscope/internal/input/text"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/view"
	"tokscope/parse/ingest"
)

const (
	previewSize = 128 << 10
	// workerStart is about how many bytes a worker reads in the time that another takes to start.
	workerStart = 8 << 20
)

// A Glimpse is what the start of a source shows.
type Glimpse struct {
	Document      doc.Document
	NeedsPatterns bool // its Overview is made of them
}

// Preview returns the headline figures of the start of a large blob, to show while the rest is read.
func Preview(ctx context.Context, name string, blob text.Blob, reading view.Reading) (Glimpse, error) {
	head := make([]byte, min(blob.Size(), previewSize))
	if _, err := blob.ReadAt(head, 0); err != nil && !errors.Is(err, io.EOF) {
		return Glimpse{}, fmt.Errorf("%s: %w", name, err)
	}
	if end := bytes.LastIndexByte(head, '\n'); end > 0 {
		head = head[:end+1]
	}
	start := New()
	if _, err := start.Add(ctx, name, bytes.NewReader(head), reading, nil); err != nil {
		return Glimpse{}, err
	}
	d, err := start.Overview(ctx, view.View{})
	if err != nil {
		return Glimpse{}, err
	}
	// What looks unfinished or incomplete at the cut may not be, so all else waits for the whole.
	lead := fmt.Sprintf("From the first %s of %s only. The rest is still being read.",
		human.Bytes(float64(len(head))), human.Bytes(float64(blob.Size())))
	return Glimpse{doc.Document{Lead: lead, Figures: d.Figures}, !dataset.IsInference(start.selection.dataset.Matched)}, nil
}

// ReadPart reads part k of n of a blob, and writes it for AddInParts in another worker. It fails if the blob cannot be read in parts.
func ReadPart(ctx context.Context, to io.Writer, name string, blob text.Blob, reading view.Reading, k, n int, progress func(done int64)) error {
	part, err := ingest.ReadPart(ctx, name, blob, inWorkers(readingOptions(reading, progress), blob, nil), k, n)
	if err != nil {
		return err
	}
	return part.Encode(to)
}

// inWorkers returns the options for a blob that is read in parts by several workers, and whose later parts come packed.
func inWorkers(opts ingest.Options, blob text.Blob, packed []func() []byte) ingest.Options {
	opts.HeadStart = min(workerStart, blob.Size()/2)
	for _, wait := range packed {
		opts.Parts = append(opts.Parts, func() *ingest.Part {
			part, b := new(ingest.Part), wait()
			if len(b) == 0 || part.Decode(b) != nil {
				return nil
			}
			return part
		})
	}
	return opts
}

// FindPatterns returns a blob's patterns, packed for GivePatterns, so that a second worker can find them while the engine reads.
func FindPatterns(ctx context.Context, blob text.Blob, progress func(done int64)) ([]byte, error) {
	set, err := patterns.Find(ctx, text.NewSource(blob), progress)
	if err != nil {
		return nil, err
	}
	return set.MarshalBinary()
}

// GivePatterns spares the engine from finding the named source's patterns.
func (e *Engine) GivePatterns(name string, packed []byte) error {
	var set patterns.Set
	if err := set.UnmarshalBinary(packed); err != nil {
		return err
	}
	i := e.index(name)
	if i < 0 || set.Len() != e.sources[i].info.Lines {
		return fmt.Errorf("these are not the patterns of %s", name)
	}
	e.sources[i].patterns = &set
	return nil
}
