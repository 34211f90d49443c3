package slowest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// fewestForOffer is how many requests it takes to say where the time went.
	fewestForOffer = 5
	// A request stands out from this many times the median duration.
	outstanding = 8
	// mostOutstanding is how many of those are looked at.
	mostOutstanding = 50
	// leadingShare is the share of all the time from which those of one cause are the answer.
	leadingShare = 0.25
	// mentionedShare is the share from which a phase is named.
	mentionedShare = 0.05
	// mostUntimedShare is how much of the time may lie outside the phases that the log times.
	mostUntimedShare = 0.5
)

// causeNouns name several requests of a cause.
var causeNouns = map[Cause]string{
	LongReply: "long replies", LongPrompt: "long prompts", PromptChanged: "requests whose prompts had changed", CacheMiss: "requests that missed the cache",
	Queue: "requests that had to queue", Load: "requests that waited for a load", Shared: "requests that shared the server",
	SlowDecode: "requests that decoded slowly", SlowPrefill: "requests whose prefill was slow",
}

// Offer says where the time went, as the answer for a server's log in which nothing is wrong. It may be nil.
func (rk Ranking) Offer() *doc.Answer {
	if rk.Len() < fewestForOffer || !rk.isTraffic() {
		return nil
	}
	var all phases
	for _, e := range rk.entries {
		all = all.plus(phasesOf(e.row()))
	}
	if all.other > mostUntimedShare*all.total() {
		return nil
	}
	a := doc.Answer{Verdict: doc.Unjudged, Label: "Where the time went"}
	named := namedPhases(all)
	groups := rk.outstandingByCause()
	if len(groups) > 0 && len(groups[0]) > 1 && timeOfAll(groups[0]) >= leadingShare*all.total() {
		leading := groups[0]
		groups = groups[1:]
		a.Text = fmt.Sprintf("%s %s took %s of the %s of work.", human.Count(len(leading)), causeNouns[leading[0].Cause],
			human.WholePercent(timeOfAll(leading)/all.total()), human.Seconds(all.total()))
		a.Detail = replyLengths(leading)
	} else {
		a.Text = fmt.Sprintf("%s took %s of the %s of work.", human.Capital(named[0].name), human.WholePercent(named[0].share), human.Seconds(all.total()))
		named = named[1:]
		a.Detail = rk.At(0).asSlowest()
	}
	a.Detail = strings.TrimSpace(a.Detail + phaseShares(named) + longestPrefills(groups))
	return &a
}

type namedPhase struct {
	name  string
	share float64
}

// namedPhases returns the phases worth naming, the longest first.
func namedPhases(p phases) []namedPhase {
	named := []namedPhase{{"decode", p.decode / p.total()}, {"prefill", p.prefill / p.total()}, {"queueing", p.queue / p.total()}, {"loading", p.load / p.total()}}
	slices.SortStableFunc(named, func(a, b namedPhase) int { return cmp.Compare(b.share, a.share) })
	return slices.DeleteFunc(named, func(n namedPhase) bool { return n.share < mentionedShare })
}

func phaseShares(named []namedPhase) string {
	var parts []string
	for _, n := range named {
		parts = append(parts, n.name+" took "+human.WholePercent(n.share))
	}
	if len(parts) == 0 {
		return ""
	}
	return " In all, " + human.List(parts) + "."
}

// outstandingByCause groups the requests that took far longer than most, the costliest group first.
func (rk Ranking) outstandingByCause() [][]Explanation {
	var groups [][]Explanation
	least := outstanding * rk.entries[rk.Len()/2].seconds
	for place := range min(rk.Len(), mostOutstanding) {
		e := rk.At(place)
		isPrefills := e.Cause == PromptChanged || e.Cause == CacheMiss
		if e.Cause == Unknown || e.Seconds < least && !isPrefills {
			continue
		}
		if i := slices.IndexFunc(groups, func(g []Explanation) bool { return g[0].Cause == e.Cause }); i >= 0 {
			groups[i] = append(groups[i], e)
		} else {
			groups = append(groups, []Explanation{e})
		}
	}
	slices.SortStableFunc(groups, func(a, b []Explanation) int { return cmp.Compare(timeOfAll(b), timeOfAll(a)) })
	return groups
}

func timeOfAll(group []Explanation) (seconds float64) {
	for _, e := range group {
		seconds += e.Seconds
	}
	return seconds
}

// asSlowest describes the slowest request of all, or of a cause.
func (e Explanation) asSlowest() string {
	sentence := "The slowest took " + human.Seconds(e.Seconds)
	if e.Cause != Unknown {
		return sentence + ". " + e.Detail + "."
	}
	if tokens := e.Request.Or(record.OutputTokens, 0); tokens > 0 {
		sentence += ", for a reply of " + human.Plural(int(tokens), "token")
	}
	return sentence + "."
}

func replyLengths(group []Explanation) string {
	if group[0].Cause != LongReply {
		return group[0].asSlowest()
	}
	var lengths []float64
	for _, e := range group {
		lengths = append(lengths, e.Request.Or(record.OutputTokens, 0))
	}
	if slices.Min(lengths) == slices.Max(lengths) {
		return fmt.Sprintf("Each ran to %s tokens.", human.Count(lengths[0]))
	}
	return fmt.Sprintf("They ran to between %s and %s tokens.", human.Count(slices.Min(lengths)), human.Count(slices.Max(lengths)))
}

// longestPrefills names the waits that came from a changed prompt, which a user can often avoid.
func longestPrefills(groups [][]Explanation) string {
	i := slices.IndexFunc(groups, func(g []Explanation) bool { return g[0].Cause == PromptChanged })
	if i < 0 {
		return ""
	}
	longest := slices.MaxFunc(groups[i], func(a, b Explanation) int { return cmp.Compare(a.phases.prefill, b.phases.prefill) })
	return fmt.Sprintf(" A changed prompt made %s wait, for up to %s.", human.Plural(len(groups[i]), "request"), human.Seconds(longest.phases.prefill))
}
