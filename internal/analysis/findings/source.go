package findings

import (
	"slices"
	"sort"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/record"
)

// A source is one system, with what several rules need to know about it.
type source struct {
	*dataset.System
	dataset   *dataset.Dataset
	series    []series
	slowdowns slowdowns
	faultLogs []*faultLog
	failures  []*failure // of each of faultLogs in turn
}

func newSource(d *dataset.Dataset, system *dataset.System) *source {
	s := &source{System: system, dataset: d}
	s.series = s.findSeries()
	s.slowdowns = s.findSlowdowns()
	for _, t := range s.Tables {
		if faults := slices.Concat(s.Faults(t), s.closingError(t)); len(faults) > 0 {
			log := newFaultLog(system, t, faults)
			s.faultLogs, s.failures = append(s.faultLogs, log), append(s.failures, log.failures()...)
		}
	}
	return s
}

// lastPart is the source in which the system's log ends, or goes on.
func (s *source) lastPart() *record.Table { return s.Tables[len(s.Tables)-1] }

// isTraffic reports whether the requests follow no plan.
func (s *source) isTraffic() bool { return s.Requests().Design().Traffic }

// time returns a record's time on the shared clock, or 0.
func (s *source) time(r record.Row) float64 {
	seconds, ok := s.Time(r)
	if !ok {
		return 0
	}
	return seconds
}

// span is the time from the first record to the last.
func (s *source) span(rows record.Rows) float64 { return max(s.time(last(rows))-s.time(rows.At(0)), 0) }

// after returns those of some rows, in the system's order, that follow r.
func (s *source) after(rows record.Rows, r record.Row) record.Rows {
	position := s.Position(r)
	from := sort.Search(rows.Len(), func(i int) bool { return s.Position(rows.At(i)) > position })
	return rows.Slice(from, rows.Len())
}

// stretches returns the longest runs of neighbouring records that all hold a condition.
func stretches(rows record.Rows, holds func(record.Row) bool) []record.Rows {
	var all []record.Rows
	start := 0
	for end := range rows.Len() + 1 {
		if end < rows.Len() && holds(rows.At(end)) {
			continue
		}
		if end > start {
			all = append(all, rows.Slice(start, end))
		}
		start = end + 1
	}
	return all
}

// A requestKey names a request within a source.
type requestKey struct {
	setup *record.Setup
	id    string
}

func keyOf(r record.Row) requestKey { return requestKey{r.Setup(), r.Text(record.RequestID)} }

// requestsWith returns the requests that have an event on one of the topics.
func (s *source) requestsWith(topics ...string) map[requestKey]bool {
	keys := map[requestKey]bool{}
	for _, topic := range topics {
		for e := range s.Topic(topic).All() {
			if key := keyOf(e); key.id != "" {
				keys[key] = true
			}
		}
	}
	return keys
}

// except leaves out the records of some requests.
func except(rows record.Rows, requests map[requestKey]bool) record.Rows {
	if len(requests) == 0 {
		return rows
	}
	return rows.Where(func(r record.Row) bool { return !requests[keyOf(r)] })
}

// oncePerRequest keeps the first event of each request, and those that belong to none.
func oncePerRequest(events record.Rows) record.Rows {
	seen := map[requestKey]bool{}
	return events.Where(func(e record.Row) bool {
		key := keyOf(e)
		first := key.id == "" || !seen[key]
		seen[key] = true
		return first
	})
}

func last(rows record.Rows) record.Row { return rows.At(rows.Len() - 1) }

// largest is dataset.Peak for a field that is above zero wherever it tells anything.
func largest(rows record.Rows, f record.Field) (record.Row, float64) {
	at, most, _ := dataset.Peak(rows, f)
	return at, max(most, 0)
}
