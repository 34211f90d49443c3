package hardware

import (
	"slices"
	"strconv"
	"strings"
)

// A tableRow is the cells of one line of an embedded table.
type tableRow []string

// readTable returns the rows of a tab-separated table, less its comments and its heading.
func readTable(text string) []tableRow {
	var rows []tableRow
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "#") {
			rows = append(rows, strings.Split(strings.TrimSpace(line), "\t"))
		}
	}
	return rows[1:]
}

func (r tableRow) list(i int) []string { return strings.Split(r[i], ",") }

func (r tableRow) has(i int, word string) bool { return slices.Contains(r.list(i), word) }

// number returns 0 for "-".
func (r tableRow) number(i int) float64 { return numberIn(r[i]) }

func numberIn(text string) float64 {
	x, _ := strconv.ParseFloat(text, 64)
	return x
}
