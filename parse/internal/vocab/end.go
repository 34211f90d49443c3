package vocab

import (
	"strings"

	"tokscope/internal/record"
)

// End decides what the row is and fills in our fields. The reader then hands the draft to
// Sink.Add, or to Drop if it does not want it. A row that is nothing we know has kind Other.
func (in *Interpreter) End() *record.Draft {
	d := in.draft
	in.readHeading()
	if t := in.traits(); !in.follow(t) {
		e := in.evidence()
		if e.inference {
			in.settleTimes()
		}
		d.Kind = in.kind(e)
		in.apply(e)
		in.remember(t)
	}
	in.setTime()
	switch d.Kind {
	case record.Request:
		in.sawRun = true
		d.Status = in.row.tags.status()
		d.Role = in.role()
	case record.Sample:
		d.SetBytes(record.Series, in.series)
	case record.Event:
		if in.row.level == "" || in.row.level == record.Info {
			in.row.level = record.Info
			d.SetText(record.Topic, record.TopicWait)
		}
	}
	if in.row.level != "" {
		d.SetText(record.Level, in.row.level)
	}
	return d
}

// readHeading marks the rows under a heading such as "Summary" that follows runs, so that the
// runs are not counted twice.
func (in *Interpreter) readHeading() {
	if heading := in.sink.HeadingAt(in.draft.Line); heading != in.heading {
		in.heading, in.headingTags = heading, 0
		if in.sink.Count(record.Request) > 0 {
			in.headingTags = tagsIn([]byte(heading)) & (firstStatTag<<record.Mean | firstStatTag<<record.Median)
			if in.headingTags != 0 || strings.Contains(strings.ToLower(heading), "summary") {
				in.headingTags |= summaryTag
			}
		}
	}
	if in.headingTags != 0 && !in.row.isRun() && in.row.tags&(summaryTag|warmupTag|warmTag|discardTag) == 0 {
		in.row.tags |= in.headingTags
	}
}

// evidence is what a row's numbers say about its kind.
type evidence struct {
	inference  bool // it is about running a model
	aggregated bool // a speed or a latency is a statistic, or covers several streams
	counted    bool // it says how many runs it covers
	sensors    int  // readings that only hardware gives
	memory     bool
	power      bool
	totals     bool // energy, or a statistic of power
	byUser     bool // the user named one of the readings
	streams    float64
}

func (in *Interpreter) evidence() evidence {
	var e evidence
	told := false
	var sizes, times, speeds, unclearSpeeds, strong, strongResults, throughputs int
	for i := range in.values {
		v := &in.values[i]
		s := v.sense
		s.seen = true
		if !s.settled {
			s.settle(v.number)
		}
		switch unit := s.field.Unit(); {
		case s.use == ordinary || s.use == inMeter:
			continue
		case s.use == hardware:
			e.addReading(s)
			continue
		case s.use == unclear:
			unclearSpeeds++
		case unit == record.Tokens:
			sizes++
		case unit == record.Seconds:
			times++
		case unit == record.TokensPerSecond:
			speeds++
			if s.ideas&throughput != 0 {
				throughputs++
			}
		case s.field == record.Runs:
			e.counted = e.counted || v.number > 1 && s.ideas&runs != 0
		case s.field == record.Concurrency && s.ideas&abbreviated == 0:
			e.streams = v.number
		}
		if s.use == always {
			strong++
			if s.field.Unit() != record.Tokens {
				strongResults++
			}
		}
		e.aggregated = e.aggregated || isAggregate(v)
		told = told || s.byUser && s.field.Unit() != record.Count
	}
	named := in.draft.Has(record.Model)
	e.inference = told || !in.row.training && (strong > 0 && (times+speeds+unclearSpeeds > 0 || sizes > 1) ||
		unclearSpeeds > 0 && (sizes > 0 || named && times > 0 || in.row.tags&(prefillTag|decodeTag) != 0) || sizes > 0 && times > 0 && (named || in.row.numbered || in.row.tags&(prefillTag|decodeTag) != 0))
	e.aggregated = e.aggregated || e.streams > 1 && throughputs > 0
	// A run that failed has few figures or none, so the runs before it vouch for it.
	if in.sawRun && in.row.tags&(failedTag|cancelledTag) != 0 && (in.row.isRun() || named && in.row.level == "") {
		e.inference = true
	}
	if in.row.covers {
		e.inference = e.aggregated || e.inference && times+speeds > 0 && strongResults > 0
		e.aggregated = true
	}
	return e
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
		return v.sense.hasStat && v.sense.stat != record.Max && v.sense.stat != record.Min || v.hasSpread
	}
	return false
}

func (in *Interpreter) kind(e evidence) record.Kind {
	r := &in.row
	timed := r.stamp.Form != 0 || r.hasClock
	switch {
	case e.inference && (r.covers || r.tags&summaryTag != 0 || (e.aggregated || e.counted) && !r.isRun()):
		return record.Summary
	case e.inference:
		return record.Request
	case r.level == record.Warning || r.level == record.Error, r.tags&waitTag != 0 && r.level == "" && in.sawRun:
		return record.Event
	case r.training:
		return record.Other
	case e.totals && !timed, r.covers && e.power:
		return record.Summary
	case (e.sensors > 1 || e.sensors == 1 && (e.power || r.level == "")) && !in.draft.Has(record.Model), e.byUser:
		return record.Sample
	}
	return record.Other
}

func (r *row) isRun() bool { return r.numbered || r.tags&runTag != 0 }

func (t tags) status() record.Status {
	switch {
	case t&failedTag != 0:
		return record.Failed
	case t&cancelledTag != 0:
		return record.Cancelled
	}
	return record.OK
}

func (in *Interpreter) role() record.Role {
	t := in.row.tags
	in.sawCold = in.sawCold || t&coldTag != 0
	switch {
	case t&warmupTag != 0, t&warmTag != 0 && !in.sawCold:
		return record.Warmup
	case t&discardTag != 0:
		return record.Discarded
	}
	return record.Measured
}
