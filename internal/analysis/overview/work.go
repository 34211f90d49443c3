package overview

import (
	"cmp"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/record"
)

// A job is a time in which an engine worked, on its own log's clock.
type job struct {
	from, to float64
	output   float64 // tokens
	at       record.Row
}

func jobsOf(data *dataset.Dataset) []job {
	for _, g := range data.Groups() {
		for _, source := range dataset.BySource(g.Runs) {
			jobs := requestJobs(source)
			if g.Kind == dataset.Windows {
				jobs = windowJobs(source)
			}
			r := source.At(0)
			if seconds, tps := r.Or(record.WindowS, 0), r.Or(record.OutputThroughput, 0); g.Kind == dataset.LoadTest && g.Runs.Len() == 1 && seconds > 0 && tps > 0 {
				return []job{{0, seconds, seconds * tps, r}}
			}
			if len(jobs) > 0 {
				return jobs
			}
		}
	}
	return nil
}

func windowJobs(windows record.Rows) []job {
	var jobs []job
	for _, w := range newBusy(windows).working {
		for k, seconds := range w.xs {
			r := w.row(int32(k))
			if end, ok := r.Num(record.TimeS); ok && end-seconds < end {
				jobs = append(jobs, job{end - seconds, end, seconds * w.ys[k], r})
			}
		}
	}
	return jobs
}

func requestJobs(rows record.Rows) []job {
	requests := rows.OfKind(record.Request)
	if !requests.Any(record.StartS) && !runsForward(requests) {
		return nil
	}
	var jobs []job
	for r := range requests.All() {
		if start, ok := startOf(r); ok && start < start+durationOf(r) && r.Has(record.OutputTokens) {
			jobs = append(jobs, job{start, start + durationOf(r), r.Or(record.OutputTokens, 0), r})
		}
	}
	return jobs
}

// merged joins the jobs that overlap, so that no second's energy is counted twice.
func merged(jobs []job) []job {
	jobs = slices.Clone(jobs)
	slices.SortFunc(jobs, func(a, b job) int { return cmp.Compare(a.from, b.from) })
	out := jobs[:1]
	for _, j := range jobs[1:] {
		if last := &out[len(out)-1]; j.from <= last.to {
			last.to, last.output = max(last.to, j.to), last.output+j.output
		} else {
			out = append(out, j)
		}
	}
	return out
}
