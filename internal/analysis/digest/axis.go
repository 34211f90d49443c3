package digest

import (
	"iter"
	"math"

	"tokscope/internal/analysis/errorgroup"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

func (s *survey) chooseAxis() {
	stamped, tick := 0, 1.0 // no bin is finer than a clock that shows whole seconds
	if s.table.Has(record.TimeS) {
		var earliest record.Row
		for r := range s.rows.All() {
			if t, ok := r.Num(record.TimeS); ok {
				stamped++
				if stamped == 1 || t < s.from {
					s.from, earliest = t, r
				}
				if t != math.Trunc(t) {
					tick = 0
				}
				if stamped == 1 || t > s.to {
					s.to = t
				}
			}
		}
		if stamped > 0 && earliest.Has(record.Time) {
			s.start = "from " + errorgroup.When(earliest)
		}
	}
	const shortest, longest = 1e-6, 1e12
	s.timed = stamped*5 >= s.rows.Len() && s.to-s.from > shortest && max(-s.from, s.to) < longest
	if s.timed {
		s.width, s.cells = timeStep(max((s.to-s.from)/float64(min(mostBins, stamped)), tick)), make([]cell, timeCells)
		s.origin = math.Floor(s.from/s.width) * s.width
	} else {
		s.from, s.to, s.origin = 1, float64(max(s.table.Lines, 1)), 1
		s.width = math.Ceil(roundUp(s.to / mostBins))
	}
	s.bins = make([]bin, int((s.to-s.origin)/s.width)+1)
}

// roundUp returns the least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is not below v.
func roundUp(v float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(v)))
	for _, step := range [...]float64{1, 2, 5} {
		if step*power >= v {
			return step * power
		}
	}
	return 10 * power
}

// timeStep is roundUp for seconds.
func timeStep(seconds float64) float64 {
	const minute, hour, day = 60, 3600, 86400
	if seconds <= 10 {
		return roundUp(seconds)
	}
	for _, step := range [...]float64{15, 30, minute, 2 * minute, 5 * minute, 10 * minute, 15 * minute, 30 * minute, hour, 2 * hour, 3 * hour, 6 * hour, 12 * hour, day} {
		if step >= seconds {
			return step
		}
	}
	return roundUp(seconds/day) * day
}

// placed yields each record with its place on the axis. One with no time has that of the last before it.
func (s *survey) placed() iter.Seq2[record.Row, float64] {
	return func(yield func(record.Row, float64) bool) {
		x := s.from
		for r := range s.rows.All() {
			x = s.placeOf(r, x)
			if !yield(r, x) {
				return
			}
		}
	}
}

func (s *survey) placeOf(r record.Row, before float64) float64 {
	if s.timed {
		return r.Or(record.TimeS, before)
	}
	return float64(r.Line())
}

// slot returns which of n equal parts of the axis holds x.
func (s *survey) slot(x float64, n int) int {
	if s.to == s.from {
		return 0
	}
	return max(0, min(n-1, int((x-s.from)/(s.to-s.from)*float64(n))))
}

func (s *survey) binOf(x float64) int {
	return max(0, min(len(s.bins)-1, int((x-s.origin)/s.width)))
}

func (s *survey) middle(bin int) float64 { return s.origin + (float64(bin)+0.5)*s.width }

func (s *survey) axis() doc.Axis {
	if s.timed {
		return doc.Axis{Title: "Time since the first line", Unit: record.Seconds, Elapsed: true}
	}
	return doc.Axis{Title: "Line", Unit: record.Count}
}
