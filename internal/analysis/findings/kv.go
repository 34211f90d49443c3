package findings

import (
	"fmt"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// fullKV is the usage from which a KV cache has no room for another request.
const fullKV = 0.95

// highestMemoryFraction is the share of a GPU past which an engine usually runs out of memory.
const highestMemoryFraction = 0.95

var largerKVCache = []advice.Tip{
	advice.Say("Make the KV cache larger, or run fewer or shorter requests at once."),
	advice.Say("Raise {}.", advice.Raise(advice.Context)).For(record.EngineLlamaCpp, record.EngineOllama),
	advice.Say("If the GPU has memory to spare, raise {}.", advice.Raise(advice.MemoryFraction).UpTo(highestMemoryFraction)),
	advice.Say("{} doubles what it holds.", advice.Enable(advice.KVCacheType)).For(record.EngineVLLM, record.EngineSGLang),
	advice.Say("A lower {} avoids evictions.", advice.Lower(advice.Parallel)),
}

func init() {
	register(rule{
		id: doc.IDKVFull, section: setupRules, check: kvFull, label: "KV cache full", mark: "KV cache full", advice: largerKVCache,
		manual: manual{
			sentence: "Requests waited or were evicted for lack of KV cache.",
			example:  "The KV cache ran out of room.",
			thresholds: []string{
				fmt.Sprintf("The engine says so, or it is %v full while requests wait. A problem from %v windows.",
					human.WholePercent(fullKV), lastingWindows),
			},
		},
	})
}

func kvFull(s *source) []doc.Finding {
	if events := s.Topic(record.TopicStatePoolFull); events.Len() > 0 {
		return s.statePoolFull(events)
	}
	events := s.Topic(record.TopicKVFull)
	full := s.Intervals.Having(record.KVUsage).Where(func(r record.Row) bool { return r.Or(record.KVUsage, 0) >= fullKV })
	blocked := full.Where(isQueued)
	var f *report
	switch {
	case events.Len() > 0:
		f = s.reportAll(doc.IDKVFull, doc.Warning, events)
		f.say("The engine found no room for its work %s, starting%s.", times(events.Len()), s.at(events.At(0)))
		if u := f.target.Setup; u != nil && u.KVTokens > 0 {
			f.say("The cache holds %s tokens for all requests together.", human.Count(u.KVTokens))
		}
	case blocked.Len() > 0:
		f = s.reportAll(doc.IDKVFull, doc.Warning, full)
	default:
		return nil
	}
	f.title("The KV cache ran out of room")
	if blocked.Len() == 0 {
		return f.done()
	}
	_, peak := largest(full, record.KVUsage)
	longest, queue := largest(blocked, record.Waiting)
	f.title("The KV cache ran out of room, and up to %s waited", human.Plural(queue, "request"))
	f.say("Usage was %s or more in %s of %s, and reached %s. Requests were waiting in %s of those.", human.WholePercent(fullKV),
		human.Count(full.Len()), human.Plural(s.Intervals.Len(), "window"), human.Percent(peak), human.Count(blocked.Len()))
	f.citeRecord(longest)
	f.CostS = blocked.Sum(record.WindowS)
	if blocked.Len() >= lastingWindows {
		f.Severity = doc.Problem
	}
	return f.done()
}

var largerStatePool = tips("Each running request takes room in that pool, so a larger KV cache will not help.",
	advice.Say("Raise {}.", advice.Raise(advice.StateCache)))

func (s *source) statePoolFull(events record.Rows) []doc.Finding {
	f := s.reportAll(doc.IDKVFull, doc.Warning, events)
	f.title("The model's pool of recurrent states ran out of room")
	f.say("The engine shows it full %s, whatever room the KV cache had.", times(events.Len()))
	f.advise(largerStatePool...)
	return f.done()
}
