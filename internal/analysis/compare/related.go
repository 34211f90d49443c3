package compare

import (
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/record"
)

// companions are shown beside whatever is compared, since a side that wins one often loses another.
var companions = []record.Field{
	record.PrefillTPS, record.DecodeTPS, record.TotalS, record.OutputThroughput, record.TTFTS, record.OverallTPS,
}

// relate gives each duel its ratios in the companion fields.
func (s *study) relate(duels []duel) {
	for _, f := range companions {
		if f.Name() == s.value || !s.all.MayHave(f) {
			continue
		}
		other := s.studyOf(f)
		if other == nil {
			continue
		}
		centres := other.centres(func(runs record.Rows) float64 { return measure(runs, f.Name()).centre() })
		for _, d := range duels {
			if o := other.overall(centres, d.side.value); o.settings > 0 {
				if other != s {
					o.bySetting = nil
				}
				d.related[f] = o
			}
		}
	}
	if f, own := record.FieldNamed(s.value); own && slices.Contains(companions, f) {
		for _, d := range duels {
			if d.overall.settings > 0 {
				d.related[f] = d.overall
			}
		}
	}
	if s.all.MayHave(record.OtherS) {
		centres := s.centres(workingTime)
		for i, d := range duels {
			duels[i].working = s.overall(centres, d.side.value)
		}
	}
}

// studyOf returns the study that holds f, or nil. A benchmark table has prefill and decode in
// different rows, which need a layout of their own.
func (s *study) studyOf(f record.Field) *study {
	if s.runs.Any(f) {
		return s
	}
	other := &study{pool: newPool(s.all, f.Name(), s.anyKind), by: s.by}
	other.dividers = s.dividers
	if other.runs.Len() == 0 || other.findSides() != "" {
		return nil
	}
	if other.base = other.sideOf(s.sides[s.base].value); other.base < 0 {
		return nil
	}
	// Whatever the user chose not to match stays unmatched.
	dropped := slices.DeleteFunc(s.varyingSettings(), func(name string) bool { return s.proposedMatch || s.matches(name) })
	other.arrangeProposed(slices.DeleteFunc(other.varyingSettings(), func(name string) bool { return slices.Contains(dropped, name) }))
	return other
}

// matches reports whether the study matches on a field, under any of its names.
func (s *study) matches(name string) bool {
	setting, ok := s.design.Setting(name)
	return slices.Contains(s.match, name) || ok && slices.ContainsFunc(s.match, setting.Is)
}

func (s *study) sideOf(value record.Value) int {
	return slices.IndexFunc(s.sides, func(d side) bool { return d.value == value })
}

// centres returns a figure for each side of each cell.
func (s *study) centres(of func(record.Rows) float64) [][]float64 {
	return mapped(s.cells, func(c cell) []float64 { return mapped(c.runs, of) })
}

func (s *study) overall(centres [][]float64, sideValue record.Value) overall {
	side := s.sideOf(sideValue)
	if side < 0 {
		return overall{}
	}
	var ratios []float64
	bySetting := map[string]float64{}
	for i, c := range s.cells {
		if ratio, ok := ratioOf(centres[i][side], centres[i][s.base]).Num(); ok {
			ratios, bySetting[keyText(c.key)] = append(ratios, ratio), ratio
		}
	}
	o := overallOf(ratios)
	o.bySetting = bySetting
	return o
}

// workingTime returns the median time that runs spent in prefill and decode.
func workingTime(runs record.Rows) float64 {
	times, decode := dataset.Column(runs, record.PrefillS.Name()), dataset.Column(runs, record.DecodeS.Name())
	n := 0
	for i, prefill := range times {
		if times[n] = prefill + decode[i]; times[n] <= math.MaxFloat64 {
			n++
		}
	}
	return dataset.Vector(times[:n]).Median()
}
