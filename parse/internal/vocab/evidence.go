package vocab

import (
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// evidence is what a row's numbers say about its kind.
type evidence struct {
	inference  bool // it is about running a model
	aggregated bool // a speed or a latency is a statistic, or covers several streams
	counted    bool // it says how many runs it covers
	loadTest   bool // it has a rate of requests
	sensors    int  // readings that only hardware gives
	memory     bool
	power      bool
	totals     bool // energy, or a statistic of power
	byUser     bool // the user named one of the readings
	several    bool // it is about several streams at once
}

// A valueCounts counts the values of a row that may be about inference.
type valueCounts struct {
	sizes, times, speeds, unclearSpeeds, throughputs int

	strong        int  // names that belong to inference
	strongResults int  // those that are no size
	tokenSizes    int  // sizes that cannot be of bytes or pixels
	lengths       int  // sizes called a length
	unclearTokens bool // an unclear speed is at least of tokens
	distinct      bool // some name is used by nothing but inference
	told          bool // the user named a result
}

func (in *Interpreter) evidence() evidence {
	var e evidence
	var c valueCounts
	for i := range in.values {
		v := &in.values[i]
		s := v.sense
		s.seen = true
		if !s.settled {
			in.settle(s, v.number)
		}
		switch {
		case s.use == ordinary || s.use == inMeter:
			continue
		case s.use == hardware:
			e.addReading(s)
			continue
		case s.field == record.Runs:
			e.counted = e.counted || v.number > 1 && s.ideas&runs != 0
		case s.field == record.Concurrency && s.ideas&abbreviated == 0:
			e.several = v.number > 1
		case s.field == record.RequestRate:
			e.loadTest = true
		}
		c.add(s)
		e.aggregated = e.aggregated || isAggregate(v)
	}
	r, named := &in.row, in.draft.Has(record.Model)
	e.inference = c.told || (!r.foreign || c.distinct) && c.showsInference(named, r)
	// Under a header that gives the streams, a throughput is theirs too, unless the row is timed or numbered as one request.
	e.several = e.several || in.severalStreams && c.throughputs > 0 && c.times == 0 && !r.numbered
	e.aggregated = e.aggregated || e.several && c.throughputs > 0
	in.sawUnclear = in.sawUnclear || c.unclearTokens && !r.foreign || c.unclearSpeeds > 0 && e.inference
	// A run that failed has few figures or none, so the runs before it vouch for it.
	if in.sawRun && r.tags&(failedTag|cancelledTag) != 0 && (r.isRun() || named && r.level == scan.NoLevel) {
		e.inference = true
	}
	if r.covers {
		e.inference = e.aggregated || e.inference && c.times+c.speeds > 0 && c.strongResults > 0
		e.aggregated = true
	}
	return e
}

func (c *valueCounts) add(s *sense) {
	unit := s.field.Unit()
	switch {
	case s.use == unclear:
		c.unclearSpeeds++
		c.unclearTokens = c.unclearTokens || s.namesTokens
	case unit == record.Tokens:
		c.sizes++
		if s.namesTokens || s.ideas&(prompt|prefill|eval) != 0 {
			c.tokenSizes++
		} else if s.ideas&length != 0 {
			c.lengths++
		}
	case unit == record.Seconds:
		c.times++
	case unit == record.TokensPerSecond:
		c.speeds++
		if s.ideas&throughput != 0 {
			c.throughputs++
		}
	}
	if s.use == always {
		c.strong++
		if unit != record.Tokens {
			c.strongResults++
			c.distinct = c.distinct || s.ideas&(firstToken|perToken|prefill|decode) != 0
		}
	}
	c.told = c.told || s.byUser && unit != record.Count
}

// showsInference reports whether the counted names, with a model's name or without, make a run of a model.
func (c *valueCounts) showsInference(named bool, r *row) bool {
	phased := r.tags&(prefillTag|decodeTag) != 0
	switch {
	case c.strong > 0 && (c.times+c.speeds+c.unclearSpeeds > 0 || c.sizes > 1):
		return true
	case c.unclearTokens && (c.sizes > 0 || named && c.times > 0), c.unclearSpeeds > 0 && (c.tokenSizes > 0 || c.lengths > 1 || phased):
		return true
	}
	return c.times > 0 && (c.tokenSizes > 0 && (named || r.numbered || phased) || c.lengths > 1 && named)
}

func (e *evidence) addReading(s *sense) {
	if s.field == record.MemoryBytes {
		e.memory = true
	} else {
		e.sensors++
	}
	e.totals = e.totals || s.field == record.EnergyJ || s.field == record.PowerW && s.hasStat
	e.power = e.power || s.field == record.EnergyJ || s.field == record.PowerW
	e.byUser = e.byUser || s.byUser
}

// isAggregate reports whether a value can only come from several runs. One run has a mean gap
// between its tokens, and a mean power, but no mean time to its first token.
func isAggregate(v *value) bool {
	switch v.sense.field {
	case record.OutputThroughput, record.InputThroughput, record.RequestRate:
		return true
	case record.DecodeTPS, record.PrefillTPS, record.OverallTPS, record.TTFTS, record.TotalS:
		return v.sense.hasStat && v.sense.stat != record.Max && v.sense.stat != record.Min || v.form == scan.WithSpread
	}
	return false
}
