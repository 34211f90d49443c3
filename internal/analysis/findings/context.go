package findings

import (
	"math"
	"sort"
	"strconv"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

func contextOverflow(s *source) []doc.Finding {
	events := oncePerRequest(s.topics[record.TopicContextOverflow])
	if events.Len() == 0 {
		return nil
	}
	f := s.counted("context-overflow", doc.Problem, events)
	f.title("%s refused as too long for the context", were(events.Len(), "request"))
	worst, needed := largest(events, record.Needed)
	switch {
	case needed == 0 || !worst.Has(record.Limit):
		f.quote(events.At(0))
	case events.Len() == 1:
		f.say("It had %s tokens, and the limit is %s.", human.Count(needed), human.Count(worst.Or(record.Limit, 0)))
	default:
		f.say("The longest had %s tokens, and the limit is %s.", human.Count(needed), human.Count(worst.Or(record.Limit, 0)))
	}
	return f.done()
}

func contextShift(s *source) []doc.Finding {
	events := s.topics[record.TopicContextShift]
	if events.Len() == 0 {
		return nil
	}
	f := s.counted("context-shift", doc.Warning, events)
	f.title("The context filled up %s, and old tokens were dropped", times(events.Len()))
	if lost := events.Sum(record.LostTokens); lost > 0 {
		f.Values["tokens"] = lost
		f.say("%s tokens were dropped in all.", human.Count(lost))
	}
	f.say("The model went on without that part of the text.")
	return f.done()
}

func truncated(s *source) []doc.Finding {
	// A server also marks a request as truncated when its context was shifted.
	shifted := s.requestsWith(record.TopicContextShift)
	events := oncePerRequest(s.topics[record.TopicTruncated].Where(func(e record.Row) bool {
		return e.Has(record.LostTokens) || !shifted[keyOf(e)]
	}))
	if events.Len() == 0 {
		return nil
	}
	f := s.counted("truncated", doc.Warning, events)
	if worst, most := largest(events, record.LostTokens); most > 0 {
		lost := events.Sum(record.LostTokens)
		f.Values["tokens"] = lost
		f.title("%s cut to fit the context", were(events.Len(), "prompt"))
		f.say("The model never saw %s of that text.", human.Plural(lost, "token"))
		if events.Len() > 1 {
			f.say("The largest cut was %s, at line %s.", human.Count(most), strconv.Itoa(worst.Line()))
		}
	} else {
		f.title("%s cut short by the context limit", were(events.Len(), "request"))
		if s.filledByReply(events.At(0)) {
			f.say("The reply to %s stopped when the context was full.", nameOf(events.At(0)))
		} else {
			f.say("Either the reply stopped early or a part of the prompt was dropped.")
		}
	}
	if _, limit := largest(events, record.Limit); limit > 0 {
		f.say("The limit was %s tokens.", human.Count(limit))
	}
	return f.done()
}

// filledByReply reports whether the prompt and the reply of an event's request add up to its limit.
func (s *source) filledByReply(event record.Row) bool {
	const nearby, slack = 50, 2
	next := sort.Search(s.completed.Len(), func(i int) bool { return s.completed.At(i).Line() > event.Line() })
	for r := range s.completed.Slice(max(next-nearby, 0), min(next+nearby, s.completed.Len())).All() {
		if keyOf(r) == keyOf(event) && r.Or(record.OutputTokens, 0) > slack {
			return math.Abs(promptDepth(r)+r.Or(record.OutputTokens, 0)-event.Or(record.Limit, 0)) <= slack
		}
	}
	return false
}

func contextReduced(s *source) []doc.Finding {
	events := s.topics[record.TopicContextReduced]
	if events.Len() == 0 {
		return nil
	}
	f := s.counted("context-reduced", doc.Note, events)
	f.title("The engine reduced the context")
	if e := events.At(0); e.Has(record.Limit) && e.Has(record.Needed) {
		f.say("It uses %s tokens in place of %s.", human.Count(e.Or(record.Limit, 0)), human.Count(e.Or(record.Needed, 0)))
	} else {
		f.quote(e)
	}
	return f.done()
}
