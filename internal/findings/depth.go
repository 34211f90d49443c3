package findings

import (
	"math"

	"tokscope/internal/analysis"
	"tokscope/internal/doc"
	"tokscope/internal/human"
	"tokscope/internal/record"
	"tokscope/internal/trace"
)

func prefillDepth(s *source) []doc.Finding {
	// A short prompt is slow because it does not fill a batch, whatever its depth.
	const fullBatch = 256
	at := func(r record.Row) (depth, tps float64) {
		depth, tps = promptDepth(r), r.Or(record.PrefillTPS, 0)
		switch computed := r.Or(record.PromptTokens, 0); {
		case !s.design.Traffic || r.Kind() != record.Request:
			return depth, tps
		case computed < fullBatch:
			return 0, 0
		default:
			return depth - computed/2, tps
		}
	}
	inside := s.longestTrace(func(t *trace.Trace) record.Rows { return t.Prefill }, trace.Trace.PrefillCurve)
	return s.firstDecline("prefill-depth", "Prefill", inside, record.PrefillTPS, at)
}

func decodeDepth(s *source) []doc.Finding {
	if len(s.drops) > 0 && s.design.Traffic {
		return nil // the drop would pass for a decline
	}
	at := func(r record.Row) (depth, tps float64) {
		if r.Kind() == record.Request && r.Or(record.OutputTokens, fewestTokens) < fewestTokens {
			return 0, 0
		}
		if s.design.Traffic {
			return meanDepth(r), r.Or(record.DecodeTPS, 0)
		}
		return promptDepth(r), r.Or(record.DecodeTPS, 0)
	}
	inside := s.longestTrace(func(t *trace.Trace) record.Rows { return t.Decode },
		func(t trace.Trace) []trace.Step { return t.AppendDecodeSteps(nil) })
	return s.firstDecline("decode-depth", "Decode", inside, record.DecodeTPS, at)
}

// firstDecline takes the best evidence there is: one request, else many, else a benchmark's rows.
func (s *source) firstDecline(id, phase string, inside []curve, speed record.Field, at func(record.Row) (depth, tps float64)) []doc.Finding {
	if f := s.reportDecline(id, phase, inside); f != nil || !s.rows.MayHave(speed) {
		return f
	}
	if f := s.reportDecline(id, phase, s.depthCurves(s.completed, s.design, at)); f != nil {
		return f
	}
	return s.reportDecline(id, phase, s.depthCurves(s.summaries, s.summaryDesign, at))
}

// longestTrace returns the curve of the request with most points in a phase.
func (s *source) longestTrace(points func(*trace.Trace) record.Rows, steps func(trace.Trace) []trace.Step) []curve {
	const fewest = 4
	var longest *trace.Trace
	for i := range s.traces {
		if t := &s.traces[i]; longest == nil || points(t).Len() > points(longest).Len() {
			longest = t
		}
	}
	if longest == nil {
		return nil
	}
	var c curve
	for _, step := range steps(*longest) {
		if alone(step.At) {
			c.points = append(c.points, point{step.At, step.Depth(), step.TPS()})
		}
	}
	if len(c.points) < fewest {
		return nil
	}
	c.label = nameOf(c.points[0].at)
	return []curve{c}
}

func (s *source) depthCurves(runs record.Rows, design analysis.Design, at func(record.Row) (depth, tps float64)) []curve {
	if runs.Len() < 2 {
		return nil
	}
	// A trend needs no more runs than this, spread over the log.
	const looked = 20_000
	runs = analysis.Sample(runs, looked)
	swept, held := []record.Field{record.ContextTokens, record.PromptTokens}, []record.Field{record.Model, record.Concurrency}
	if !design.Traffic {
		return curvesOf(runs, design, swept, held, at)
	}
	// A server's requests differ in much else, so it takes several to show a trend.
	const fewest = 5
	var curves []curve
	for _, part := range bySetup(runs.Where(alone)) {
		for _, c := range curvesOf(part, design, swept, held[:1], at) {
			if len(c.points) >= fewest {
				curves = append(curves, c)
			}
		}
	}
	return curves
}

// decline returns the ends of a curve if its speed goes down with depth, and not by chance.
func (c curve) decline() (shallow, deep end, ok bool) {
	const endShare, leastDepth, leastRatio, leastCorrelation = 0.15, 1000, 1.2, 0.7
	shallow, deep = c.ends(endShare)
	if first := c.between(shallow.points[0].x, shallow.points[0].x); c.isSweep(first) {
		shallow, deep = c.ends(0)
	}
	if deep.x-shallow.x < leastDepth || shallow.tps < leastRatio*deep.tps {
		return shallow, deep, false
	}
	// A token's time grows in proportion to the depth.
	r := correlation(len(c.points), func(i int) (x, y float64) { return c.points[i].x, 1 / c.points[i].tps })
	return shallow, deep, r >= leastCorrelation
}

// isSweep reports whether the depths were chosen, so that the speed at each is a figure in itself.
func (c curve) isSweep(atOneDepth end) bool {
	return c.points[0].at.Kind() == record.Summary || len(atOneDepth.points) > 2
}

func (s *source) reportDecline(id, phase string, curves []curve) []doc.Finding {
	var worst curve
	var from, to end
	var declining int
	for _, c := range curves {
		if shallow, deep, ok := c.decline(); ok {
			if declining++; declining == 1 || shallow.tps/deep.tps > from.tps/to.tps {
				worst, from, to = c, shallow, deep
			}
		}
	}
	if declining == 0 {
		return nil
	}
	f := s.report(id, doc.Note, worst.points[0].at)
	f.EndLine = worst.points[len(worst.points)-1].at.Line()
	if worst.points[0].at.Kind() != record.Progress {
		f.Request = ""
	}
	f.Values["first_tps"], f.Values["last_tps"] = from.tps, to.tps
	f.title("%s is %s slower at %s tokens of context", phase, wholePercent(math.Min(1-to.tps/from.tps, 0.99)), roughly(to.x))
	start := "at " + roughly(from.x) + " tokens"
	if from.x == 0 {
		start = "with an empty context"
	}
	f.say("It goes from %s tok/s %s to %s%s.", human.Number(from.tps), start, human.Number(to.tps), in(worst.label))
	if len(curves) > 1 {
		f.say("That is the steepest decline; %s of %s show one.", human.Count(declining), human.Plural(len(curves), "setting"))
	}
	return f.done()
}
