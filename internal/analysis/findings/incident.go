package findings

import (
	"fmt"

	"tokscope/internal/analysis/stretch"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// An incident is a problem if this share of its requests failed, or if its queue lasted so many seconds.
const graveFailures, graveQueueS = 0.05, 120

func init() {
	register(rule{
		id: doc.IDIncident, section: speedRules, check: incidents, label: "Incident", mark: "incident", stretch: true,
		advice: tips("Look at what began at that time: a client, a job or a deployment. Drag over the stretch in the timeline to see all that changed."),
		manual: manual{
			sentence: "A stretch of a server's or a site's log is much worse than the rest. The finding says what else differed there.",
			example: "Requests queued from 14:18:00 to 14:21:50. Against the rest of the log: all requests from 192.0.2.77; " +
				"input throughput 5.6×; prefix cache hit rate 62% → 12%.",
			thresholds: []string{
				fmt.Sprintf("A record is bad if its request failed with 5xx or 429; if %d or more requests wait, and a quarter as many as run; "+
					"or, on a site, if it took %d times the median of its route.", stretch.LeastWaiting, stretch.SlowFactor),
				fmt.Sprintf("A stretch needs %d s and %d bad records, at %d times their share elsewhere. Incidents cover at most %s of the records.",
					stretch.ShortestS, stretch.FewestBad, stretch.LeastFactor, human.WholePercent(stretch.LongestShare)),
				fmt.Sprintf("Steady traffic builds queues too, so a queue must also reach %d times the mean length of the log's others.", stretch.PeakFactor),
				fmt.Sprintf("A problem where requests queued for %d s, or %s of them failed; otherwise a warning.", graveQueueS, human.WholePercent(graveFailures)),
			},
			values:     []doc.ValueName{doc.ValueFromS, doc.ValueToS, doc.ValueCount},
			blindSpots: "It needs a clock, and a calmer part of the log to compare with. What changed at the same time need not be the cause.",
		},
	})
}

func incidents(s *source) []doc.Finding {
	found := stretch.Incidents(s.System)
	if len(found) == 0 {
		return nil
	}
	const day = 24 * 60 * 60
	moment := human.Moment
	if s.span(s.Rows.Having(record.TimeS)) >= day {
		moment = human.DatedMoment
	}
	var all []doc.Finding
	for _, in := range found {
		f := s.report(doc.IDIncident, doc.Warning, in.First)
		f.Request = ""
		f.endAt(in.Last)
		f.CostS = in.Span.To - in.Span.From
		f.Values[doc.ValueFromS], f.Values[doc.ValueToS], f.Values[doc.ValueCount] = in.Span.From, in.Span.To, float64(in.Bad)
		when := fmt.Sprintf("from %s to %s", moment(in.First), moment(in.Last))
		share := float64(in.Bad) / float64(in.All)
		switch in.Symptom {
		case stretch.Failures:
			f.title("%s of %s failed %s", human.Count(in.Bad), human.Plural(in.All, "request"), when)
			if share >= graveFailures {
				f.Severity = doc.Problem
			}
		case stretch.Queueing:
			f.title("Requests queued %s", when)
			if f.CostS >= graveQueueS {
				f.Severity = doc.Problem
			}
		case stretch.Latency:
			f.title("%s of %s were slow %s", human.Count(in.Bad), human.Plural(in.All, "request"), when)
		}
		f.say("%s", stretch.Summary(stretch.Changes(s.dataset, s.Rows, in.Span)))
		all = append(all, f.Finding)
	}
	return all
}
