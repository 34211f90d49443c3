package findings

import (
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// noticeableS is the loss, in seconds, from which waste is worth a warning.
const noticeableS = 10

// severityOf weighs lost seconds against all the time that the requests took.
func (s *source) severityOf(lostS float64) doc.Severity {
	if lostS < noticeableS {
		return doc.Note
	}
	switch busy := s.completed.Sum(record.PrefillS) + s.completed.Sum(record.DecodeS); {
	case lostS >= 60 && lostS >= busy/4:
		return doc.Problem
	case lostS >= busy/20:
		return doc.Warning
	}
	return doc.Note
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
	if tokens = min(tokens, computed); tokens <= 0 {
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
	f := s.report("cache-miss", severity, w.worst)
	f.Values["tokens"], f.Values["lost_s"], f.Values["count"] = w.tokens, w.seconds, float64(w.requests)
	f.CostS = w.seconds
	return f
}

func cacheMiss(s *source) []doc.Finding {
	announced := s.requestsWith(record.TopicCacheMiss)
	if len(announced) == 0 && !s.rows.MayHave(record.MatchedTokens) {
		return announcedMisses(s)
	}
	// The match is worked out from a similarity with three decimals, and an engine steps back a few tokens on purpose.
	const fewTokens, rounding = 64, 0.002
	var matched, whole waste
	for r := range s.completed.All() {
		match, hasMatch := r.Num(record.MatchedTokens)
		cached, hasCached := r.Num(record.CachedTokens)
		switch missed := match - cached; {
		case hasMatch && hasCached && missed >= max(fewTokens, rounding*match):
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
	severity := doc.Note
	if s.severityOf(w.seconds) != doc.Note {
		severity = doc.Warning
	}
	f := s.reportWaste(w, severity)
	f.title("%s computed from the start for lack of a saved state", were(w.requests, "prompt"))
	f.say("That was %s tokens and %s. The loss is smaller if the text was new anyway, which the log does not tell.",
		human.Count(w.tokens), human.Seconds(w.seconds))
	return f.done()
}

// announcedMisses reports restarts that belong to no known request.
func announcedMisses(s *source) []doc.Finding {
	events := s.topics[record.TopicCacheMiss]
	if events.Len() == 0 {
		return nil
	}
	f := s.counted("cache-miss", doc.Note, events)
	f.title("The engine could not reuse its prompt cache %s", times(events.Len()))
	f.quote(events.At(0))
	return f.done()
}

// cacheSwaps reports the time spent moving prompts to and from memory, which no timing line counts.
func cacheSwaps(s *source) []doc.Finding {
	events := s.topics[record.TopicCacheUpdate]
	worst, longest := largest(events, record.TotalS)
	spent := events.Sum(record.TotalS)
	if longest < 1 || spent < noticeableS/2 {
		return nil
	}
	f := s.report("cache-swap", doc.Note, worst)
	if s.severityOf(spent) != doc.Note {
		f.Severity = doc.Warning
	}
	f.Values["count"], f.Values["lost_s"], f.CostS = float64(events.Len()), spent, spent
	f.title("Saving and restoring prompts took %s", human.Seconds(spent))
	f.say("Requests waited for it %s, up to %s, and their timings do not count it.", times(events.Len()), human.Seconds(longest))
	if n := s.topics[record.TopicCacheEvicted].Len(); n > 0 {
		f.say("Saved states were dropped for room %s.", times(n))
	}
	return f.done()
}
