package overview

import (
	"cmp"
	"slices"

	"tokscope/internal/model/record"
)

// A job is a time in which an engine worked, on its own log's clock.
type job struct {
	from, to float64
	output   float64 // tokens
	at       record.Row
}

// jobsOf reads the work of one source: from its windows, or else its requests, or else a load test's totals.
func jobsOf(b bodies) []job {
	for _, source := range bySource(b.windows) {
		if jobs := windowJobs(source); len(jobs) > 0 {
			return jobs
		}
	}
	candidates := append([]record.Rows{b.traffic}, b.reports...)
	for _, bench := range b.benchmarks {
		candidates = append(candidates, bench.block)
	}
	for _, rows := range candidates {
		for _, source := range bySource(rows) {
			if jobs := requestJobs(source); len(jobs) > 0 {
				return jobs
			}
		}
	}
	if results := resultsOf(b.loadTests); results.Len() == 1 {
		r := results.At(0)
		if seconds, tps := r.Or(record.WindowS, 0), r.Or(record.OutputThroughput, 0); seconds > 0 && tps > 0 {
			return []job{{0, seconds, seconds * tps, r}}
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
	requests := measured(rows)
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
