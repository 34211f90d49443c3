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
