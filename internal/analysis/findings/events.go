package findings

import (
	"strconv"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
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
		f.say("%s report it, the last at line %s.", human.Plural(events.Len(), "line"), strconv.Itoa(last(events).Line()))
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
		f.say("%s report a crash, the last at line %s.", human.Plural(events.Len(), "line"), strconv.Itoa(last(events).Line()))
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
