package engine

import (
	"context"
	"fmt"

	"tokscope/internal/analysis/compare"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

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
