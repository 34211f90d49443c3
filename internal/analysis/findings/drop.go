package findings

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/findings/shift"
	"tokscope/internal/analysis/trace"
	"tokscope/internal/model/record"
)

// A drop is a fall in decode speed, inside one request or from one request to the next.
type drop struct {
	fall
	trace *trace.Trace // nil for a drop across requests
	label string       // the series, for a drop across requests
	// scaled says that the speed before is not as printed, but as it would be for the slow requests.
	scaled bool
	// lasting is the drop across the later requests that this one began, if it did.
	lasting *drop
}

func (s *source) findDrops() []*drop {
	var ff fallFinder
	var drops []*drop
	for i := range s.Traces() {
		drops = append(drops, ff.within(&s.Traces()[i])...)
	}
	fellIn := map[record.Row]*drop{}
	for _, d := range drops {
		fellIn[d.trace.Request] = d
	}
	for _, sr := range s.series {
		// In traffic, the swings of depth can hide a fall until they are taken out.
		if !s.Requests().Design().Traffic && len(fellIn) == 0 && len(s.Setups) < 2 && ff.isLevel(sr.decode.tps) {
			continue
		}
		for _, runs := range bySetup(sr.decode.runs) {
			if runs.Len() >= shift.MinPoints+lastPoints && oneEngine(runs) {
				drops = append(drops, ff.across(runs, sr.label, fellIn)...)
			}
		}
	}
	return drops
}

// isLevel is the quick test that nearly every series passes, and that spares reading its other fields.
func (ff *fallFinder) isLevel(tps []float64) bool { return !endsSlow(tps) && len(ff.Cuts(tps)) == 0 }

// within finds the drops in the stretches for which a request had the server to itself.
func (ff *fallFinder) within(t *trace.Trace) []*drop {
	if t.Decode.Len() < shift.MinPoints+lastPoints || t.HasRequest() && t.Request.Role() != record.Measured {
		return nil
	}
	if t.HasRequest() && alone(t.Request) {
		ff.tps = ff.tps[:0]
		for i := range t.Decode.Len() {
			if tps := t.Decode.At(i).Or(record.DecodeTPS, 0); tps > 0 {
				ff.tps = append(ff.tps, tps)
			}
		}
		if ff.isLevel(ff.tps) {
			return nil
		}
	}
	ff.steps = t.AppendDecodeSteps(ff.steps[:0])
	var drops []*drop
	for start, end := 0, 0; end <= len(ff.steps); end++ {
		if end < len(ff.steps) && alone(ff.steps[end].At) {
			continue
		}
		for _, f := range ff.falls(ff.steps[start:end], end == len(ff.steps)) {
			if !speculates(t) || f.ratio() >= draftSwing {
				drops = append(drops, &drop{fall: f, trace: t})
			}
		}
		start = end + 1
	}
	return drops
}

func speculates(t *trace.Trace) bool {
	if t.HasRequest() && t.Request.Status() == record.OK {
		return t.Request.Has(record.DraftRate)
	}
	u := t.Decode.At(0).Setup()
	return u != nil && u.DraftModel != ""
}

// FewestSpeeds is how many speeds it takes to show a slowdown.
const FewestSpeeds = shift.MinPoints + lastPoints

// CanShowSlowdown reports whether a system has enough speeds for the rules to find one.
func CanShowSlowdown(s *dataset.System) bool {
	isLong := func(t trace.Trace) bool { return t.Decode.Len() >= FewestSpeeds }
	return s.Completed.Having(record.DecodeTPS).Len() >= FewestSpeeds || s.Intervals.Len() >= FewestSpeeds || slices.ContainsFunc(s.Traces(), isLong)
}
