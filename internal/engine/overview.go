package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"tokscope/internal/chart"
	"tokscope/internal/digest"
	"tokscope/internal/doc"
	"tokscope/internal/findings"
	"tokscope/internal/human"
	"tokscope/internal/overview"
	"tokscope/internal/record"
	"tokscope/internal/text"
	"tokscope/internal/view"
)

const previewSize = 1 << 20

// Findings returns the findings about the records in view.
func (e *Engine) Findings(v view.View) ([]doc.Finding, error) {
	s, err := e.selected(v)
	if err != nil {
		return nil, err
	}
	if !s.hasFindings {
		s.findings, s.hasFindings = findings.All(s.rows), true
	}
	return s.findings, nil
}

// Overview returns the Overview that suits the records in view.
func (e *Engine) Overview(ctx context.Context, v view.View) (doc.Document, error) {
	found, err := e.Findings(v)
	if err != nil {
		return doc.Document{}, err
	}
	s := e.selection
	if s.overview != nil {
		return *s.overview, nil
	}
	var d doc.Document
	switch {
	case s.rows.Len() == 0 && scope(v) != "":
		d.Notes = []string{"No record is left. " + scope(v)}
	case overview.Suits(s.rows):
		d = overview.Build(overview.Input{Rows: s.rows, Findings: found, SensorOffset: v.SensorOffset})
	default:
		sets, err := e.PatternSets(ctx)
		if err != nil {
			return d, err
		}
		d = digest.Build(s.rows, sets)
		d.Findings = slices.Concat(found, d.Findings)
		progress, err := e.progressSection(ctx, v, s.rows)
		if err != nil {
			return d, err
		}
		if len(progress.Charts) > 0 {
			d.Sections = slices.Insert(d.Sections, 0, progress)
		}
	}
	thin(&d)
	s.overview = &d
	return d, nil
}

// SensorOffset returns the offset proposed for a sensor log that is loaded beside an engine's.
func (e *Engine) SensorOffset() (seconds float64, ok bool) {
	return overview.ProposedOffset(record.All(e.tables()...))
}

// Preview returns the headline figures of the start of a large blob, to show while the rest is read.
func (e *Engine) Preview(ctx context.Context, name string, blob text.Blob, reading view.Reading) (doc.Document, error) {
	head := make([]byte, min(blob.Size(), previewSize))
	if _, err := blob.ReadAt(head, 0); err != nil && !errors.Is(err, io.EOF) {
		return doc.Document{}, fmt.Errorf("%s: %w", name, err)
	}
	if end := bytes.LastIndexByte(head, '\n'); end > 0 {
		head = head[:end+1]
	}
	start := New()
	if _, err := start.Add(ctx, name, bytes.NewReader(head), reading, nil); err != nil {
		return doc.Document{}, err
	}
	d, err := start.Overview(ctx, view.View{})
	// What looks unfinished or incomplete at the cut may not be, so all else waits for the whole.
	lead := fmt.Sprintf("From the first %s of %s only. The rest is still being read.",
		human.Bytes(float64(len(head))), human.Bytes(float64(blob.Size())))
	return doc.Document{Lead: lead, Figures: d.Figures}, err
}

func thin(d *doc.Document) {
	for _, s := range d.Sections {
		for i, c := range s.Charts {
			s.Charts[i] = chart.Thin(c)
		}
	}
}
