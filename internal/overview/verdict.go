package overview

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"tokscope/internal/human"
	"tokscope/internal/record"
	"tokscope/internal/stats"
)

// verdict says in words what a measure's charts show. It describes; whether a difference is real is for Compare.
func (m measure) verdict() string {
	return phrase(" ", m.leaders(), m.slope())
}

// leaders counts the other settings at which one value of the competing setting is clearly best.
func (m measure) leaders() string {
	series, _ := m.design.Setting(m.design.Series)
	if series.Name == "" || series.Numeric && series.Levels > 2 || m.field.Unit() != record.TokensPerSecond {
		return ""
	}
	const clearly = 1.02
	var winners []cell
	matches := 0
	for _, match := range grouped(m.cells, func(c cell) string { return m.label(c, func(name string) bool { return name != series.Name }) }) {
		if len(match.cells) < 2 {
			continue
		}
		matches++
		slices.SortFunc(match.cells, func(a, b cell) int { return cmp.Compare(b.value, a.value) })
		if match.cells[0].value > clearly*match.cells[1].value {
			winners = append(winners, match.cells[0])
		}
	}
	if len(winners) < 2 {
		return ""
	}
	wins := grouped(winners, func(c cell) string { return m.label(c, func(name string) bool { return name == series.Name }) })
	top := slices.MaxFunc(wins, func(a, b panel) int { return len(a.cells) - len(b.cells) })
	if top.title == "" || 3*len(top.cells) < 2*matches {
		return ""
	}
	where := human.Count(len(top.cells))
	if len(top.cells) == matches {
		where = "each"
	}
	return m.field.Title() + " is highest with " + top.title + ", by more than 2%, at " + where + " of the " + human.Count(matches) + " shared settings."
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
	for _, line := range m.lines() {
		first, last := line.cells[0], line.cells[len(line.cells)-1]
		from, _ := m.size(first)
		if to, _ := m.size(last); from == least && to == most && most > least && first.value > 0 {
			ratios = append(ratios, last.value/first.value)
		}
	}
	if len(ratios) == 0 {
		return ""
	}
	const steady = "hardly changes"
	change := steady
	switch r := stats.Median(ratios); {
	case slices.Min(ratios) < 0.9 && slices.Max(ratios) > 1.1:
		return ""
	case r >= 2:
		change = "rises " + human.Ratio(r)
	case r > 1.03:
		change = "rises by " + human.Count((r-1)*100) + "%"
	case r < 0.97:
		change = "falls by " + human.Count((1-r)*100) + "%"
	}
	if len(ratios) > 1 && change != steady {
		change = "typically " + change
	}
	span := m.sizeWords(least) + " to " + human.Bare(record.Count, most)
	if strings.HasSuffix(m.sizeAxis().Title, "tokens") {
		span = human.Bare(record.Count, least) + " to " + m.sizeWords(most)
	}
	return m.field.Title() + " " + change + " from " + span + "."
}
