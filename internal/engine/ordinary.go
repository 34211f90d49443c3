package engine

import (
	"context"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/digest"
	"tokscope/internal/analysis/timeline"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// longestPaste is the most lines that a pasted failure has. Counts of its lines and patterns would tell nothing.
const longestPaste = 1000

// ordinaryOverview is the Overview of logs with no inference in them. Its answer is an offer.
func (e *Engine) ordinaryOverview(ctx context.Context, v view.View, data *dataset.Dataset, found []doc.Finding) (doc.Document, error) {
	isFailure := func(f doc.Finding) bool { return f.Failure != "" }
	if len(e.sources) == 1 && e.sources[0].info.Lines <= longestPaste && slices.ContainsFunc(found, isFailure) {
		return doc.Document{Findings: withOneError(found)}, nil
	}
	sets, err := e.PatternSets(ctx)
	if err != nil {
		return doc.Document{}, err
	}
	d := digest.Build(data.Matched, sets)
	d.Findings = withOneError(found)
	progress, err := e.progressSection(ctx, v, data.Matched)
	if err != nil {
		return doc.Document{}, err
	}
	if data.Matched.Any(record.TimeS) {
		d.Sections = slices.Concat(timeline.Section(data, d.Findings), d.Sections)
	}
	if len(progress.Charts) > 0 {
		d.Sections = slices.Insert(d.Sections, 0, progress)
	}
	areParts := slices.ContainsFunc(data.Systems(), func(s *dataset.System) bool { return len(s.Tables) > 1 })
	if len(e.sources) != 2 || e.size() > unaskedText || areParts {
		return d, nil
	}
	result, err := e.Diff(ctx, v)
	if err != nil || !result.AreAlike() {
		return d, err
	}
	a := result.Answer()
	a.More = view.Compare
	d.Answer = &a
	if a.Verdict == doc.Trouble {
		d.Findings = slices.DeleteFunc(d.Findings, func(f doc.Finding) bool { return f.ID == doc.IDErrors })
		d.Findings = slices.Insert(d.Findings, 0, doc.Finding{
			ID: doc.IDNewError, Severity: doc.Problem, At: a.At, Title: a.Text, Detail: a.Detail + " Compare, or tokscope diff, lists them all.", Advice: a.Advice,
		})
	}
	return d, nil
}

// withOneError leaves out the findings of distinct errors but the first, since the table of errors lists them all.
// A failed step stands for that one too.
func withOneError(found []doc.Finding) []doc.Finding {
	var kept []doc.Finding
	seen := slices.ContainsFunc(found, func(f doc.Finding) bool { return f.ID == doc.IDFailedStep })
	for _, f := range found {
		if f.ID != doc.IDErrors || !seen {
			kept = append(kept, f)
		}
		seen = seen || f.ID == doc.IDErrors
	}
	return kept
}
