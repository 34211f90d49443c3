package findings

import (
	"fmt"
	"slices"

	"tokscope/internal/analysis/dataset"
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
			sentence: "A stretch of the log is much worse than the rest.",
			example:  "Requests queued from 14:18:00 to 14:21:50.",
			thresholds: []string{
				fmt.Sprintf("A record is bad if it failed with 5xx or 429; if %v requests wait, and %v as many as run; or if a site took %v times its usual time.",
					stretch.LeastWaiting, human.WholePercent(stretch.WaitingShare), stretch.SlowFactor),
				fmt.Sprintf("It takes %v s and %v bad records, %v times commoner than elsewhere, in at most %v of the log. A queue must reach %v times the usual one, and grow by %v standard deviations.",
					stretch.ShortestS, stretch.FewestBad, stretch.LeastFactor, human.WholePercent(stretch.LongestShare), stretch.PeakFactor, stretch.RiseDeviations),
				fmt.Sprintf("A problem if requests queued for %v s, or %v failed.", graveQueueS, human.WholePercent(graveFailures)),
			},
			values:     []doc.ValueName{doc.ValueFromS, doc.ValueToS, doc.ValueCount},
			blindSpots: "It needs a clock, and a calmer part of the log.",
		},
	})
}

func incidents(s *source) []doc.Finding {
	found := slices.DeleteFunc(stretch.Incidents(s.System), func(in stretch.Incident) bool {
		return in.Symptom == stretch.Queueing && s.holdsLoadTest(in.First.Source())
	})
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

// holdsLoadTest reports whether a source has a load test's results, and so a queue that was built on purpose.
func (s *source) holdsLoadTest(name string) bool {
	isNamed := func(rows record.Rows) bool { return rows.At(0).Source() == name }
	return slices.ContainsFunc(s.dataset.Groups(), func(g *dataset.Group) bool {
		return g.Kind == dataset.LoadTest && slices.ContainsFunc(dataset.BySource(g.Runs), isNamed)
	})
}
