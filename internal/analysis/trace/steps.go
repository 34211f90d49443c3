package trace

import (
	"slices"

	"tokscope/internal/model/record"
)

// A Step is the work done between progress points. Tokens and Seconds are above zero.
type Step struct {
	At              record.Row // the point that ends it
	Tokens, Seconds float64
}

// TPS returns the step's speed.
func (s Step) TPS() float64 { return s.Tokens / s.Seconds }

// Depth returns the tokens in context when the step ended, or those computed so far
// where the log does not tell how many were reused.
func (s Step) Depth() float64 {
	if depth, ok := s.At.Num(record.ContextTokens); ok {
		return depth
	}
	return s.At.Or(record.PromptTokens, 0) + s.At.Or(record.OutputTokens, 0)
}

// AppendDecodeSteps appends a step for each decode point that has a speed.
func (t Trace) AppendDecodeSteps(steps []Step) []Step {
	return appendSteps(steps, t.Decode, record.OutputTokens, record.DecodeTPS)
}

// PrefillCurve returns the prefill speed against depth. A short batch is merged into its
// neighbour: it often waits for the batch before it to finish, so its own speed is no measure.
func (t Trace) PrefillCurve() []Step {
	steps := appendSteps(make([]Step, 0, t.Prefill.Len()), t.Prefill, record.PromptTokens, record.PrefillTPS)
	if len(steps) < 2 {
		return steps
	}
	const shortShare = 0.75
	short := shortShare * usualBatch(steps)
	merged := steps[:1]
	for _, s := range steps[1:] {
		if last := &merged[len(merged)-1]; s.Tokens < short || last.Tokens < short {
			*last = Step{s.At, last.Tokens + s.Tokens, last.Seconds + s.Seconds}
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// usualBatch is the median size of the steps after the first, which may span several batches.
func usualBatch(steps []Step) float64 {
	sizes := make([]float64, len(steps)-1)
	for i, s := range steps[1:] {
		sizes[i] = s.Tokens
	}
	slices.Sort(sizes)
	return sizes[len(sizes)/2]
}

func appendSteps(steps []Step, points record.Rows, soFar, speed record.Field) []Step {
	first := len(steps)
	var before float64
	for i := range points.Len() {
		p := points.At(i)
		done := p.Or(soFar, before)
		if tps := p.Or(speed, 0); tps > 0 && done > before {
			steps = append(steps, Step{p, done - before, (done - before) / tps})
		}
		before = done
	}
	// Where the log begins inside the request, its first point stands for work that it does not show.
	const longest, grace = 4, 6
	if len(steps) > first+1 && steps[first].Seconds > longest*steps[first+1].Seconds+grace {
		return slices.Delete(steps, first, first+1)
	}
	return steps
}
