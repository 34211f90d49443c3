package engine

import (
	"tokscope/internal/analysis/dataset"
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
