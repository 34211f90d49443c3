package timeline

import (
	"slices"

	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// mostLevels is the most stretches of one series that are drawn one by one.
const mostLevels = 600

func (b *builder) requestTracks() []doc.Track {
	var tracks []doc.Track
	serving := slices.DeleteFunc(slices.Clone(b.systems), func(s *system) bool { return len(s.requests) == 0 })
	for _, s := range serving {
		tracks = append(tracks, b.phaseTrack(s))
	}
	if len(serving) == 1 && len(serving[0].requests) > 1 {
		tracks = append(tracks, b.tokenTrack(serving[0]))
	}
	speed := doc.Track{Y: doc.Axis{Title: "Decode, tok/s", Unit: record.TokensPerSecond}}
	duration := doc.Track{Y: doc.Axis{Title: "Total time", Unit: record.Seconds}}
	load := doc.Track{Y: doc.Axis{Title: "Concurrent requests", Unit: record.Count}}
	for _, s := range serving {
		speed.Series = append(speed.Series, b.levels(s, decodeLevels(s.requests)))
		duration.Series = append(duration.Series, b.levels(s, wholeLevels(s.requests, record.TotalS)))
		shared := slices.ContainsFunc(s.requests, func(r request) bool { return r.row.Or(record.Concurrency, 1) > 1 })
		if shared && s.windows.Len() == 0 {
			load.Series = append(load.Series, b.levels(s, wholeLevels(s.requests, record.Concurrency)))
		}
	}
	if isEmpty(speed) {
		speed = duration
	}
	return append(tracks, speed, load)
}

// phaseTrack shows when each request was in each phase. Of many, it shows each phase's share of the time in a bin.
func (b *builder) phaseTrack(s *system) doc.Track {
	t := doc.Track{Y: doc.Axis{Title: s.titled("Requests"), Max: 1}}
	for _, p := range phases {
		t.Series = append(t.Series, p.series())
	}
	if len(s.requests) > mostExact {
		b.addPhaseShares(t.Series, s.requests)
	} else {
		addPhases(t.Series, s.requests)
	}
	if !slices.ContainsFunc(t.Series[:otherPhase], func(s doc.Series) bool { return len(s.Points) > 0 }) {
		t.Series[otherPhase].Name, t.Series[otherPhase].Pale = "request", false
	}
	// Where requests overlap, prefill is drawn last, since it holds up the others.
	t.Series[prefillPhase], t.Series[decodePhase] = t.Series[decodePhase], t.Series[prefillPhase]
	return t
}

func addPhases(series []doc.Series, requests []request) {
	for _, r := range requests {
		label := r.describe()
		for i, seconds := range r.seconds {
			if seconds > 0 {
				p := doc.Point{X: r.startOf(i), To: r.startOf(i + 1), High: 1, Label: label, At: doc.RefTo(r.row)}
				series[i].Points = append(series[i].Points, p)
			}
		}
	}
}

func (b *builder) addPhaseShares(series []doc.Series, requests []request) {
	var seconds [bins][len(phases)]float64
	var first [bins]doc.Ref
	for _, r := range requests {
		for i := range phases {
			from, to := max(r.startOf(i), b.from), min(r.startOf(i+1), b.to)
			for bin, ok := b.binOf(from); ok && to > from && bin < bins && b.binStart(bin) < to; bin++ {
				seconds[bin][i] += min(to, b.binStart(bin+1)) - max(from, b.binStart(bin))
				if first[bin].Line == 0 {
					first[bin] = doc.RefTo(r.row)
				}
			}
		}
	}
	for bin, spent := range seconds {
		total := 0.0
		for _, s := range spent {
			total += s
		}
		low, whole := 0.0, max(total, b.binWidth())
		for i, s := range spent {
			if s > 0 {
				label := phases[i].name + ": " + human.Seconds(s) + " in " + human.Seconds(b.binWidth())
				p := doc.Point{X: b.binStart(bin), To: b.binStart(bin + 1), Low: low, High: low + s/whole, Label: label, At: first[bin]}
				series[i].Points = append(series[i].Points, p)
				low = p.High
			}
		}
	}
}

// tokenTrack stacks each request's tokens. Of many requests, it shows the largest in each bin.
func (b *builder) tokenTrack(s *system) doc.Track {
	t := doc.Track{Y: doc.Axis{Title: "Tokens in context", Unit: record.Tokens}}
	for _, part := range tokenParts {
		t.Series = append(t.Series, part.phase.series())
	}
	add := func(r request, from, to float64) {
		low, label := 0.0, r.describe()
		for i, part := range tokenParts {
			if n := r.row.Or(part.field, 0); n > 0 {
				t.Series[i].Points = append(t.Series[i].Points, doc.Point{X: from, To: to, Low: low, High: low + n, Label: label, At: doc.RefTo(r.row)})
				low += n
			}
		}
	}
	if len(s.requests) <= mostExact {
		for _, r := range s.requests {
			add(r, r.start, r.end())
		}
		return t
	}
	t.Y.Title += ", largest request"
	var largest [bins]*request
	var most [bins]float64
	for i, r := range s.requests {
		tokens := 0.0
		for _, part := range tokenParts {
			tokens += r.row.Or(part.field, 0)
		}
		if bin, ok := b.binOf(r.start); ok && tokens > most[bin] {
			largest[bin], most[bin] = &s.requests[i], tokens
		}
	}
	for bin, r := range largest {
		if r != nil {
			add(*r, b.binStart(bin), b.binStart(bin+1))
		}
	}
	return t
}

// A level is a value that held for a stretch.
type level struct {
	from, to, value float64
	row             record.Row
}

// decodeLevels gives each step between progress points a level, and else each completed request.
func decodeLevels(requests []request) []level {
	var levels []level
	for _, r := range requests {
		at := r.startOf(decodePhase)
		for _, step := range r.steps {
			levels = append(levels, level{at, at + step.Seconds, step.TPS(), step.At})
			at += step.Seconds
		}
		if tps, ok := r.row.Num(record.DecodeTPS); ok && len(r.steps) == 0 && r.row.Status() == record.OK {
			levels = append(levels, level{at, r.startOf(decodePhase + 1), tps, r.row})
		}
	}
	return levels
}

func wholeLevels(requests []request, f record.Field) []level {
	var levels []level
	for _, r := range requests {
		if v, ok := r.row.Num(f); ok {
			levels = append(levels, level{r.start, r.end(), v, r.row})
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
