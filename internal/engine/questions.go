package engine

import (
	"context"
	"fmt"

	"tokscope/internal/analysis/compare"
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/explore"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// Table summarises a field for each group of the records in view.
// Without a field it takes the likeliest, and without groups the settings that were varied.
func (e *Engine) Table(v view.View, by []string, value string) (dataset.Tabulation, error) {
	s, err := e.selected(v)
	if err != nil {
		return dataset.Tabulation{}, err
	}
	if value == "" {
		value = record.DecodeTPS.Name()
		if results := dataset.Results(s.rows); len(results) > 0 {
			value = results[0]
		}
	}
	if err := dataset.CheckNames(s.rows, append([]string{value}, by...)...); err != nil {
		return dataset.Tabulation{}, err
	}
	rows := dataset.Measured(s.rows, value, s.anyKind)
	if by == nil {
		by = dataset.Infer(rows).Names()
	}
	return dataset.Tabulate(rows, by, value), nil
}

// Comparison returns the view's comparison in full.
func (e *Engine) Comparison(v view.View) (compare.Result, error) {
	s, err := e.selected(v)
	if err != nil {
		return compare.Result{}, err
	}
	return compare.Run(s.rows, v.Compare, s.anyKind)
}

// Compare returns the Compare tab. Choices that no longer fit the sources give way to the proposed ones.
func (e *Engine) Compare(_ context.Context, v view.View) (doc.Comparison, error) {
	result, err := e.Comparison(v)
	if unfit := err; unfit != nil {
		v.Compare = view.Comparison{}
		if result, err = e.Comparison(v); err == nil {
			result.Document.Notes = append(result.Document.Notes, fmt.Sprintf("This is the proposed comparison, since %v.", unfit))
		}
	}
	thin(&result.Document)
	return result.Comparison, err
}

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
