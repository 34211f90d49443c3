package findings

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/trace"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// A depthRule is what differs between the phases in looking for a decline with depth.
type depthRule struct {
	id, phase string
	speed     record.Field
	points    func(*trace.Trace) record.Rows
	steps     func(trace.Trace) []trace.Step
	// served returns the mean depth of the phase in a request of any size, and whether it is long enough to count.
	served func(record.Row) (depth float64, counts bool)
}

func prefillDepth(s *source) []doc.Finding {
	// A short prompt is slow because it does not fill a batch, whatever its depth.
	const fullBatch = 256
	return s.firstDecline(depthRule{
		id: "prefill-depth", phase: "Prefill", speed: record.PrefillTPS,
		points: func(t *trace.Trace) record.Rows { return t.Prefill },
		steps:  trace.Trace.PrefillCurve,
		served: func(r record.Row) (float64, bool) {
			computed := r.Or(record.PromptTokens, 0)
			return promptDepth(r) - computed/2, computed >= fullBatch
		},
	})
}

func decodeDepth(s *source) []doc.Finding {
	if slices.ContainsFunc(s.drops, func(d *drop) bool { return d.trace != nil || s.design.Traffic }) {
		return nil // the drop would pass for a decline
	}
	return s.firstDecline(depthRule{
		id: "decode-depth", phase: "Decode", speed: record.DecodeTPS,
		points: func(t *trace.Trace) record.Rows { return t.Decode },
		steps:  func(t trace.Trace) []trace.Step { return t.AppendDecodeSteps(nil) },
		served: func(r record.Row) (float64, bool) {
			reply := r.Or(record.OutputTokens, fewestTokens)
			return meanDepth(r), reply >= fewestTokens && fitsContext(r, promptDepth(r)+reply-fewestTokens)
		},
	})
}

// fitsContext reports whether r can have held so many tokens. Past its context it dropped some, and its depth is unknown.
func fitsContext(r record.Row, tokens float64) bool {
	u := r.Setup()
	return u == nil || u.Context == 0 || tokens <= float64(u.Context)
}

// firstDecline takes the best evidence there is: one request, else many, else a benchmark's rows.
func (s *source) firstDecline(rule depthRule) []doc.Finding {
	if f := s.reportDecline(rule, s.longestTrace(rule)); f != nil || !s.rows.MayHave(rule.speed) {
		return f
	}
	// A trend needs no more runs than this, spread over the log.
	const looked = 8000
	runs := dataset.Sample(s.completed, looked)
	curves := rule.servedCurves
	if sweepsDepth(runs, s.design) {
		curves = rule.sweptCurves
	}
	if f := s.reportDecline(rule, curves(runs, s.design)); f != nil {
		return f
	}
	return s.reportDecline(rule, rule.sweptCurves(dataset.Sample(s.summaries, looked), s.summaryDesign))
}

// longestTrace returns the curve of the request with most points in a phase.
func (s *source) longestTrace(rule depthRule) []curve {
	const fewest = 4
	var longest *trace.Trace
	most := fewest - 1
	for i := range s.traces {
		if n := rule.points(&s.traces[i]).Len(); n > most {
			longest, most = &s.traces[i], n
		}
	}
	if longest == nil {
		return nil
	}
	var c curve
	for _, step := range rule.steps(*longest) {
		if alone(step.At) && fitsContext(step.At, step.Depth()) {
			c.points = append(c.points, point{step.At, step.Depth(), step.TPS()})
		}
	}
	if len(c.points) < fewest {
		return nil
	}
	c.label = nameOf(c.points[0].at)
	return []curve{c}
}

var depthFields = []record.Field{record.ContextTokens, record.PromptTokens}

// sweepsDepth reports whether a benchmark chose the depths of its runs.
func sweepsDepth(runs record.Rows, design dataset.Design) bool {
	return !design.Traffic && slices.ContainsFunc(design.Settings, func(setting dataset.Setting) bool {
		return stands(runs, setting, depthFields)
	})
}

// servedCurves are those of requests that differ in much else, so that it takes several to show a trend.
func (rule depthRule) servedCurves(runs record.Rows, design dataset.Design) []curve {
	const fewest = 5
	at := func(r record.Row) (depth, tps float64) {
		if depth, counts := rule.served(r); counts {
			return depth, r.Or(rule.speed, 0)
		}
		return 0, 0
	}
	var curves []curve
	for _, part := range bySetup(runs.Where(alone)) {
		curves = append(curves, curvesOf(part, design, depthFields, []record.Field{record.Model}, at)...)
	}
	return slices.DeleteFunc(curves, func(c curve) bool { return len(c.points) < fewest })
}

// sweptCurves are those of a benchmark, which either fills the context before its test or lengthens the prompt.
func (rule depthRule) sweptCurves(runs record.Rows, design dataset.Design) []curve {
	// Among several streams, longer prompts also mean longer waits for the others' prefill.
	if single := runs.Where(alone); single.Len() > 1 {
		runs = single
	}
	var curves []curve
	for _, g := range runs.GroupBy(record.FormatField.Name()) {
		filled := g.Rows.Where(func(r record.Row) bool {
			depth := r.Or(record.ContextTokens, 0)
			return depth > 0 && depth != r.Or(record.PromptTokens, 0)
		})
		swept := depthFields
		at := func(r record.Row) (depth, tps float64) { return r.Or(record.PromptTokens, -1), r.Or(rule.speed, 0) }
		if filled.Len() > 0 {
			swept = depthFields[:1]
			at = func(r record.Row) (depth, tps float64) { return r.Or(record.ContextTokens, -1), r.Or(rule.speed, 0) }
		}
		curves = append(curves, curvesOf(g.Rows, design, swept, []record.Field{record.Model, record.Concurrency}, at)...)
	}
	for i := range curves {
		curves[i].chosen = true
	}
	return curves
}
