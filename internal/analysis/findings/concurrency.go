package findings

import (
	"fmt"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// sharingRatio is how much slower a stream must be at the highest load than at the lowest.
const sharingRatio = 1.15

func init() {
	register(rule{
		id: doc.IDConcurrency, section: speedRules, check: concurrency, normal: true,
		advice: tips("Streams share each step, so one stream's speed is not the server's.",
			advice.Say("If each user's speed matters more than the total, lower {}.", advice.Lower(advice.Parallel))),
		manual: manual{
			sentence:   "Each request is slower because others share the server. A note.",
			example:    "A stream is 67% slower when 4 share the server.",
			thresholds: []string{fmt.Sprintf("A request is %v times slower than at the lowest load, or no request ran alone.", sharingRatio)},
			values:     []doc.ValueName{doc.ValueStreams, doc.ValueQuietTPS, doc.ValueSharedTPS},
		},
	})
}

func concurrency(s *source) []doc.Finding {
	if _, _, collapses := s.collapse(); collapses {
		return nil
	}
	if f := s.reportSharing(s.loadCurves(s.Summaries, s.Results().Design())); f != nil {
		return f
	}
	if f := s.reportSharing(s.loadCurves(s.Completed, s.Requests().Design())); f != nil {
		return f
	}
	perStream := func(_, r record.Row) float64 { return r.Or(record.OutputThroughput, 0) / r.Or(record.Running, 1) }
	if f := s.reportSharing(s.windowCurves(perStream)); f != nil {
		return f
	}
	return s.neverAlone()
}

// neverAlone explains the speeds of a server whose log has no quiet time to compare them with.
func (s *source) neverAlone() []doc.Finding {
	if !s.isTraffic() {
		return nil
	}
	runs := s.Completed.Having(record.DecodeTPS)
	busiest, most := largest(runs, record.Concurrency)
	if most < 2 || runs.Where(dataset.Alone).Len() > 0 {
		return nil
	}
	f := s.report(doc.IDConcurrency, doc.Note, busiest)
	f.Values[doc.ValueStreams] = most
	f.title("Up to %s streams shared the server", human.Count(most))
	f.say("No request ran alone, so each printed speed is that request's share, not what the server can do.")
	return f.done()
}

func (s *source) loadCurves(runs record.Rows, design dataset.Design) []curve {
	if _, most := largest(runs, record.Concurrency); most < 2 {
		return nil
	}
	at := func(r record.Row) (streams, tps float64) {
		if r.Or(record.OutputTokens, dataset.FewestTokens) < dataset.FewestTokens {
			return 0, 0
		}
		return r.Or(record.Concurrency, -1), r.Or(record.DecodeTPS, 0)
	}
	swept, held := []record.Field{record.Concurrency}, []record.Field{record.Model}
	if !design.Traffic {
		return curvesOf(runs, design, swept, held, at)
	}
	var curves []curve
	for _, part := range s.bySetup(runs) {
		curves = append(curves, curvesOf(part, design, swept, held, at)...)
	}
	return curves
}

// windowCurves plots a speed against the running requests, for the windows in which their number held steady and no prompt was read.
func (s *source) windowCurves(speed func(before, window record.Row) float64) []curve {
	var curves []curve
	for _, part := range s.bySetup(s.Intervals.Having(record.Running).Having(record.OutputThroughput)) {
		for _, g := range part.GroupBy(record.Series.Name()) {
			var c curve
			for i := 1; i < g.Rows.Len(); i++ {
				r := g.Rows.At(i)
				running, tps := r.Or(record.Running, 0), speed(g.Rows.At(i-1), r)
				if tps > 0 && running > 0 && running == g.Rows.At(i-1).Or(record.Running, 0) && r.Or(record.InputThroughput, 0) == 0 {
					c.points = append(c.points, point{r, running, tps})
				}
			}
			if len(c.points) > 1 {
				curves = append(curves, c)
			}
		}
	}
	return curves
}

// reportSharing reports the curve that reaches the highest load.
func (s *source) reportSharing(curves []curve) []doc.Finding {
	var label string
	var quiet, busy end
	for _, c := range curves {
		if low, high := c.ends(0); high.x > max(low.x, busy.x) && low.tps >= sharingRatio*high.tps {
			label, quiet, busy = c.label, low, high
		}
	}
	if busy.x == 0 {
		return nil
	}
	f := s.report(doc.IDConcurrency, doc.Note, busy.points[0].at)
	f.Values[doc.ValueStreams] = busy.x
	f.Values[doc.ValueSharedTPS] = busy.tps
	f.Values[doc.ValueQuietTPS] = quiet.tps
	f.title("A stream is %s slower when %s share the server", human.WholePercent(1-busy.tps/quiet.tps), human.Count(busy.x))
	company := "alone"
	if quiet.x > 1 {
		company = "with " + human.Count(quiet.x) + " streams"
	}
	f.say("It decodes at %s tok/s %s, and at %s with %s%s.", human.Number(quiet.tps), company, human.Number(busy.tps), human.Count(busy.x), in(label))
	var totals []float64
	for _, p := range busy.points {
		totals = append(totals, p.at.Or(record.OutputThroughput, 0))
	}
	if total := stats.Median(totals); total > 0 {
		f.say("The throughput over all streams is then %s tok/s.", human.Number(total))
	} else {
		f.say("While all of them decode, that is about %s tok/s together.", roughly(busy.x*busy.tps))
	}
	return f.done()
}
