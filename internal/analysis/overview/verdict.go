package overview

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// verdict says in words what a measure's charts show. It describes; whether a difference is real is for Compare.
func (m measure) verdict() string {
	return phrase(" ", m.leaders(), m.slope())
}

// leaders counts the other settings at which one value of the competing setting is clearly best.
func (m measure) leaders() string {
	series, _ := m.design.Setting(m.design.Series)
	if series.Name == "" || series.Numeric && series.Levels > 2 || series.IsSize() || m.field.Unit() != record.TokensPerSecond {
		return ""
	}
	const clearly = 1.02
	var winners []cell
	matches := 0
	for _, match := range m.grouped(m.cells, func(name string) bool { return name != series.Name }) {
		if len(match.cells) < 2 {
			continue
		}
		matches++
		slices.SortFunc(match.cells, func(a, b cell) int { return cmp.Compare(b.value, a.value) })
		if best, next := match.cells[0], match.cells[1]; best.value > clearly*next.value && !best.overlaps(next.estimate) {
			winners = append(winners, match.cells[0])
		}
	}
	if len(winners) < 2 {
		return ""
	}
	wins := m.grouped(winners, func(name string) bool { return name == series.Name })
	top := slices.MaxFunc(wins, func(a, b panel) int { return len(a.cells) - len(b.cells) })
	if top.title == "" || 3*len(top.cells) < 2*matches {
		return ""
	}
	where := human.Count(len(top.cells))
	if len(top.cells) == matches {
		where = "each"
	}
	return m.field.Title() + " is clearly highest with " + top.title + " at " + where + " of the " + human.Count(matches) + " shared settings."
}

// slope tells how the result changes from the least size to the greatest, on the lines that have both.
func (m measure) slope() string {
	least, most := math.Inf(1), math.Inf(-1)
	for _, c := range m.cells {
		if size, ok := m.size(c); ok {
			least, most = min(least, size), max(most, size)
		}
	}
	var ratios []float64
	beyondSpread := 0
	for _, line := range m.lines() {
		first, last := line.cells[0], line.cells[len(line.cells)-1]
		from, _ := m.size(first)
		if to, _ := m.size(last); from == least && to == most && most > least && first.value > 0 {
			if ratios = append(ratios, last.value/first.value); !first.overlaps(last.estimate) {
				beyondSpread++
			}
		}
	}
	change := changeOf(ratios)
	unrelated := m.field == record.PrefillTPS && m.sizeAxis().Title == term(record.OutputTokens)
	if change == "" || unrelated || change != steady && 2*beyondSpread <= len(ratios) {
		return ""
	}
	span := m.sizeWords(least) + " to " + human.Bare(record.Count, most)
	if strings.HasSuffix(m.sizeAxis().Title, "tokens") {
		span = human.Bare(record.Count, least) + " to " + m.sizeWords(most)
	}
	return m.field.Title() + " " + change + " from " + span + "."
}

const steady = "hardly changes"

// changeOf words what some ratios have in common, if anything.
func changeOf(ratios []float64) string {
	if len(ratios) == 0 {
		return ""
	}
	const near, wide = 1.03, 2
	least, most, r := slices.Min(ratios), slices.Max(ratios), stats.Median(ratios)
	qualifier := ""
	switch {
	case least < 0.9 && most > 1.1, most > wide*least && math.Abs(r-1) < 0.1:
		return ""
	case most > wide*least && r < 1:
		return "falls by up to " + human.Count((1-least)*100) + "%"
	case most > wide*least:
		return "rises up to " + human.Ratio(most)
	case len(ratios) > 1:
		qualifier = "typically "
	}
	switch {
	case r >= 2:
		return qualifier + "rises " + human.Ratio(r)
	case r > near:
		return qualifier + "rises by " + human.Count((r-1)*100) + "%"
	case r < 2-near:
		return qualifier + "falls by " + human.Count((1-r)*100) + "%"
	}
	return steady
}
