package vocab

import (
	"slices"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// apply sets our fields from the row's values, now that its kind is known.
func (in *Interpreter) apply(e evidence) {
	d := in.draft
	rowStat, _ := in.row.tags.stat()
	in.chosen = in.chosen[:0]
	var steps, vague *value
	for i := range in.values {
		v := &in.values[i]
		switch s := v.sense; {
		case s.gpu > 0 && s.use == hardware:
		case s.use == stepCount:
			steps = v
		case s.use == unclear && s.ideas&output != 0 && e.loadTest && s.namesTokens && d.Kind == record.Summary:
			s.why = "beside a rate of requests, it is that of all streams"
			in.choose(record.OutputThroughput.With(s.stat), i)
		case s.use == unclear && vague == nil && in.row.tags&(prefillTag|decodeTag) == 0:
			vague = v
		default:
			if f, ok := in.fieldFor(s, e); ok {
				if !s.hasStat && d.Kind == record.Summary && f.Unit() != record.Count && (f.Unit() != record.Tokens || rowStat == record.SD) {
					f = f.With(rowStat)
				}
				in.choose(f, i)
			}
		}
	}
	for _, c := range in.chosen {
		in.set(c.field, &in.values[c.value])
	}
	if d.Kind != record.Other && d.Kind != record.Event {
		in.applyGPUs()
	}
	if d.Kind == record.Summary {
		in.promoteMedians()
		in.proveTotalSpeed(vague)
	}
	if d.Kind == record.Request {
		in.deriveSpeed(steps, vague)
	}
}

// fieldFor returns the field that a sense has in this kind of row.
func (in *Interpreter) fieldFor(s *sense, e evidence) (record.Field, bool) {
	kind, f := in.draft.Kind, s.field
	isMeter := kind == record.Summary && !e.inference
	if phased, ok := in.inPhase(s); ok && e.inference {
		return phased.With(s.stat), true
	}
	switch {
	case kind == record.Sample && f == record.TotalS && s.use == inRun && s.ideas&^(elapsed|timing|wall) == 0:
		if !s.unitGiven {
			s.settled = true
			s.unit, s.why = scan.Seconds, "no unit is given; a sensor's clock is taken to be in seconds"
		}
		return record.TimeS, true
	case s.use == ordinary || s.use == unclear || s.lacksUnit():
		return 0, false
	case s.byUser:
	case s.use == inMeter:
		return f, isMeter
	case s.use == hardware:
		if kind == record.Other || kind == record.Event {
			return 0, false
		}
	case isMeter:
		return record.WindowS, f == record.TotalS && !s.hasStat
	case !e.inference || kind == record.Other:
		return 0, false
	case s.ideas&abbreviated != 0:
		return f, in.known(record.OutputThroughput) > 0
	case f == record.OutputTokens && s.ideas&writing == 0 && in.timesOnlyPrefill():
		return record.PromptTokens, in.known(record.PrefillTPS) > 0
	case f == record.Runs, f == record.FailedRuns:
		return f, kind == record.Summary
	case kind == record.Summary && e.aggregated && !s.hasStat && (f == record.OutputTokens && s.ideas&writing == 0 || f == record.TotalS && s.ideas&(endToEnd|latency) == 0):
		return 0, false // beside a throughput these are totals over all the runs
	case e.several && s.ideas&throughput != 0 && s.ideas&eachStream == 0 && f == record.DecodeTPS:
		f = record.OutputThroughput
	case e.several && s.ideas&throughput != 0 && s.ideas&eachStream == 0 && f == record.PrefillTPS:
		f = record.InputThroughput
	case e.several && s.ideas&eachStream == 0 && s.ideas&(total|wall) != 0 && f == record.OverallTPS:
		return 0, false // it may be one stream's or all of theirs
	}
	return f.With(s.stat), true
}

// inPhase returns the field of a name that names no phase, in a row that does: phase=decode tps=50.
func (in *Interpreter) inPhase(s *sense) (record.Field, bool) {
	phase := in.row.tags & (prefillTag | decodeTag)
	if phase == 0 || s.byUser || s.use == ordinary || s.ideas&^(anySpeed|timing|elapsed|count) != 0 {
		return 0, false
	}
	fields := [...]record.Field{record.DecodeTPS, record.DecodeS, record.OutputTokens}
	if phase == prefillTag {
		fields = [...]record.Field{record.PrefillTPS, record.PrefillS, record.PromptTokens}
	}
	for _, f := range fields {
		if f.Unit() == s.field.Unit() && (s.unit != nil || f.Unit() == record.Tokens) {
			s.why = "its row names the phase"
			return f, true
		}
	}
	return 0, false
}

// timesOnlyPrefill reports whether the row has no figure about decoding, so that a bare count of
// tokens is hardly that of a reply.
func (in *Interpreter) timesOnlyPrefill() bool {
	return !slices.ContainsFunc(in.values, func(v value) bool {
		f := v.sense.field
		return f == record.DecodeTPS || f == record.DecodeS || f == record.TotalS || f == record.TPOTS || f == record.OverallTPS
	})
}

type choice struct {
	field record.Field
	value int // its index
}

func (in *Interpreter) choose(f record.Field, index int) {
	for i := range in.chosen {
		if c := &in.chosen[i]; c.field == f {
			if in.values[index].sense.rank < in.values[c.value].sense.rank {
				c.value, index = index, c.value
			}
			in.values[index].sense.outranked = true
			return
		}
	}
	in.chosen = append(in.chosen, choice{f, index})
}

func (in *Interpreter) set(f record.Field, v *value) {
	s := v.sense
	if in.isUnmeasured(f.Base(), v) {
		s.unmeasured = true
		return
	}
	u := s.unitFor(v.number)
	switch v.form {
	case scan.Range:
		in.draft.Set(f.With(record.Min), u.Convert(v.number))
		in.draft.Set(f.With(record.Max), u.Convert(v.other))
	case scan.WithSpread:
		in.draft.Set(f, u.Convert(v.number))
		in.draft.Set(f.With(record.SD), u.Convert(v.other))
	default:
		in.draft.Set(f, u.Convert(v.number))
	}
	s.applied, s.appliedAs = true, f
}

// isUnmeasured reports whether a value is the -1 or the 0 that scripts write for "not measured".
func (in *Interpreter) isUnmeasured(f record.Field, v *value) bool {
	if v.number != 0 || v.form == scan.Range || v.sense.stat == record.SD {
		return v.number < 0 && f != record.TempC
	}
	switch f {
	case record.TTFTS, record.TPOTS, record.ITLS, record.TotalS, record.TempC, record.OverallTPS:
		return true
	case record.PrefillS: // beside a speed, it shows that the speed means nothing
		return in.known(record.PrefillTPS) == 0
	case record.DecodeS:
		return in.known(record.DecodeTPS) == 0
	case record.PowerW, record.EnergyJ, record.ClockMHz, record.MemoryBytes, record.GPUUtil:
		return in.draft.Kind != record.Sample // an idle device may read 0
	}
	return false
}

// promoteMedians makes a median the field's own value where it is the only figure given.
func (in *Interpreter) promoteMedians() {
	for _, c := range in.chosen {
		if v, ok := in.draft.Num(c.field); ok && c.field.Stat() == record.Median && in.isOnlyFigure(c.field) {
			in.draft.Set(c.field.Base(), v)
		}
	}
}

func (in *Interpreter) isOnlyFigure(f record.Field) bool {
	return !slices.ContainsFunc(in.chosen, func(c choice) bool { return c.field != f && c.field.Base() == f.Base() })
}
