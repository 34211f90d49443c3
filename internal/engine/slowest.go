package engine

import (
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/slowest"
	"tokscope/internal/analysis/stretch"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

// Slowest ranks the requests in view by their time, and explains each.
func (e *Engine) Slowest(v view.View) (slowest.Ranking, error) {
	s, err := e.selected(v)
	if err != nil {
		return slowest.Ranking{}, err
	}
	return slowest.Rank(s.dataset, s.log.judged(), v.Inputs[slowest.RequestInput]), nil
}

// timeSections returns the Overview's sections on what changed in the chosen stretch, the slowest requests, and the one that is open.
func (e *Engine) timeSections(v view.View, data *dataset.Dataset) ([]doc.Section, error) {
	var sections []doc.Section
	if v.Time != nil {
		sections = append(sections, stretch.Section(data, *v.Time))
	}
	if !slowest.HasTraffic(data) && v.Inputs[slowest.RequestInput] == "" {
		return sections, nil
	}
	ranking, err := e.Slowest(v)
	return append(sections, ranking.Sections()...), err
}
