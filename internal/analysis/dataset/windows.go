package dataset

import (
	"cmp"
	"math"

	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/record"
)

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
