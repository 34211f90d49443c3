package findings

import (
	"math"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// prompts are the sizes of a server's requests, in order.
type prompts struct {
	runs                                    record.Rows
	depth, computed, cached, matched, reply dataset.Vector
}

func promptsOf(runs record.Rows) *prompts {
	of := func(f record.Field) dataset.Vector { return dataset.VectorOf(runs, f) }
	return &prompts{runs, of(record.ContextTokens), of(record.PromptTokens), of(record.CachedTokens), of(record.MatchedTokens), of(record.OutputTokens)}
}

func (p *prompts) size(i int) float64 { return p.depth.Or(i, p.computed.Or(i, 0)) }

// recomputes reports whether request i looks like the turn after request before, and yet reused little of it.
func (p *prompts) recomputes(before, i int) bool {
	had, has := p.size(before), p.size(i)
	if !p.cached.Has(i) || p.cached[i] > had/2 || p.matched.Or(i, 0) > had/2 {
		return false
	}
	// A turn adds the last reply and a message; a sweep doubles.
	reply := p.reply.Or(before, 0)
	return has > had+0.9*reply && has < 1.5*had+reply
}

// fewestTurns is the length of a chain of growing prompts that unrelated requests would seldom give in a log this long.
func (p *prompts) fewestTurns() int {
	const least, tolerated = 3, 0.02
	// Requests that lie far apart belong to different chats, so they tell how often one prompt follows another by chance.
	n, lucky := p.runs.Len(), 0.0
	for i := range n {
		if p.recomputes((i+n/2)%n, i) {
			lucky++
		}
	}
	chance := min(lucky/float64(n), 0.5)
	if n < 20 || chance == 0 {
		return least
	}
	return max(least, int(math.Ceil(math.Log(tolerated/float64(n))/math.Log(chance))))
}

// evenlySpaced reports whether the prompts from first to last grow by one amount, as those of a benchmark do.
func (p *prompts) evenlySpaced(first, last int) bool {
	step := (p.size(last) - p.size(first)) / float64(last-first)
	for i := first + 1; i <= last; i++ {
		if grown := p.size(i) - p.size(i-1); grown < 0.97*step || grown > 1.03*step {
			return false
		}
	}
	return true
}

// cacheUnused looks for what seems to be a chat, each prompt a little longer than the last,
// in which reuse does not grow. The log has no text, so this stays an inference.
func cacheUnused(s *source) []doc.Finding {
	runs := s.completed
	if !runs.MayHave(record.CachedTokens) || runs.Len() == 0 {
		return nil
	}
	p, announced := promptsOf(runs), s.requestsWith(record.TopicCacheMiss)
	continues := func(i int) bool {
		return p.recomputes(i-1, i) && runs.At(i).Setup() == runs.At(i-1).Setup() && (len(announced) == 0 || !announced[keyOf(runs.At(i))])
	}
	var all waste
	fewest := p.fewestTurns()
	for start, end := 0, 1; end <= runs.Len(); end++ {
		if end < runs.Len() && continues(end) {
			continue
		}
		if end-start > fewest && !p.evenlySpaced(start, end-1) {
			for i := start + 1; i < end; i++ {
				all.add(runs.At(i), p.size(i-1)-p.cached[i])
			}
		}
		start = end
	}
	if all.seconds < 1 {
		return nil
	}
	f := s.reportWaste(all, doc.Note)
	if s.severityOf(all.seconds) != doc.Note {
		f.Severity = doc.Warning
	}
	f.Advice = adviceFor("cache-unused", s.engineOf(all.worst))
	f.title("Prompts keep growing, but the cache is not reused")
	f.say("In %s the prompt was a little longer than the one before, and most of it was computed. If they are turns of a chat, about %s tokens and %s were wasted.",
		human.Plural(all.requests, "request"), roughly(all.tokens), human.RoughSeconds(all.seconds))
	return f.done()
}
