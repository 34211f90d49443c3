package findings

import (
	"fmt"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// Lost time is a warning from noticeableS and noticeableShare of the requests' time, and a problem from graveS and graveShare.
	noticeableS, noticeableShare = 10, 0.05
	graveS, graveShare           = 60, 0.25
	// A match is worked out from a similarity with three decimals, and an engine steps back a few tokens on purpose.
	fewestMissedTokens, leastMissedShare = 64, 0.002
	// Saving and restoring prompts counts from leastSwapsS in all, and longestSwapS at once.
	leastSwapsS, longestSwapS = 5, 1
)

func init() {
	register(rule{
		id: doc.IDCacheMiss, section: wasteRules, check: cacheMisses, label: "Cache misses", mark: "cache miss",
		advice: tips("Usually the client changed earlier text, for instance by dropping the model's reasoning; keep the history as it was. "+
			"Sliding-window and recurrent models can only resume from a saved state.",
			advice.Say("A higher {} keeps more of those.", advice.Raise(advice.Checkpoints)),
			advice.Say("With {} a sliding-window model needs none.", advice.Enable(advice.FullSWA))),
		manual: manual{
			sentence: "Text that was cached was computed again.",
			example:  "About 3,570 cached tokens were computed again.",
			thresholds: []string{
				fmt.Sprintf("The engine says so, or a request reused %v tokens and %v less than it matched.",
					fewestMissedTokens, human.WholePercent(leastMissedShare)),
				fmt.Sprintf("Or %v growing prompts in a row, or %v turns of a chat, reuse under %v. Chats are guessed from the prompts' lengths, so a long log needs more.",
					fewestChainedTurns, fewestMissedTurns, human.WholePercent(reusedShare)),
				fmt.Sprintf("A warning from %v s and %v of the requests' time; a problem from %v s and %v.",
					noticeableS, human.WholePercent(noticeableShare), graveS, human.WholePercent(graveShare)),
			},
			values: []doc.ValueName{doc.ValueTokens, doc.ValueLostS, doc.ValueCount},
		},
	}, rule{
		id: doc.IDCacheSwap, section: wasteRules, check: cacheSwaps, label: "Slow",
		advice: tips("Conversations that take turns push each other out of the slots.",
			advice.Say("Add slots with {}.", advice.Raise(advice.Parallel)),
			advice.Say("If prompts are seldom used again, lower {}; 0 turns it off.", advice.Lower(advice.PromptCacheRAM))),
		manual: manual{
			sentence:   "Requests waited while prompts moved to and from system memory.",
			example:    "Saving and restoring prompts took 26 s.",
			thresholds: []string{fmt.Sprintf("It takes %v s in all, and %v s at once. A warning as for `cache-miss`.", leastSwapsS, longestSwapS)},
			values:     []doc.ValueName{doc.ValueLostS, doc.ValueCount},
		},
	})
}

// severityOf weighs lost seconds against all the time that the requests took.
func (s *source) severityOf(lostS float64) doc.Severity {
	busy := s.Completed.Sum(record.PrefillS) + s.Completed.Sum(record.DecodeS)
	switch {
	case lostS >= max(graveS, graveShare*busy):
		return doc.Problem
	case lostS >= max(noticeableS, noticeableShare*busy):
		return doc.Warning
	}
	return doc.Note
}

// mildSeverityOf is severityOf for a loss that is inferred, and so never a problem.
func (s *source) mildSeverityOf(lostS float64) doc.Severity {
	if s.severityOf(lostS) == doc.Note {
		return doc.Note
	}
	return doc.Warning
}

// A waste adds up prompt tokens that were computed again.
type waste struct {
	requests        int
	tokens, seconds float64
	worst           record.Row
	worstTokens     float64
}

func (w *waste) add(r record.Row, tokens float64) {
	computed := r.Or(record.PromptTokens, 0)
	tokens = min(tokens, computed)
	if tokens <= 0 {
		return
	}
	w.requests++
	w.tokens += tokens
	w.seconds += r.Or(record.PrefillS, 0) * tokens / computed
	if tokens > w.worstTokens {
		w.worst, w.worstTokens = r, tokens
	}
}

func (s *source) reportWaste(w waste, severity doc.Severity) *report {
	f := s.report(doc.IDCacheMiss, severity, w.worst)
	f.Values[doc.ValueTokens] = w.tokens
	f.Values[doc.ValueCount] = float64(w.requests)
	f.cost(w.seconds)
	return f
}

