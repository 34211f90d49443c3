package tabular

import (
	"slices"
	"strings"

	"tokscope/internal/model/scan"
	"tokscope/parse/internal/vocab"
)

// mostQuantities is the most rows of a table that has one for each quantity.
const mostQuantities = 100

func mayBeSideways(names []string) bool {
	return slices.Contains([]string{"", "metric", "metrics", "measure", "measurement", "statistic", "stat", "parameter"}, strings.ToLower(names[0])) && names[1] != "" ||
		len(names) == 2 && strings.EqualFold(names[1], "value")
}

// namesQuantities reports whether the first column lists different quantities, some of them known.
func (g *generalRows) namesQuantities() bool {
	seen, known := map[string]bool{}, 0
	for _, r := range g.held {
		name := string(r.cells[0])
		if seen[name] || shapeOf(r.cells[0]) != word {
			return false
		}
		seen[name] = true
		if vocab.Knows(name) {
			known++
		}
	}
	return known >= 2 && !g.hasTextCase()
}

// statistic returns the name of the statistic in a row's first cell, as a data frame's description has it, or "".
func statistic(cell []byte) string {
	name := strings.ToLower(string(cell))
	if percentile, ok := strings.CutSuffix(name, "%"); ok {
		name = "p" + percentile
	}
	if name == "count" || vocab.IsStatistic(name) {
		return name
	}
	return ""
}

// namesStatistics reports whether the rows are statistics of the columns, and nothing else.
func (g *generalRows) namesStatistics() bool {
	return len(g.held) > 1 && !slices.ContainsFunc(g.held, func(r heldRow) bool { return statistic(r.cells[0]) == "" })
}

// addStatistics makes one summary of such rows.
func (g *generalRows) addStatistics() {
	g.begin(g.held[0].line)
	for _, r := range g.held {
		g.sink.At = r.line
		stat := statistic(r.cells[0])
		for i := 1; i < len(r.cells); i++ {
			c, _ := g.spelling.rewrite(i, r.cells[i])
			if stat == "count" {
				g.in.Cell(g.in.Column("runs"), c)
				break
			}
			g.in.Cell(g.in.Column(stat+" "+g.names[i]), c)
		}
	}
	g.in.Add(g.in.End())
}

// hasTextCase reports whether a column that would be a case has no figure in it.
func (g *generalRows) hasTextCase() bool {
	for i := 1; i < len(g.names); i++ {
		hasFigure := func(r heldRow) bool { return i < len(r.cells) && shapeOf(r.cells[i]) == number }
		if columnRole(g.names[i]) == aCase && !slices.ContainsFunc(g.held, hasFigure) {
			return true
		}
	}
	return false
}

// A role is what a column of a sideways table holds.
type role uint8

const (
	aCase      role = iota // one of the things compared
	aValue                 // the only figure
	aStatistic             // one of several figures of one thing
	aUnit
	aRemark // a change, a ratio or a note
)

func columnRole(name string) role {
	remarks := []string{"δ", "%", "delta", "diff", "change", "speedup", "speed-up", "ratio", "gain", "improvement", "note", "winner", " vs"}
	switch lower := strings.ToLower(name); {
	case lower == "value" || lower == "result":
		return aValue
	case vocab.IsStatistic(name) && lower != "p40" && lower != "p100": // those are graphics cards
		return aStatistic
	case lower == "unit" || lower == "units":
		return aUnit
	case slices.ContainsFunc(remarks, func(w string) bool { return strings.Contains(lower, w) }):
		return aRemark
	}
	return aCase
}

// addSideways makes a record of each column that is a case, and one of all values and statistics.
func (g *generalRows) addSideways() {
	var shared []int
	unit := slices.IndexFunc(g.names, func(name string) bool { return columnRole(name) == aUnit })
	for i := 1; i < len(g.names); i++ {
		switch columnRole(g.names[i]) {
		case aCase:
			g.begin(g.held[0].line)
			g.sink.At = g.held[0].line
			g.in.CellText(g.in.Column("column"), g.names[i])
			g.addColumn(i, unit)
			g.in.Add(g.in.End())
		case aValue, aStatistic:
			shared = append(shared, i)
		}
	}
	if len(shared) > 0 {
		g.begin(g.held[0].line)
		for _, i := range shared {
			g.addColumn(i, unit)
		}
		g.in.Add(g.in.End())
	}
}

func (g *generalRows) addColumn(i, unit int) {
	for _, r := range g.held {
		if i >= len(r.cells) {
			continue
		}
		g.sink.At = r.line
		name := string(r.cells[0])
		if columnRole(g.names[i]) == aStatistic {
			name = g.names[i] + " " + name
		}
		if unit > 0 && unit < len(r.cells) && !scan.IsBlank(r.cells[unit]) {
			name += " (" + string(r.cells[unit]) + ")"
		}
		c, _ := g.spelling.rewrite(i, r.cells[i])
		g.in.Cell(g.in.Column(name), c)
	}
}
