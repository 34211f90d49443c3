package engine

import (
	"context"
	"slices"

	"tokscope/internal/analysis/digest"
	"tokscope/internal/analysis/overview"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
	"tokscope/internal/output/chart"
)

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

func thin(d *doc.Document) {
	for _, s := range d.Sections {
		for i, c := range s.Charts {
			s.Charts[i] = chart.Thin(c)
		}
	}
}
