package dialect

import "strings"

// Keys returns a table's headings as its program wrote them, before a spreadsheet made "Energy Consumed" of energy_consumed.
func Keys(headings []string) []string {
	keys := make([]string, len(headings))
	for i, heading := range headings {
		keys[i] = strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(heading, "-", " "))), "_")
	}
	return keys
}

// Cells returns the cells of a row that has an upright bar at each end, or nothing. It reuses buffer, which may be nil.
func Cells(buffer []string, row []byte) []string {
	rest, isFramed := strings.CutPrefix(strings.ReplaceAll(string(row), "│", "|"), "|")
	cells := buffer[:0]
	for isFramed && strings.HasSuffix(rest, "|") {
		bar := strings.IndexByte(rest, '|')
		cells, rest = append(cells, strings.TrimSpace(rest[:bar])), rest[bar+1:]
	}
	return cells
}
