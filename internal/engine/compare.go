package engine

import (
	"context"
	"errors"
	"fmt"

	"tokscope/internal/analysis/compare"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

// Comparison returns the view's comparison in full. A choice that does not fit the sources is an error.
func (e *Engine) Comparison(v view.View) (compare.Result, error) {
	ds, err := e.Dataset(v)
	if err != nil {
		return compare.Result{}, err
	}
	result := compare.Run(ds, v.Compare)
	return result, errors.Join(result.Unfit...)
}

// Compare returns the Compare tab. A choice that no longer fits the sources gives way to the proposed one, with a note.
func (e *Engine) Compare(ctx context.Context, v view.View) (doc.Comparison, error) {
	result, err := e.Comparison(v)
	if len(result.Unfit) == 0 && err != nil {
		return doc.Comparison{}, err
	}
	var notes []string
	for _, unfit := range result.Unfit {
		notes = append(notes, fmt.Sprintf("A choice was reset: %v.", unfit))
	}
	result.Document.Notes = append(notes, result.Document.Notes...)
	thin(&result.Document)
	err = e.addDiff(ctx, v, &result.Comparison)
	return result.Comparison, err
}
