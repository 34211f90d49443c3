package overview

import (
	"slices"

	"tokscope/internal/doc"
	"tokscope/internal/human"
)

// healthy says what was looked at, so that a log of one request does not read as a clean bill of health.
func healthy(parts []part, findings []doc.Finding) string {
	if slices.ContainsFunc(findings, func(f doc.Finding) bool { return f.Severity != doc.Note || f.ID == "no-measurements" }) {
		return ""
	}
	var extents []string
	for _, p := range parts {
		if p.extent != "" {
			extents = append(extents, p.extent)
		}
	}
	if len(extents) == 0 {
		return ""
	}
	return "This looks healthy: no problem or warning was found in " + human.List(extents) + "."
}
