package overview

import (
	"math"
	"slices"

	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// trend tells how the metric changes from the least size to the greatest, on the lines that have both.
// It only describes; whether a difference is real is for Compare.
func (m metric) trend() string {
	sizes := m.sizes()
	if len(sizes) == 0 {
		return ""
	}
	least, most := slices.Min(sizes), slices.Max(sizes)
	var ratios []float64
	beyondSpread := 0
	for _, line := range m.lines() {
		first, last := line.results[0], line.results[len(line.results)-1]
		from, _ := m.size(first)
		to, _ := m.size(last)
		if from != least || to != most || most == least || first.value <= 0 {
			continue
		}
		ratios = append(ratios, last.value/first.value)
		if !first.overlaps(last) {
			beyondSpread++
		}
	}
	change, isSteady := changeOf(ratios)
	size, _ := m.design.Setting(m.design.Size)
	unrelated := m.field == record.PrefillTPS && size.Is(record.OutputTokens.Name())
	if change == "" || unrelated || !isSteady && 2*beyondSpread <= len(ratios) {
		return ""
	}
	span := m.sizeWords(least) + " to " + human.Bare(record.Count, most)
	if m.sizeCountsTokens() {
		span = human.Bare(record.Count, least) + " to " + m.sizeWords(most)
	}
	return m.field.Title() + " " + change + " from " + span + "."
}

const (
	maxSteadyChange = 0.03 // a smaller change is none
	minClearChange  = 0.1  // lines that each change by more, in opposite ways, have nothing in common
	maxRatioSpread  = 2    // where the ratios differ by more, only the greatest change is given
	minFactor       = 2    // from which a rise is given as a factor
)

// changeOf words what some ratios have in common, if anything.
func changeOf(ratios []float64) (words string, isSteady bool) {
	if len(ratios) == 0 {
		return "", false
	}
	least, most, r := slices.Min(ratios), slices.Max(ratios), stats.Median(ratios)
	scattered := most > maxRatioSpread*least
	qualifier := ""
	if len(ratios) > 1 {
		qualifier = "typically "
	}
	switch {
	case least < 1-minClearChange && most > 1+minClearChange, scattered && math.Abs(r-1) < minClearChange:
		return "", false
	case scattered && r < 1:
		return "falls by up to " + human.Count((1-least)*100) + "%", false
	case scattered:
		return "rises up to " + human.Ratio(most), false
	case r >= minFactor:
		return qualifier + "rises " + human.Ratio(r), false
	case r > 1+maxSteadyChange:
		return qualifier + "rises by " + human.Count((r-1)*100) + "%", false
	case r < 1-maxSteadyChange:
		return qualifier + "falls by " + human.Count((1-r)*100) + "%", false
	}
	return "hardly changes", true
}
