package compare

import (
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/record"
)

// companions are shown beside whatever is compared, since a side that wins one often loses another.
var companions = []record.Field{
	record.PrefillTPS, record.DecodeTPS, record.TotalS, record.OutputThroughput, record.TTFTS, record.OverallTPS,
}

// compareCompanions gives some sides' results their ratios in other fields.
func (s *comparison) compareCompanions(results []sideResult, fields ...record.Field) {
	for _, f := range fields {
		other := s.layoutOf(f)
		if other == nil {
			continue
		}
		for _, d := range results {
			o := d.overall
			if f.Name() != s.value {
				o = other.ratios(d.side.value, func(side, base record.Rows) record.Value { return other.ratioIn(f.Name(), side, base) })
			}
			if other != s {
				o.bySetting = nil
			}
			if o.count > 0 {
				d.companions[f] = o
			}
		}
	}
	if s.runs.MayHave(record.OtherS) && !s.isSerial() {
		for i, d := range results {
			results[i].working = s.ratios(d.side.value, func(side, base record.Rows) record.Value { return ratioOf(workingTime(side), workingTime(base)) })
		}
	}
}

// layoutOf returns the comparison whose runs hold f, or nil. A benchmark table has prefill and decode in
// different rows, which need a layout of their own.
func (s *comparison) layoutOf(f record.Field) *comparison {
	if !s.ds.Matched.MayHave(f) {
		return nil
	}
	if s.runs.Any(f) {
		return s
	}
	other := &comparison{runSet: newRunSet(s.ds, f.Name()), by: s.by}
	other.splitters = s.splitters
	if other.runs.Len() == 0 || other.findSides() != "" {
		return nil
	}
	other.base = other.sideOf(s.baseline().value)
	if other.base < 0 {
		return nil
	}
	// Whatever the user chose not to match stays unmatched.
	dropped := slices.DeleteFunc(s.varyingSettings(), func(name string) bool { return s.proposedMatch || s.matches(name) })
	other.matchProposed(slices.DeleteFunc(other.varyingSettings(), func(name string) bool { return slices.Contains(dropped, name) }))
	return other
}

// ratioIn returns the ratio that a comparison of the named value would give.
func (s *comparison) ratioIn(value string, side, base record.Rows) record.Value {
	if s.isSerial() {
		if shift, ok := s.serialShift(side, base, value); ok && len(shift.conditions) > 0 {
			return ratioOf(math.Exp(shift.Value), 1)
		}
	}
	return ratioOf(dataset.EstimateOf(side, value).Median, dataset.EstimateOf(base, value).Median)
}

// ratios sums up a ratio over the settings that a side shares with the baseline.
func (s *comparison) ratios(sideValue record.Value, of func(side, base record.Rows) record.Value) ratioRange {
	side := s.sideOf(sideValue)
	var ratios []float64
	bySetting := map[string]float64{}
	for _, c := range s.settings {
		if side < 0 || !c.has(side) || !c.has(s.base) {
			continue
		}
		if ratio, ok := of(c.runs[side], c.runs[s.base]).Num(); ok {
			ratios = append(ratios, ratio)
			bySetting[dataset.KeyText(c.key)] = ratio
		}
	}
	o := rangeOf(ratios)
	o.bySetting = bySetting
	return o
}

// workingTime returns the median time that runs spent in prefill and decode.
func workingTime(runs record.Rows) float64 {
	times := dataset.Column(runs, record.PrefillS.Name())
	for i, decode := range dataset.Column(runs, record.DecodeS.Name()) {
		times[i] += decode
	}
	return stats.Median(slices.DeleteFunc(times, func(t float64) bool { return !(t <= math.MaxFloat64) }))
}
