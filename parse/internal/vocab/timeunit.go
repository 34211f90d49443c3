package vocab

import (
	"math"
	"slices"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// What a time with no unit can be, where its row's other figures do not say.
const (
	// Below these, milliseconds would be too short.
	ttftSeconds  = 2
	totalSeconds = 10
	tpotSeconds  = 0.2
	// From this on, seconds to the first token would be too long for a prompt below longPrompt.
	ttftMilliseconds = 100
	longPrompt       = 4096
	// From this on, a whole duration beside eval_count is Ollama's.
	ollamaNanoseconds = 1e6
)

const (
	whyFits    = "no unit is given; this one fits the row's other figures"
	whyUnknown = "no unit is given: it could be seconds or milliseconds"
)

func (s *sense) isBareTime() bool {
	return !s.settled && s.use != ordinary && s.field.Unit() == record.Seconds
}

// guessUnits gives the row's bare times the units that it alone suggests, until decideUnits has seen more rows.
func (in *Interpreter) guessUnits() {
	for _, v := range in.values {
		if v.sense.isBareTime() {
			v.sense.unit = nil
			in.row.hasBareTime = true
		}
	}
	for range 2 { // a time that was settled in the first round vouches for the others
		for _, v := range in.values {
			if s := v.sense; s.isBareTime() && s.unit == nil && v.number > 0 {
				s.unit = in.fittingUnit(v)
				if s.unit == nil {
					s.unit, _ = in.usualUnit(s, v.number)
				}
			}
		}
	}
}

// decideUnits settles each bare time for the whole source, from the held rows: by the unit that
// fits most rows' other figures, else by the size of its median.
func (in *Interpreter) decideUnits() {
	var open []*sense
	for _, h := range in.held {
		for _, v := range h.values {
			v.sense.provedAs = 0
			if s := v.sense; s.isBareTime() && !slices.Contains(open, s) {
				s.unit, s.why, s.applied = nil, whyUnknown, false
				open = append(open, s)
			}
		}
	}
	// Sizes decide one name at a time, since its unit may then let the arithmetic decide others.
	for decided := true; decided; {
		decided = in.decideOne(open, in.unitByVote) || in.decideOne(open, in.unitBySize)
	}
	for _, s := range open {
		s.settled = true
	}
}

func (in *Interpreter) decideOne(open []*sense, decide func(*sense) (*scan.Unit, string)) bool {
	for _, s := range open {
		if s.unit != nil {
			continue
		}
		if u, why := decide(s); u != nil {
			s.unit, s.why = u, why
			return true
		}
	}
	return false
}

// eachHeld makes each held row that has a value of s the row in hand, and visits that value.
func (in *Interpreter) eachHeld(s *sense, visit func(value)) {
	for _, h := range in.held {
		in.values = h.values
		for _, v := range h.values {
			if v.sense == s && v.number > 0 {
				visit(v)
			}
		}
	}
}

func (in *Interpreter) unitByVote(s *sense) (*scan.Unit, string) {
	rows, votes := 0, map[*scan.Unit]int{}
	in.eachHeld(s, func(v value) {
		rows++
		votes[in.fittingUnit(v)]++
	})
	for u, n := range votes {
		if u != nil && n*2 > rows {
			return u, whyFits
		}
	}
	return nil, ""
}

func (in *Interpreter) unitBySize(s *sense) (*scan.Unit, string) {
	var numbers []float64
	fractions := false
	in.eachHeld(s, func(v value) {
		numbers = append(numbers, v.number)
		fractions = fractions || v.number != math.Trunc(v.number)
	})
	if len(numbers) == 0 {
		return nil, ""
	}
	slices.Sort(numbers)
	median := numbers[(len(numbers)-1)/2]
	if fractions && median == math.Trunc(median) {
		median = math.Nextafter(median, 0) // it stands for a column that has fractions
	}
	i := slices.IndexFunc(in.held, func(h heldRow) bool {
		return slices.ContainsFunc(h.values, func(v value) bool { return v.sense == s })
	})
	in.values = in.held[i].values
	u, why := in.usualUnit(s, median)
	if highest, _ := in.usualUnit(s, numbers[len(numbers)*3/4]); highest != nil && highest != u {
		return nil, "" // a quarter of the rows say otherwise
	}
	return u, why
}

// usualUnit returns the only unit in which a number is credible, and why; or nil.
func (in *Interpreter) usualUnit(s *sense, v float64) (*scan.Unit, string) {
	whole := v == math.Trunc(v)
	isStep := s.field == record.TPOTS || s.field == record.ITLS
	switch {
	case v >= ollamaNanoseconds && whole && s.ideas&latency != 0 && in.hasIdea(eval):
		return scan.Nanoseconds, "no unit is given; Ollama's durations are in nanoseconds"
	case s.stat == record.SD:
	case s.field == record.TTFTS && v < ttftSeconds, isStep && v < tpotSeconds,
		(s.field == record.TotalS && !whole || s.byUser && !isStep) && v < totalSeconds:
		return scan.Seconds, "no unit is given; as milliseconds it would be too short"
	case s.field == record.TTFTS && v >= ttftMilliseconds && v < ttftMilliseconds*1000 && !s.byUser &&
		max(in.known(record.PromptTokens), in.known(record.ContextTokens)) < longPrompt:
		return scan.Milliseconds, "no unit is given; as seconds it would be too long"
	}
	return nil, ""
}

// fittingUnit returns the one unit that puts a time where the row's other figures say it must be, or nil.
func (in *Interpreter) fittingUnit(v value) *scan.Unit {
	low, high := in.plausible(v.sense.field)
	if low <= 0 || high >= low*1000 {
		return nil
	}
	for _, u := range [...]*scan.Unit{scan.Seconds, scan.Milliseconds, scan.Microseconds, scan.Nanoseconds} {
		if t := u.Convert(v.number); t >= low && t <= high {
			return u
		}
	}
	return nil
}

// known returns the row's value for a field, if its unit is known.
func (in *Interpreter) known(f record.Field) float64 {
	var best *value
	for i := range in.values {
		v := &in.values[i]
		s := v.sense
		usable := s.field == f && s.use != ordinary && s.use != stepCount && (s.unit != nil || f.Unit() != record.Seconds)
		if usable && (best == nil || s.rank < best.sense.rank) {
			best = v
		}
	}
	if best == nil || best.sense.use == unclear && in.hasSeveralStreams() {
		return 0 // an unclear speed may then be that of all of them
	}
	return best.sense.unit.Convert(best.number)
}

func (in *Interpreter) hasSeveralStreams() bool {
	return in.known(record.RequestRate) > 0 || in.known(record.Concurrency) > 1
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
		least := max(decodeS, in.known(record.DecodeS), in.known(record.TTFTS), in.known(record.TPOTS)*in.known(record.OutputTokens))
		return least / 2, least * 200
	case (f == record.PrefillS || f == record.TTFTS) && prefillS > 0:
		return prefillS / 2, prefillS * 200
	case f == record.TPOTS || f == record.ITLS:
		if rate := in.known(record.DecodeTPS); rate > 0 {
			return 0.1 / rate, 50 / rate
		}
		if n := in.known(record.OutputTokens); n > 1 {
			return totalS / n / 100, totalS / n * 5
		}
	case f == record.PrefillS || f == record.TTFTS:
		return totalS / 900, totalS
	}
	return 0, 0
}

func (in *Interpreter) hasIdea(i idea) bool {
	return slices.ContainsFunc(in.values, func(v value) bool { return v.sense.ideas&i != 0 })
}
