package overview

import (
	"math"
	"slices"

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

// sharedTime is the coordinate of the dataset's clock.
type sharedTime struct{ data *dataset.Dataset }

func (s sharedTime) of(_ int, r record.Row) (float64, bool) { return s.data.Time(r) }

func (s sharedTime) all(rows record.Rows) dataset.Vector { return s.data.Times(rows) }

func (in input) timeAxis(rows record.Rows, noun string) timeAxis {
	sources := dataset.BySource(rows)
	if len(sources) == 0 || slices.ContainsFunc(sources, func(source record.Rows) bool { return !in.runsForward(source) }) {
		return inOrder(noun)
	}
	axis := timeAxis{elapsedAxis, sharedTime{in.data}}
	origin, dated := in.data.Origin(rows.At(0))
	differs := func(source record.Rows) bool {
		own, ok := in.data.Origin(source.At(0))
		return !ok || math.Abs(own-origin) > 1
	}
	if dated && !slices.ContainsFunc(sources, differs) {
		axis.Title, axis.Origin = "time", &origin
	}
	return axis
}

func inOrder(noun string) timeAxis {
	return timeAxis{doc.Axis{Title: noun + ", in order", Unit: record.Count}, position}
}

var elapsedAxis = doc.Axis{Title: "time since start", Unit: record.Seconds, Elapsed: true}

// runsForward reports whether nearly all records have a time, which advances and is not reset by a restart.
func (in input) runsForward(rows record.Rows) bool {
	const minTimedShare = 0.8
	var timed, latestAt int
	var first, latest float64
	for i, t := range in.data.Times(rows) {
		switch {
		case math.IsNaN(t):
			continue
		case timed == 0:
			first, latest, latestAt = t, t, i
		case t >= latest:
			latest, latestAt = t, i
		case len(rows.At(i).Table().Setups) > 0 && rows.At(i).Setup() != rows.At(latestAt).Setup() && !rows.At(i).Has(record.Time):
			return false
		default:
			first = min(first, t)
		}
		timed++
	}
	return timed > 0 && float64(timed) >= minTimedShare*float64(rows.Len()) && (latest > first || timed == 1)
}

// axisOf is the axis for a field, in a chart whose title already names it.
func axisOf(f record.Field) doc.Axis {
	a := doc.Axis{Title: dataset.WithUnit(term(f), f.Unit()), Unit: f.Unit()}
	if f.Unit() == record.TokensPerSecond {
		a.Title = "tok/s"
	}
	return a
}
