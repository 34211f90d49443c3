package timeline

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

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
	load := doc.Track{Y: doc.Axis{Title: "Concurrent requests", Unit: record.Count}}
	for _, s := range serving {
		speed.Series = append(speed.Series, b.levels(s, s.decodeLevels()))
		streams := dataset.VectorOf(s.requestRows, record.Concurrency)
		if s.windows.Len() == 0 && slices.ContainsFunc(s.requests, func(r request) bool { return streams.Or(r.position, 1) > 1 }) {
			load.Series = append(load.Series, b.levels(s, s.wholeLevels(streams)))
		}
	}
	if isEmpty(speed) {
		speed = doc.Track{Y: doc.Axis{Title: "Total time", Unit: record.Seconds}}
		for _, s := range serving {
			speed.Series = append(speed.Series, b.levels(s, s.wholeLevels(dataset.VectorOf(s.requestRows, record.TotalS))))
		}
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
	var edges [bins + 1]float64
	for bin := range edges {
		edges[bin] = b.binStart(bin)
	}
	var seconds [bins][len(phases)]float64
	var first [bins]doc.Ref
	for k := range requests {
		r := &requests[k]
		end := r.start
		for i, length := range r.seconds {
			if length == 0 {
				continue
			}
			from, to := max(end, b.from), min(end+length, b.to)
			end += length
			for bin, ok := b.binOf(from); ok && to > from && bin < bins && edges[bin] < to; bin++ {
				seconds[bin][i] += min(to, edges[bin+1]) - max(from, edges[bin])
				if first[bin].Line == 0 {
					first[bin] = doc.RefTo(r.row)
				}
			}
		}
	}
	for bin, spent := range seconds {
		low, whole := 0.0, max(stats.Sum(spent[:]), b.binWidth())
		for i, s := range spent {
			if s > 0 {
				label := phases[i].name + ": " + human.Seconds(s) + " in " + human.Seconds(b.binWidth())
				p := doc.Point{X: edges[bin], To: edges[bin+1], Low: low, High: low + s/whole, Label: label, At: first[bin]}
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
	tokens := make([]float64, s.requestRows.Len())
	for _, part := range tokenParts {
		for position, n := range dataset.VectorOf(s.requestRows, part.field) {
			if n > 0 {
				tokens[position] += n
			}
		}
	}
	for i := range s.requests {
		r := &s.requests[i]
		if bin, ok := b.binOf(r.start); ok && tokens[r.position] > most[bin] {
			largest[bin], most[bin] = r, tokens[r.position]
		}
	}
	for bin, r := range largest {
		if r != nil {
			add(*r, b.binStart(bin), b.binStart(bin+1))
		}
	}
	return t
}
