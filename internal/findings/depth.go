package findings

import (
	"tokscope/internal/analysis"
	"tokscope/internal/doc"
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
	const looked = 8000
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
