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
	if err := e.addAnswer(ctx, v, &d); err != nil {
		return doc.Answer{}, err
	}
	return *d.Answer, nil
}

// addAnswer finishes an Overview. An answer that d has already is an offer, which a finding may outrank.
func (e *Engine) addAnswer(_ context.Context, _ view.View, d *doc.Document) error {
	in := answer.Input{Findings: d.Findings}
	if d.Answer != nil {
		in.Offers = append(in.Offers, *d.Answer)
	}
	chosen := answer.Choose(in)
	d.Answer = &chosen
	return nil
}
