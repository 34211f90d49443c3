package overview

import (
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/slowest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// A stage is a part of a request's time. It looks the same in every chart.
type stage struct {
	name   string
	colour int
	pale   bool
}

// stages are in the order that a request goes through them.
var stages = [...]stage{{"queued", 3, true}, {"load", 1, false}, {"prefill", 0, true}, {"decode", 0, false}, {"the rest", 7, true}}

const theRest = len(stages) - 1

func stageSeries() []doc.Series {
	series := make([]doc.Series, len(stages))
	for i, st := range stages {
		series[i] = doc.Series{Name: st.name, Shape: doc.Bars, Colour: st.colour, Pale: st.pale}
	}
	return series
}

// timeSpent gives each of a few requests a bar of its stages. More are on the timeline.
func (s traffic) timeSpent() []doc.Chart {
	const maxRequests = 12
	if s.requests.Len() > maxRequests || !s.requests.Any(record.PrefillS) && !s.requests.Any(record.DecodeS) {
		return nil
	}
	c := doc.Chart{
		Title: "Where the time went", Sideways: true, Stacked: true,
		Y: doc.Axis{Title: "time taken", Unit: record.Seconds}, Series: stageSeries(),
	}
	for i := range s.requests.Len() {
		r := s.requests.At(i)
		name := s.noun + " " + idOf(r, i)
		if len(dataset.BySource(s.requests)) > 1 {
			name = r.Source() + ", " + name
		}
		c.X.Categories = append(c.X.Categories, name)
		for k, seconds := range slowest.Phases(r) {
			if seconds > 0 {
				c.Series[k].Points = append(c.Series[k].Points, doc.Point{X: float64(i), Y: seconds, At: doc.RefTo(r)})
			}
		}
	}
	return ifEnough(c, 2)
}
