package slowest

import (
	"fmt"

	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// A prompt is a changed version of what its slot held, and no new conversation, from this share of that length.
	leastOfHeld = 0.7
	// With no word of a match, a prompt goes on from what its slot held if it is longer by at most this factor.
	mostOfHeld = 1.5
	// slotSearch is how many requests back the last one in a slot is looked for.
	slotSearch = 256
)

// A reuse is what became of a request's prompt in the cache. A count that the log does not give is -1.
type reuse struct {
	whole, cached, matched float64
	held                   float64 // by its slot when it arrived
	changed, missed        float64 // tokens computed again for each reason
	oldText, newText       string
}

func (s *server) reuseOf(index int, u *usual) reuse {
	r := s.requests.At(index)
	c := reuse{
		whole: r.Or(record.ContextTokens, -1), cached: r.Or(record.CachedTokens, -1), matched: r.Or(record.MatchedTokens, -1),
		held: s.heldBefore(index), oldText: r.Text(record.OldText), newText: r.Text(record.NewText),
	}
	if c.whole <= 0 || c.cached < 0 {
		return c
	}
	c.missed = max(c.matched-c.cached, 0)
	switch same := c.changedAt(); {
	case c.oldText != "" && c.held < 0:
		c.changed = c.whole - same
	case c.oldText != "", u.reuses && c.matched > 0 && c.held > 0 && c.whole >= leastOfHeld*c.held:
		c.changed = max(min(c.held, c.whole)-same, 0)
	case u.reuses && c.matched < 0 && c.held > 0 && c.whole > c.held && c.whole <= mostOfHeld*c.held:
		c.missed = max(c.held-c.cached, 0)
	}
	return c
}

// changedAt is how many tokens of the prompt were as the server held them.
func (c reuse) changedAt() float64 { return max(c.matched, c.cached) }

// heldBefore returns the tokens that a request's slot held: the last prompt there, and its reply but for the last token.
func (s *server) heldBefore(index int) float64 {
	r := s.requests.At(index)
	slot := r.Get("slot")
	for i := index - 1; i >= max(index-slotSearch, 0); i-- {
		if earlier := s.requests.At(i); earlier.Setup() == r.Setup() && earlier.Get("slot") == slot && earlier.Has(record.ContextTokens) {
			return earlier.Or(record.ContextTokens, 0) + max(earlier.Or(record.OutputTokens, 0)-1, 0)
		}
	}
	return -1
}

func (c reuse) changeText() string {
	if c.held > 0 {
		return fmt.Sprintf("The prompt changed at token %s of %s cached", human.Count(c.changedAt()), human.Count(c.held))
	}
	return fmt.Sprintf("The prompt changed at token %s of %s", human.Count(c.changedAt()), human.Count(c.whole))
}

func (c reuse) missText() string {
	if c.matched < 0 {
		return fmt.Sprintf("Only %s of the %s tokens of the turn before were reused", human.Count(c.cached), human.Count(c.held))
	}
	return fmt.Sprintf("%s tokens matched the cache, but only %s were reused", human.Count(c.matched), human.Count(c.cached))
}

// fewestToMention is how many tokens computed again are more than an engine's usual step back.
const fewestToMention = 64

// decision words the cache decision in whole sentences, or returns "" where the log shows none.
func (c reuse) decision() string {
	if c.whole <= 0 || c.cached < 0 {
		return ""
	}
	text := fmt.Sprintf("Of its %s prompt tokens, %s came from the cache.", human.Count(c.whole), human.Count(c.cached))
	if c.changed >= fewestToMention {
		text += " " + c.changeText() + "."
	}
	if c.missed >= fewestToMention {
		text += " " + c.missText() + "."
	}
	return text
}
