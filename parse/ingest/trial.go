package ingest

import (
	"context"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
)

// understoodShare of the lines with an engine's signature must be that engine's for a sample to count as understood.
const understoodShare = 0.8

// try says what a fresh reader takes from a sample.
func (r *reader) try(scanner *text.Scanner, sample text.Blob) text.Trial {
	d := newDispatcher("", r.opts)
	var signed []int
	ctx := context.Background() // the sample is small, and in memory, so neither scan can fail
	_, _ = scanner.Finish(ctx, sample, text.Options{}, func(l *text.Line) {
		if l.Marks&engineMarks != 0 {
			d.wake(l.Marks)
			signed = append(signed, l.Number)
		}
	})
	_, _ = scanner.Finish(ctx, sample, text.Options{}, d.line)
	t := d.finish()
	engineLines, understood := t.EngineLines(), 0
	for _, line := range signed {
		if engineLines.Has(line) {
			understood++
		}
	}
	measurements := record.All(t).Where(func(r record.Row) bool { return r.Kind() != record.Other && r.Kind() != record.Event })
	// An engine's figures count twice, since a general reader also finds some in the fragments of its lines.
	byEngines := measurements.Where(func(r record.Row) bool { return engineLines.Has(r.Line()) })
	return text.Trial{
		Figures:    countFigures(measurements) + countFigures(byEngines),
		Understood: byEngines.Len() > 0 && len(signed) > 0 && float64(understood) >= understoodShare*float64(len(signed)),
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
