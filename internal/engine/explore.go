package engine

import (
	"context"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/explore"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

// Explore answers the view's question.
func (e *Engine) Explore(ctx context.Context, v view.View) (doc.Exploration, error) {
	data, pattern, err := e.explored(ctx, v)
	if err != nil {
		return doc.Exploration{}, err
	}
	answer := explore.Ask(data, v.Question)
	answer.Chosen.Pattern = pattern
	if pattern != v.Question.Pattern {
		answer.Document.Notes = slices.Insert(answer.Document.Notes, 0, "The numbers no longer come from the chosen pattern: these logs have no line of it.")
	}
	thin(&answer.Document)
	answer.Patterns, err = e.numberedPatterns(ctx)
	return answer, err
}

// Fields describes the fields that the view's question can use.
func (e *Engine) Fields(ctx context.Context, v view.View) ([]doc.FieldProfile, error) {
	data, _, err := e.explored(ctx, v)
	if err != nil {
		return nil, err
	}
	return explore.Fields(data.Matched), nil
}

// explored returns the numbers in the lines of the question's pattern, if some source has that pattern. Else it returns the view's records.
func (e *Engine) explored(ctx context.Context, v view.View) (data *dataset.Dataset, pattern string, err error) {
	if v.Question.Pattern != "" {
		rows, err := e.patternRows(ctx, v)
		if len(rows.Tables()) > 0 && err == nil {
			return dataset.Of(rows), v.Question.Pattern, nil
		}
		if len(rows.Tables()) > 0 || ctx.Err() != nil {
			return nil, "", err
		}
	}
	data, err = e.Dataset(v)
	return data, "", err
}
