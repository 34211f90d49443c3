package findings

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	reportedTolerance = 0.02
	chunkRatio        = 1.5 // of the inter-token latency to the time per output token
)

func init() {
	register(rule{
		id: doc.IDReportedDiffers, section: measurementRules, check: reportedDiffers,
		advice: tips("With few runs, percentiles depend on the definition. Use the same one on both sides of a comparison."),
		manual: manual{
			sentence: fmt.Sprintf("A printed percentile is over %v from that of its runs.", human.WholePercent(reportedTolerance)),
			example:  "The printed p95 of time to first token differs from ours.",
			values:   []doc.ValueName{doc.ValueReported, doc.ValueRecomputed},
		},
	}, rule{
		id: doc.IDNotStreamed, section: measurementRules, check: onTopic(record.TopicNotStreamed, notStreamed),
		advice: tips("Run it again with streaming turned on in the load generator, and with no proxy that buffers the replies."),
		manual: manual{
			sentence: "A load test has no TTFT or TPOT.",
			example:  "The replies were not streamed.",
		},
	}, rule{
		id: doc.IDChunkedTokens, section: measurementRules, check: chunkedTokens,
		advice: tips("Usually a chunk holds several tokens, as with speculative decoding; old clients also counted the first token's wait as a gap. " +
			"For one user's speed, go by the time per output token."),
		manual: manual{
			sentence: fmt.Sprintf("A load test timed chunks, and not tokens. It counts from %v times.", chunkRatio),
			example:  "Inter-token latency is 3.00× the time per output token.",
		},
	})
}

// printedQuantiles are the statistics that a summary may print and that its runs let us check.
var printedQuantiles = map[record.Stat]struct {
	name string
	p    float64
}{record.Median: {"median", 0.5}, record.P95: {"p95", 0.95}, record.P99: {"p99", 0.99}}

// A difference is a printed statistic that its runs do not give.
type difference struct {
	summary              record.Row
	field                record.Field
	name                 string
	reported, recomputed float64
	runs                 int
	reason               string
}

func (d difference) size() float64 { return math.Abs(d.reported/d.recomputed - 1) }

func reportedDiffers(s *source) []doc.Finding {
	// A summary's inter-token latency is over tokens, and a run's is only their mean.
	fields := slices.DeleteFunc(s.Tables[0].OwnFields(), func(f record.Field) bool { return printedQuantiles[f.Stat()].p == 0 || f.Base() == record.ITLS })
	if len(fields) == 0 || s.Completed.Len() == 0 {
		return nil
	}
	place := []string{record.Section.Name(), record.Heading.Name(), record.Model.Name()}
	type key [3]record.Value
	runs := map[key]record.Rows{}
	for _, g := range s.Completed.GroupBy(place...) {
		runs[key(g.Key)] = g.Rows
	}
	var all []difference
	for _, g := range s.Summaries.GroupBy(place...) {
		for _, f := range fields {
			// With two such summaries in one place, the log does not say which runs each covers.
			if printed := g.Rows.Having(f); printed.Len() == 1 {
				if d, ok := recompute(printed.At(0), f, runs[key(g.Key)]); ok {
					all = append(all, d)
				}
			}
		}
	}
	if len(all) == 0 {
		return nil
	}
	d := slices.MaxFunc(all, func(a, b difference) int { return cmp.Compare(a.size(), b.size()) })
	f := s.report(doc.IDReportedDiffers, doc.Note, d.summary)
	f.Values[doc.ValueReported] = d.reported
	f.Values[doc.ValueRecomputed] = d.recomputed
	f.title("The printed %s of %s differs from ours", d.name, dataset.Term(d.field.Name()))
	f.say("The log says %s; its %s give %s by linear interpolation. %s", human.In(d.field.Unit(), d.reported),
		human.Plural(d.runs, "run"), human.In(d.field.Unit(), d.recomputed), d.reason)
	if len(all) > 1 {
		f.say("In all, %s printed statistics differ.", human.Count(len(all)))
	}
	return f.done()
}

func recompute(summary record.Row, printed record.Field, runs record.Rows) (difference, bool) {
	values := runs.Nums(printed.Base())
	covered, counted := summary.Num(record.Runs)
	if len(values) < 2 || counted && int(covered) != len(values) {
		return difference{}, false
	}
	q := printedQuantiles[printed.Stat()]
	d := difference{summary, printed.Base(), q.name, summary.Or(printed, 0), stats.Quantile(values, q.p), len(values), ""}
	if d.recomputed <= 0 || d.size() <= reportedTolerance || roundsTo(d.recomputed, d.reported) {
		return d, false
	}
	slices.Sort(values)
	below := int(float64(len(values)-1) * q.p)
	same := func(v float64) bool { return math.Abs(v-d.reported) <= 1e-3*v }
	switch {
	case same(values[below]):
		d.reason = "The printed figure is the run just below that place, so the harness seems to round the rank down."
	case same(values[below+1]):
		d.reason = "The printed figure is the run just above that place, so the harness seems to use the nearest rank."
	case counted || summary.Has(record.Section):
		d.reason = "It equals no run near that place, so the harness may have used other runs or another definition."
	default:
		return d, false // it may well cover other runs
	}
	return d, true
}

// roundsTo reports whether printed is exact to the last decimal that it shows.
func roundsTo(exact, printed float64) bool {
	unit := 1.0
	for unit > 1e-9 && math.Abs(printed/unit-math.Round(printed/unit)) > 1e-6 {
		unit /= 10
	}
	return math.Abs(exact-printed) <= unit/2
}

// chunkedTokens explains why a load test's two figures for the time between tokens disagree.
func chunkedTokens(s *source) []doc.Finding {
	tests := s.Summaries.Having(record.ITLS).Where(func(r record.Row) bool {
		perToken := r.Or(record.TPOTS, 0)
		return perToken > 0 && r.Or(record.ITLS, 0) >= chunkRatio*perToken
	})
	if tests.Len() == 0 {
		return nil
	}
	r := tests.At(0)
	gap, perToken := r.Or(record.ITLS, 0), r.Or(record.TPOTS, 0)
	f := s.reportAll(doc.IDChunkedTokens, doc.Note, tests)
	f.title("Inter-token latency is %s the time per output token", human.Ratio(gap/perToken))
	f.say("It is %s against %s. The first is the gap between the chunks of a stream, not between tokens.", human.Seconds(gap), human.Seconds(perToken))
	return f.done()
}

func notStreamed(s *source, events record.Rows) *report {
	f := s.reportAll(doc.IDNotStreamed, doc.Warning, events)
	f.title("The replies were not streamed, so the test has no TTFT or TPOT")
	f.say("Each reply came whole. What it printed for those two was set aside; its throughput and total times stand.")
	return f
}
