package dataset

import (
	"cmp"
	"slices"

	"tokscope/internal/model/record"
)

// A Work is a time in which an engine was busy, on the shared clock, and the tokens that it read and made.
type Work struct {
	Period
	Input, Output float64
	At            record.Row // the window, request or load test that tells of it
}

// Work returns when the system was busy: by its windows, else its requests, else a load test's totals.
// Requests with no clock are laid end to end; see HasClock.
func (s *System) Work() []Work { return s.work() }

// HasClock reports whether the system's records have times.
func (s *System) HasClock() bool { return s.clock().timed }

func (s *System) findWork() []Work {
	work := s.windowWork()
	if len(work) == 0 {
		work = s.requestWork()
	}
	if len(work) > 0 || s.Summaries.Len() == 0 {
		return work
	}
	if tests := distinctLoadTests(s.Summaries); tests.Len() == 1 {
		r := tests.At(0)
		seconds := r.Or(record.WindowS, 0)
		return []Work{{Period{0, seconds}, seconds * r.Or(record.InputThroughput, 0), seconds * r.Or(record.OutputThroughput, 0), r}}
	}
	return nil
}

// duration returns the seconds that a request took, as far as its record tells.
func duration(r record.Row) float64 {
	if total, ok := r.Num(record.TotalS); ok {
		return total
	}
	return r.Or(record.LoadS, 0) + r.Or(record.PrefillS, 0) + r.Or(record.DecodeS, 0)
}

// Start returns when a request began, on the shared clock. Its own line is printed when it ends.
func (d *Dataset) Start(r record.Row) (seconds float64, ok bool) {
	if start, ok := r.Num(record.StartS); ok {
		return start + d.offset(r), true
	}
	end, ok := d.Time(r)
	return end - duration(r), ok
}

// Served returns the measured requests, however they ended. Access lines that repeat an engine's own timings are left out.
func (s *System) Served() []record.Rows {
	var served []record.Rows
	for _, g := range s.Groups() {
		served = append(served, g.Rows.OfKind(record.Request).Where(func(r record.Row) bool { return r.Role() == record.Measured }))
	}
	return served
}

func (s *System) requestWork() []Work {
	var work []Work
	var latest, restarts float64
	var setup *record.Setup
	for _, requests := range s.Served() {
		work = slices.Grow(work, requests.Len())
		for r := range requests.All() {
			seconds := duration(r)
			start, timed := s.dataset.Start(r)
			switch {
			case !timed && s.HasClock():
				start, seconds = latest-restarts, 0
			case !timed:
				start, seconds = latest, seconds/max(r.Or(record.Concurrency, 1), 1)
			case r.Setup() != setup && start+restarts+seconds < latest && !r.Has(record.Time):
				restarts = latest // an elapsed clock starts again with its engine
			}
			setup = r.Setup()
			w := Work{Period{start, start + max(seconds, 0)}.shifted(restarts), r.Or(record.PromptTokens, 0), r.Or(record.OutputTokens, 0), r}
			if w.Length() > 0 || w.Input > 0 || w.Output > 0 {
				work = append(work, w)
				latest = max(latest, w.To)
			}
		}
	}
	return work
}

// BusyPeriods returns the times in which any of the work ran, in order. Work that is at most lull seconds apart shares a period.
func BusyPeriods(work []Work, lull float64) []Period {
	periods := make([]Period, len(work))
	for i, w := range work {
		periods[i] = w.Period
	}
	slices.SortFunc(periods, func(a, b Period) int { return cmp.Compare(a.From, b.From) })
	merged := periods[:min(len(periods), 1)]
	for _, p := range periods[len(merged):] {
		if last := &merged[len(merged)-1]; p.From <= last.To+lull {
			last.To = max(last.To, p.To)
		} else {
			merged = append(merged, p)
		}
	}
	return merged
}
