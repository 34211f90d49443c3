package findings

import (
	"math"
	"slices"

	"tokscope/internal/doc"
	"tokscope/internal/human"
	"tokscope/internal/record"
)

// counted starts one finding for repeated records, at the first of them.
func (s *source) counted(id string, severity doc.Severity, rows record.Rows) *report {
	f := s.report(id, severity, rows.At(0))
	f.Values["count"] = float64(rows.Len())
	return f
}

// quote adds an event's own words.
func (f *report) quote(event record.Row) {
	const longest = 160
	message := []rune(event.Text(record.Message))
	if len(message) > longest {
		message = append(message[:longest], '…')
	}
	if len(message) > 0 {
		f.say("The log says: “%s”.", string(message))
	}
}

func outOfMemory(s *source) []doc.Finding {
	events := s.topics[record.TopicOutOfMemory]
	if events.Len() == 0 {
		return nil
	}
	f := s.counted("out-of-memory", doc.Problem, events)
	f.title("The engine ran out of memory")
	f.quote(events.At(0))
	if worst, needed := largest(events, record.Needed); needed > 0 {
		f.say("It asked for %s.", human.Bytes(needed))
		if limit := worst.Or(record.Limit, 0); limit > 0 {
			f.say("%s was available.", human.Bytes(limit))
		}
	}
	if events.Len() > 1 {
		f.say("%s report it, the last at line %s.", human.Plural(events.Len(), "line"), human.Count(last(events).Line()))
	}
	return f.done()
}

func crashes(s *source) []doc.Finding {
	// A crash that follows a failed allocation is that finding's.
	const nearby = 40
	memory, next := s.topics[record.TopicOutOfMemory], 0
	events := s.topics[record.TopicCrash].Where(func(e record.Row) bool {
		for next < memory.Len() && memory.At(next).Line() < e.Line()-nearby {
			next++
		}
		return next == memory.Len() || memory.At(next).Line() > e.Line()+nearby
	})
	if events.Len() == 0 {
		return nil
	}
	f := s.counted("crash", doc.Problem, events)
	f.title("The engine stopped unexpectedly")
	f.quote(events.At(0))
	if events.Len() > 1 {
		f.say("%s report a crash, the last at line %s.", human.Plural(events.Len(), "line"), human.Count(last(events).Line()))
	}
	return f.done()
}

func memoryTight(s *source) []doc.Finding {
	events := s.topics[record.TopicMemoryTight]
	if events.Len() == 0 {
		return nil
	}
	f := s.counted("memory-tight", doc.Warning, events)
	f.title("The model barely fits in memory")
	f.quote(events.At(0))
	return f.done()
}

func slowPath(s *source) []doc.Finding {
	events := s.topics[record.TopicSlowPath]
	if events.Len() == 0 {
		return nil
	}
	f := s.counted("slow-path", doc.Note, events)
	f.title("The engine ran without one of its fast paths")
	f.quote(events.At(0))
	if events.Len() > 1 {
		f.say("It says so %s.", times(events.Len()))
	}
	return f.done()
}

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
			f.say("The largest cut was %s, at line %s.", human.Count(most), human.Count(worst.Line()))
		}
	} else {
		f.title("%s cut short by the context limit", were(events.Len(), "request"))
		f.say("Either the reply stopped early or a part of the prompt was dropped.")
	}
	if _, limit := largest(events, record.Limit); limit > 0 {
		f.say("The limit was %s tokens.", human.Count(limit))
	}
	return f.done()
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

func failed(s *source) []doc.Finding {
	requests := except(s.failed, s.requestsWith(record.TopicContextOverflow, record.TopicOutOfMemory))
	// A load test's count and its list of requests are the same failures.
	worst, _ := largest(s.summaries, record.FailedRuns)
	inSummaries := int(s.summaries.Sum(record.FailedRuns))
	var f *report
	switch {
	case inSummaries > 0 && inSummaries >= requests.Len():
		f = s.report("failed", doc.Warning, worst)
		f.Values["count"] = float64(inSummaries)
		f.say("The speeds and latencies cover only the requests that succeeded, so they flatter the server.")
	case s.summaries.Sum(record.Runs) >= float64(s.completed.Len()+s.failed.Len()):
		return nil // the source counts them all as successful, as it does an empty reply
	case requests.Len() > 0:
		f = s.counted("failed", doc.Warning, requests)
		f.say("%s completed. Only those count towards the speeds.", human.Plural(s.completed.Len(), "request"))
	default:
		return nil
	}
	f.title("%s failed", human.Plural(f.Values["count"], "request"))
	return f.done()
}

func cancelled(s *source) []doc.Finding {
	// A server logs a cancel for a request that it refused, too.
	refused := s.requestsWith(record.TopicContextOverflow)
	rows := oncePerRequest(except(s.topics[record.TopicCancelled], refused))
	if s.cancelled.Len() >= rows.Len() {
		rows = s.cancelled
	}
	if rows.Len() == 0 {
		return nil
	}
	f := s.counted("cancelled", doc.Note, rows)
	f.title("%s cancelled by the client", were(rows.Len(), "request"))
	f.say("The client left before the reply was complete.")
	var lives []float64
	for r := range s.cancelled.All() {
		if life := lifetime(r); life > 0 {
			lives, f.CostS = append(lives, life), f.CostS+life
		}
	}
	if f.CostS >= 1 {
		f.say("The server had worked for %s by then.", human.Seconds(f.CostS))
	}
	if delay, n := commonDelay(lives); n >= 3 && 2*n >= len(lives) {
		f.Severity, f.Advice = doc.Warning, adviceFor("timeout", s.engineOf(rows.At(0)))
		f.say("%s of them ended %s after they began, as a timeout would end them.", human.Count(n), human.Seconds(delay))
	}
	return f.done()
}

// lifetime is how long a request ran, or 0.
func lifetime(r record.Row) float64 {
	if total, ok := r.Num(record.TotalS); ok {
		return total
	}
	end, hasEnd := r.Num(record.TimeS)
	if start, ok := r.Num(record.StartS); ok && hasEnd {
		return max(end-start, 0)
	}
	return 0
}

// commonDelay returns the duration that most of the given ones nearly share, and how many do.
func commonDelay(lives []float64) (delay float64, n int) {
	const shortest, tolerance = 10, 0.03
	slices.Sort(lives)
	lo := 0
	for hi, life := range lives {
		for lives[lo] < life*(1-tolerance) {
			lo++
		}
		if life >= shortest && hi-lo+1 > n {
			delay, n = math.Round(lives[(lo+hi)/2]), hi-lo+1
		}
	}
	return delay, n
}

func unfinished(s *source) []doc.Finding {
	if s.unfinished.Len() == 0 {
		return nil
	}
	f := s.counted("unfinished", doc.Note, s.unfinished)
	f.title("%s did not finish in this log", human.Plural(s.unfinished.Len(), "request"))
	r := s.unfinished.At(0)
	f.say("The log shows no end for %s.", nameOf(r))
	for _, topic := range []string{record.TopicOutOfMemory, record.TopicCrash} {
		for e := range s.topics[topic].All() {
			if e.Setup() == r.Setup() && e.Line() >= r.Line() {
				f.say("The engine failed at line %s.", human.Count(e.Line()))
				f.Advice = adviceFor("crash", s.engineOf(r))
				return f.done()
			}
		}
	}
	f.say("It was interrupted, or the log was cut there.")
	return f.done()
}
