package dataset

import (
	"slices"

	"tokscope/internal/model/record"
)

// identifying are the fields by which a record is known again in another copy of its log.
var identifying = []record.Field{
	record.DecodeS, record.OutputThroughput, record.PowerW, record.TotalS, record.Time, record.RequestID,
	record.OutputTokens, record.InputThroughput, record.Running, record.KVUsage, record.Series,
}

func isSameRecord(a, b record.Row) bool {
	return !slices.ContainsFunc(identifying, func(f record.Field) bool { return a.Value(f) != b.Value(f) })
}

// distinctiveRecords returns the places in s.rows of those that no other log would print alike:
// completed requests, windows with work in them, and samples, each with a clock or an id.
func (s *stream) distinctiveRecords() []int {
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
	a, b := earlier.distinctiveRecords(), later.distinctiveRecords()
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
