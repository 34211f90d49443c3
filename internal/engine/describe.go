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

// noTimings says what the user can do about a table or the like whose fields may hold timings. An ordinary log needs no notice.
func noTimings(t *record.Table) string {
	readerHasAsked := slices.ContainsFunc(t.Problems, func(p record.Problem) bool { return p.Line == 0 }) &&
		slices.ContainsFunc(t.Meanings, func(m record.Meaning) bool { return m.Doubt == record.WhichSpeed || m.ByUser && m.Doubt != "" })
	if readerHasAsked || len(t.Meanings) == 0 || t.Has(record.Message) || t.Has(record.Level) || t.Has(record.Route) {
		return ""
	}
	return "No timings of a language model were found in this log. If its fields hold timings or sensor readings, name them under Fields, or with -field."
}
