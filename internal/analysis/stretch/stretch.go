// Package stretch says what was different about a stretch of time in a log, and finds the stretches
// that were much worse than the rest.
package stretch

import (
	"cmp"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// A Change is one way in which a stretch differs from the rest of its log.
type Change struct {
	Subject      string // "Input throughput", "Requests from 192.0.2.77"
	Inside, Rest string // as shown
	Phrase       string // for a list in a sentence: "input throughput 5.6×"
	At           record.Row
	weight       float64 // ranks it; about the logarithm of a ratio
}

const (
	// leastZ is how many standard errors a difference must make. Many are tried, and neighbouring records are alike.
	leastZ = 4
	// sampled is how many records on each side are looked at, at most.
	sampled = 20_000
)

// A class is records that can be compared with each other.
type class uint8

const (
	windows class = iota
	engineRequests
	webRequests
	lines // of any other log, whatever their level
	readings
	engineEvents
	ignored
)

func classOf(r record.Row) class {
	switch kind := r.Kind(); {
	case kind == record.Interval:
		return windows
	case kind == record.Request:
		return engineRequests
	case kind == record.Sample:
		return readings
	case kind != record.Event && kind != record.Other:
		return ignored
	case r.Has(record.HTTPStatus):
		return webRequests
	case kind == record.Event && r.Traits().Class != record.General:
		return engineEvents
	}
	return lines
}

// noun names several records of the class.
func (c class) noun() string {
	return [...]string{"windows", "requests", "requests", "lines", "readings", "notable lines"}[c]
}

// A sides is records of one class, within a stretch and outside it.
type sides struct {
	class        class
	inside, rest record.Rows
	// insideCount and restCount are those before sampling.
	insideCount, restCount int
}

// Changes returns what differs between the rows within a span and the others, the largest change first.
func Changes(data *dataset.Dataset, rows record.Rows, span view.Span) []Change {
	var changes []Change
	whole := view.Span{From: span.From, To: span.To}
	codes := make([]int32, rows.Len())
	for i := range codes {
		codes[i] = int32(classOf(rows.At(i)))
	}
	var all []sides
	for c, part := range rows.Split(codes, int(ignored)+1)[:ignored] {
		s := split(data, part, span, &whole)
		s.class = class(c)
		all = append(all, s)
	}
	for _, s := range all {
		if !data.EndToEnd() { // else the requests' lengths alone set their rate
			changes = append(changes, s.rate(span, whole)...)
		}
		if s.insideCount > 0 && s.restCount > 0 {
			changes = slices.Concat(changes, s.figures(), s.categories())
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(b.weight, a.weight) })
	return changes
}

// split sorts the rows that have a time, and widens whole to hold them.
func split(data *dataset.Dataset, rows record.Rows, span view.Span, whole *view.Span) sides {
	const outside, within, untimed = 0, 1, 2
	codes := make([]int32, rows.Len())
	endToEnd := data.EndToEnd()
	for i := range codes {
		at, timed := data.Time(rows.At(i))
		place := dataset.Period{From: at, To: at}
		if endToEnd {
			place, timed = data.Place(rows.At(i))
		}
		switch {
		case !timed:
			codes[i] = untimed
			continue
		case place.To >= span.From && place.From <= span.To:
			codes[i] = within
		}
		whole.From, whole.To = min(whole.From, place.From), max(whole.To, place.To)
	}
	parts := rows.Split(codes, untimed+1)
	return sides{
		inside: dataset.Sample(parts[within], sampled), rest: dataset.Sample(parts[outside], sampled),
		insideCount: parts[within].Len(), restCount: parts[outside].Len(),
	}
}
