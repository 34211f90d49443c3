package vocab

import (
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// A use says when a name's values become one of our fields.
type use uint8

const (
	ordinary  use = iota // never
	always               // the name belongs to inference, whatever stands beside it
	inRun                // only in a row that is about inference: "duration", "tokens"
	hardware             // a sensor's quantity
	unclear              // a speed that does not say of what; the row's arithmetic may
	stepCount            // the numerator of the decode speed
	inMeter              // only in a power meter's totals
)

// A sense is the meaning of a name, given the unit in its cells.
type sense struct {
	use       use
	field     record.Field // without its statistic
	stat      record.Stat
	hasStat   bool
	unit      *scan.Unit // nil for a count, and for a unit that is yet to be settled
	rank      int        // of two names for one field in a row, the lower wins
	ideas     idea
	byUser    bool
	unitGiven bool // by the name, the cell or the user
	// namesTokens says that the name or the cell spells out tokens.
	namesTokens bool
	wholePrompt bool // see countsWholePrompt
	gpu         int  // as in name
	why         string

	provedAs    record.Field // what the arithmetic of a row showed an unclear speed to be
	provedFor   float64      // the streams in that row
	sizeOrSpeed bool         // a bare pp or tg
	least       float64      // see value.isTypical
	settled     bool         // the values have been asked for their unit, or whether they fit
	// What became of it, for the explanation.
	seen, applied, outranked, contradicted, unmeasured bool
	appliedAs                                          record.Field
}

// What a name's rank loses for each unknown word, and for being an estimate. Both pass any difference between rules.
const (
	unknownRank  = 100
	estimateRank = 50
)

// A rule gives a field to the names of a dimension that have one of the ideas in each of its
// needs, and no others but those it may have.
type rule struct {
	field     record.Field
	use       use
	need, and idea
	may       idea
}

const (
	anySpeed = speed | rate | throughput | perSecond | tokens | ollama
	anyTime  = timing | latency | elapsed | ollama | eachStream
	anyCount = tokens | count | length | ollama | eachStream
	reading  = prefill | prompt | input
	writing  = decode | eval | output
)

// rules are tried in order, and an earlier one outranks a later one for the same field.
var rules = map[scan.Dimension][]rule{
	scan.TokenRate: {
		{record.InputThroughput, always, reading, allStreams | total, anySpeed},
		{record.InputThroughput, always, input, throughput, anySpeed},
		{record.PrefillTPS, always, reading, 0, anySpeed | eachStream | eval},
		{record.OutputThroughput, always, allStreams, 0, anySpeed | writing | total},
		{record.OutputThroughput, always, output, throughput, anySpeed | total},
		{record.DecodeTPS, always, decode | eval, 0, anySpeed | output | eachStream},
		{record.DecodeTPS, always, eachStream, 0, anySpeed | output},
		{record.DecodeTPS, always, ollama, output, anySpeed},
		{record.OverallTPS, always, wall | endToEnd, 0, anySpeed | writing | eachStream | total},
		{record.OverallTPS, always, total, 0, anySpeed &^ throughput},
		{record.DecodeTPS, unclear, 0, 0, anySpeed | output | total},
	},
	scan.EventRate: {{record.RequestRate, inRun, 0, 0, requests | throughput | rate | perSecond}},
	scan.Time: {
		{record.TTFTS, always, firstToken, 0, anyTime | endToEnd | wall},
		{record.TPOTS, always, perToken, 0, anyTime | writing},
		{record.ITLS, always, betweenTokens, 0, anyTime | decode},
		{record.PrefillS, always, prefill, 0, anyTime | prompt | total | wall},
		{record.PrefillS, inRun, prompt, 0, anyTime},
		{record.DecodeS, inRun, decode | eval, 0, anyTime | total | wall | tokens},
		{record.LoadS, inRun, load, 0, anyTime},
		{record.QueueS, inRun, queue, 0, anyTime | waiting},
		{record.TotalS, inRun, total | endToEnd, 0, anyTime | wall | requests},
		{record.TotalS, inRun, wall, 0, anyTime | requests},
		{record.TotalS, inRun, latency, 0, anyTime | requests | output},
		{record.TotalS, inRun, 0, 0, anyTime | requests | output},
	},
	scan.TokenCount: {
		{record.DraftAccepted, inRun, accepted, 0, tokens | count | draft},
		{record.DraftTokens, inRun, draft, tokens | count, 0},
		{record.CachedTokens, inRun, cached, tokens | count, reading | hit | used},
		{record.PromptTokens, always, reading, tokens, anyCount | used},
		{record.PromptTokens, always, prefill, count, anyCount},
		{record.PromptTokens, inRun, reading, count | length, anyCount},
		{record.OutputTokens, always, writing, tokens, anyCount | used},
		{record.OutputTokens, inRun, decode | eval, count, anyCount},
		{record.OutputTokens, inRun, decode | output, count | length, anyCount},
		{record.ContextTokens, inRun, context, 0, tokens | used},
		{record.OutputTokens, inRun, tokens, 0, count},
	},
	scan.Share: {
		{record.DraftRate, inRun, accepted, 0, draft | rate},
		{record.CacheHitRate, inRun, cached, hit, rate},
		{record.KVUsage, inRun, kvCache, used | utilisation, cached | gpu},
		{record.GPUUtil, hardware, gpu, 0, utilisation | used | load},
		{record.GPUUtil, hardware, utilisation, 0, 0},
	},
	scan.Memory: {
		{record.MemoryBytes, hardware, memory, used, gpu},
		{record.MemoryBytes, hardware, memory, 0, gpu},
	},
	scan.Power: {
		{record.PowerW, hardware, 0, 0, power | used | total | allStreams | wall},
		{record.PowerW, hardware, gpu, 0, power | used | total},
		{record.PowerW, hardware, cpu, 0, power | used},
	},
	scan.Energy: {
		{record.EnergyJ, hardware, 0, 0, energy | used | total | allStreams | wall},
		{record.EnergyJ, hardware, gpu, 0, energy | used | total},
		{record.EnergyJ, hardware, cpu, 0, energy | used},
	},
	scan.Heat: {
		{record.TempC, hardware, 0, 0, temperature | gpu},
		{record.TempC, hardware, cpu, 0, temperature},
	},
	scan.Frequency: {{record.ClockMHz, hardware, 0, 0, clockSpeed | gpu | used}},
	scan.NoDimension: {
		{record.DecodeTPS, stepCount, decode, steps, count},
		{record.Concurrency, inRun, concurrency, 0, count | requests | abbreviated},
		{record.Running, inRun, running, 0, count | requests},
		{record.Waiting, inRun, waiting, 0, count | requests},
		{record.FailedRuns, inRun, failures, runs | requests | count, 0},
		{record.Runs, inRun, runs, 0, count | total},
		{record.Runs, inRun, requests, 0, count | total},
		{record.MeterSamples, inMeter, samples, 0, count | power},
		{record.MeterChanges, inMeter, changes, 0, count},
	},
}

func (r rule) matches(have idea) bool {
	return (r.need == 0 || have&r.need != 0) && (r.and == 0 || have&r.and != 0) && have&^(r.need|r.and|r.may) == 0
}

// dimension guesses what a name with no unit measures.
func (n name) dimension() scan.Dimension {
	has := func(i idea) bool { return n.ideas&i != 0 }
	switch {
	case has(requests) && has(perSecond|throughput) && !has(tokens):
		return scan.EventRate
	case has(accepted|hit) && has(rate), has(utilisation), has(kvCache) && has(used):
		return scan.Share
	case has(speed|throughput) && !has(clockSpeed), has(rate|perSecond) && has(reading|writing|tokens):
		return scan.TokenRate
	case has(firstToken | perToken | betweenTokens | timing | latency | elapsed | wall | endToEnd):
		return scan.Time
	case has(tokens | context), has(count|length) && has(reading|writing|cached|draft) && !has(steps):
		return scan.TokenCount
	case has(temperature):
		return scan.Heat
	case has(memory):
		return scan.Memory
	case has(power):
		return scan.Power
	case has(energy):
		return scan.Energy
	}
	return scan.NoDimension
}

// sense works out what the name means where its cells are in the given unit, which may be nil.
func (n name) sense(inCell *scan.Unit) sense {
	s := sense{stat: n.stat, hasStat: n.hasStat, unit: n.unit, ideas: n.ideas, namesTokens: n.inTokens}
	if inCell != nil {
		s.unit, s.namesTokens = inCell, n.inTokens || inCell.Dimension == scan.TokenCount || inCell.Dimension == scan.TokenRate
	}
	dim := n.dimension()
	if s.unit != nil {
		s.unitGiven = true
		dim = s.unit.Dimension
	}
	switch {
	case dim == scan.NoDimension && n.shorthand:
		dim, s.sizeOrSpeed = scan.TokenRate, !n.numbered
	case dim == scan.TokenCount && s.unit != nil:
		n.ideas |= tokens
	case dim == scan.Memory && n.hasStat && n.stat == record.Max:
		n.ideas |= memory | used // the peak is the usual figure for memory
		s.stat, s.hasStat, s.ideas = record.Mean, false, n.ideas
	}
	s.why = n.whyNoField(dim)
	if s.why != "" {
		return s
	}
	for i, r := range rules[dim] {
		if r.matches(n.ideas) {
			s.adopt(r, n, dim)
			s.rank = i + unknownRank*n.unknown
			if n.estimated {
				s.rank += estimateRank
			}
			if s.use == hardware {
				s.gpu = n.gpu
			}
			break
		}
	}
	return s
}

// whyNoField says why a name that holds one of our words is not one of our fields.
func (n name) whyNoField(dim scan.Dimension) string {
	switch {
	case dim == scan.NoDimension && n.ideas&(reading|writing|load) == n.ideas && n.ideas != 0 && n.unknown == 0:
		return "no unit: it could be a count, a time or a speed"
	case dim == scan.NoDimension:
		return ""
	case n.ideas&setting != 0, dim == scan.TokenCount && (n.hasStat && n.stat == record.Max || n.ideas&context != 0 && n.ideas&tokens == 0 && n.ideas&(length|count) != 0),
		dim == scan.Share && n.ideas&memory != 0, dim == scan.Time && n.ideas == 0 && n.hasStat && n.stat == record.Max:
		return "a limit or a setting, not a measurement"
	case n.ideas&derived != 0:
		return "a score, ratio or difference, not the quantity itself"
	case n.otherStat:
		return "only the 50th, 95th and 99th percentiles have fields"
	}
	return ""
}

func (s *sense) adopt(r rule, n name, dim scan.Dimension) {
	// Few programs but an inference harness say "ttft" or "prefill", so other words beside those
	// only say whose it is. Beside a common word they make it something else: db_latency_ms.
	distinct := r.use == always && dim != scan.TokenCount && (s.unit != nil || n.ideas&(firstToken|perToken|prefill) != 0) || r.use == unclear && s.unit != nil
	// In a heading such as "Potência (W)", the unit tells the quantity in any language.
	const mostForeignWords = 3
	if n.bracketed && n.unit != nil && n.ideas&^(gpu|cpu|total|power|energy|temperature) == 0 && n.unknown <= mostForeignWords {
		distinct = distinct || dim == scan.Power || dim == scan.Energy || dim == scan.Heat
	}
	switch {
	case n.unknown > 0 && !distinct:
		if n.ideas != 0 {
			s.why = "its other words may change what it measures"
		}
	case s.unit == nil && (dim == scan.Memory || dim == scan.Power || dim == scan.Energy):
		s.why = "no unit is given"
	default:
		s.use, s.field = r.use, r.field
		if s.unit == nil && dim == scan.TokenRate {
			s.unit = scan.TokensPerSecond
			if n.ideas&(prefill|decode|eval|tokens) == 0 && r.use == always {
				s.use = inRun // "input rate" could as well count bytes
			}
		}
	}
}
