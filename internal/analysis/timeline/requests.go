package timeline

import (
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
	row     record.Row
	start   float64
	seconds [len(phases)]float64
	steps   []trace.Step // of its decode
}

// startOf returns when a phase of r began.
func (r request) startOf(phase int) float64 {
	at := r.start
	for _, seconds := range r.seconds[:phase] {
		at += seconds
	}
	return at
}

func (r request) end() float64 { return r.startOf(len(phases)) }

// requestsOf returns the requests that took a known time, not yet placed.
func requestsOf(rows record.Rows) []request {
	all := rows.OfKind(record.Request)
	steps := map[record.Row][]trace.Step{}
	if all.Len() <= mostExact {
		for _, t := range trace.Join(rows) {
			steps[t.Request] = t.AppendDecodeSteps(nil)
		}
	}
	requests := make([]request, 0, all.Len())
	for row := range all.All() {
		r := request{row: row, steps: steps[row]}
		for i, p := range phases[:otherPhase] {
			r.seconds[i] = max(row.Or(p.field, 0), 0)
		}
		if !row.Has(record.DecodeS) {
			for _, step := range r.steps {
				r.seconds[decodePhase] += step.Seconds
			}
		}
		const rounding = 1.005
		if total := dataset.Duration(row); total > r.end()*rounding {
			r.seconds[otherPhase] = total - r.end()
		}
		if r.end() > 0 {
			requests = append(requests, r)
		}
	}
	return requests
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

// placeOnClock reports whether most of a system's requests have a time, on a clock that no restart sets back.
func (b *builder) placeOnClock(s *system) bool {
	const leastTimed = 0.8
	var timed []request
	for _, r := range s.requests {
		var ok bool
		if r.start, ok = b.data.Start(r.row); !ok {
			continue
		}
		if n := len(timed); n > 0 && r.row.Setup() != timed[n-1].row.Setup() && r.start < timed[n-1].start && r.row.Clock().Form == clock.None {
			return false
		}
		timed = append(timed, r)
	}
	if len(timed) == 0 || float64(len(timed)) < leastTimed*float64(len(s.requests)) {
		return false
	}
	s.requests = timed
	return true
}

// describe is a request's tooltip.
func (r request) describe() string {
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
