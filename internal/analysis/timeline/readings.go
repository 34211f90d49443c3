package timeline

import (
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/analysis/thin"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

const (
	pointsInTrack = 400
	mostSeries    = 8
	// A line breaks where nothing was printed for so many of its usual steps, and at least for so many seconds.
	gapSteps, shortestGap = 10, 15
)

// A reading is a field that gets a track of lines.
type reading struct {
	title string
	field record.Field
}

var (
	windowReadings = []reading{
		{"Output throughput, tok/s", record.OutputThroughput},
		{"Input throughput, tok/s", record.InputThroughput},
		{"Running requests", record.Running},
		{"Waiting requests", record.Waiting},
		{"KV cache usage", record.KVUsage},
		{"Draft acceptance", record.DraftRate},
	}
	sensorReadings = []reading{
		{"Power, W", record.PowerW},
		{"GPU utilisation", record.GPUUtil},
		{"Temperature, °C", record.TempC},
		{"Clock, MHz", record.ClockMHz},
		{"Memory", record.MemoryBytes},
	}
)

func (b *builder) windowTracks() []doc.Track {
	return b.readingTracks(windowReadings, func(s *system) record.Rows { return s.windows })
}

func (b *builder) sensorTracks() []doc.Track {
	return b.readingTracks(sensorReadings, func(s *system) record.Rows { return s.samples })
}

// A part is the records of one engine or one device.
type part struct {
	name   string
	colour int
	rows   record.Rows
}

// parts splits some of s's records by engine or device.
func (s *system) parts(rows record.Rows) []part {
	var parts []part
	groups := rows.GroupBy(record.Series.Name())
	for _, g := range groups {
		name := s.name
		if len(groups) > 1 {
			name = strings.TrimPrefix(name+", "+dataset.Label(record.Series.Name(), g.Key[0]), ", ")
		}
		parts = append(parts, part{name, s.colour, g.Rows})
	}
	return parts
}

func (b *builder) readingTracks(readings []reading, rowsOf func(*system) record.Rows) []doc.Track {
	var parts []part
	for _, s := range b.systems {
		parts = append(parts, s.parts(rowsOf(s))...)
	}
	parts = parts[:min(len(parts), mostSeries)]
	for i := range parts {
		if slices.ContainsFunc(parts[:i], func(p part) bool { return p.colour == parts[i].colour }) {
			parts[i].colour = slices.MaxFunc(parts, func(a, b part) int { return a.colour - b.colour }).colour + 1
		}
	}
	var tracks []doc.Track
	for _, r := range readings {
		t := doc.Track{Y: doc.Axis{Title: r.title, Unit: r.field.Unit()}}
		if r.field.Unit() == record.Fraction {
			t.Y.Max = 1
		}
		for _, p := range parts {
			t.Series = append(t.Series, doc.Series{Name: p.name, Shape: doc.Line, Colour: p.colour, Points: b.line(p.rows, r.field, pointsInTrack/min(len(parts), 4))})
		}
		tracks = append(tracks, t)
	}
	return tracks
}

func (b *builder) line(rows record.Rows, f record.Field, budget int) []doc.Point {
	times, values := b.times(rows), dataset.VectorOf(rows, f)
	// A line about a prefill batch counts the running requests without those being started, which would make the load zigzag.
	onlyDecoding := f == record.Running && rows.Having(record.OutputThroughput).Any(f)
	order := slices.DeleteFunc(stats.Order(times), func(i int32) bool {
		return !times.Has(int(i)) || !values.Has(int(i)) || onlyDecoding && !rows.At(int(i)).Has(record.OutputThroughput)
	})
	if len(order) < 2 {
		return nil
	}
	ordered, steps := make([]float64, len(order)), make([]float64, len(order))
	for k, i := range order {
		ordered[k] = values[i]
		steps[k] = times[i] - times[order[max(k-1, 0)]]
	}
	gap := max(gapSteps*stats.Median(steps), shortestGap)
	var points []doc.Point
	previous := int32(0)
	for _, k := range thin.Line(ordered, budget) {
		broken := slices.ContainsFunc(steps[previous+1:max(k, previous)+1], func(step float64) bool { return step > gap })
		points = append(points, doc.Point{X: times[order[k]], Y: ordered[k], Gap: broken, At: doc.RefTo(rows.At(int(order[k])))})
		previous = k
	}
	return points
}
