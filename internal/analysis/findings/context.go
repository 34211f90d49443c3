package findings

import (
	"math"
	"strconv"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

func init() {
	register(rule{
		id: doc.IDContextOverflow, section: failureRules, check: onTopic(record.TopicContextOverflow, contextOverflow), label: "Context too small", mark: "context overflow",
		manual: manual{
			sentence: "A request did not fit the context, and was refused.",
			example:  "1 request was refused as too long for the context.",
		},
	}, rule{
		id: doc.IDTruncated, section: setupRules, check: truncated, label: "Text was cut", mark: "truncated",
		manual: manual{
			sentence: "A prompt or a reply was too long for the context.",
			example:  "3 prompts were cut to fit the context.",
			values:   []doc.ValueName{doc.ValueCount, doc.ValueTokens},
		},
	}, rule{
		id: doc.IDContextShift, section: setupRules, check: onTopic(record.TopicContextShift, contextShift), label: "Text was dropped", mark: "context shift",
		manual: manual{
			sentence: "The engine dropped old tokens to go on.",
			example:  "The context filled up twice.",
			values:   []doc.ValueName{doc.ValueCount, doc.ValueTokens},
		},
	}, rule{
		id: doc.IDContextReduced, section: setupRules, check: onTopic(record.TopicContextReduced, contextReduced),
		advice: tips("This matters only if your prompts are longer. Ask for a context that the model and the memory allow."),
		manual: manual{
			sentence: "The context is smaller than was asked for. A note.",
			example:  "The engine reduced the context from 131,072 to 8,192 tokens.",
		},
	})
}

func contextOverflow(s *source, events record.Rows) *report {
	events = oncePerRequest(events)
	f := s.reportAll(doc.IDContextOverflow, doc.Problem, events)
	_, throughput := largest(s.Intervals, record.OutputThroughput)
	if events.Len() > s.Completed.Len() && (throughput == 0 || s.Failed.Len() > s.Completed.Len()) {
		f.Failure = doc.RequestsFailed
	}
	f.title("%s refused as too long for the context", human.Were(events.Len(), "request"))
	worst, needed := largest(events, record.Needed)
	if needed > 0 && worst.Has(record.Limit) {
		subject := "It"
		if events.Len() > 1 {
			subject = "The longest"
		}
		f.say("%s needed %s tokens, and the limit is %s.", subject, human.Count(needed), human.Count(worst.Or(record.Limit, 0)))
		f.citeRecord(worst)
	}
	shorter := []advice.Tip{
		advice.Say("Send a shorter prompt."),
		advice.Say("The room for the reply counts too, so a lower {} may do.", advice.Lower(advice.MaxTokens)).For(record.EngineVLLM, record.EngineSGLang),
	}
	f.advise(append(shorter, largerContext(f.target, needed)...)...)
	return f
}

func contextShift(s *source, events record.Rows) *report {
	f := s.reportAll(doc.IDContextShift, doc.Warning, events)
	f.title("The context filled up %s, and old tokens were dropped", times(events.Len()))
	if lost := events.Sum(record.LostTokens); lost > 0 {
		f.Values[doc.ValueTokens] = lost
		f.say("%s tokens were dropped in all.", human.Count(lost))
	}
	f.say("The model went on without that part of the text.")
	f.advise(tips("Limit the reply's length.", largerContext(f.target, 0)...)...)
	return f
}

func truncated(s *source) []doc.Finding {
	// A server also marks a request as truncated when its context was shifted.
	shifted := s.requestsWith(record.TopicContextShift)
	events := oncePerRequest(s.Topic(record.TopicTruncated).Where(func(e record.Row) bool {
		return e.Has(record.LostTokens) || !shifted[keyOf(e)]
	}))
	if events.Len() == 0 {
		return nil
	}
	f := s.reportAll(doc.IDTruncated, doc.Warning, events)
	worst, most := largest(events, record.LostTokens)
	_, limit := largest(events, record.Limit)
	general, needed := "Send shorter prompts.", 0.0
	switch {
	case most > 0:
		lost := events.Sum(record.LostTokens)
		f.Values[doc.ValueTokens] = lost
		f.title("%s cut to fit the context", human.Were(events.Len(), "prompt"))
		f.say("The model never saw %s of that text.", human.Plural(lost, "token"))
		if events.Len() > 1 {
			f.say("The largest cut was %s, at line %s.", human.Count(most), strconv.Itoa(worst.Line()))
		}
		if worst.Has(record.Limit) {
			needed = worst.Or(record.Limit, 0) + most
		}
	case s.filledByReply(events.At(0)):
		general = "If the reply was not meant to be so long, limit its length."
		f.title("%s cut short by the context limit", human.Were(events.Len(), "request"))
		f.say("The reply to %s stopped when the context was full.", nameOf(events.At(0)))
	default:
		f.title("%s cut short by the context limit", human.Were(events.Len(), "request"))
		f.say("Either the reply stopped early or a part of the prompt was dropped.")
	}
	if limit > 0 {
		f.say("The limit was %s tokens.", human.Count(limit))
	}
	f.advise(tips(general, largerContext(f.target, needed)...)...)
	return f.done()
}

// filledByReply reports whether the prompt and the reply of an event's request add up to its limit.
func (s *source) filledByReply(event record.Row) bool {
	const nearbyRequests, slackTokens = 50, 2
	next := s.Completed.Len() - s.after(s.Completed, event).Len()
	for r := range s.Completed.Slice(max(next-nearbyRequests, 0), min(next+nearbyRequests, s.Completed.Len())).All() {
		if keyOf(r) == keyOf(event) && r.Or(record.OutputTokens, 0) > slackTokens {
			return math.Abs(dataset.PromptDepth(r)+r.Or(record.OutputTokens, 0)-event.Or(record.Limit, 0)) <= slackTokens
		}
	}
	return false
}

func contextReduced(s *source, events record.Rows) *report {
	f := s.reportAll(doc.IDContextReduced, doc.Note, events)
	f.title("The engine reduced the context")
	if e := events.At(0); e.Has(record.Limit) && e.Has(record.Needed) {
		f.title("The engine reduced the context from %s to %s tokens", human.Count(e.Or(record.Needed, 0)), human.Count(e.Or(record.Limit, 0)))
	}
	return f
}
