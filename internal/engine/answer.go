package engine

import (
	"context"
	"slices"

	"tokscope/internal/analysis/answer"
	"tokscope/internal/analysis/compare"
	"tokscope/internal/analysis/hardware"
	"tokscope/internal/analysis/slowest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

// Answer returns what the Overview opens on.
func (e *Engine) Answer(ctx context.Context, v view.View) (doc.Answer, error) {
	d, err := e.Overview(ctx, v)
	if err != nil {
		return doc.Answer{}, err
	}
	return *d.Answer, nil
}

// addAnswer finishes an Overview: it chooses the answer, merges like findings, and fills in the lines that they cite.
// An answer that d has already is an offer, which a finding may outrank.
func (e *Engine) addAnswer(_ context.Context, v view.View, d *doc.Document) error {
	s, err := e.selected(v)
	if err != nil {
		return err
	}
	if err := e.FillLines(d); err != nil {
		return err
	}
	chosen, rest := answer.Choose(answer.Input{
		Dataset: s.dataset, Sources: e.Sources(), Figures: d.Figures,
		Findings: d.Findings, Hidden: slices.DeleteFunc(slices.Clone(s.log.judged()), s.dataset.Shows),
		Comparison: compare.Answer(s.dataset, v.Compare), Offer: d.Answer,
		AskedToCompare: v.Compare.By != "" || v.Compare.Base != "" || v.Compare.Value != "",
		Hardware:       hardware.Assess(s.dataset, s.dataset.Groups()).Answer(),
		TimeSpent:      func() *doc.Answer { return slowest.Rank(s.dataset, s.log.judged(), "").Offer() },
	})
	d.Answer, d.Findings = &chosen, rest
	return e.FillLines(d)
}
