package findings

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// mostDrops bounds the list for a log of millions of requests.
const mostDrops = 500

func init() {
	register(rule{
		id: doc.IDDecodeDrop, section: Speed, check: decodeDrops, label: "Slowdown", mark: "decode fell", stretch: true,
		advice: tips("The log does not show the cause. Usual ones are GPU memory spilling into system memory, "+
			"another program taking the GPU or CPU, and heat or a power limit. Watch memory and clocks while it happens.", freeMemory...),
		manual: manual{sentence: "Decode falls and stays down.", example: "Decode fell 4.3× partway through request 0."},
	}, rule{
		id: doc.IDMoreDrops, section: Speed, advice: tips("Analyse a part of the log to see them."),
		manual: manual{sentence: "Counts the drops that are not listed.", example: "Decode fell in 2 more places."},
	})
}

func decodeDrops(s *source) []doc.Finding {
	drops := slices.Clone(s.drops)
	slices.SortStableFunc(drops, func(a, b *drop) int { return cmp.Compare(b.lostS(), a.lostS()) })
	opening := map[record.Row]float64{}
	for _, d := range slices.Backward(s.drops) {
		if d.trace != nil {
			opening[d.trace.Request] = d.before
		}
	}
	var all []doc.Finding
	for _, d := range drops[:min(len(drops), mostDrops)] {
		if d.trace != nil {
			all = append(all, s.reportWithin(d, opening).Finding)
		} else {
			all = append(all, s.reportAcross(d).Finding)
		}
	}
	if len(drops) > mostDrops {
		f := s.report(doc.IDMoreDrops, doc.Note, drops[mostDrops].first)
		for _, d := range drops[mostDrops:] {
			f.CostS += d.lostS()
		}
		f.Values[doc.ValueCount], f.Values[doc.ValueLostS] = float64(len(drops)-mostDrops), f.CostS
		f.title("Decode fell in %s more places", human.Count(len(drops)-mostDrops))
		f.say("They cost %s in all. Only the %d most costly drops are listed.", human.Seconds(f.CostS), mostDrops)
		all = append(all, f.Finding)
	}
	return all
}

func (s *source) reportDrop(d *drop) *report {
	const grave = 1.5
	f := s.report(doc.IDDecodeDrop, doc.Warning, d.first)
	if d.points > lastPoints && d.ratio() >= grave {
		f.Severity = doc.Problem
	}
	f.EndLine = d.end.Line()
	f.Values[doc.ValueBeforeTPS], f.Values[doc.ValueAfterTPS] = d.before, d.after
	f.Mark = doc.FindingMark{Label: human.Number(d.before) + " → " + human.In(record.TokensPerSecond, d.after), Stretch: true}
	// Without token counts the log does not tell how long the slow requests took.
	if d.first.Has(record.OutputTokens) {
		f.CostS = d.lostS()
		if d.lasting != nil {
			f.CostS += d.lasting.lostS()
		}
		f.Values[doc.ValueLostS] = f.CostS
		f.Mark.Detail = "about " + human.RoughSeconds(f.CostS) + " lost"
	}
	return f
}

// size writes "4.3×" or "by 25%".
func (f fall) size() string {
	if f.ratio() >= 1.95 {
		return fmt.Sprintf("%.1f×", f.ratio())
	}
	return "by " + wholePercent(1-1/f.ratio())
}

func (s *source) reportWithin(d *drop, opening map[record.Row]float64) *report {
	f, t := s.reportDrop(d), d.trace
	f.say("From %s to %s tok/s near token %s, costing about %s.", human.Number(d.before), human.Number(d.after),
		human.Count(d.first.Or(record.OutputTokens, 0)), human.RoughSeconds(f.CostS))
	if d.points <= lastPoints {
		f.title("Decode fell %s at the end of %s", d.size(), nameOf(d.first))
		f.say("It shows in the last two points only.")
	} else {
		f.title("Decode fell %s partway through %s", d.size(), nameOf(d.first))
		if t.HasRequest() && t.Request.Or(record.DecodeTPS, 0) > d.after && t.Request.Or(record.DecodeTPS, 0) < d.before {
			f.say("The printed %s is an average of the two.", human.Number(t.Request.Or(record.DecodeTPS, 0)))
		}
	}
	later := s.requestsAfter(d.end, t.Request)
	speed := func(r record.Row) float64 { return cmp.Or(opening[r], r.Or(record.DecodeTPS, 0)) }
	f.ruleOut(notDepth(d, later, speed), notOthers(d.first), notDrafts(d))
	switch {
	case speculates(t) && notDrafts(d) == "":
		f.Severity = doc.Warning
		f.say("Failing drafts could explain it.")
	case fewerDraftsFit(d):
		f.Severity = doc.Warning
		f.say("Fewer accepted drafts, as with harder text, could still explain it.")
	}
	switch {
	case d.recoveredAt > 0:
		f.say("Speed came back at line %s.", strconv.Itoa(d.recoveredAt))
	case d.lasting != nil:
		f.say("It stayed slow for %s more.", human.Plural(d.lasting.points, "request"))
		f.sayRecovery(d.lasting)
	case len(later) == 0:
		f.say("The log shows no recovery.")
	case d.isFast(speed(later[0])):
		f.say("The next request began fast again.")
	default:
		f.say("The next request ran at %s tok/s.", human.Number(speed(later[0])))
	}
	return f
}

