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

// A timeAxis places records along a chart.
type timeAxis struct {
	doc.Axis
	x coordinate
}

func inOrder(noun string) timeAxis {
	return timeAxis{doc.Axis{Title: noun + ", in order", Unit: record.Count}, position}
}

// sharedTime is the coordinate of the dataset's clock.
type sharedTime struct{ data *dataset.Dataset }

func (s sharedTime) of(_ int, r record.Row) (float64, bool) { return s.data.Time(r) }

func (s sharedTime) all(rows record.Rows) dataset.Vector { return s.data.Times(rows) }

// minTimedShare is the share of some runs that must have a time, for a chart to place them by it.
const minTimedShare = 0.8

// runAxis places runs by their clock where they have one, and else by their line.
func (in input) runAxis(runs record.Rows) timeAxis {
	times := runs.Nums(record.TimeS)
	if len(times) == 0 || float64(len(times)) < minTimedShare*float64(runs.Len()) || slices.Min(times) == slices.Max(times) {
		return timeAxis{doc.Axis{Title: "line of the log", Unit: record.Count}, field(record.LineField)}
	}
	axis := timeAxis{doc.Axis{Title: "time since start", Unit: record.Seconds, Elapsed: true}, sharedTime{in.data}}
	if origin, dated := in.data.Origin(runs.At(0)); dated && in.data.Relation() != dataset.Alternatives {
		axis.Title, axis.Origin = "time, as the log prints it", &origin
	}
	return axis
}

// axisOf is the axis for a field, in a chart whose title already names it.
func axisOf(f record.Field) doc.Axis {
	a := doc.Axis{Title: dataset.WithUnit(term(f), f.Unit()), Unit: f.Unit()}
	if f.Unit() == record.TokensPerSecond {
		a.Title = "tok/s"
	}
	return a
}
