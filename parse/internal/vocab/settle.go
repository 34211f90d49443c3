package vocab

import (
	"math"
	"slices"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/internal/model/view"
)

// settle lets a name's first value decide what its words could not. The answer holds for the
// whole source, so that a column never changes its meaning half way.
func (in *Interpreter) settle(s *sense, v float64) {
	switch {
	case s.byUser && (s.unitGiven || s.field.Unit() != record.Seconds):
		if v == 0 {
			return
		}
		s.settleGiven(v)
	case s.sizeOrSpeed:
		hasFraction := func(v value) bool { return v.sense.sizeOrSpeed && v.number != math.Trunc(v.number) }
		s.why = "a number with a fraction is a speed, not a size"
		if v == math.Trunc(v) && (math.Mod(v, 16) == 0 || math.Mod(v, 50) == 0 || !slices.ContainsFunc(in.values, hasFraction)) {
			s.use, s.unit, s.why = ordinary, nil, "a whole number with no unit could be a size or a speed"
		}
	case s.field.Unit() == record.Seconds && !s.unitGiven:
		if s.ideas&wall == 0 {
			return // see decideUnits
		}
		s.unit, s.why = scan.Seconds, "a bare wall time is in seconds"
	case s.field == record.TempC && s.unit == nil:
		s.unit = scan.Celsius
		if s.ideas&(gpu|cpu) == 0 && (v < 10 || v > 125) {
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

// unitFor returns the unit of a value, which for a share may depend on the value.
func (s *sense) unitFor(v float64) *scan.Unit {
	if s.unit == nil && s.field.Unit() == record.Fraction || s.unit == scan.Fraction && v > 1 && !s.byUser {
		return s.settleShare(v)
	}
	return s.unit
}

// The values that are credible only in a field's own unit, for a name whose unit the user did not give.
var ownUnitRanges = map[record.Unit]struct{ low, high float64 }{
	record.Watts:     {1, 1500},
	record.Bytes:     {1e8, math.Inf(1)},
	record.Megahertz: {100, 10_000},
}

// settleGiven finds the unit of a name whose field the user gave, or leaves it for them to say.
func (s *sense) settleGiven(v float64) {
	units := view.DimensionOf(s.field).Units()
	if s.unit != nil || len(units) < 2 || s.field.Unit() == record.Fraction {
		return
	}
	if r := ownUnitRanges[s.field.Unit()]; v >= r.low && v < r.high {
		s.unit = units[0]
	}
}

// lacksUnit reports whether the values cannot be used until the user says what they are in.
func (s *sense) lacksUnit() bool {
	return s.unit == nil && s.field.Unit() != record.Fraction && len(view.DimensionOf(s.field).Units()) > 1 &&
		(s.byUser || s.field.Unit() == record.Seconds)
}
