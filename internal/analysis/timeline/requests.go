package timeline

import (
	"math"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/trace"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// mostExact is the most requests of one system that are drawn one by one.
const mostExact = 300

// A phase is a part of a request's time.
type phase struct {
	name   string
	field  record.Field
	colour int
	pale   bool
}

// phases are in the order that a request goes through them. The last is what the others leave of its total.
var phases = [...]phase{
	{"queued", record.QueueS, 3, true},
	{"load", record.LoadS, 2, false},
	{"prefill", record.PrefillS, 1, false},
	{"decode", record.DecodeS, 0, false},
	{"other", record.TotalS, 4, true},
}

const prefillPhase, decodePhase, otherPhase = 2, 3, 4

// A request is one record, placed on the axis.
type request struct {
	row      record.Row
	position int // in its system's requestRows
	start    float64
	seconds  [len(phases)]float64
	steps    []trace.Step // of its decode
}

// startOf returns when a phase of r began.
func (r *request) startOf(phase int) float64 {
	at := r.start
	for _, seconds := range r.seconds[:phase] {
		at += seconds
	}
	return at
}

func (r *request) end() float64 { return r.startOf(len(phases)) }

// readRequests finds the requests that took a known time. They are not yet placed.
func (s *system) readRequests() {
	s.requestRows = s.rows.OfKind(record.Request)
	steps := map[record.Row][]trace.Step{}
	if s.requestRows.Len() <= mostExact {
		for _, t := range trace.Join(s.rows) {
			steps[t.Request] = t.AppendDecodeSteps(nil)
		}
	}
	var printed [len(phases)]dataset.Vector
	for i, p := range phases {
		printed[i] = dataset.VectorOf(s.requestRows, p.field)
	}
	s.requests = make([]request, 0, s.requestRows.Len())
	for position := range s.requestRows.Len() {
		r := request{row: s.requestRows.At(position), position: position}
		r.steps = steps[r.row]
		for i, seconds := range printed[:otherPhase] {
			if seconds != nil && seconds[position] > 0 {
				r.seconds[i] = seconds[position]
			}
		}
		for _, step := range r.steps {
			if !printed[decodePhase].Has(position) {
				r.seconds[decodePhase] += step.Seconds
			}
		}
		const rounding = 1.005
		known := r.end()
		if total := printed[otherPhase].Or(position, 0); total > known*rounding {
			r.seconds[otherPhase] = total - known
		}
		if known+r.seconds[otherPhase] > 0 {
			s.requests = append(s.requests, r)
		}
	}
}

// placeEndToEnd keeps the places that the requests have in the whole log, where the dataset gives them one.
func (b *builder) placeEndToEnd(requests []request) {
	at := 0.0
	for i := range requests {
		if place, ok := b.data.Place(requests[i].row); ok && b.scale == endToEnd {
			at = place.From
		}
		requests[i].start = at
		at = requests[i].end()
	}
}

// placeOnClock reports whether most of a system's requests have a time, on a clock that no restart sets back. If so, it drops the others.
func (b *builder) placeOnClock(s *system) bool {
	const leastTimed = 0.8
	var last *request
	timed := 0
	for i := range s.requests {
		r := &s.requests[i]
		var ok bool
		if r.start, ok = b.data.Start(r.row); !ok {
			r.start = math.NaN()
			continue
		}
		if last != nil && r.start < last.start && r.row.Setup() != last.row.Setup() && r.row.Clock().Form == clock.None {
			return false
		}
		last = r
		timed++
	}
	if timed == 0 || float64(timed) < leastTimed*float64(len(s.requests)) {
		return false
	}
	if timed < len(s.requests) {
		s.requests = slices.DeleteFunc(s.requests, func(r request) bool { return math.IsNaN(r.start) })
	}
	return true
}

// describe is a request's tooltip.
func (r *request) describe() string {
	name := "Request"
	if id := r.row.Text(record.RequestID); id != "" {
		name += " " + dataset.Clip(id)
	}
	lines := []string{name + " · " + human.Seconds(r.end()-r.start)}
	if status := r.row.Status(); status != record.OK {
		lines[0] += " · " + status.String()
	}
	var counts []string
	for _, part := range tokenParts {
		if n, ok := r.row.Num(part.field); ok {
			counts = append(counts, human.Count(n)+" "+part.word)
		}
	}
	if len(counts) > 0 {
		lines = append(lines, strings.Join(counts, " · "))
	}
	if tps, ok := r.row.Num(record.DecodeTPS); ok {
		lines = append(lines, "decode at "+human.In(record.TokensPerSecond, tps))
	}
	return strings.Join(lines, "\n")
}

// tokenParts are stacked from the bottom, in the colours of the phases that make them.
var tokenParts = [...]struct {
	field record.Field
	word  string
	phase phase
}{
	{record.CachedTokens, "cached", phase{name: "cached", colour: 7, pale: true}},
	{record.PromptTokens, "computed", phases[prefillPhase]},
	{record.OutputTokens, "generated", phases[decodePhase]},
}

func (p phase) series() doc.Series {
	return doc.Series{Name: p.name, Shape: doc.Blocks, Colour: p.colour, Pale: p.pale}
}
