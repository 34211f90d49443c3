package findings

import (
	"slices"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// realLoadS is the load time from which a request has waited for a model, not just for the scheduler.
const realLoadS = 1

func reloads(s *source) []doc.Finding {
	loads := s.topics[record.TopicLoad]
	if s.summaries.Len() > 0 {
		return nil // a benchmark loads the model for each setting
	}
	seen := map[string]bool{}
	again := loads.Where(func(e record.Row) bool {
		model := e.Text(record.Model)
		known := seen[model]
		seen[model] = model != ""
		return known
	})
	if again.Len() < 2 {
		return nil
	}
	f := s.counted("reloads", doc.Note, again)
	f.CostS = again.Sum(record.LoadS)
	if f.CostS >= noticeableS {
		f.Severity = doc.Warning
	}
	f.title("A model was loaded again %s", times(again.Len()))
	f.say("The log has %s of %s.", human.Plural(loads.Len(), "load"), human.Plural(len(seen), "model"))
	if f.CostS > 0 {
		f.Values["lost_s"] = f.CostS
		f.say("The repeated loads took %s, and each emptied the prompt cache.", human.Seconds(f.CostS))
	}
	return f.done()
}

func loadDominates(s *source) []doc.Finding {
	// A load that is longer than the whole wait was no part of it.
	runs := s.completed.Having(record.LoadS).Where(func(r record.Row) bool {
		load := r.Or(record.LoadS, 0)
		return load <= r.Or(record.TTFTS, 0) || r.Has(record.PrefillS) && r.Has(record.OtherS)
	})
	timed := runs.Having(record.TTFTS)
	load, wait := timed.Sum(record.LoadS), timed.Sum(record.TTFTS)
	if timed.Len() > 0 {
		runs = timed
	} else {
		load = runs.Sum(record.LoadS)
		wait = load + runs.Sum(record.PrefillS)
	}
	const trivialS = 0.1
	n := float64(runs.Len())
	if load <= wait/2 || load < trivialS*n {
		return nil
	}
	worst, longest := largest(runs, record.LoadS)
	f := s.report("load-dominates", doc.Note, worst)
	f.Values["share"], f.CostS = load/wait, load
	f.title("Loading is %s of the time to first token", wholePercent(load/wait))
	if n == 1 {
		f.say("It took %s of %s.", human.Seconds(load), human.Seconds(wait))
	} else {
		f.say("It took %s of %s on average, over %s.", human.Seconds(load/n), human.Seconds(wait/n), human.Plural(n, "request"))
	}
	shortest := slices.Min(runs.Nums(record.LoadS))
	cold := runs.Where(func(r record.Row) bool { return r.Or(record.LoadS, 0) >= realLoadS }).Len()
	switch {
	case n >= 3 && cold == 0 && longest < 3*shortest:
		f.Severity, f.Advice = doc.Warning, adviceFor("load-overhead", s.engineOf(worst))
		f.say("It is steady, from %s to %s, so it is overhead on each request and no reload.", human.Seconds(shortest), human.Seconds(longest))
	case cold == 0 && n < 3:
		f.Advice = adviceFor("load-unclear", s.engineOf(worst))
	case n > 1 && cold > 0:
		f.say("%s waited a second or more, the longest %s.", human.Plural(cold, "request"), human.Seconds(longest))
	}
	return f.done()
}
