// Package slowest says why each request took as long as it did, judged against what is usual in its log.
package slowest

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// A Ranking is the shown requests that have a duration, the slowest first. Each is explained when asked for.
type Ranking struct {
	data    *dataset.Dataset
	entries []entry
	opened  string
}

// An entry is a request's place among those of its server.
type entry struct {
	server  *server
	index   int32
	seconds float64
}

func (e entry) row() record.Row { return e.server.requests.At(int(e.index)) }

// A server is one system's requests in order, with what is needed to judge them.
type server struct {
	system   *dataset.System
	requests record.Rows
	drops    []doc.Finding
	usuals   map[*record.Setup]*usual
	byKey    map[string]*usual
}

// Rank orders the shown requests. findings are those of the whole log, and opened is the value of RequestInput.
func Rank(data *dataset.Dataset, findings []doc.Finding, opened string) Ranking {
	drops := slices.DeleteFunc(slices.Clone(findings), func(f doc.Finding) bool { return f.ID != doc.IDDecodeDrop && f.ID != doc.IDPrefillDrop })
	shown := map[record.Row]bool{}
	if data.Filtered() {
		for r := range data.Matched.OfKind(record.Request).All() {
			shown[r] = true
		}
	}
	var entries []entry
	var keys []float64
	for _, system := range data.Systems() {
		s := &server{system: system, requests: system.Rows.OfKind(record.Request), drops: drops}
		for i, seconds := range durations(s.requests) {
			if r := s.requests.At(i); seconds > 0 && r.Role() == record.Measured && (!data.Filtered() || shown[r]) {
				entries = append(entries, entry{s, int32(i), seconds})
				keys = append(keys, -seconds)
			}
		}
	}
	ranking := Ranking{data: data, opened: opened, entries: make([]entry, len(entries))}
	for place, i := range stats.Order(keys) {
		ranking.entries[place] = entries[i]
	}
	return ranking
}

// durations returns each request's total time, else the sum of the phases that it has.
func durations(requests record.Rows) []float64 {
	totals := dataset.VectorOf(requests, record.TotalS)
	seconds := make([]float64, requests.Len())
	for i := range seconds {
		if totals.Has(i) {
			seconds[i] = totals[i]
		} else {
			seconds[i] = phasesOf(requests.At(i)).total()
		}
	}
	return seconds
}

// Len returns the number of requests.
func (rk Ranking) Len() int { return len(rk.entries) }

// At explains the request in a place, from 0 for the slowest.
func (rk Ranking) At(place int) Explanation {
	e := rk.entries[place]
	return e.server.explain(int(e.index), e.seconds)
}
