package compare

import (
	"math"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/record"
)

// A measurement is what one side did at one setting.
type measurement struct {
	values []float64 // one for each repeat
	// printed is set where the source gave mean ± sd in place of its runs.
	printed stats.Moments
	// assumed says that the source did not print how many runs that was.
	assumed bool
}

// usualRuns is how many runs lie behind a format's mean ± sd unless its user chose otherwise.
var usualRuns = map[string]float64{"llama-bench": 5, "llama-benchy": 3}

func measure(runs record.Rows, value string) measurement {
	if runs.Len() == 0 {
		return measurement{}
	}
	switch runs.At(0).Kind() {
	case record.Progress:
		return measurement{values: perRequest(runs, value)}
	case record.Summary:
		return measureSummaries(runs, value)
	default:
		return measurement{values: dataset.Numbers(runs, value)}
	}
}

// perRequest returns the median of each request's points, since points within one request are not repeats.
func perRequest(points record.Rows, value string) []float64 {
	type request struct {
		table *record.Table
		setup *record.Setup
		id    string
	}
	col := record.Col(value)
	place := map[request]int{}
	var lists [][]float64
	for r := range points.All() {
		if x, ok := col.Num(r); ok {
			key := request{r.Table(), r.Setup(), r.Text(record.RequestID)}
			if _, seen := place[key]; !seen {
				place[key], lists = len(lists), append(lists, nil)
			}
			lists[place[key]] = append(lists[place[key]], x)
		}
	}
	return mapped(lists, stats.Median)
}

// measureSummaries pools the runs behind summaries that all give their spread. Otherwise each counts as one run.
func measureSummaries(summaries record.Rows, value string) measurement {
	m := measurement{values: dataset.Numbers(summaries, value)}
	f, own := record.FieldNamed(value)
	if !own || f.Stat() != record.Mean {
		return m
	}
	var parts []stats.Moments
	assumed := false
	for r := range summaries.Having(f).All() {
		sd, hasSD := r.Num(f.With(record.SD))
		n := r.Or(record.Runs, usualRuns[r.Format()])
		// A tool that ran once prints ± 0.
		if !hasSD || n < 2 || n > math.MaxInt32 || sd <= 0 && !r.Has(record.Runs) {
			return m
		}
		mean := r.Or(f, 0)
		if sd <= 0 {
			sd = math.Abs(mean) / 1000 // too small to print is not nothing
		}
		parts, assumed = append(parts, stats.Moments{N: n, Mean: mean, SD: sd}), assumed || !r.Has(record.Runs)
	}
	if len(parts) > 0 {
		m.printed, m.assumed = stats.Pool(parts), assumed
	}
	return m
}

func (m measurement) isPrinted() bool { return m.printed.N > 0 }

func (m measurement) moments() stats.Moments {
	if m.isPrinted() {
		return m.printed
	}
	return stats.MomentsOf(m.values)
}

// centre is the median, or the mean where the source gave only that.
func (m measurement) centre() float64 {
	if m.isPrinted() {
		return m.printed.Mean
	}
	return dataset.Vector(m.values).Median()
}

// An estimate is a measurement as tables and charts show it.
type estimate struct {
	stats.Summary
	sd      float64 // printed by the source; the Median is then a mean
	assumed bool
}

func (m measurement) estimate() estimate {
	if m.isPrinted() {
		return estimate{stats.Summary{N: int(m.printed.N), Median: m.printed.Mean}, m.printed.SD, m.assumed}
	}
	return estimate{Summary: stats.Summarise(m.values)}
}

// noise is the spread of one run as a share of the centre, or 0 where one run cannot tell.
func (m measurement) noise() float64 {
	moments := m.moments()
	if moments.Mean <= 0 {
		return 0
	}
	return moments.SD / moments.Mean
}
