package overview

import (
	"math"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// A coordinate gives the numbers that records have on an axis.
type coordinate interface {
	// of returns that of record i.
	of(i int, r record.Row) (float64, bool)
	all(rows record.Rows) dataset.Vector
}

type field record.Field

func (f field) of(_ int, r record.Row) (float64, bool) { return r.Value(record.Field(f)).Num() }

func (f field) all(rows record.Rows) dataset.Vector { return dataset.VectorOf(rows, record.Field(f)) }

// A formula is a reading that is worked out for each record.
type formula func(i int, r record.Row) (float64, bool)

func (f formula) of(i int, r record.Row) (float64, bool) { return f(i, r) }

func (f formula) all(rows record.Rows) dataset.Vector {
	values := make(dataset.Vector, rows.Len())
	for i := range values {
		v, ok := f(i, rows.At(i))
		values[i] = v
		if !ok {
			values[i] = math.NaN()
		}
	}
	return values
}

var position = formula(func(i int, _ record.Row) (float64, bool) { return float64(i + 1), true })

// A timeAxis places records along a chart: by their clock where that runs forward, else by their order.
type timeAxis struct {
	doc.Axis
	x coordinate
}

func newTimeAxis(rows record.Rows, noun string) timeAxis {
	for _, source := range dataset.BySource(rows) {
		if !runsForward(source) {
			return inOrder(noun)
		}
	}
	return timeAxis{elapsedAxis, field(record.TimeS)}
}

func inOrder(noun string) timeAxis {
	return timeAxis{doc.Axis{Title: noun + ", in order", Unit: record.Count}, position}
}

var elapsedAxis = doc.Axis{Title: "time since start", Unit: record.Seconds, Elapsed: true}

// runsForward reports whether nearly all records have a time, which advances and is not reset by a restart.
func runsForward(rows record.Rows) bool {
	var timed, latestAt int
	var first, latest float64
	for i, t := range dataset.VectorOf(rows, record.TimeS) {
		switch {
		case math.IsNaN(t):
			continue
		case timed == 0:
			first, latest, latestAt = t, t, i
		case t >= latest:
			latest, latestAt = t, i
		case len(rows.At(i).Table().Setups) > 0 && rows.At(i).Setup() != rows.At(latestAt).Setup() && !rows.At(i).Has(record.Time):
			return false
		}
		timed++
	}
	return timed > 0 && 10*timed >= 8*rows.Len() && (latest > first || timed == 1)
}

// axisOf is the axis for a field, in a chart whose title already names it.
func axisOf(f record.Field) doc.Axis {
	a := doc.Axis{Title: dataset.WithUnit(term(f), f.Unit()), Unit: f.Unit()}
	if f.Unit() == record.TokensPerSecond {
		a.Title = "tok/s"
	}
	return a
}
