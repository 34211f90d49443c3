package engine

import (
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// Table summarises a field for each group of the records in view.
// Without a field it takes the likeliest, and without groups the settings that were varied.
func (e *Engine) Table(v view.View, by []string, value string) (dataset.Tabulation, error) {
	data, err := e.Dataset(v)
	if err != nil {
		return dataset.Tabulation{}, err
	}
	if value == "" {
		value = record.DecodeTPS.Name()
		if results := dataset.Results(data.Matched); len(results) > 0 {
			value = results[0]
		}
	}
	if err := dataset.CheckNames(data.Matched, append([]string{value}, by...)...); err != nil {
		return dataset.Tabulation{}, err
	}
	g := data.Measured(value)
	if by == nil {
		by = g.Design().Names()
	}
	return dataset.Tabulate(g, by, value), nil
}
