package ingest

import (
	"context"
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
)

// try says what a fresh reader takes from a sample.
func (r *reader) try(scanner *text.Scanner, sample text.Blob) text.Trial {
	d := newDispatcher("", r.opts)
	lines := 0
	ctx := context.Background() // the sample is small, and in memory, so neither scan can fail
	_, _ = scanner.Finish(ctx, sample, text.Options{}, func(l *text.Line) {
		d.wake(l.Marks)
		if len(l.Text) > 0 {
			lines++
		}
	})
	_, _ = scanner.Finish(ctx, sample, text.Options{}, d.line)
	t := d.finish()
	engineLines := t.EngineLines()
	measurements := record.All(t).Where(func(r record.Row) bool { return r.Kind() != record.Other && r.Kind() != record.Event })
	// An engine's figures count twice, since a general reader also finds some in the fragments of its lines.
	byEngines := measurements.Where(func(r record.Row) bool { return engineLines.Has(r.Line()) })
	return text.Trial{
		Figures:     countFigures(measurements) + countFigures(byEngines),
		Records:     measurements.Len(),
		Lines:       lines,
		EngineLines: len(slices.Collect(engineLines.All())),
	}
}

func countFigures(rows record.Rows) int {
	count := 0
	for _, f := range rows.Tables()[0].OwnFields() {
		if f.Unit() != record.Words && f != record.LineField && f != record.Time && f != record.TimeS {
			count += rows.Having(f).Len()
		}
	}
	return count
}
