package timeline

import (
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// mostLevels is the most stretches of one series that are drawn one by one.
const mostLevels = 600

// A level is a value that held for a stretch.
type level struct {
	from, to, value float64
	row             record.Row
}

// decodeLevels gives each step between progress points a level, and else each completed request.
func (s *system) decodeLevels() []level {
	speeds := dataset.VectorOf(s.requestRows, record.DecodeTPS)
	levels := make([]level, 0, len(speeds))
	for i := range s.requests {
		r := &s.requests[i]
		at := r.startOf(decodePhase)
		for _, step := range r.steps {
			levels = append(levels, level{at, at + step.Seconds, step.TPS(), step.At})
			at += step.Seconds
		}
		if len(r.steps) == 0 && speeds.Has(r.position) && r.row.Status() == record.OK {
			levels = append(levels, level{at, at + r.seconds[decodePhase], speeds[r.position], r.row})
		}
	}
	return levels
}

// wholeLevels gives each request that has one of the values a level from its start to its end.
func (s *system) wholeLevels(values dataset.Vector) []level {
	levels := make([]level, 0, len(values))
	for i := range s.requests {
		if r := &s.requests[i]; values.Has(r.position) {
			levels = append(levels, level{r.start, r.end(), values[r.position], r.row})
		}
	}
	return levels
}

// levels draws each level, or of many the median of each bin.
func (b *builder) levels(s *system, levels []level) doc.Series {
	series := doc.Series{Name: s.name, Shape: doc.Levels, Colour: s.colour}
	if len(levels) <= mostLevels {
		for _, l := range levels {
			series.Points = append(series.Points, doc.Point{X: l.from, To: l.to, Y: l.value, At: doc.RefTo(l.row)})
		}
		return series
	}
	var values [bins][]float64
	var first [bins]record.Row
	for _, l := range levels {
		if bin, ok := b.binOf((l.from + l.to) / 2); ok {
			if values[bin] == nil {
				first[bin] = l.row
			}
			values[bin] = append(values[bin], l.value)
		}
	}
	for bin, xs := range values {
		if len(xs) > 0 {
			label := "median of " + human.Count(len(xs))
			series.Points = append(series.Points, doc.Point{X: b.binStart(bin), To: b.binStart(bin + 1), Y: stats.Median(xs), Label: label, At: doc.RefTo(first[bin])})
		}
	}
	return series
}
