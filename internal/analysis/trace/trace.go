// Package trace joins requests with their progress points, so that findings and charts
// can follow the speed inside one request.
package trace

import (
	"slices"

	"tokscope/internal/model/record"
)

// A Trace is one request's progress points, in line order.
type Trace struct {
	ID string
	// Request is the request's own record. A filter may have left it out; see HasRequest.
	Request         record.Row
	Prefill, Decode record.Rows
}

// HasRequest reports whether Request is set.
func (t Trace) HasRequest() bool { return t.Request != record.Row{} }

// An identity tells requests apart: ids start again with each source and each start of a server.
type identity struct {
	table *record.Table
	setup *record.Setup
	id    string
}

func identify(r record.Row) identity {
	return identity{r.Table(), r.Setup(), r.Value(record.RequestID).String()}
}

// Join returns a Trace for each request that has progress points, in order of their first points.
func Join(rows record.Rows) []Trace { return join(rows, identify) }

// JoinParts is Join for the parts of one log, in which a request may begin in one part and end in the next.
func JoinParts(rows record.Rows, setupOf func(record.Row) *record.Setup) []Trace {
	return join(rows, func(r record.Row) identity { return identity{setup: setupOf(r), id: r.Text(record.RequestID)} })
}

func join(rows record.Rows, identify func(record.Row) identity) []Trace {
	points, requests := rows.AtMost(record.Progress), rows.AtMost(record.Request)
	if !rows.MayHave(record.Phase) || points == 0 {
		return nil
	}
	j := joiner{identify: identify, traces: make([]Trace, 0, min(points, requests, rows.Len())), open: map[identity]int{}, early: map[identity]record.Row{}}
	parts := make([]int32, rows.Len())
	const window = 4096 // records, which bounds the memory that their phases take
	for from := 0; from < len(parts); from += window {
		j.assign(rows.Slice(from, min(from+window, len(parts))), parts[from:])
	}
	split := rows.Split(parts, 2*len(j.traces)+1)
	for i := range j.traces {
		j.traces[i].Prefill, j.traces[i].Decode = split[2*i+1], split[2*i+2]
	}
	return j.traces
}

type joiner struct {
	identify func(record.Row) identity
	traces   []Trace
	open     map[identity]int // traces that may get more points
	// early holds requests that never printed final figures, whose record may lie at their first line.
	early map[identity]record.Row

	// The last point's trace is open too, and kept out of the map: a server with one slot never needs that.
	last      identity
	lastTrace int
}

// assign gives each record its part. Part 0 takes what is no progress point; trace i has parts 2i+1 and 2i+2.
func (j *joiner) assign(rows record.Rows, parts []int32) {
	phases, phaseNames := rows.Codes(record.Phase.Name())
	decode := int32(slices.Index(phaseNames, record.Str(record.Decode)))
	for i := range phases {
		r := rows.At(i)
		switch r.Kind() {
		case record.Request:
			j.addRequest(j.identify(r), r)
		case record.Progress:
			if id := j.identify(r); id != j.last {
				j.turnTo(id)
			}
			parts[i] = int32(2*j.lastTrace + 1)
			if phases[i] == decode {
				parts[i]++
			}
		default:
		}
	}
}

func (j *joiner) addRequest(id identity, r record.Row) {
	i, isOpen := j.lastTrace, true
	if id != j.last {
		i, isOpen = j.open[id]
	}
	switch {
	case isOpen && !j.traces[i].HasRequest():
		j.traces[i].Request = r
		if r.Status() == record.OK {
			j.close(id)
		}
	case r.Status() != record.OK:
		j.close(id)
		j.early[id] = r
	}
}

func (j *joiner) close(id identity) {
	if id == j.last {
		j.last = identity{}
	}
	if len(j.open) > 0 {
		delete(j.open, id)
	}
}

// turnTo makes the request's trace the last one, and starts it if it is not open.
func (j *joiner) turnTo(id identity) {
	if j.last != (identity{}) {
		j.open[j.last] = j.lastTrace
	}
	i, isOpen := j.open[id]
	if !isOpen {
		i = len(j.traces)
		j.traces = append(j.traces, Trace{ID: id.id, Request: j.early[id]})
		delete(j.early, id)
	}
	j.last, j.lastTrace = id, i
}
