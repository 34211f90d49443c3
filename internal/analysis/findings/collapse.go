package findings

import (
	"fmt"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// collapseRatio is how many times as much a server must have made at a lower load.
	collapseRatio = 2
	// collapseWindows is how many steady windows it takes at the higher load.
	collapseWindows = 3
	// A window in which the KV cache's usage grew by prefillGrowth was reading a long prompt.
	prefillGrowth = 0.01
)

func init() {
	register(rule{
		id: doc.IDThroughputCollapse, section: speedRules, check: throughputCollapse, label: "Slow", mark: "throughput collapses",
		advice: tips("A server's total should rise with the load. Usually a kernel, a quantisation or a graph serves only small batches, or the memory overflows. "+
			"Look for a warning at start-up, and try another quantisation.",
			advice.Say("Until then, lower {}.", advice.Lower(advice.Parallel))),
		manual: manual{
			sentence:   "A server makes fewer tokens in all as its load rises.",
			example:    "Total throughput collapses from 24.1 tok/s with 1 request to 0.600 with 2.",
			thresholds: []string{fmt.Sprintf("It falls %v times, in a load test or over %v steady windows.", collapseRatio, collapseWindows)},
			values:     []doc.ValueName{doc.ValueBeforeTPS, doc.ValueAfterTPS, doc.ValueStreams},
		},
	})
}

func throughputCollapse(s *source) []doc.Finding {
	quiet, busy, ok := s.collapse()
	if !ok {
		return nil
	}
	f := s.report(doc.IDThroughputCollapse, doc.Problem, busy.points[0].at)
	f.citeRecord(quiet.typical())
	f.Values[doc.ValueBeforeTPS] = quiet.tps
	f.Values[doc.ValueAfterTPS] = busy.tps
	f.Values[doc.ValueStreams] = busy.x
	f.title("Total throughput collapses from %s tok/s with %s to %s with %s", human.Number(quiet.tps), human.Plural(quiet.x, "request"), human.Number(busy.tps), human.Count(busy.x))
	f.say("Each request then gets %s tok/s.", human.Number(busy.tps/busy.x))
	f.advise(ruleOf(doc.IDThroughputCollapse).advice[0], advice.Say("Until then, set {}.", advice.Lower(advice.Parallel).ToNumber(quiet.x)))
	return f.done()
}

// collapse returns the load with the most throughput, and the first higher one that has far less.
func (s *source) collapse() (quiet, busy end, ok bool) {
	total := func(r record.Row) (streams, tps float64) {
		return r.Or(record.Concurrency, -1), r.Or(record.OutputThroughput, 0)
	}
	curves := s.windowCurves(func(before, r record.Row) float64 {
		if r.Or(record.KVUsage, 0)-before.Or(record.KVUsage, 0) >= prefillGrowth {
			return 0
		}
		return r.Or(record.OutputThroughput, 0)
	})
	if s.Summaries.Any(record.Concurrency) {
		curves = append(curves, curvesOf(s.Summaries, s.Results().Design(), []record.Field{record.Concurrency}, []record.Field{record.Model}, total)...)
	}
	for _, c := range curves {
		quiet = end{}
		for _, level := range c.levels() {
			isFirm := len(level.points) >= collapseWindows || level.points[0].at.Kind() == record.Summary
			if isFirm && quiet.tps >= collapseRatio*level.tps {
				return quiet, level, true
			}
			if level.tps > quiet.tps && (isFirm || len(level.points) > 1) {
				quiet = level
			}
		}
	}
	return end{}, end{}, false
}
