package findings

import (
	"fmt"
	"slices"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/trace"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// A trend takes fewestTraced points of one request, or fewestServed requests.
	fewestTraced, fewestServed = 4, 5
	// A prompt under fullBatch tokens is slow because it does not fill a batch, whatever its depth.
	fullBatch = 256
)

var depthAdvice = tips("This is normal: each token attends to all those before it. Keep the context short, and compare speeds only at equal depth.",
	advice.Say("Flash attention ({}) usually flattens the decline.", advice.Enable(advice.FlashAttention).IfKnown()))

func init() {
	values := []doc.ValueName{doc.ValueFirstTPS, doc.ValueLastTPS}
	register(rule{
		id: doc.IDPrefillDepth, section: speedRules, check: prefillDepth, advice: depthAdvice, label: "Slow", normal: true,
		manual: manual{
			sentence: "Prefill gets slower as the context grows, which is normal.",
			example:  "Prefill is 48% slower at 88,000 tokens of context.",
			thresholds: []string{
				fmt.Sprintf("It gets %v times slower over %v tokens or more, with a correlation of %v, in one request, %v requests or a benchmark.",
					declineRatio, human.Count(declineDepth), declineCorrelation, fewestServed),
				fmt.Sprintf("A warning if a benchmark falls %v times more than its depth grew, and stays down.", cliffRatio),
			},
			values: values,
		},
	}, rule{
		id: doc.IDDecodeDepth, section: speedRules, check: decodeDepth, advice: depthAdvice, label: "Slow", normal: true,
		manual: manual{
			sentence: "As `prefill-depth`, for decode.",
			example:  "Decode is 33% slower at 8,192 tokens of context.",
			values:   values,
		},
	})
}

// A depthRule is what differs between the phases in looking for a decline with depth.
type depthRule struct {
	id     doc.FindingID
	phase  phase
	points func(*trace.Trace) record.Rows
	steps  func(trace.Trace) []trace.Step
	// served returns the mean depth of the phase in a request of any size, and whether it is long enough to count.
	served func(record.Row) (depth float64, counts bool)
}

func prefillDepth(s *source) []doc.Finding {
	if s.slowsOverTime(prefillPhase) {
		return nil
	}
	return s.firstDecline(depthRule{
		id: doc.IDPrefillDepth, phase: prefillPhase,
		points: func(t *trace.Trace) record.Rows { return t.Prefill },
		steps:  trace.Trace.PrefillCurve,
		served: func(r record.Row) (float64, bool) {
			computed := r.Or(record.PromptTokens, 0)
			return dataset.PromptDepth(r) - computed/2, computed >= fullBatch
		},
	})
}

func decodeDepth(s *source) []doc.Finding {
	if s.slowsOverTime(decodePhase) {
		return nil
	}
	return s.firstDecline(depthRule{
		id: doc.IDDecodeDepth, phase: decodePhase,
		points: func(t *trace.Trace) record.Rows { return t.Decode },
		steps:  func(t trace.Trace) []trace.Step { return t.AppendDecodeSteps(nil) },
		served: func(r record.Row) (float64, bool) {
			reply := r.Or(record.OutputTokens, dataset.FewestTokens)
			return meanDepth(r), reply >= dataset.FewestTokens && fitsContext(r, dataset.PromptDepth(r)+reply-dataset.FewestTokens)
		},
	})
}

// slowsOverTime reports whether a phase has a drop or a drift that would pass for a decline with depth.
func (s *source) slowsOverTime(phase phase) bool {
	drops := slices.ContainsFunc(s.slowdowns.drops, func(d *drop) bool { return d.phase == phase && (d.trace != nil || s.isTraffic()) })
	return drops || slices.ContainsFunc(s.slowdowns.drifts, func(d drift) bool { return d.phase == phase })
}

// fitsContext reports whether r can have held so many tokens. Past its context it dropped some, and its depth is unknown.
func fitsContext(r record.Row, tokens float64) bool {
	u := r.Setup()
	return u == nil || u.Context == 0 || tokens <= float64(u.Context)
}

// firstDecline takes the best evidence there is: one request, else many, else a benchmark's rows.
func (s *source) firstDecline(rule depthRule) []doc.Finding {
	if f := s.reportDecline(rule, s.longestTrace(rule)); f != nil || !s.Rows.MayHave(rule.phase.speed) {
		return f
	}
	// A trend needs no more runs than this, spread over the log.
	const looked = 8000
	runs := dataset.Sample(s.Completed, looked)
	var curves []curve
	if design := s.Requests().Design(); sweepsDepth(runs, design) {
		curves = rule.sweptCurves(runs, design)
	} else {
		curves = s.servedCurves(rule, runs, design)
	}
	if f := s.reportDecline(rule, curves); f != nil {
		return f
	}
	return s.reportDecline(rule, rule.sweptCurves(dataset.Sample(s.Summaries, looked), s.Results().Design()))
}

// longestTrace returns the curve of the request with most points in a phase.
func (s *source) longestTrace(rule depthRule) []curve {
	var longest *trace.Trace
	most := fewestTraced - 1
	traces := s.Traces()
	for i := range traces {
		if n := rule.points(&traces[i]).Len(); n > most {
			longest, most = &traces[i], n
		}
	}
	if longest == nil {
		return nil
	}
	var c curve
	for _, step := range rule.steps(*longest) {
		if dataset.Alone(step.At) && fitsContext(step.At, step.Depth()) {
			c.points = append(c.points, point{step.At, step.Depth(), step.TPS()})
		}
	}
	if len(c.points) < fewestTraced {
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
func (s *source) servedCurves(rule depthRule, runs record.Rows, design dataset.Design) []curve {
	at := func(r record.Row) (depth, tps float64) {
		if depth, counts := rule.served(r); counts {
			return depth, r.Or(rule.phase.speed, 0)
		}
		return 0, 0
	}
	var curves []curve
	for _, part := range s.bySetup(runs.Where(dataset.Alone)) {
		curves = append(curves, curvesOf(part, design, depthFields, []record.Field{record.Model}, at)...)
	}
	return slices.DeleteFunc(curves, func(c curve) bool { return len(c.points) < fewestServed })
}

// sweptCurves are those of a benchmark, which either fills the context before its test or lengthens the prompt.
func (rule depthRule) sweptCurves(runs record.Rows, design dataset.Design) []curve {
	// Among several streams, longer prompts also mean longer waits for the others' prefill.
	if single := runs.Where(dataset.Alone); single.Len() > 1 {
		runs = single
	}
	var curves []curve
	for _, g := range runs.GroupBy(record.FormatField.Name()) {
		filled := g.Rows.Where(func(r record.Row) bool {
			depth := r.Or(record.ContextTokens, 0)
			return depth > 0 && depth != r.Or(record.PromptTokens, 0)
		})
		swept := depthFields
		at := func(r record.Row) (depth, tps float64) {
			return r.Or(record.PromptTokens, -1), r.Or(rule.phase.speed, 0)
		}
		if filled.Len() > 0 {
			swept = depthFields[:1]
			at = func(r record.Row) (depth, tps float64) {
				return r.Or(record.ContextTokens, -1), r.Or(rule.phase.speed, 0)
			}
		}
		curves = append(curves, curvesOf(g.Rows, design, swept, []record.Field{record.Model, record.Concurrency}, at)...)
	}
	for i := range curves {
		curves[i].chosen = true
	}
	return curves
}
