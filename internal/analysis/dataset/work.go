package dataset

import (
	"cmp"
	"math"
	"slices"

	"tokscope/internal/analysis/stats"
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

const (
	// A window is far longer than usual at more than this many usual lengths, and a second.
	maxWindowSteps = 3
	// A long window ends a pause where its rate is under this share of the next one's.
	pauseRateShare = 0.25
	// The first window of a log has no length to go by, so its rate must be under this share.
	firstPauseRateShare = 0.02
	// defaultWindowS is the length of a log's only window.
	defaultWindowS = 10
)

// windowWork reads the windows in which the engine had anything to do. A line that gives an output throughput covers the
// time since the last such line; a line about a prefill batch, the time since the line before.
func (s *System) windowWork() []Work {
	windows := s.Intervals
	ends, rates := s.dataset.Times(windows), VectorOf(windows, record.OutputThroughput)
	usual := usualGap(ends, rates)
	work := make([]Work, 0, windows.Len())
	lastEnd, lastRateEnd := math.Inf(-1), math.Inf(-1)
	for i := range windows.Len() {
		r, end := windows.At(i), ends.Or(i, max(lastEnd, 0)+usual)
		rate, next := rates.Or(i, 0), neighbourRate(rates, i)
		length, isPrinted := end-lastEnd, false
		if rates.Has(i) || !r.Has(record.PromptTokens) {
			length, isPrinted = r.Or(record.WindowS, end-lastRateEnd), r.Has(record.WindowS)
			lastRateEnd = end
		}
		lastEnd = end
		busy := length
		switch isFirst, isLong := math.IsInf(length, 1), length > maxWindowSteps*usual+1; {
		case isFirst && rate > 0 && rate < firstPauseRateShare*next:
			continue
		case !isFirst && isLong && rate > 0 && rate < pauseRateShare*next:
			busy = length * rate / next // its tokens were made at the end, at the usual rate
		case !isPrinted && (isLong || length < 0):
			length, busy = usual, usual // an idle engine stops printing
		}
		w := Work{Period{end - busy, end}, r.Or(record.PromptTokens, length*r.Or(record.InputThroughput, 0)), length * rate, r}
		if w.Input > 0 || w.Output > 0 || r.Or(record.Running, 0) > 0 {
			work = append(work, w)
		}
	}
	return spreadWithinSeconds(work)
}

// usualGap is the median time between the windows that give a rate, or else between any.
func usualGap(ends, rates Vector) float64 {
	var gaps []float64
	last := -1
	for i := range ends {
		if !ends.Has(i) || rates != nil && !rates.Has(i) {
			continue
		}
		if last >= 0 && ends[i] > ends[last] {
			gaps = append(gaps, ends[i]-ends[last])
		}
		last = i
	}
	return cmp.Or(stats.Median(gaps), defaultWindowS)
}

// neighbourRate returns the next window's rate, or for the last window the one before.
func neighbourRate(rates Vector, i int) float64 {
	const looked = 16
	for j := i + 1; j < min(len(rates), i+looked); j++ {
		if rates.Has(j) {
			return rates[j]
		}
	}
	return rates.Or(max(i-1, 0), 0)
}

// spreadWithinSeconds moves apart the windows that a clock of whole seconds makes overlap, so that each keeps its length.
func spreadWithinSeconds(work []Work) []Work {
	const clockStep = 1
	next := -1
	for i := len(work) - 1; i >= 0; i-- {
		if work[i].Output == 0 {
			continue
		}
		if next >= 0 {
			if excess := work[i].To - work[next].From; excess > 0 && excess < 2*clockStep {
				work[i].Period = work[i].shifted(-excess)
			}
		}
		next = i
	}
	return work
}

// Duration returns the seconds that a request took, as far as its record tells.
func Duration(r record.Row) float64 {
	if total, ok := r.Num(record.TotalS); ok {
		return total
	}
	return r.Or(record.LoadS, 0) + r.Or(record.PrefillS, 0) + r.Or(record.DecodeS, 0)
}

// Start returns when a request began, on the shared clock. Its own line is printed when it ends.
func (d *Dataset) Start(r record.Row) (seconds float64, ok bool) {
	if start, ok := r.Num(record.StartS); ok {
		return start + d.Offset(r), true
	}
	end, ok := d.Time(r)
	return end - Duration(r), ok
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
		for r := range requests.All() {
			seconds := Duration(r)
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

// maxLoadChange is the ratio by which the count of running requests may change over a steady window.
const maxLoadChange = 1.25

// SteadyWindows returns the windows whose throughput belongs to their count of running requests. That count is
// of the window's end, so a window must have begun with about as many.
func (s *System) SteadyWindows() record.Rows {
	work, before := s.Work(), 0.0
	return s.Intervals.Where(func(r record.Row) bool {
		if len(work) == 0 || work[0].At != r {
			before = 0
			return false
		}
		w, running := work[0], r.Or(record.Running, 0)
		work = work[1:]
		if !r.Has(record.OutputThroughput) {
			return false
		}
		endsPause := w.Output > 2*w.Length()*r.Or(record.OutputThroughput, 0)
		steady := w.Output > 0 && !endsPause && running > 0 && before <= maxLoadChange*running && running <= maxLoadChange*before
		before = running
		return steady
	})
}
