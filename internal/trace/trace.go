// Package trace joins requests with their progress points, so that findings and charts
// can follow the speed inside one request.
package trace

import "tokscope/internal/record"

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
	return identity{r.Table(), r.Setup(), r.Text(record.RequestID)}
}

// Join returns a Trace for each request that has progress points, in order of their first points.
func Join(rows record.Rows) []Trace {
	if !rows.MayHave(record.Phase) || !anyProgress(rows) {
		return nil
	}
	j := joiner{open: map[identity]int{}, early: map[identity]record.Row{}}
	// Part 0 takes what is no progress point; trace i has parts 2i+1 and 2i+2.
	parts := make([]int32, rows.Len())
	for i := range parts {
		switch r := rows.At(i); r.Kind() {
		case record.Request:
			j.addRequest(r)
		case record.Progress:
			parts[i] = int32(2*j.traceOf(r) + 1)
			if r.Text(record.Phase) == record.Decode {
				parts[i]++
			}
		default:
		}
	}
	points := rows.Split(parts, 2*len(j.traces)+1)
	for i := range j.traces {
		j.traces[i].Prefill, j.traces[i].Decode = points[2*i+1], points[2*i+2]
	}
	return j.traces
}

func anyProgress(rows record.Rows) bool {
	for _, t := range rows.Tables() {
		if t.Count(record.Progress) > 0 {
			return true
		}
	}
	return false
}

type joiner struct {
	traces []Trace
	open   map[identity]int // traces that may get more points
	// early holds requests that never printed final figures, whose record may lie at their first line.
	early map[identity]record.Row

	// The last point's request, which spares most look-ups.
	last      identity
	lastTrace int
}

func (j *joiner) addRequest(r record.Row) {
	if len(j.open) == 0 && r.Status() == record.OK {
		return
	}
	id := identify(r)
	i, isOpen := j.open[id]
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
	delete(j.open, id)
	j.last = identity{}
}

func (j *joiner) traceOf(point record.Row) int {
	id := identify(point)
	if id == j.last {
		return j.lastTrace
	}
	i, isOpen := j.open[id]
	if !isOpen {
		i = len(j.traces)
		j.traces = append(j.traces, Trace{ID: id.id, Request: j.early[id]})
		j.open[id] = i
		delete(j.early, id)
	}
	j.last, j.lastTrace = id, i
	return i
}
