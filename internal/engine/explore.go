package engine

import (
	"context"

	"tokscope/internal/analysis/explore"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// Explore answers the view's question.
func (e *Engine) Explore(ctx context.Context, v view.View) (doc.Exploration, error) {
	rows, err := e.explored(ctx, v)
	if err != nil {
		return doc.Exploration{}, err
	}
	answer := explore.Ask(rows, v.Question)
	answer.Chosen.Pattern = v.Question.Pattern
	thin(&answer.Document)
	answer.Patterns, err = e.numberedPatterns(ctx)
	return answer, err
}

// Fields describes the fields that the view's question can use.
func (e *Engine) Fields(ctx context.Context, v view.View) ([]doc.FieldProfile, error) {
	rows, err := e.explored(ctx, v)
	if err != nil {
		return nil, err
	}
	return explore.Fields(rows), nil
}

func (e *Engine) explored(ctx context.Context, v view.View) (record.Rows, error) {
	if v.Question.Pattern != "" {
		return e.patternRows(ctx, v)
	}
	return e.Rows(v)
}
