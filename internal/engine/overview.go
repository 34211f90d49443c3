package engine

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"sync"

	"tokscope/internal/analysis/answer"
	"tokscope/internal/analysis/compare"
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/hardware"
	"tokscope/internal/analysis/overview"
	thinning "tokscope/internal/analysis/thin"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// Overview returns the Overview that suits the records in view.
func (e *Engine) Overview(ctx context.Context, v view.View) (doc.Document, error) {
	s, err := e.selected(v)
	if err != nil {
		return doc.Document{}, err
	}
	if s.overview == nil || !reflect.DeepEqual(s.compared, v.Compare) {
		d, err := e.buildOverview(ctx, v, s)
		if err != nil {
			return doc.Document{}, err
		}
		s.overview, s.compared = &d, v.Compare
	}
	return *s.overview, nil
}

func (e *Engine) buildOverview(ctx context.Context, v view.View, s *selection) (doc.Document, error) {
	data := s.dataset
	found, err := e.Findings(v)
	if err != nil {
		return doc.Document{}, err
	}
	ranking := sync.OnceValue(s.rankRequests)
	requests, speeds := timeSections(data, ranking), hardware.Assess(data, data.Groups())
	var d doc.Document
	switch {
	case data.Matched.Len() == 0 && scope(v) != "":
		d.Notes = []string{cmp.Or(e.WhyEmpty(v), "No record is left. "+scope(v))}
	case dataset.IsInference(data.Shown()):
		d = overview.Build(data, found, speeds, requests...)
	default:
		d, err = e.ordinaryOverview(ctx, v, data, found)
		if err != nil {
			return d, err
		}
		d.Sections = slices.Insert(d.Sections, min(len(d.Sections), 1), requests...)
	}
	overview.AddNamedFields(&d, data)
	d.Relation = overview.Relation(data)
	thin(&d)
	err = e.addAnswer(&d, answer.Input{
		Dataset: data, Hidden: slices.DeleteFunc(slices.Clone(s.log.judged()), data.Shows), Hardware: speeds.Answer(),
		Comparison: compare.Answer(data, v.Compare), AskedToCompare: v.Compare.By != "" || v.Compare.Base != "" || v.Compare.Value != "",
		TimeSpent: func() *doc.Answer { return ranking().Offer() },
	})
	return d, err
}

// SensorOffset returns the offset proposed for the first sensor log that is loaded beside an engine's.
func (e *Engine) SensorOffset() (seconds float64, ok bool) {
	tables := e.tables()
	if len(tables) < 2 || !slices.ContainsFunc(tables, func(t *record.Table) bool { return t.Count(record.Sample) > 0 }) {
		return 0, false
	}
	data := dataset.Of(record.All(tables...))
	if meters := data.Meters(); len(meters) > 0 {
		return meters[0].Shift, true
	}
	return 0, len(data.UnpairedSensors()) > 0
}

func thin(d *doc.Document) {
	for _, s := range d.Sections {
		for i, c := range s.Charts {
			s.Charts[i] = thinning.Chart(c)
		}
	}
}
