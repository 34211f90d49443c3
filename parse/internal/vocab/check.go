package vocab

import (
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

const (
	// apart is how far a speed must be from a reading of the row for that reading to be ruled out.
	apart = 0.05
	// impossible is the factor by which a part must pass its whole to show that a name was misunderstood.
	impossible = 2
)

// checkArithmetic holds the guessed meanings of a row against its own figures. What it finds holds for
// the whole source: a name gets the meaning that fits, or none.
func (in *Interpreter) checkArithmetic() {
	if in.row.tags&(failedTag|cancelledTag|prefillTag|decodeTag) != 0 || in.row.batch > 1 {
		return
	}
	total, tokens, speed := in.mean(record.TotalS), in.mean(record.OutputTokens), in.mean(record.DecodeTPS)
	totalS, ttft := total.amount(), in.mean(record.TTFTS).amount()
	step := in.mean(record.TPOTS)
	switch rate := speed.amount(); {
	case step != nil && step.isOpen() && in.known(record.Concurrency) > 1 && miss(in.known(record.OutputThroughput), 1, step.amount()) < rounding:
		in.contradict(step.sense, "it is the inverse of the throughput of all streams, and so not one stream's time per token")
	case total == nil:
	case rate > 0 && total.isVague() && miss(rate, 1, totalS) < apart && tokens.amount() != 1:
		in.reassign(total.sense, record.TPOTS, "it is the inverse of the decode speed")
	case ttft > totalS*impossible && total.isVague():
		in.contradict(total.sense, "it is less than the time to first token, so it is not the total time")
	case rate == 0 || tokens == nil || in.hasSeveralStreams():
	case tokens.amount()/rate > totalS*impossible && tokens.isVague():
		in.contradict(tokens.sense, "so many tokens could not be generated in the row's time at its speed")
	case tokens.amount()/rate > totalS*impossible && total.isVague():
		in.contradict(total.sense, "it is less than the row's tokens take at its speed, so it is not the total time")
	case speed.isOpen() && speed.sense.ideas&eval == 0 && !total.hasVagueName() && includesPrefill(rate, tokens.amount(), ttft, totalS):
		in.reassign(speed.sense, record.OverallTPS, "it equals the tokens over the total time, prefill included")
	}
}

// mean returns the row's best value for a field that is one figure or a mean, and whose unit is settled; or nil.
func (in *Interpreter) mean(f record.Field) *value {
	var best *value
	for i := range in.values {
		v := &in.values[i]
		s := v.sense
		if s.field == f && (s.use == always || s.use == inRun) && s.settled && s.stat == record.Mean && v.form != scan.Range && v.number > 0 &&
			(s.unit != nil || f.Unit() == record.Tokens) && (best == nil || s.rank < best.sense.rank) {
			best = v
		}
	}
	return best
}

// amount returns the value in the unit of its field, or 0 for nil.
func (v *value) amount() float64 {
	if v == nil {
		return 0
	}
	return v.sense.unit.Convert(v.number)
}

// includesPrefill reports whether a speed is the tokens over the total time, and clearly not over the time after the first token.
func includesPrefill(speed, tokens, ttft, total float64) bool {
	return ttft > 0 && ttft < total && miss(speed, tokens, total) < rounding && miss(speed, tokens-1, total-ttft) > apart
}

// isOpen reports whether the meaning of the value's name may still change: the user did not give it, and no row has used it.
func (v *value) isOpen() bool { return !v.sense.byUser && !v.sense.applied }

// hasVagueName reports whether the value's name, such as "latency" or "tokens", does not say what it is of.
func (v *value) hasVagueName() bool { return v.sense.ideas&^(timing|latency|elapsed|tokens|count) == 0 }

func (v *value) isVague() bool { return v.isOpen() && v.hasVagueName() }

func (in *Interpreter) reassign(s *sense, f record.Field, why string) {
	s.field, s.why, s.rank = f, why, s.rank+unknownRank
}

func (in *Interpreter) contradict(s *sense, why string) {
	s.use, s.why, s.contradicted = ordinary, why, true
}
