package vocab

import (
	"math"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// rounding is how far a printed speed may be from the printed tokens over the printed time.
const rounding = 0.01

func miss(speed, tokens, took float64) float64 { return math.Abs(speed*took/tokens - 1) }

// deriveSpeed works out the decode speed from a count of steps, and what an unclear speed is from
// the tokens and times beside it.
func (in *Interpreter) deriveSpeed(steps, vague *value) {
	d := in.draft
	if decodeS, _ := d.Num(record.DecodeS); steps != nil && decodeS > 0 && !d.Has(record.DecodeTPS) {
		d.Set(record.DecodeTPS, steps.number/decodeS)
		steps.sense.applied = true
	}
	if vague == nil || vague.sense.hasStat || vague.form == scan.Range {
		return
	}
	s, streams, why := vague.sense, max(in.streams(), 1), ""
	if s.provedAs == 0 || s.provedFor != streams { // what holds for one stream says nothing of several
		s.provedAs, why = in.prove(vague.number)
		if s.provedAs == 0 && streams > 1 {
			if f, _ := in.prove(vague.number / streams); f != 0 {
				s.provedAs, why = record.OutputThroughput, "it equals the tokens of all streams over their time"
			}
		}
		s.provedFor = streams
	}
	if s.provedAs == 0 || d.Has(s.provedAs) {
		return
	}
	d.Set(s.provedAs, vague.number)
	if s.provedAs == record.OutputThroughput {
		d.Set(record.Concurrency, streams)
	}
	if !s.applied && why != "" {
		s.applied, s.appliedAs, s.why = true, s.provedAs, why
	}
}

// proveTotalSpeed takes a summary's unclear speed for that of all streams, if it is one stream's times their number.
func (in *Interpreter) proveTotalSpeed(vague *value) {
	d := in.draft
	each, _ := d.Num(record.DecodeTPS)
	streams, _ := d.Num(record.Concurrency)
	if vague == nil || d.Has(record.OutputThroughput) || each*streams == 0 || miss(vague.number, each*streams, 1) >= rounding {
		return
	}
	d.Set(record.OutputThroughput, vague.number)
	s := vague.sense
	s.applied, s.appliedAs, s.why = true, record.OutputThroughput, "it equals one stream's speed times the streams"
}

// prove returns the field of one stream that a speed is, going by the row's arithmetic, and why; or 0.
func (in *Interpreter) prove(speed float64) (record.Field, string) {
	d := in.draft
	if tpot, _ := d.Num(record.TPOTS); miss(speed, 1, tpot) < rounding {
		return record.DecodeTPS, "it is the inverse of the time per token"
	}
	n, _ := d.Num(record.OutputTokens)
	if n < 2 {
		return 0, ""
	}
	totalS, _ := d.Num(record.TotalS)
	decodeS := in.decodeSeconds(totalS)
	switch asDecode, asOverall := min(miss(speed, n, decodeS), miss(speed, n-1, decodeS)), miss(speed, n, totalS); {
	case asDecode < rounding && asDecode < asOverall:
		return record.DecodeTPS, "it equals the tokens over the decode time"
	case asOverall < rounding:
		return record.OverallTPS, "it equals the tokens over the total time, prefill included"
	}
	return 0, ""
}

// decodeSeconds returns what may be the time spent decoding, or 0.
func (in *Interpreter) decodeSeconds(totalS float64) float64 {
	if s, _ := in.draft.Num(record.DecodeS); s > 0 {
		return s
	}
	if ttft, ok := in.draft.Num(record.TTFTS); ok {
		return totalS - ttft
	}
	for _, v := range in.values {
		// A "response time" that is less than the total is the reply's alone.
		if s := v.sense; s.field == record.TotalS && s.ideas&output != 0 && s.unit != nil && s.unit.Convert(v.number) < totalS {
			return s.unit.Convert(v.number)
		}
	}
	return 0
}

// streams returns how many prompts the row may have run at once, or 0.
func (in *Interpreter) streams() float64 {
	n, _ := in.draft.Num(record.Concurrency)
	return max(n, in.row.batch)
}

// separateStreams moves a speed that is named as one stream's, but equals the tokens of the whole
// batch over their time, to the field for all streams.
func (in *Interpreter) separateStreams() {
	d, streams := in.draft, in.streams()
	if streams <= 1 {
		return
	}
	for _, phase := range [...]struct{ speed, tokens, took, all record.Field }{
		{record.DecodeTPS, record.OutputTokens, record.DecodeS, record.OutputThroughput},
		{record.PrefillTPS, record.PromptTokens, record.PrefillS, record.InputThroughput},
	} {
		speed, _ := d.Num(phase.speed)
		n, _ := d.Num(phase.tokens)
		took, _ := d.Num(phase.took)
		if min(miss(speed, n*streams, took), miss(speed, (n-1)*streams, took)) < rounding && !d.Has(phase.all) {
			d.Unset(phase.speed)
			d.Set(phase.all, speed)
			d.Set(record.Concurrency, streams)
		}
	}
}