func (s *source) reportAcross(d *drop) *report {
	f := s.reportDrop(d)
	cost := ""
	if f.CostS > 0 {
		cost = ", costing about " + human.RoughSeconds(f.CostS)
	}
	switch {
	case d.points <= lastPoints:
		f.title("Decode fell %s in the last two requests", d.size())
	case f.Request == "":
		f.title("Decode fell %s from one request to the next", d.size())
	default:
		f.title("Decode fell %s from %s on", d.size(), nameOf(d.first))
	}
	f.say("From %s to %s tok/s over %s%s%s.", human.Number(d.before), human.Number(d.after), human.Plural(d.points, "request"), in(d.label), cost)
	if d.scaled {
		f.say("The first figure is what the earlier speed comes to for requests like these.")
	}
	var depth, drafts string
	if was, is := promptDepth(d.lastFast), promptDepth(d.first); d.scaled && is > 0 {
		depth = "depth (that is allowed for)"
	} else if was > 0 && is > 0 {
		depth = fmt.Sprintf("depth (%s tokens before, %s after)", human.Count(was), human.Count(is))
	}
	if d.first.Has(record.DraftAccepted) {
		drafts = "failing drafts (the steps got slower)"
	}
	f.ruleOut(depth, notOthers(d.first), drafts)
	f.sayRecovery(d)
	return f
}

func (f *report) sayRecovery(d *drop) {
	if d.recoveredAt > 0 {
		f.say("Speed came back at line %s.", strconv.Itoa(d.recoveredAt))
	} else {
		f.say("The log shows no recovery.")
	}
}

// requestsAfter returns the next few requests of the same engine and model that have a decode speed.
func (s *source) requestsAfter(point, own record.Row) []record.Row {
	const looked = 50
	var later []record.Row
	from := sort.Search(s.Completed.Len(), func(i int) bool { return s.Completed.At(i).Line() > point.Line() })
	for r := range s.Completed.Slice(from, min(from+looked, s.Completed.Len())).All() {
		if r != own && r.Setup() == point.Setup() && r.Text(record.Model) == point.Text(record.Model) &&
			r.Has(record.DecodeTPS) && r.Or(record.OutputTokens, 0) >= fewestTokens {
			later = append(later, r)
		}
	}
	return later
}

// ruleOut names the causes that the log excludes, each with its reason. Empty ones are skipped.
func (f *report) ruleOut(causes ...string) {
	causes = slices.DeleteFunc(causes, func(c string) bool { return c == "" })
	if n := len(causes); n > 1 {
		f.say("It was not %s or %s.", strings.Join(causes[:n-1], ", "), causes[n-1])
	} else if n == 1 {
		f.say("It was not %s.", causes[0])
	}
}

func notDepth(d *drop, later []record.Row, speed func(record.Row) float64) string {
	depth := d.first.Or(record.ContextTokens, 0)
	i := slices.IndexFunc(later, func(r record.Row) bool { return depth > 0 && promptDepth(r) >= depth && d.isFast(speed(r)) })
	if i < 0 {
		return ""
	}
	return fmt.Sprintf("depth (%s ran at %s with more context)", nameOf(later[i]), human.Number(speed(later[i])))
}

// notOthers needs only to know that streams were counted, since shared points never make a drop.
func notOthers(slow record.Row) string {
	if u := slow.Setup(); slow.Or(record.Concurrency, 0) == 1 || u != nil && u.Slots == 1 {
		return "other requests (there were none)"
	}
	return ""
}

// notDrafts uses that a step with no accepted draft gives one token.
func notDrafts(d *drop) string {
	r := d.trace.Request
	if !d.trace.HasRequest() || !r.Has(record.DraftAccepted) || stepsOf(r) <= 0 || d.tokens <= stepsOf(r) {
		return ""
	}
	return fmt.Sprintf("failing drafts (the slow stretch made %s tokens, and the whole request had %s steps)", human.Count(d.tokens), human.Count(stepsOf(r)))
}

// fewerDraftsFit reports whether steps of one length could give both speeds, with more and with fewer drafts accepted.
func fewerDraftsFit(d *drop) bool {
	r := d.trace.Request
	if !d.trace.HasRequest() || !r.Has(record.DraftAccepted) || stepsOf(r) <= 0 {
		return false
	}
	const highestRate = 0.9
	stepS, drafted := r.Or(record.DecodeS, 0)/stepsOf(r), r.Or(record.DraftTokens, 0)/stepsOf(r)
	return d.after*stepS >= 1 && d.before*stepS <= 1+highestRate*drafted
}
