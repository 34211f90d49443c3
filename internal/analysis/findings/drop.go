package findings

import (
	"math"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/analysis/trace"
	"tokscope/internal/model/record"
)

// A drop is a fall in speed, inside one request or from one request to the next.
type drop struct {
	fall
	phase phase
	trace *trace.Trace // nil for a drop across requests
	label string       // the series, for a drop across requests
	// scaled says that the speed before is not as printed, but as it would be for the slow requests.
	scaled bool
	// lasting is the drop across the later requests that this one began, if it did.
	lasting *drop
}

// isLevel is the quick test that nearly every series passes, and that spares reading its other fields.
func (ff *fallFinder) isLevel(tps []float64) bool { return !endsSlow(tps) && len(ff.Cuts(tps)) == 0 }

// within finds the drops in the stretches for which a request had the server to itself.
func (ff *fallFinder) within(t *trace.Trace) []*drop {
	if t.Decode.Len() < FewestSpeeds || t.HasRequest() && t.Request.Role() != record.Measured {
		return nil
	}
	if t.HasRequest() && dataset.Alone(t.Request) {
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
		if end < len(ff.steps) && dataset.Alone(ff.steps[end].At) {
			continue
		}
		for _, f := range ff.falls(ff.steps[start:end], end == len(ff.steps)) {
			if !speculates(t) || f.ratio() >= draftSwing {
				drops = append(drops, &drop{fall: f, phase: decodePhase, trace: t})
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

// A draftVerdict says whether fewer accepted drafts explain a drop inside a request.
type draftVerdict int

const (
	noDrafts draftVerdict = iota
	draftsRuledOut
	draftsPossible
	draftsToBlame
)

func (s *source) isDueToDrafts(d *drop) bool { return s.draftVerdict(d) == draftsToBlame }

// draftVerdict uses that harder text gives fewer tokens a step, but leaves the time of a step as it was.
func (s *source) draftVerdict(d *drop) draftVerdict {
	r := d.trace.Request
	switch {
	case !speculates(d.trace):
		return noDrafts
	case !d.trace.HasRequest() || stepTime(r) == 0:
		return draftsPossible
	}
	// A step gives at least one token, and at most one more than it drafted. Its mean time is known only roughly.
	const slack = 0.95
	step, drafted := stepTime(r), r.Or(record.DraftTokens, 0)/dataset.DecodeSteps(r)
	switch {
	case d.ratio() > 1+drafted:
		return draftsRuledOut
	case !dataset.Alone(r):
		return draftsToBlame // its mean step includes those that it shared, and so shows nothing
	case d.after*step < slack || slack*d.before*step > 1+drafted:
		return draftsRuledOut
	}
	usual := s.usualStepTime(r)
	if usual == 0 {
		return draftsPossible
	}
	// Had the machine slowed down, the request's steps would be longer than its neighbours' by the time lost.
	const leastLonger = 1.2
	decodeS := r.Or(record.DecodeS, 0)
	if longer := decodeS / max(decodeS-d.lostS(), decodeS/d.ratio()); step/usual >= max(math.Sqrt(longer), leastLonger) {
		return draftsRuledOut
	}
	return draftsToBlame
}

// stepTime is the mean time of a request's speculative steps, or 0.
func stepTime(r record.Row) float64 {
	if !r.Has(record.DraftAccepted) || dataset.DecodeSteps(r) <= 0 {
		return 0
	}
	return r.Or(record.DecodeS, 0) / dataset.DecodeSteps(r)
}

// usualStepTime is the most that the step time of r's neighbours would be at its depth, or 0 if it has none.
func (s *source) usualStepTime(r record.Row) float64 {
	const reach, lowerQuartile = 20, 0.25
	next := s.Completed.Len() - s.after(s.Completed, r).Len()
	var times []float64
	for other := range s.Completed.Slice(max(next-reach, 0), min(next+reach, s.Completed.Len())).All() {
		if other != r && s.SetupOf(other) == s.SetupOf(r) && dataset.Alone(other) && stepTime(other) > 0 {
			times = append(times, stepTime(other)*max(mostDepthCost(meanDepth(other), meanDepth(r)), 1))
		}
	}
	if len(times) == 0 {
		return 0
	}
	return stats.Quantile(times, lowerQuartile)
}

// mostDepthCost is how many times as long a token can take at one depth as at another.
func mostDepthCost(from, to float64) float64 { return (doublingDepth + to) / (doublingDepth + from) }
