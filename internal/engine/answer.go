package engine

import (
	"context"

	"tokscope/internal/analysis/answer"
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
func (e *Engine) addAnswer(d *doc.Document, in answer.Input) error {
	if err := e.FillLines(d); err != nil {
		return err
	}
	in.Sources, in.Figures, in.Findings, in.Offer = e.Sources(), d.Figures, d.Findings, d.Answer
	chosen, rest := answer.Choose(in)
	d.Answer, d.Findings = &chosen, rest
	return e.FillLines(d)
}
