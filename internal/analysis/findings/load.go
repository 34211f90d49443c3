package findings

import (
	"fmt"
	"slices"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// Reloads count from fewestReloads, and are a warning where their time is noticeable, or from reloadShare of the requests' time.
	fewestReloads, reloadShare = 2, 0.5
	// evictionGapS is the time within which a model that returns after another must have been evicted, and not idle.
	evictionGapS = 300
	// coldLoadS is the load time from which a request has waited for a model, not just for the scheduler.
	coldLoadS = 1
	// Loading dominates from dominantLoadShare of the time to first token, and trivialLoadS a request.
	dominantLoadShare, trivialLoadS = 0.5, 0.1
	// steadyLoads loads that lie within steadyLoadRatio of each other are overhead.
	steadyLoads, steadyLoadRatio = 3, 3
)

func init() {
	register(rule{
		id: doc.IDReloads, section: wasteRules, check: reloads, label: "Reloading", mark: "reload",
		manual: manual{
			sentence: fmt.Sprintf("Models were loaded again, %v times or more.", fewestReloads),
			example:  "Models keep evicting each other.",
			thresholds: []string{
				fmt.Sprintf("A warning as for `cache-miss`, or from %v of the requests' time. One that returns after another within %v s was evicted.",
					human.WholePercent(reloadShare), evictionGapS),
			},
			values:     []doc.ValueName{doc.ValueCount, doc.ValueLostS},
			blindSpots: "The log must name the model.",
		},
	}, rule{
		id: doc.IDLoadDominates, section: wasteRules, check: loadDominates,
		advice: tips("Keep the model loaded between requests, and leave a cold start out of a benchmark.",
			advice.Say("It stays longer with a higher {}.", advice.Raise(advice.KeepAlive))),
		manual: manual{
			sentence: "Requests mostly wait for the model to load.",
			example:  "Loading is 73% of the time to first token.",
			thresholds: []string{
				fmt.Sprintf("Loading takes over %v of that time, and %v s a request. A warning if %v loads or more are all under %v s and within a factor of %v.",
					human.WholePercent(dominantLoadShare), trivialLoadS, steadyLoads, coldLoadS, steadyLoadRatio),
			},
			values: []doc.ValueName{doc.ValueShare},
		},
	})
}

// A reloadReason is why a model was loaded again.
type reloadReason int

const (
	wasIdle reloadReason = iota
	wasEvicted
	otherContext
	reloadReasons
)

// reasonFor takes a load, the one before it, and the last of the same model.
func (s *source) reasonFor(load, previous, sameModel record.Row) reloadReason {
	u, before := load.Setup(), sameModel.Setup()
	switch {
	case previous != sameModel && s.time(load)-s.time(sameModel) < evictionGapS:
		return wasEvicted
	case u != nil && before != nil && u.Context != before.Context:
		return otherContext
	}
	return wasIdle
}

func reloads(s *source) []doc.Finding {
	if s.Summaries.Len() > 0 {
		return nil // a benchmark loads the model for each setting
	}
	loads := s.Topic(record.TopicLoad).Having(record.Model)
	lastLoad := map[string]record.Row{}
	var positions []int32
	var reasons [reloadReasons]int
	for i := range loads.Len() {
		load := loads.At(i)
		if sameModel, ok := lastLoad[load.Text(record.Model)]; ok {
			positions = append(positions, int32(i))
			reasons[s.reasonFor(load, loads.At(i-1), sameModel)]++
		}
		lastLoad[load.Text(record.Model)] = load
	}
	if len(positions) < fewestReloads {
		return nil
	}
	again := loads.Pick(positions)
	f := s.reportAll(doc.IDReloads, doc.Note, again)
	f.say("The log has %s of %s.", human.Plural(loads.Len(), "load"), human.Plural(len(lastLoad), "model"))
	if seconds := again.Sum(record.LoadS); seconds > 0 {
		f.cost(seconds)
		f.say("The repeated loads took %s, and each emptied the prompt cache.", human.Seconds(seconds))
	}
	if busy := s.Completed.Sum(record.TotalS); f.CostS >= max(noticeableS, noticeableShare*busy) || busy > 0 && f.CostS >= reloadShare*busy {
		f.Severity = doc.Warning
	}
	f.Minor = s.Failed.Len() > 0 // failed requests matter more than slow ones
	f.explainReloads(reloadReason(slices.Index(reasons[:], slices.Max(reasons[:]))), again.Len(), len(lastLoad))
	return f.done()
}

func (f *report) explainReloads(reason reloadReason, reloads, models int) {
	switch reason {
	case wasEvicted:
		f.title("Models keep evicting each other, and were loaded again %s", times(reloads))
		f.advise(advice.Say("Use one model at a time, or make them small enough to fit in memory together."),
			advice.Say("To keep them all loaded, set {}.", advice.Raise(advice.LoadedModels).ToNumber(float64(models))))
	case otherContext:
		f.title("A model was loaded again %s, for another context size", times(reloads))
		f.advise(advice.Say("Ask for one context size."), advice.Say("Every client must send the same {}.", advice.Set(advice.Context)))
	default:
		f.title("A model was loaded again %s", times(reloads))
		f.advise(advice.Say("Usually it was unloaded while idle, or the server was restarted."),
			advice.Say("It stays longer with a higher {}.", advice.Raise(advice.KeepAlive)))
	}
}

func loadDominates(s *source) []doc.Finding {
	// A load that is longer than the whole wait was no part of it.
	runs := s.Completed.Having(record.LoadS).Where(func(r record.Row) bool {
		return r.Or(record.LoadS, 0) <= r.Or(record.TTFTS, 0) || r.Has(record.PrefillS) && r.Has(record.OtherS)
	})
	wait := runs.Sum(record.LoadS) + runs.Sum(record.PrefillS)
	if timed := runs.Having(record.TTFTS); timed.Len() > 0 {
		runs, wait = timed, timed.Sum(record.TTFTS)
	}
	load, n := runs.Sum(record.LoadS), float64(runs.Len())
	if load <= dominantLoadShare*wait || load < trivialLoadS*n || n == 0 {
		return nil
	}
	worst, longest := largest(runs, record.LoadS)
	f := s.report(doc.IDLoadDominates, doc.Note, worst)
	f.Values[doc.ValueShare] = load / wait
	f.CostS = load
	f.Caveat = true
	f.title("Loading is %s of the time to first token", human.WholePercent(load/wait))
	if n == 1 {
		f.say("It took %s of %s.", human.Seconds(load), human.Seconds(wait))
	} else {
		f.say("It took %s of %s on average, over %s.", human.Seconds(load/n), human.Seconds(wait/n), human.Plural(n, "request"))
	}
	shortest := slices.Min(runs.Nums(record.LoadS))
	cold := runs.Where(func(r record.Row) bool { return r.Or(record.LoadS, 0) >= coldLoadS }).Len()
	switch {
	case cold == 0 && n < steadyLoads:
		f.advise(advice.Say("Send the request again. If the load time goes away it was a cold start; if it stays, it is overhead on each request."))
	case cold == 0 && longest < steadyLoadRatio*shortest:
		f.Severity = doc.Warning
		f.say("It is steady, from %s to %s, so it is overhead on each request and no reload.", human.Seconds(shortest), human.Seconds(longest))
		f.advise(advice.Say("The model stayed loaded, so keeping it longer will not help. Try another version of the server, or send fewer and larger requests."))
	case cold > 0 && n > 1:
		f.say("%s waited a second or more, the longest %s.", human.Plural(cold, "request"), human.Seconds(longest))
	}
	return f.done()
}
