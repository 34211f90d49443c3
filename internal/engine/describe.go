package engine

import (
	"fmt"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/overview"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

func describe(s *source) doc.Source {
	t := s.table
	info := doc.Source{
		Name: t.Source, Size: s.text.Blob().Size(), Lines: t.Lines, Records: t.Len(), Unknown: t.Unknown,
		About: overview.About(t), Problems: t.Problems, Meanings: t.Meanings,
	}
	for _, c := range t.Formats {
		info.Formats = append(info.Formats, c.Format)
	}
	switch chosen := s.reading.Format; {
	case chosen != "" && !slices.Contains(info.Formats, chosen):
		info.Notice = fmt.Sprintf("No line of this log is in the format %s.", chosen)
	case !dataset.IsInference(record.All(t)):
		info.Notice = noTimings(t)
	}
	return info
}

// noTimings says so, and what the user can do about a log whose fields may hold some.
func noTimings(t *record.Table) string {
	const none = "No timings of a language model were found in this log."
	for _, m := range t.Meanings {
		if (m.Doubt == record.WhichSpeed || m.ByUser && m.Doubt != "") && slices.ContainsFunc(t.Problems, func(p record.Problem) bool { return p.Line == 0 }) {
			return "" // the reader has asked which speed it is, or its unit
		}
	}
	if len(t.Meanings) == 0 || t.Has(record.Message) {
		return none
	}
	return none + " If its fields hold timings or sensor readings, name them under Fields, or with -field."
}