func cacheMisses(s *source) []doc.Finding { return append(printedMisses(s), inferredMisses(s)...) }

func printedMisses(s *source) []doc.Finding {
	announced := s.requestsWith(record.TopicCacheMiss)
	if len(announced) == 0 && !s.Rows.MayHave(record.MatchedTokens) {
		return onTopic(record.TopicCacheMiss, announcedMisses)(s)
	}
	var matched, whole waste
	for r := range s.Completed.All() {
		match, hasMatch := r.Num(record.MatchedTokens)
		cached, hasCached := r.Num(record.CachedTokens)
		switch missed := match - cached; {
		case hasMatch && hasCached && (missed >= max(fewestMissedTokens, leastMissedShare*match) || len(announced) > 0 && announced[keyOf(r)]):
			matched.add(r, missed)
		case !hasMatch && len(announced) > 0 && announced[keyOf(r)]:
			whole.add(r, r.Or(record.PromptTokens, 0))
		}
	}
	if matched.requests == 0 {
		return s.wholePrompts(whole)
	}
	f := s.reportWaste(matched, s.severityOf(matched.seconds))
	f.title("About %s cached tokens were computed again", roughly(matched.tokens))
	if matched.requests == 1 {
		f.say("They matched in %s, and cost about %s.", nameOf(matched.worst), human.RoughSeconds(matched.seconds))
	} else {
		f.say("They matched in %s, and cost about %s. The most were %s, in %s.", human.Plural(matched.requests, "request"),
			human.RoughSeconds(matched.seconds), roughly(matched.worstTokens), nameOf(matched.worst))
	}
	if len(announced) > 0 {
		f.say("The engine says %s that it had to start a prompt over; only the part that had matched counts here.", times(len(announced)))
	}
	return append(f.done(), s.wholePrompts(whole)...)
}

// wholePrompts reports restarts where the log does not tell how much of the prompt had matched.
func (s *source) wholePrompts(w waste) []doc.Finding {
	if w.requests == 0 {
		return nil
	}
	f := s.reportWaste(w, s.mildSeverityOf(w.seconds))
	f.title("%s computed from the start for lack of a saved state", human.Were(w.requests, "prompt"))
	f.say("That was %s tokens and %s. The loss is smaller if the text was new anyway, which the log does not tell.",
		human.Count(w.tokens), human.Seconds(w.seconds))
	return f.done()
}

// announcedMisses reports restarts that belong to no known request.
func announcedMisses(s *source, events record.Rows) *report {
	f := s.reportAll(doc.IDCacheMiss, doc.Note, events)
	f.title("The engine could not reuse its prompt cache %s", times(events.Len()))
	return f
}

// cacheSwaps reports the time spent moving prompts to and from memory, which no timing line counts.
func cacheSwaps(s *source) []doc.Finding {
	events := s.Topic(record.TopicCacheUpdate)
	worst, longest := largest(events, record.TotalS)
	spent := events.Sum(record.TotalS)
	if longest < longestSwapS || spent < leastSwapsS {
		return cacheOutOfMemory(s)
	}
	f := s.report(doc.IDCacheSwap, s.mildSeverityOf(spent), worst)
	f.Values[doc.ValueCount] = float64(events.Len())
	f.cost(spent)
	f.title("Saving and restoring prompts took %s", human.Seconds(spent))
	f.say("Requests waited for it %s, up to %s, and their timings do not count it.", times(events.Len()), human.Seconds(longest))
	if n := s.Topic(record.TopicCacheEvicted).Len(); n > 0 {
		f.say("Saved states were dropped for room %s.", times(n))
	}
	return f.done()
}

func cacheOutOfMemory(s *source) []doc.Finding {
	events := s.Topic(record.TopicCacheEvicted).Where(func(e record.Row) bool { return e.Text(record.Level) == record.Error })
	if events.Len() == 0 {
		return nil
	}
	f := s.reportAll(doc.IDCacheSwap, doc.Note, events)
	f.title("A prompt could not be saved %s, for want of system memory", times(events.Len()))
	f.say("The server went on, and must compute such a prompt again if it returns.")
	f.advise(advice.Say("The prompt cache lies in system memory, not on the GPU. Free some."), advice.Say("Or lower {}.", advice.Lower(advice.PromptCacheRAM)))
	return f.done()
}
