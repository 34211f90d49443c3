package timeline

import (
	"math"
	"slices"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

const mostMarks = 8

// marks places the findings that happened at a time.
func (b *builder) marks(findings []doc.Finding) []doc.Mark {
	var marks []doc.Mark
	for _, f := range findings {
		if f.Mark.Label == "" || f.Severity == doc.Note || f.At.Line == 0 || len(marks) == mostMarks {
			continue
		}
		m := doc.Mark{Label: f.Mark.Label, Detail: f.Mark.Detail, Severity: f.Severity, At: f.At}
		var placed bool
		m.From, m.To, placed = b.timesOf(f)
		if placed {
			marks = append(marks, m)
		}
	}
	return marks
}

// onAxis returns the marks that reach into the axis.
func (b *builder) onAxis(marks []doc.Mark) []doc.Mark {
	return slices.DeleteFunc(slices.Clone(marks), func(m doc.Mark) bool { return max(m.From, m.To) < b.from || m.From > b.to })
}

// timesOf returns where on the axis a finding begins, and for one that lasts, where it ends.
func (b *builder) timesOf(f doc.Finding) (from, to float64, placed bool) {
	if from, given := f.Values[doc.ValueFromS]; given {
		return from, f.Values[doc.ValueToS], true
	}
	from, placed = b.timeAt(f.At)
	if placed && f.Mark.Stretch {
		to, _ = b.timeAt(doc.Ref{Source: f.At.Source, Line: f.EndLine})
	}
	return from, to, placed
}

// timeAt returns the place on the axis of the first drawn record at or after a line.
func (b *builder) timeAt(at doc.Ref) (seconds float64, ok bool) {
	nearest := math.MaxInt
	consider := func(r record.Row, t float64) {
		if line := r.Line(); line >= at.Line && line < nearest && r.Source() == at.Source {
			nearest, seconds = line, t
		}
	}
	for _, s := range b.systems {
		for _, r := range s.requests {
			consider(r.row, r.start)
			t := r.startOf(decodePhase)
			for _, step := range r.steps {
				consider(step.At, t)
				t += step.Seconds
			}
		}
		for _, rows := range []record.Rows{s.windows, s.samples, s.lines} {
			for i, t := range b.times(rows) {
				if !math.IsNaN(t) {
					consider(rows.At(i), t)
				}
			}
		}
	}
	return seconds, nearest < math.MaxInt
}
