package vocab

import (
	"math"
	"slices"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// settle lets a name's first value decide what its words could not. The answer holds for the
// whole source, so that a column never changes its meaning half way.
func (in *Interpreter) settle(s *sense, v float64) {
	switch {
	case s.byUser:
	case s.sizeOrSpeed:
		hasFraction := func(v value) bool { return v.sense.sizeOrSpeed && v.number != math.Trunc(v.number) }
		if s.why = "a number with a fraction is a speed, not a size"; v == math.Trunc(v) && (math.Mod(v, 16) == 0 || math.Mod(v, 50) == 0 || !slices.ContainsFunc(in.values, hasFraction)) {
			s.use, s.unit, s.why = ordinary, nil, "a whole number with no unit could be a size or a speed"
		}
	case s.field.Unit() == record.Seconds && s.unit == nil:
		if s.ideas&wall == 0 {
			return // settleTimes needs the whole row
		}
		s.unit, s.why = scan.Seconds, "a bare wall time is in seconds"
	case s.field == record.TempC && s.unit == nil:
		if s.unit = scan.Celsius; s.ideas&(gpu|cpu) == 0 && (v < 10 || v > 125) {
			s.use, s.why = ordinary, "with no unit and this value, it is the sampling temperature"
		}
	case s.field == record.MemoryBytes && s.ideas == memory && !s.hasStat && s.unit.Convert(1) >= scan.Gigabytes.Convert(1):
		if v >= 8 && math.Mod(v, 2) == 0 {
			s.use, s.why = ordinary, "a round number of gigabytes is likely the machine's memory, not what was used"
		}
	}
	s.settled = true
}

// settleShare tells percentages from fractions where no unit does.
func (s *sense) settleShare(v float64) *scan.Unit {
	switch {
	case v > 1:
		s.unit, s.why = scan.Percent, "values above 1 are percentages"
	case v > 0 && v < 1:
		s.unit, s.why = scan.Fraction, "values below 1 are fractions"
	case s.field == record.GPUUtil:
		return scan.Percent
	}
	return s.unit
}

// settleTimes finds the unit of each time that has none, from the row's other figures.
func (in *Interpreter) settleTimes() {
	// The second round lets a time that was settled in the first vouch for the others.
	for round := range 2 {
		open := false
		for i := range in.values {
			v := &in.values[i]
			if s := v.sense; !s.settled && v.number > 0 {
				s.unit, s.why = in.timeUnit(v)
				s.settled = s.unit != nil || round == 1
				open = open || !s.settled
			}
		}
		if !open {
			return
		}
	}
}

// known returns the row's value for a field, if its unit is known.
func (in *Interpreter) known(f record.Field) float64 {
	for _, v := range in.values {
		if s := v.sense; s.field == f && s.use != ordinary && s.use != stepCount && (s.unit != nil || f.Unit() != record.Seconds) {
			return s.unit.Convert(v.number)
		}
	}
	return 0
}

func (in *Interpreter) timeUnit(v *value) (*scan.Unit, string) {
	if low, high := in.plausible(v.sense.field); low > 0 && high < low*1000 {
		for _, u := range [...]*scan.Unit{scan.Seconds, scan.Milliseconds, scan.Microseconds, scan.Nanoseconds} {
			if t := u.Convert(v.number); t >= low && t <= high {
				return u, "no unit is given; this one fits the row's other figures"
			}
		}
	}
	f := v.sense.field
	switch {
	case v.number >= 1e6 && v.number == math.Trunc(v.number) && v.sense.ideas&latency != 0 && in.hasIdea(eval):
		return scan.Nanoseconds, "no unit is given; Ollama's durations are in nanoseconds"
	case f == record.TTFTS && v.number < 2, f == record.TotalS && v.number < 10 && v.number != math.Trunc(v.number):
		return scan.Seconds, "no unit is given; as milliseconds it would be too short"
	}
	return nil, "no unit is given: it could be seconds or milliseconds"
}

// plausible returns the seconds that a time can be, going by the row's other figures, or zeros.
func (in *Interpreter) plausible(f record.Field) (low, high float64) {
	quotient := func(tokens, speed record.Field) float64 {
		if rate := in.known(speed); rate > 0 {
			return in.known(tokens) / rate
		}
		return 0
	}
	decodeS := max(quotient(record.OutputTokens, record.DecodeTPS), quotient(record.OutputTokens, record.OverallTPS))
	prefillS := quotient(record.PromptTokens, record.PrefillTPS)
	totalS := in.known(record.TotalS)
	switch other := in.known(f); {
	case other > 0: // another statistic of the same time
		return other / 30, other * 30
	case f == record.DecodeS:
		return decodeS / 2, decodeS * 2
	case f == record.TotalS:
		least := max(decodeS, in.known(record.DecodeS))
		return least / 2, least * 200
	case (f == record.PrefillS || f == record.TTFTS) && prefillS > 0:
		return prefillS / 2, prefillS * 200
	case f == record.TPOTS || f == record.ITLS:
		if rate := in.known(record.DecodeTPS); rate > 0 {
			return 0.1 / rate, 50 / rate
		}
	case f == record.PrefillS || f == record.TTFTS:
		return totalS / 900, totalS
	}
	return 0, 0
}

func (in *Interpreter) hasIdea(i idea) bool {
	for _, v := range in.values {
		if v.sense.ideas&i != 0 {
			return true
		}
	}
	return false
}
