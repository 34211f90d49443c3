package findings

import (
	"math"
	"slices"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// fewestChainedTurns growing prompts in a row are a chat, unless unrelated ones would give that in over chanceTolerated of logs.
	fewestChainedTurns, chanceTolerated = 3, 0.02
	// fewestMissedTurns is how many turns must miss the cache in a chat that otherwise reuses it.
	fewestMissedTurns = 3
	// A turn adds at least keptReplyShare of the last reply, and grows the prompt by less than turnGrowth; a sweep doubles it.
	keptReplyShare, turnGrowth = 0.9, 1.5
	// A turn reuses the one before if it finds over reusedShare of it in the cache.
	reusedShare = 0.5
	// Scattered misses must outnumber those that chance would give chanceMargin times.
	chanceMargin = 2
	// leastInferredLossS is the least time that misses must cost where the log does not print them.
	leastInferredLossS = 1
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

// follows reports whether request i has the size of the turn after request before.
func (p *prompts) follows(before, i int) bool {
	had, has, reply := p.size(before), p.size(i), p.reply.Or(before, 0)
	return has > had+keptReplyShare*reply && has < turnGrowth*had+reply
}

// reuses reports whether request i found request before in the cache.
func (p *prompts) reuses(before, i int) bool {
	return max(p.cached.Or(i, 0), p.matched.Or(i, 0)) > reusedShare*p.size(before)
}

// recomputes reports whether request i looks like the turn after request before, and yet reused little of it.
func (p *prompts) recomputes(before, i int) bool {
	return p.cached.Has(i) && !p.reuses(before, i) && p.follows(before, i)
}

// isMissedTurn reports whether request i recomputes the one before, although the next goes on from it and
// the one before went on from its own predecessor. A new chat seldom starts at just the size where the last one ended.
func (p *prompts) isMissedTurn(i int) bool {
	if i < 2 || i+1 >= p.runs.Len() || !p.recomputes(i-1, i) {
		return false
	}
	return p.follows(i-2, i-1) && p.follows(i, i+1) && (p.reuses(i-2, i-1) || p.reuses(i, i+1))
}

// fewestTurns is the length of a chain of growing prompts that unrelated requests would seldom give in a log this long.
func (p *prompts) fewestTurns() int {
	const shortLog = 20
	// Requests that lie far apart belong to different chats, so they tell how often one prompt follows another by chance.
	n, lucky := p.runs.Len(), 0.0
	for i := range n {
		if p.recomputes((i+n/2)%n, i) {
			lucky++
		}
	}
	chance := min(lucky/float64(n), 0.5)
	if n < shortLog || chance == 0 {
		return fewestChainedTurns
	}
	return max(fewestChainedTurns, int(math.Ceil(math.Log(chanceTolerated/float64(n))/math.Log(chance))))
}

// evenlySpaced reports whether the prompts from first to last grow by one amount, as those of a benchmark do.
func (p *prompts) evenlySpaced(first, last int) bool {
	const tolerance = 0.03
	step := (p.size(last) - p.size(first)) / float64(last-first)
	for i := first + 1; i <= last; i++ {
		if math.Abs(p.size(i)-p.size(i-1)-step) > tolerance*step {
			return false
		}
	}
	return true
}

// missedTurns returns the requests that seem to be turns of a chat, and yet reused little of the turn before.
func (p *prompts) missedTurns() (chained, scattered []int) {
	fewest, n := p.fewestTurns(), p.runs.Len()
	continues := func(i int) bool { return p.recomputes(i-1, i) && p.runs.At(i).Setup() == p.runs.At(i-1).Setup() }
	for start, end := 0, 1; end <= n; end++ {
		if end < n && continues(end) {
			continue
		}
		isChain := end-start > fewest && !p.evenlySpaced(start, end-1)
		for i := start + 1; i < end; i++ {
			if isChain {
				chained = append(chained, i)
			} else if p.isMissedTurn(i) {
				scattered = append(scattered, i)
			}
		}
		start = end
	}
	// New chats match the last one's size by chance about as often as they match that of a distant request.
	if len(scattered) < fewestMissedTurns+chanceMargin*p.missesByChance() {
		return chained, nil
	}
	return chained, scattered
}

func (p *prompts) missesByChance() int {
	const shifts = 8
	n, lucky := p.runs.Len(), 0
	for i := 1; i < n; i++ {
		if p.reuses(i-1, i) || p.recomputes(i-1, i) {
			continue
		}
		for shift := 1; shift <= shifts; shift++ {
			if p.follows((i+shift*n/(shifts+1))%n, i) {
				lucky++
			}
		}
	}
	return (lucky + shifts - 1) / shifts
}

// inferredMisses looks for what seems to be a chat, each prompt a little longer than the last,
// in which the cache is not reused. The log has no text, so this stays an inference.
func inferredMisses(s *source) []doc.Finding {
	if !s.Completed.MayHave(record.CachedTokens) || s.Completed.Len() == 0 {
		return nil
	}
	p, announced := promptsOf(s.Completed), s.requestsWith(record.TopicCacheMiss)
	chained, scattered := p.missedTurns()
	var all waste
	for _, i := range slices.Concat(chained, scattered) {
		if r := p.runs.At(i); !announced[keyOf(r)] {
			all.add(r, p.size(i-1)-p.cached[i])
		}
	}
	if all.seconds < leastInferredLossS {
		return nil
	}
	f := s.reportWaste(all, s.mildSeverityOf(all.seconds))
	if len(scattered) > len(chained) {
		f.title("%s of a chat missed the prompt cache, costing about %s", human.Plural(all.requests, "turn"), human.RoughSeconds(all.seconds))
		f.say("Each had the size of the next turn, yet most of its prompt was computed again, about %s tokens in all. The other turns reused the cache.", roughly(all.tokens))
		f.advise(advice.Say("Usually the client changed something early in those prompts, such as the time, the tools or a summary. Keep the beginning as it was, and add at the end."))
		return f.done()
	}
	f.title("Prompts keep growing, but the cache is not reused")
	f.say("In %s the prompt was a little longer than the one before, and most of it was computed. If they are turns of a chat, about %s tokens and %s were wasted.",
		human.Plural(all.requests, "request"), roughly(all.tokens), human.RoughSeconds(all.seconds))
	f.advise(advice.Say("Usually the client changes something early in the prompt, such as the time, or has caching off."),
		advice.Say("Older builds need {} in each request.", advice.Enable(advice.CachePrompt)))
	return f.done()
}
