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
	return s.rankRequests(), nil
}

func (s *selection) rankRequests() slowest.Ranking {
	return slowest.Rank(s.dataset, s.log.judged(), s.dataset.Input(slowest.RequestInput))
}

// timeSections returns the Overview's sections on what changed in the chosen stretch, the slowest requests, and the one that is open.
func timeSections(data *dataset.Dataset, ranking func() slowest.Ranking) []doc.Section {
	var sections []doc.Section
	if zoom := data.View.Time; zoom != nil {
		sections = append(sections, stretch.Section(data, *zoom))
	}
	if slowest.HasTraffic(data) || data.Input(slowest.RequestInput) != "" {
		sections = append(sections, ranking().Sections()...)
	}
	return sections
}
