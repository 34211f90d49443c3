package findings

import (
	"cmp"
	"slices"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

var ollamaSpeeds = advice.Say("For speeds, use `ollama run --verbose`, or paste the API's last reply.").For(record.EngineOllama)

func init() {
	register(rule{
		id: doc.IDNoMeasurements, section: measurementRules, check: noMeasurements,
		advice: tips("Copy the log after a request has finished.", ollamaSpeeds,
			advice.Say("Timings go to standard error, and need {} or more.", advice.Set(advice.Verbosity).To("3")).For(record.EngineLlamaCpp),
			advice.Say("Throughput lines need traffic, and no {}.", advice.Remove(advice.NoStatistics)),
			advice.Say("Decode lines come only every {} steps.", advice.Lower(advice.DecodeLogInterval))),
		manual: manual{
			sentence: "The log has no timings. The advice says how to get them.",
			example:  "The server had no traffic.",
		},
	}, rule{
		id: doc.IDNoSpeeds, section: measurementRules, check: noSpeeds,
		advice: tips("A total time mixes waiting, loading, prefill and decode.", ollamaSpeeds),
		manual: manual{
			sentence: "Requests have only a total time.",
			example:  "This log has times, but no speeds.",
		},
	})
}

func noSpeeds(s *source) []doc.Finding {
	speeds := []record.Field{record.PrefillTPS, record.DecodeTPS, record.OverallTPS, record.OutputThroughput, record.OutputTokens}
	if !s.isTraffic() || !s.Completed.Any(record.TotalS) || slices.ContainsFunc(speeds, s.Rows.MayHave) {
		return nil
	}
	f := s.report(doc.IDNoSpeeds, doc.Note, s.Completed.At(0))
	f.title("This log has times, but no speeds")
	f.say("It tells how long each request took, and not how many tokens it had.")
	return f.done()
}

// timings are the fields of which a log needs one to say anything about speed.
var timings = []record.Field{
	record.PrefillTPS, record.DecodeTPS, record.OverallTPS, record.InputThroughput, record.OutputThroughput,
	record.PrefillS, record.DecodeS, record.TotalS, record.TTFTS, record.TPOTS, record.ITLS, record.AverageTPS,
}

func noMeasurements(s *source) []doc.Finding {
	formats := s.Tables[0].Formats
	known := slices.IndexFunc(formats, func(c record.Claim) bool { return c.Traits.Class != record.General && c.Traits.Class != record.Sensor })
	if known < 0 || s.hasTimings() || s.Failed.Len() > s.Completed.Len() || s.hasFailure() || s.Intervals.Where(isStalled).Len() > 0 {
		return nil
	}
	traits := formats[known].Traits
	var f *report
	switch statsOff := s.Topic(record.TopicStatsOff); {
	case statsOff.Len() > 0:
		f = s.report(doc.IDNoMeasurements, doc.Warning, statsOff.At(0))
		f.title("The server prints no statistics, so this log has no timings")
		f.advise(advice.Say("Several API servers turn them off."), advice.Say("Start it with {}.", advice.Lower(advice.APIServers).To("1")))
	case s.Intervals.Len() > 0:
		f = s.report(doc.IDNoMeasurements, doc.Warning, s.Intervals.At(0))
		f.title("The server had no traffic")
		f.say("All %s show zero throughput, so there is no speed to report.", human.Plural(s.Intervals.Len(), "window"))
	case traits.Class != record.Server && s.Completed.Len() > 0:
		f = s.report(doc.IDNoMeasurements, doc.Note, s.Completed.At(0))
		f.title("This log has no timings")
		f.advise(advice.Say("It does not record how long a request took. For speeds, add the server's log."))
	case traits.Class == record.Benchmark:
		f = s.reportAt(doc.IDNoMeasurements, doc.Warning, 1, advice.Target{})
		f.title("This benchmark has no results")
		f.advise(advice.Say("It failed or was stopped before its first one, or no test fitted its context. Look at its last lines, and run it again."))
	default:
		f = s.reportAt(doc.IDNoMeasurements, doc.Warning, 1, advice.Target{Engine: traits.Engine})
		if len(s.Setups) > 0 {
			u := s.Setups[len(s.Setups)-1]
			f = s.reportSetup(doc.IDNoMeasurements, doc.Warning, u, cmp.Or(u.StepLine, u.Line, 1))
		}
		f.title("This log has no timings")
		f.say("No request or test in it printed a speed.")
	}
	return f.done()
}

func (s *source) hasTimings() bool {
	var present []record.Field
	for _, f := range timings {
		for stat := record.Mean; stat <= record.Max; stat++ {
			if s.Rows.MayHave(f.With(stat)) {
				present = append(present, f.With(stat))
			}
		}
	}
	if len(present) == 0 {
		return false
	}
	for r := range s.Rows.All() {
		if r.Kind() != record.Event && slices.ContainsFunc(present, func(f record.Field) bool { return r.Or(f, 0) > 0 }) {
			return true
		}
	}
	return false
}
