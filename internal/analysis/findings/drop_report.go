package findings

import (
	"cmp"
	"fmt"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/findings/shift"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// mostDrops bounds the list for a log of millions of requests.
	mostDrops = 500
	// graveFall is the ratio from which a drop is a problem.
	graveFall = 1.5
)

var dropAdvice = tips("Watch the GPU's memory and clocks while it happens. The log shows no cause; usual ones are GPU memory spilling into "+
	"system memory, another program on the GPU or CPU, and heat.", freeMemory[0])

var cpuDropAdvice = tips("Watch the CPU's load and clocks while it happens. The log shows no cause; usual ones are another program on the same cores, " +
	"swapping, and heat.")

func init() {
	values := []doc.ValueName{doc.ValueBeforeTPS, doc.ValueAfterTPS, doc.ValueLostS}
	register(rule{
		id: doc.IDDecodeDrop, section: speedRules, check: drops, label: "Slowdown", advice: dropAdvice, cpuAdvice: cpuDropAdvice,
		manual: manual{
			sentence: "Decode falls and stays down, within a request or from one to the next.",
			example:  "Decode fell 4.3× partway through request 0.",
			thresholds: []string{
				fmt.Sprintf("It falls %v times, with %v speeds on each side; with fewer, or with drafts, %v times. The last two speeds alone must fall %v times. A problem from %v times.",
					shift.SmallestRatio, shift.FirmPoints, draftSwing, endingRatio, graveFall),
				fmt.Sprintf("From %v requests, depth, load and draft acceptance are allowed for. On a shared server the drop must last %v requests.",
					fewestModelled, sharedDropRequests),
				fmt.Sprintf("With fewer, only requests that ran alone count, and a fall of %v times must remain even if %v tokens of context halved the speed.",
					leastRemainingFall, human.Count(doublingDepth)),
				fmt.Sprintf("With only windows, throughput must fall %v times for %v windows, at equal load.", leastWindowFall, sharedDropRequests),
			},
			values:     values,
			blindSpots: "A fall that comes with more depth or load, or fewer accepted drafts, is put down to that.",
		},
	}, rule{
		id: doc.IDPrefillDrop, section: speedRules, label: "Slowdown", advice: dropAdvice, cpuAdvice: cpuDropAdvice,
		manual: manual{
			sentence: fmt.Sprintf("As `decode-drop`, for prompts of %v tokens or more.", dataset.ShortestPrompt),
			example:  "Prefill fell 2.0× from request 4410 on.",
			values:   values,
		},
	}, rule{
		id: doc.IDMoreDrops, section: speedRules, advice: tips("Load a part of the log to see them."),
		manual: manual{
			sentence: fmt.Sprintf("Counts the drops past the %v costliest.", mostDrops),
			example:  "Speed fell in 2 more places.",
			values:   []doc.ValueName{doc.ValueCount, doc.ValueLostS},
		},
	})
}

func drops(s *source) []doc.Finding {
	drops := slices.Clone(s.slowdowns.drops)
	slices.SortStableFunc(drops, func(a, b *drop) int { return cmp.Compare(b.lostS(), a.lostS()) })
	opening := map[record.Row]float64{}
	for _, d := range slices.Backward(s.slowdowns.drops) {
		if d.trace != nil {
			opening[d.trace.Request] = d.before
		}
	}
	var all []doc.Finding
	for _, d := range drops[:min(len(drops), mostDrops)] {
		var f *report
		if d.trace != nil {
			f = s.reportWithin(d, opening)
		} else {
			f = s.reportAcross(d)
		}
		s.explainBySensors(f, d.firstFast, d.first, d.end)
		all = append(all, f.Finding)
	}
	if len(drops) > mostDrops {
		all = append(all, s.reportMoreDrops(drops[mostDrops:]).Finding)
	}
	return append(all, s.windowDrops()...)
}

func (s *source) reportMoreDrops(drops []*drop) *report {
	f := s.report(doc.IDMoreDrops, doc.Note, drops[0].first)
	for _, d := range drops {
		f.cost(f.CostS + d.lostS())
	}
	f.Values[doc.ValueCount] = float64(len(drops))
	f.title("Speed fell in %s more places", human.Count(len(drops)))
	f.say("They cost %s in all. Only the %d most costly drops are listed.", human.Seconds(f.CostS), mostDrops)
	return f
}

func (s *source) reportDrop(d *drop) *report {
	f := s.report(d.phase.drop, doc.Warning, d.first)
	if d.points > lastPoints && d.ratio() >= graveFall {
		f.Severity = doc.Problem
	}
	f.endAt(d.end)
	f.citeRecord(d.lastFast)
	f.Values[doc.ValueBeforeTPS] = d.before
	f.Values[doc.ValueAfterTPS] = d.after
	f.Mark = doc.FindingMark{Label: human.Number(d.before) + " → " + human.In(record.TokensPerSecond, d.after), Stretch: true}
	// Without token counts the log does not tell how long the slow requests took.
	if d.phase != throughputPhase && d.first.Has(d.phase.tokens) {
		f.cost(d.lostS())
		if d.lasting != nil {
			f.cost(d.lostS() + d.lasting.lostS())
		}
		f.Mark.Detail = "about " + human.RoughSeconds(f.CostS) + " lost"
	}
	return f
}

// fallSize writes "4.3×" or "by 25%".
func fallSize(ratio float64) string {
	if ratio >= 1.95 {
		return fmt.Sprintf("%.1f×", ratio)
	}
	return "by " + human.WholePercent(1-1/ratio)
}

