package timeline

import (
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// levelBands are stacked from the bottom. The last takes the lines of every other level.
var levelBands = [...]phase{{name: "errors", colour: doc.ErrorColour}, {name: "warnings", colour: 6}, {name: "other lines", colour: 7, pale: true}}

var bandOfLevel = map[string]int{record.Error: 0, record.Warning: 1}

// A tally counts records in each bin, and keeps the first.
type tally [bins]struct {
	count float64
	first record.Row
}

func (t *tally) add(bin int, r record.Row) {
	if t[bin].count == 0 {
		t[bin].first = r
	}
	t[bin].count++
}

// lineTracks gives each plain log its lines by level, and its response times if it has some.
func (b *builder) lineTracks() []doc.Track {
	var tracks []doc.Track
	for _, s := range b.systems {
		if s.lines.Len() == 0 {
			continue
		}
		latency := doc.Track{Y: doc.Axis{Title: s.titled("Response time"), Unit: record.Seconds}}
		timed := s.lines.Having(record.TotalS)
		levels, seconds := make([]level, timed.Len()), dataset.VectorOf(timed, record.TotalS)
		for i, t := range b.data.Times(timed) {
			levels[i] = level{t, t, seconds.Or(i, 0), timed.At(i)}
		}
		latency.Series = []doc.Series{b.levels(&system{}, levels)}
		tracks = append(tracks, b.linesByLevel(s), latency)
	}
	return tracks
}

func (b *builder) linesByLevel(s *system) doc.Track {
	var counts [len(levelBands)]tally
	codes, levels := s.lines.Codes(record.Level.Name())
	bands := make([]int, len(levels))
	for i, level := range levels {
		band, known := bandOfLevel[level.String()]
		if !known {
			band = len(levelBands) - 1
		}
		bands[i] = band
	}
	for i, t := range b.data.Times(s.lines) {
		if bin, ok := b.binOf(t); ok {
			counts[bands[codes[i]]].add(bin, s.lines.At(i))
		}
	}
	t := doc.Track{Y: doc.Axis{Title: s.titled("Lines in " + human.Seconds(b.binWidth())), Unit: record.Count}}
	var stacked [bins]float64
	for band, counted := range counts {
		series := levelBands[band].series()
		for bin, c := range counted {
			if c.count > 0 {
				series.Points = append(series.Points, doc.Point{
					X: b.binStart(bin), To: b.binStart(bin + 1), Low: stacked[bin], High: stacked[bin] + c.count,
					Label: series.Name + ": " + human.Count(c.count), At: doc.RefTo(c.first),
				})
				stacked[bin] += c.count
			}
		}
		t.Series = append(t.Series, series)
	}
	return t
}

// errorTrack marks each bin in which a log has an error or a failed request.
func (b *builder) errorTrack() []doc.Track {
	if b.scale != byClock {
		return nil
	}
	var errors tally
	for _, s := range b.systems {
		hasLevels := s.rows.MayHave(record.Level)
		failed := s.rows.Where(func(r record.Row) bool {
			return r.Status() == record.Failed || hasLevels && r.Text(record.Level) == record.Error
		})
		for i, t := range b.data.Times(failed) {
			if bin, ok := b.binOf(t); ok {
				errors.add(bin, failed.At(i))
			}
		}
	}
	series := levelBands[0].series()
	for bin, c := range errors {
		if c.count > 0 {
			label := human.Plural(c.count, "error") + "\n" + dataset.Clip(c.first.Text(record.Message))
			series.Points = append(series.Points, doc.Point{X: b.binStart(bin), To: b.binStart(bin + 1), High: 1, Label: label, At: doc.RefTo(c.first)})
		}
	}
	return []doc.Track{{Y: doc.Axis{Title: "Errors", Max: 1}, Series: []doc.Series{series}}}
}

// untimedLines counts the records of the plain logs that have no place on the axis.
func (b *builder) untimedLines() (n int) {
	for _, s := range b.systems {
		if s.lines.Len() > 0 {
			n += s.rows.Len() - s.lines.Len()
		}
	}
	return n
}
