package dataset

import (
	"cmp"
	"math"
	"slices"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
)

const (
	// maxJitter is the most seconds by which the lines of one log are out of order.
	maxJitter = 60
	// minFallingShare is the share of its steps that go back in a log that runs newest first.
	minFallingShare = 0.8
)

// A piece is a stretch of a stream in which the clock runs forward.
type piece struct {
	stream   *stream
	from, to float64
}

// sortByTime puts a stream in time order where it runs newest first, or joins parts in the wrong order, as `cat log*` does.
// Pieces that cover the same time with other records are different runs, and keep their order.
func (s *stream) sortByTime() {
	if s.clock.first.Form < clock.Yearless {
		return // an elapsed clock starts again with its engine, and a time of day with each day
	}
	times := s.clock.times(s.rows)
	if runsBackward(times) {
		slices.Reverse(s.positions)
		s.setPositions(s.positions)
		return
	}
	pieces := s.cutAtJumps(times)
	if len(pieces) < 2 {
		return
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(a.from, b.from) })
	for i := 1; i < len(pieces); i++ {
		if pieces[i].from < pieces[i-1].to-maxJitter && !dropOverlap(pieces[i-1].stream, pieces[i].stream) {
			return
		}
	}
	var positions []int32
	for _, p := range pieces {
		positions = append(positions, p.stream.positions...)
	}
	s.setPositions(positions)
}

func runsBackward(times Vector) bool {
	var rising, falling float64
	last := math.NaN()
	for _, t := range times {
		if t > last {
			rising++
		} else if t < last {
			falling++
		}
		if t >= lowest {
			last = t
		}
	}
	return falling > 1 && falling >= minFallingShare*(rising+falling)
}

func (s *stream) cutAtJumps(times Vector) []piece {
	var pieces []piece
	var starts []int
	for i, t := range times {
		switch last := len(pieces) - 1; {
		case !times.Has(i):
		case last < 0:
			pieces = append(pieces, piece{from: t, to: t})
			starts = append(starts, 0)
		case t < pieces[last].to-maxJitter:
			pieces = append(pieces, piece{from: t, to: t})
			starts = append(starts, i)
		case t > pieces[last].to:
			pieces[last].to = t
		}
	}
	starts = append(starts, len(s.positions))
	for k := 0; len(pieces) > 1 && k < len(pieces); k++ {
		part := *s
		part.setPositions(s.positions[starts[k]:starts[k+1]])
		pieces[k].stream = &part
	}
	return pieces
}

// identifying are the fields by which a record is known again in another copy of its log.
var identifying = []record.Field{
	record.DecodeS, record.OutputThroughput, record.PowerW, record.TotalS, record.Time, record.RequestID,
	record.OutputTokens, record.InputThroughput, record.Running, record.KVUsage, record.Series,
}

func isSameRecord(a, b record.Row) bool {
	return !slices.ContainsFunc(identifying, func(f record.Field) bool { return a.Value(f) != b.Value(f) })
}

// landmarks returns the places in s.rows of the records that no other log would print alike:
// completed requests, windows with work in them, and samples, each with a clock or an id.
func (s *stream) landmarks() []int {
	var places []int
	for i := range s.rows.Len() {
		r := s.rows.At(i)
		isWork := r.Kind() == record.Request && r.Status() == record.OK && r.Has(record.TotalS) || r.Kind() == record.Sample ||
			r.Kind() == record.Interval && r.Or(record.OutputThroughput, 0) > 0
		if isWork && (r.Has(record.Time) || r.Has(record.RequestID)) {
			places = append(places, i)
		}
	}
	return places
}

// findOverlap looks for the end of the earlier stream in the later one. It returns how many records of
// the earlier to keep and how many of the later to skip, so that each counts once.
func findOverlap(earlier, later *stream) (keep, skip int, found bool) {
	a, b := earlier.landmarks(), later.landmarks()
	if len(a) == 0 {
		return 0, 0, false
	}
	same := func(i, j int) bool { return isSameRecord(earlier.rows.At(a[i]), later.rows.At(b[j])) }
	last := len(a) - 1
	for j := range b {
		shared := 0
		for shared <= min(last, j) && same(last-shared, j-shared) {
			shared++
		}
		// The first record of a log that was cut may lack some of its lines.
		switch {
		case shared == 0:
		case shared >= j && shared <= last:
			return a[last] + 1, b[j] + 1, true
		case shared >= last:
			return 0, 0, true // the later holds all of the earlier
		}
	}
	return 0, 0, false
}

// sharesRecords reports whether the later stream repeats the earlier one's end.
func sharesRecords(earlier, later *stream) bool {
	_, _, found := findOverlap(earlier, later)
	return found
}

// dropOverlap takes out of two neighbouring parts of a log what both hold, and reports whether there was any.
func dropOverlap(earlier, later *stream) bool {
	keep, skip, found := findOverlap(earlier, later)
	if found {
		earlier.setPositions(earlier.positions[:keep])
		later.setPositions(later.positions[skip:])
	}
	return found
}

// dropCutRequests takes out the requests whose last lines are in the later stream, which has a record of them too.
func dropCutRequests(earlier, later *stream) {
	const looked = 4096
	if later.startsEngine() {
		return
	}
	goesOn := map[string]bool{}
	for r := range later.rows.Slice(0, min(later.rows.Len(), looked)).Having(record.RequestID).All() {
		goesOn[r.Text(record.RequestID)] = true
	}
	// A block of timings names its request only in its first line.
	own, next := earlier.rows.OfKind(record.Request), later.rows.OfKind(record.Request)
	if own.Len() > 0 && next.Len() > 0 && !next.At(0).Has(record.RequestID) && len(goesOn) > 0 {
		goesOn[own.At(own.Len()-1).Text(record.RequestID)] = true
	}
	earlier.setPositions(slices.DeleteFunc(earlier.positions, func(position int32) bool {
		r := earlier.all.At(int(position))
		isCut := r.Status() == record.Unfinished || r.Kind() == record.Request && r.Status() == record.OK && !r.Has(record.TotalS)
		return isCut && goesOn[r.Text(record.RequestID)]
	}))
}
