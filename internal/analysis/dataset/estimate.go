package dataset

import (
	"math"

	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// An Estimate is one result at one setting. Every view shows its Median.
type Estimate struct {
	stats.Summary // of Values; N is 0 where no run has the result
	// Values has one number for each repeat: a run, a summary, or the progress points of one request.
	Values []float64
	// Printed describes the runs behind summaries that all give mean ± sd, and is zero otherwise.
	// Its Mean is the Median, and its SD includes the differences between the summaries.
	Printed stats.Moments
	// Assumed says that the source did not print how many runs that was.
	Assumed bool
	At      doc.Ref // the first run that has the result
}

// EstimateOf estimates the named result from runs that are repeats.
func EstimateOf(runs record.Rows, name string) Estimate {
	runs, values := centres(runs, name).held(runs)
	if len(values) == 0 {
		return Estimate{}
	}
	e := Estimate{Values: values}
	if runs.At(0).Kind() == record.Progress {
		e.Values = medianOfEachRequest(runs, e.Values)
	}
	e.Summary, e.At = stats.Summarise(e.Values), doc.RefTo(runs.At(0))
	f, own := record.FieldNamed(name)
	if own && f.Stat() == record.Mean && runs.At(0).Kind() != record.Request {
		e.readSpread(runs, f)
	}
	return e
}

// centres reads a result from each record. A summary that gives no mean gives its median.
func centres(runs record.Rows, name string) Vector {
	values := Vector(Column(runs, name))
	f, own := record.FieldNamed(name)
	if !own || f.Stat() != record.Mean {
		return values
	}
	for i, median := range VectorOf(runs, f.With(record.Median)) {
		if !values.Has(i) && runs.At(i).Kind() != record.Request {
			values[i] = median
		}
	}
	return values
}

// medianOfEachRequest reduces the values of progress points, since points within one request are not repeats.
func medianOfEachRequest(points record.Rows, values []float64) []float64 {
	byRequest := map[requestKey][]float64{}
	var requests []requestKey
	for i, x := range values {
		key := requestKeyOf(points.At(i))
		if byRequest[key] == nil {
			requests = append(requests, key)
		}
		byRequest[key] = append(byRequest[key], x)
	}
	medians := make([]float64, len(requests))
	for i, key := range requests {
		medians[i] = stats.Median(byRequest[key])
	}
	return medians
}

// unprintableSD stands, as a share of the mean, for a deviation that was too small to print.
const unprintableSD = 0.001

func (e *Estimate) readSpread(summaries record.Rows, f record.Field) {
	parts := make([]stats.Moments, len(e.Values))
	assumed := false
	for i, mean := range e.Values {
		r := summaries.At(i)
		sd, hasSD := r.Num(f.With(record.SD))
		n := r.Or(record.Runs, float64(r.Traits().Repeats))
		ranOnce := n < 2 || sd <= 0 && !r.Has(record.Runs) // such a tool prints ± 0
		if !hasSD || ranOnce || n > math.MaxInt32 {
			return
		}
		if sd <= 0 {
			sd = unprintableSD * math.Abs(mean)
		}
		parts[i] = stats.Moments{N: n, Mean: mean, SD: sd}
		assumed = assumed || !r.Has(record.Runs)
	}
	e.Printed, e.Assumed = stats.Pool(parts), assumed
	e.Printed.Mean = e.Median
}

// Moments describes the repeats, whether they were listed or only summed up.
func (e Estimate) Moments() stats.Moments {
	if e.Printed.N > 0 {
		return e.Printed
	}
	return stats.MomentsOf(e.Values)
}
