package digest

import (
	"math"
	"slices"
	"sort"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/errorgroup"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// leastStampedShare is the share of a log's records that must have a time, for its axis to be time.
const leastStampedShare = 0.2

func (s *survey) chooseAxis() {
	s.places = dataset.Column(s.rows, record.TimeS.Name())
	stamped, tick := 0, 1.0 // no bin is finer than a clock that shows whole seconds
	for _, t := range s.places {
		if !math.IsNaN(t) {
			stamped++
		}
		if t > math.Floor(t) {
			tick = 0
		}
	}
	if stamped > 0 {
		s.from, s.to = s.places.RangeOfTimes()
		if earliest := s.rows.At(slices.Index(s.places, s.from)); earliest.Has(record.Time) {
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
	x := s.from
	for i, t := range s.places {
		if !s.timed {
			x = float64(s.rows.At(i).Line())
		} else if t >= s.from && t <= s.to {
			x = t
		}
		s.places[i] = x
	}
}

// indexOf returns the position of the last record at or before a line, or 0.
func (s *survey) indexOf(line int) int {
	return max(sort.Search(s.rows.Len(), func(i int) bool { return s.rows.At(i).Line() > line })-1, 0)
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
