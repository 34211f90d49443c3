package digest

import (
	"iter"
	"math"

	"tokscope/internal/analysis/errorgroup"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// leastStampedShare is the share of a log's records that must have a time, for its axis to be time.
const leastStampedShare = 0.2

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
	s.timed = float64(stamped)/float64(s.rows.Len()) >= leastStampedShare && s.to-s.from > shortest && max(-s.from, s.to) < longest
	if s.timed {
		s.width, s.cells = human.RoundTimeStep(max((s.to-s.from)/float64(min(mostBins, stamped)), tick)), make([]cell, timeCells)
		s.origin = math.Floor(s.from/s.width) * s.width
	} else {
		s.from, s.to, s.origin = 1, float64(max(s.table.Lines, 1)), 1
		s.width = math.Ceil(human.RoundStep(s.to / mostBins))
	}
	s.bins = make([]bin, int((s.to-s.origin)/s.width)+1)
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
