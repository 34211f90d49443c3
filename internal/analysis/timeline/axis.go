package timeline

import (
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// A scale is what places records on the axis.
type scale int

const (
	byClock   scale = iota
	endToEnd        // requests with no clock follow one another
	restarted       // so do those whose clock is set back, but a zoom cannot select them
	inOrder         // windows or samples with no clock are one apart
)

// chooseScale places the records by the best means that any log has, and drops those that lack it. It reports whether any are left.
func (b *builder) chooseScale() bool {
	onClock := make([]bool, len(b.systems))
	hasClock := func(rows record.Rows) bool { return rows.Len() > 0 && b.data.SampleTimes(rows).Has(rows.Len()-1) }
	b.scale = inOrder
	for i, s := range b.systems {
		onClock[i] = b.placeOnClock(s)
		if onClock[i] || hasClock(s.windows) || hasClock(s.samples) || s.lines.Len() > 0 {
			b.scale = byClock
		} else if len(s.requests) > 0 {
			b.scale = min(b.scale, restarted)
		}
	}
	if b.scale == restarted && b.data.EndToEnd() {
		b.scale = endToEnd
	}
	for i, s := range b.systems {
		if b.scale == endToEnd || b.scale == restarted {
			b.placeEndToEnd(s.requests)
			s.windows, s.samples = record.Rows{}, record.Rows{}
		} else if !onClock[i] {
			s.requests = nil
		}
	}
	b.systems = slices.DeleteFunc(b.systems, func(s *system) bool { return s.size() == 0 })
	return len(b.systems) > 0
}

// times places the windows of one engine, or the samples of one device.
func (b *builder) times(rows record.Rows) dataset.Vector {
	if b.scale != inOrder {
		return b.data.SampleTimes(rows)
	}
	places := make(dataset.Vector, rows.Len())
	for i := range places {
		places[i] = float64(i + 1)
	}
	return places
}

// findRange sets the ends of the axis, and reports whether there is enough to draw. A server's idle
// windows before and after its work are left off.
func (b *builder) findRange() bool {
	b.from, b.to = math.Inf(1), math.Inf(-1)
	cover := func(times ...float64) {
		for _, t := range times {
			if t < b.from {
				b.from = t
			}
			if t > b.to {
				b.to = t
			}
		}
	}
	records := 0
	for _, s := range b.systems {
		records += s.size()
		for i := range s.requests {
			cover(s.requests[i].start, s.requests[i].end())
		}
		for _, part := range s.parts(s.windows) {
			for i, t := range b.times(part.rows) {
				if isWorking(part.rows.At(i)) {
					cover(t)
				}
			}
		}
		for _, part := range s.parts(s.samples) {
			cover(b.times(part.rows)...)
		}
		cover(b.data.Times(s.lines)...)
	}
	if zoom := b.data.View.Time; zoom != nil && b.scale <= endToEnd {
		b.from, b.to = zoom.From, zoom.To
		return records > 0 && b.to > b.from
	}
	return records >= fewestRecords && b.to > b.from && b.to-b.from < longestAxis
}

func isWorking(window record.Row) bool {
	return window.Or(record.OutputThroughput, 0)+window.Or(record.InputThroughput, 0)+window.Or(record.Running, 0)+window.Or(record.Waiting, 0) > 0
}

// binWidth returns the seconds in a bin.
func (b *builder) binWidth() float64 { return (b.to - b.from) / bins }

// binOf returns the bin of a time, and false for one off the axis.
func (b *builder) binOf(t float64) (int, bool) {
	if !(t >= b.from && t <= b.to) {
		return 0, false
	}
	return min(int((t-b.from)/b.binWidth()), bins-1), true
}

func (b *builder) binStart(bin int) float64 { return b.from + float64(bin)*b.binWidth() }

// axis shows the log's own clock where all the logs share one, and else the time elapsed.
func (b *builder) axis() doc.Axis {
	a := doc.Axis{Title: "time since start", Unit: record.Seconds, Min: b.from, Max: b.to}
	switch b.scale {
	case endToEnd, restarted:
		a.Title, a.Elapsed = "time taken by the requests so far", b.scale == endToEnd
		return a
	case inOrder:
		a.Title, a.Unit = "readings, in order", record.Count
		return a
	case byClock:
		a.Elapsed = true
	}
	var origins []float64
	for _, s := range b.systems {
		if s.of.IsMeter() && len(origins) > 0 {
			continue // it has been moved to the clock of the log that it meters
		}
		origin, ok := b.origin(s)
		if !ok {
			return a
		}
		origins = append(origins, origin)
	}
	if slices.Max(origins)-slices.Min(origins) > sameClock {
		a.Title = "time since each log began"
		return a
	}
	a.Title, a.Origin = "time, as the log prints it", &origins[0]
	return a
}

// origin returns the printed time at which a system's shared clock reads zero.
func (b *builder) origin(s *system) (float64, bool) {
	for r := range s.rows.All() {
		if origin, ok := b.data.Origin(r); ok {
			return origin, true
		}
	}
	return 0, false
}
