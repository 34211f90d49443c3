package dataset

import (
	"math"
	"slices"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
)

// shareClocks puts the parts of each log on one clock, and with them the logs that ran at the same time. Sensors follow later.
func (d *Dataset) shareClocks() {
	together := func(a, b *System) bool {
		if a.IsMeter() || b.IsMeter() {
			return false
		}
		share, ok := overlapOfSystems(a, b)
		return ok && share > 0
	}
	for _, systems := range connectedByName(d.logs.systems, func(s *System) string { return s.Name }, together) {
		earliest := systems[0].clock()
		for _, s := range systems {
			if p, ok := s.periodOn(earliest); ok && p.From < earliest.from {
				earliest = s.clock()
			}
		}
		for _, s := range systems {
			s.setClock(earliest)
		}
	}
}

// setClock puts the system's sources on another source's clock. A part with no wall clock follows the part before it.
func (s *System) setClock(reference *sourceClock) {
	for i, part := range s.streams {
		shift, ok := part.clock.shiftTo(reference)
		if !ok && i > 0 {
			before := s.streams[i-1].clock
			shift = before.offset
			if part.clock.to < before.to {
				shift += before.to - part.clock.from
			}
		}
		part.clock.offset = shift
	}
}

// overlapOfSystems returns the share of the shorter system's time in which the other ran too, by their wall clocks.
func overlapOfSystems(a, b *System) (share float64, ok bool) {
	reference := a.clock()
	own, ownOK := a.periodOn(reference)
	other, otherOK := b.periodOn(reference)
	return own.overlapShare(other), ownOK && otherOK
}

// periodOn returns the time that the system's sources cover, on another source's clock.
func (s *System) periodOn(reference *sourceClock) (covered Period, ok bool) {
	covered = Period{math.Inf(1), math.Inf(-1)}
	for _, part := range s.streams {
		if shift, dated := part.clock.shiftTo(reference); dated {
			covered = Period{min(covered.From, part.clock.from+shift), max(covered.To, part.clock.to+shift)}
			ok = true
		}
	}
	return covered, ok
}

// offset returns the seconds that put r's time_s and start_s on the shared clock.
// Logs that ran at the same time share one clock, which is the earliest one's; any other log keeps its own.
func (d *Dataset) offset(r record.Row) float64 {
	c := d.logs.clocks[r.Table()]
	if c == nil {
		return 0
	}
	return c.offset + c.correction(r)
}

// Time returns r's time_s on the shared clock.
func (d *Dataset) Time(r record.Row) (seconds float64, ok bool) {
	seconds, ok = r.Num(record.TimeS)
	return seconds + d.offset(r), ok
}

// Times is Time for each of the rows.
func (d *Dataset) Times(rows record.Rows) Vector {
	times := VectorOf(rows, record.TimeS)
	shifted := slices.ContainsFunc(rows.Tables(), func(t *record.Table) bool {
		c := d.logs.clocks[t]
		return c != nil && (c.offset != 0 || c.repeatFrom > 0)
	})
	for i := 0; shifted && i < len(times); i++ {
		times[i] += d.offset(rows.At(i))
	}
	return times
}

// Origin returns the clock that r's log would have printed at zero on the shared clock, as Unix time in the log's own zone.
func (d *Dataset) Origin(r record.Row) (seconds float64, ok bool) {
	stamp := r.Clock()
	if stamp.Form == clock.None {
		return 0, false
	}
	elapsed, timed := d.Time(r)
	return float64(DateOf(stamp).UnixMicro())/1e6 - elapsed, timed
}
