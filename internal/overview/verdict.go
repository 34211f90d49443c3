package overview

import (
	"cmp"
	"math"
	"slices"

	"tokscope/internal/human"
	"tokscope/internal/record"
	"tokscope/internal/stats"
)

// verdict says in words what a measure's charts show. It describes; whether a difference is real is for Compare.
func (m measure) verdict() string {
	if len(m.cells) > 5000 {
		return ""
	}
	return phrase(" ", m.leaders(), m.slope())
}

// leaders counts, for each value of the competing setting, the other settings at which it is best.
func (m measure) leaders() string {
	if m.design.Series == "" || m.field.Better() == record.Neutral {
		return ""
	}
	better := func(a, b cell) int { return cmp.Compare(a.value, b.value) * int(m.field.Better()) }
	var winners []cell
	for _, match := range grouped(m.cells, func(c cell) string { return m.label(c, func(name string) bool { return name != m.design.Series }) }) {
		if len(match.cells) > 1 {
			winners = append(winners, slices.MaxFunc(match.cells, better))
		}
	}
	if len(winners) < 2 {
		return ""
	}
	wins := grouped(winners, func(c cell) string { return m.label(c, func(name string) bool { return name == m.design.Series }) })
	top := slices.MaxFunc(wins, func(a, b panel) int { return len(a.cells) - len(b.cells) })
	if top.title == "" || 2*len(top.cells) <= len(winners) {
		return ""
	}
	word, where := "highest", human.Count(len(top.cells))+" of the "
	if m.field.Better() == record.LessIsBetter {
		word = "lowest"
	}
	if len(wins) == 1 {
		where = "each of the "
	}
	return m.field.Title() + " is " + word + " with " + top.title + " at " + where + human.Count(len(winners)) + " shared settings."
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
	change := "hardly changes"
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
	if len(ratios) > 1 {
		change = "typically " + change
	}
	return m.field.Title() + " " + change + " from " + m.sizeAxis().Title + " " + human.Bare(record.Count, least) + " to " + human.Bare(record.Count, most) + "."
}