func (s *source) reportWithin(d *drop, opening map[record.Row]float64) *report {
	f, t := s.reportDrop(d), d.trace
	f.say("It went from %s to %s tok/s%s, near token %s, costing about %s.", human.Number(d.before), human.Number(d.after), s.when(d.first),
		human.Count(d.first.Or(record.OutputTokens, 0)), human.RoughSeconds(f.CostS))
	if d.points <= lastPoints {
		f.title("Decode fell %s at the end of %s", fallSize(d.ratio()), nameOf(d.first))
		f.say("It shows in the last two points only.")
	} else {
		f.title("Decode fell %s partway through %s", fallSize(d.ratio()), nameOf(d.first))
		if t.HasRequest() && t.Request.Or(record.DecodeTPS, 0) > d.after && t.Request.Or(record.DecodeTPS, 0) < d.before {
			f.say("The printed %s is an average of the two.", human.Number(t.Request.Or(record.DecodeTPS, 0)))
		}
	}
	later := s.requestsAfter(d.end, t.Request)
	speed := func(r record.Row) float64 { return cmp.Or(opening[r], r.Or(record.DecodeTPS, 0)) }
	causes := []string{notDepth(d, later, speed), notOthers(d.first)}
	verdict := s.draftVerdict(d)
	if verdict == draftsRuledOut {
		causes = append(causes, notDrafts)
	}
	f.ruleOut(causes...)
	if verdict == draftsPossible {
		f.Severity = doc.Warning
		f.say("Fewer accepted drafts, as with harder text, could explain it.")
	}
	switch {
	case d.recovered():
		s.sayRecovery(f, d)
	case d.lasting != nil:
		f.say("It stayed slow for %s more.", human.Plural(d.lasting.points, "request"))
		s.sayRecovery(f, d.lasting)
	case len(later) == 0:
		f.say("The log shows no recovery.")
	case d.isFast(speed(later[0])):
		f.say("The next request began fast again.")
	default:
		f.say("The next request ran at %s tok/s.", human.Number(speed(later[0])))
	}
	return f
}

const notDrafts = "fewer accepted drafts (the steps themselves got slower)"

func (s *source) reportAcross(d *drop) *report {
	f := s.reportDrop(d)
	fell := d.phase.title + " fell " + fallSize(d.ratio())
	restarted := s.SetupOf(d.first) != s.SetupOf(d.lastFast)
	switch {
	case restarted:
		f.title("%s after the engine was started again", fell)
	case d.points <= lastPoints:
		f.title("%s in the last two requests", fell)
	case s.when(d.first) != "":
		f.title("%s%s", fell, s.when(d.first))
	case f.Request == "":
		f.title("%s from one request to the next", fell)
	default:
		f.title("%s from %s on", fell, nameOf(d.first))
	}
	cost := ""
	if f.CostS > 0 {
		cost = ", costing about " + human.RoughSeconds(f.CostS)
	}
	f.say("It went from %s to %s tok/s over %s%s%s.", human.Number(d.before), human.Number(d.after), human.Plural(d.points, "request"), in(d.label), cost)
	if d.scaled {
		f.say("The first figure is the earlier speed, scaled to the depth and load of the slow requests.")
	} else {
		f.ruleOut(sameDepth(d), notOthers(d.first), sameDrafts(d))
	}
	s.sayRecovery(f, d)
	if restarted {
		f.say("The two starts show the same setup.")
		f.advise(tips("Compare the two command lines, and see whether another program held GPU memory at the second start: then less of the model fits.")...)
	}
	return f
}

func (s *source) sayRecovery(f *report, d *drop) {
	if d.recovered() {
		f.say("Speed came back%s.", s.at(d.recovery))
	} else {
		f.say("The log shows no recovery.")
	}
}

// requestsAfter returns the next few requests of the same engine and model that have a decode speed.
func (s *source) requestsAfter(point, own record.Row) []record.Row {
	const looked = 50
	var later []record.Row
	rest := s.after(s.Completed, point)
	for r := range rest.Slice(0, min(looked, rest.Len())).All() {
		isSame := s.SetupOf(r) == s.SetupOf(point) && r.Text(record.Model) == point.Text(record.Model)
		if r != own && isSame && r.Has(record.DecodeTPS) && r.Or(record.OutputTokens, 0) >= dataset.FewestTokens {
			later = append(later, r)
		}
	}
	return later
}

// ruleOut names the causes that the log excludes, each with its reason. Empty ones are skipped.
func (f *report) ruleOut(causes ...string) {
	if causes = slices.DeleteFunc(causes, func(c string) bool { return c == "" }); len(causes) > 0 {
		f.say("It was not %s.", human.Either(causes))
	}
}

func notDepth(d *drop, later []record.Row, speed func(record.Row) float64) string {
	depth := d.first.Or(record.ContextTokens, 0)
	i := slices.IndexFunc(later, func(r record.Row) bool { return depth > 0 && dataset.PromptDepth(r) >= depth && d.isFast(speed(r)) })
	if i < 0 {
		return ""
	}
	return fmt.Sprintf("depth (%s ran at %s with more context)", nameOf(later[i]), human.Number(speed(later[i])))
}

func sameDepth(d *drop) string {
	was, is := dataset.PromptDepth(d.lastFast), dataset.PromptDepth(d.first)
	if was <= 0 || is <= 0 {
		return ""
	}
	return fmt.Sprintf("depth (%s tokens before, %s after)", human.Count(was), human.Count(is))
}

func sameDrafts(d *drop) string {
	if d.phase == decodePhase && d.first.Has(record.DraftAccepted) {
		return notDrafts
	}
	return ""
}

func notOthers(slow record.Row) string {
	if u := slow.Setup(); slow.Or(record.Concurrency, 0) == 1 || u != nil && u.Slots == 1 {
		return "other requests (there were none)"
	}
	return ""
}
