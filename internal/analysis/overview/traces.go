package overview

import (
	"slices"
	"sort"
	"strconv"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/thin"
	"tokscope/internal/analysis/trace"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	maxTraces   = 5 // in one chart
	minSteps    = 3 // in the longest of them, for a chart to be worth drawing
	averageName = "running average, as printed"
)

// A drawnTrace request is one whose inside is drawn. It has the same name and colour in every chart.
type drawnTrace struct {
	trace.Trace
	name            string
	colour          int
	prefill, decode bool // whether each chart has it
}

// holds reports whether a finding's line is one of the trace's decode points.
func holds(t trace.Trace, f doc.Finding) bool {
	n := t.Decode.Len()
	if n == 0 || f.At.Line > t.Decode.At(n-1).Line() || f.At.Source != t.Decode.At(0).Source() {
		return false
	}
	return t.Decode.At(firstFrom(t.Decode, f.At.Line)).Line() == f.At.Line
}

func (s traffic) drops() []doc.Finding {
	drops := slices.DeleteFunc(slices.Clone(s.findings), func(f doc.Finding) bool { return !isDrop(f) })
	return drops[:min(len(drops), maxMarks)]
}

// manyRequests is the most for which all progress points are joined with their requests.
const manyRequests = 2000

// drawableRecords leaves, of a long log, the records of those requests that chooseTraces may take.
func (s traffic) drawableRecords(rows record.Rows) record.Rows {
	if s.requests.Len() <= manyRequests || !s.requests.Any(record.DecodeTPS) || !s.requests.Any(record.PrefillTPS) {
		return rows
	}
	ids := map[string]bool{}
	for _, f := range s.drops() {
		ids[f.Request] = true
	}
	for _, f := range []record.Field{record.DecodeS, record.OutputTokens, record.PrefillS, record.PromptTokens} {
		sizes := dataset.VectorOf(s.requests, f)
		for _, i := range highest(len(sizes), func(i int) float64 { return sizes.Or(i, 0) }) {
			ids[s.requests.At(i).Text(record.RequestID)] = true
		}
	}
	return rows.Matching(record.RequestID.Name(), func(id record.Value) bool { return ids[id.String()] })
}

// chooseTraces takes the requests in which decode fell, and then the longest.
func (s traffic) chooseTraces() []drawnTrace {
	drops := s.drops()
	decodes := highest(len(s.traces), func(k int) float64 {
		t := s.traces[k]
		if i := slices.IndexFunc(drops, func(f doc.Finding) bool { return holds(t, f) }); i >= 0 {
			return float64(1<<30 - i)
		}
		return float64(t.Decode.Len())
	})
	prefills := highest(len(s.traces), func(k int) float64 {
		if points := s.traces[k].Prefill; points.Len() >= minSteps {
			return points.At(points.Len()-1).Or(record.PromptTokens, 0)
		}
		return 0
	})
	var chosen []drawnTrace
	uses := map[string]int{}
	for _, i := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(decodes, prefills)))) {
		f := drawnTrace{s.traces[i], requestName(s.traces[i].ID), len(chosen), slices.Contains(prefills, i), slices.Contains(decodes, i)}
		uses[f.name]++
		if uses[f.name] > 1 {
			f.name += " (" + strconv.Itoa(uses[f.name]) + ")"
		}
		if len(dataset.BySource(s.requests)) > 1 {
			f.name = sourceOf(f.Trace) + ", " + requestName(f.ID)
		}
		chosen = append(chosen, f)
	}
	return chosen
}

func sourceOf(t trace.Trace) string {
	if t.Decode.Len() > 0 {
		return t.Decode.At(0).Source()
	}
	return t.Prefill.At(0).Source()
}

// highest returns the few of n positions that score highest, and above 0.
func highest(n int, score func(i int) float64) []int {
	var positions []int
	var scores []float64
	for i := range n {
		if v := score(i); v > 0 && (len(scores) < maxTraces || v > scores[maxTraces-1]) {
			k := sort.Search(len(scores), func(k int) bool { return scores[k] < v })
			kept := min(len(scores)+1, maxTraces)
			positions, scores = slices.Insert(positions, k, i)[:kept], slices.Insert(scores, k, v)[:kept]
		}
	}
	return positions
}

func stepLine(f drawnTrace, steps []trace.Step, x func(trace.Step) float64) doc.Series {
	speeds := make([]float64, len(steps))
	for i, step := range steps {
		speeds[i] = step.TPS()
	}
	s := doc.Series{Name: f.name, Shape: doc.Line, Colour: f.colour}
	for _, i := range thin.Line(speeds, maxPoints/2) {
		s.Points = append(s.Points, doc.Point{X: x(steps[i]), Y: speeds[i], At: doc.RefTo(steps[i].At)})
	}
	return s
}

// traceChart draws one phase of the followed requests, with the printed average of the longest.
func traceChart(c doc.Chart, chosen []drawnTrace, ph phase, x func(trace.Step) float64) []doc.Chart {
	var longest []trace.Step
	for _, f := range chosen {
		if ph == decode && !f.decode || ph == prefill && !f.prefill {
			continue
		}
		steps := ph.steps(f.Trace)
		if len(steps) > len(longest) {
			longest = steps
		}
		c.Series = append(c.Series, stepLine(f, steps, x))
	}
	if len(longest) < minSteps {
		return nil
	}
	average := doc.Series{Name: averageName, Shape: doc.Dashed}
	for i := 0; i < len(longest); i += 1 + len(longest)/100 {
		if tps, ok := longest[i].At.Num(record.AverageTPS); ok {
			average.Points = append(average.Points, doc.Point{X: x(longest[i]), Y: tps, At: doc.RefTo(longest[i].At)})
		}
	}
	c.Series, c.Y = append(c.Series, average), axisOf(ph.speed)
	return ifEnough(c, minSteps)
}

// leavesOut reports whether more requests are fit for a chart than it shows.
func (s traffic) leavesOut(fit func(trace.Trace) bool) bool {
	return s.requests.Len() > manyRequests || len(slices.DeleteFunc(slices.Clone(s.traces), func(t trace.Trace) bool { return !fit(t) })) > maxTraces
}

func (s traffic) decodeWithin(chosen []drawnTrace) []doc.Chart {
	c := doc.Chart{Title: "Decode speed within each request", X: doc.Axis{Title: "tokens generated", Unit: record.Tokens}}
	if s.leavesOut(func(t trace.Trace) bool { return t.Decode.Len() > 0 }) {
		c.Note = "Of " + human.Plural(max(s.requests.Len(), len(s.traces)), "request") + ", any in which decode fell, then the longest."
	}
	for _, drop := range s.drops() {
		if i := slices.IndexFunc(chosen, func(f drawnTrace) bool { return f.decode && holds(f.Trace, drop) }); i >= 0 {
			c.Marks = append(c.Marks, marks([]doc.Finding{drop}, chosen[i].Decode, field(record.OutputTokens))...)
		}
	}
	return traceChart(c, chosen, decode, func(step trace.Step) float64 { return step.At.Or(record.OutputTokens, 0) })
}

func (s traffic) prefillCurves(chosen []drawnTrace) []doc.Chart {
	c := doc.Chart{Title: "Prefill speed against context depth", X: doc.Axis{Title: "tokens in context", Unit: record.Tokens}}
	if s.leavesOut(func(t trace.Trace) bool { return t.Prefill.Len() >= minSteps }) {
		c.Note = "The longest of " + human.Plural(max(s.requests.Len(), len(s.traces)), "prompt") + "."
	}
	return traceChart(c, chosen, prefill, trace.Step.Depth)
}
