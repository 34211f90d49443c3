package overview

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

const (
	minRequests = 4 // for a chart of dots
	// A chart against a size needs sizes that differ by this ratio, and by this many tokens.
	minSizeRatio = 1.3
	minSizeRange = 400
	logSizeRatio = 100 // past which prompts lie on a log axis
)

// charts returns the chart of a slowdown inside a request, if there is one, and then the others.
func (s traffic) charts() (leading, others []doc.Chart) {
	chosen := s.chooseTraces()
	within := s.decodeWithin(chosen)
	if len(within) > 0 && len(within[0].Marks) > 0 {
		leading, within = within, nil
	}
	onTimeline := len(s.timeline) > 0 && s.Kind == dataset.Traffic && (s.requests.Any(record.DecodeS) || s.requests.Any(record.TotalS) || len(s.traces) > 0)
	var across, spent []doc.Chart
	if !onTimeline {
		across, spent = s.inOrder(record.DecodeTPS), s.timeSpent()
	}
	for _, f := range []record.Field{record.OverallTPS, record.OutputThroughput} {
		if len(across) == 0 && !s.requests.Any(record.DecodeTPS) {
			across = s.inOrder(f)
		}
	}
	prefills := s.prefillCurves(chosen)
	if len(prefills) == 0 {
		prefills = s.against("Prefill speed against prompt length", "prompt tokens computed", record.PromptTokens, record.PrefillTPS)
	}
	prefills = explaining(doc.IDPrefillDepth, prefills)
	if len(prefills) == 0 && !s.IsServed() {
		prefills = s.inOrder(record.PrefillTPS)
	}
	byDepth := s.withUsualRange(s.against("Decode speed against context depth", "tokens in context", record.ContextTokens, record.DecodeTPS))
	return leading, slices.Concat(across, within, prefills, explaining(doc.IDDecodeDepth, byDepth),
		explaining(doc.IDConcurrency, s.againstLoad()), s.inOrder(record.TTFTS), spent)
}

func (s traffic) scatter(x, y coordinate) []doc.Series {
	var series []doc.Series
	for i, st := range s.series[:min(len(s.series), maxSeries)] {
		series = append(series, pointsOf(st.rows, x, y).scatter(st.name, i)...)
	}
	return series
}

func (s traffic) subsetsNote() string {
	if len(s.series) > maxSeries {
		return "Only the first " + s.subsetNoun() + "s are drawn."
	}
	return ""
}

// inOrder gives each request a dot.
func (s traffic) inOrder(f record.Field) []doc.Chart {
	if !s.requests.MayHave(f) {
		return nil
	}
	x := s.placeInSystem()
	return ifEnough(doc.Chart{
		Title: f.Title() + " of each " + s.noun, Note: s.subsetsNote(), X: inOrder(s.noun + "s").Axis, Y: axisOf(f),
		Series: s.scatter(x, field(f)), Marks: marks(s.findings, s.requests, x),
	}, minRequests)
}

// placeInSystem numbers the requests of each system, whichever subset they are read from.
func (s traffic) placeInSystem() coordinate {
	if len(s.series) == 1 && len(dataset.BySource(s.requests)) == 1 {
		return position
	}
	places := make(map[record.Row]float64, s.requests.Len())
	for _, share := range s.data.BySystem(s.requests) {
		for i := range share.Rows.Len() {
			places[share.Rows.At(i)] = float64(i + 1)
		}
	}
	return formula(func(_ int, r record.Row) (float64, bool) { return places[r], true })
}

// against plots a speed against a size, where the sizes differ enough to show anything.
func (s traffic) against(title, xTitle string, size, speed record.Field) []doc.Chart {
	if !s.requests.MayHave(size) || !s.requests.MayHave(speed) {
		return nil
	}
	c := doc.Chart{Title: title, Note: s.subsetsNote(), X: doc.Axis{Title: xTitle, Unit: record.Tokens}, Y: axisOf(speed)}
	c.Series = s.scatter(field(size), field(speed))
	least, most := extent(c.Series)
	if most < minSizeRatio*least || most-least < minSizeRange {
		return nil
	}
	c.X.Log = size == record.PromptTokens && least > 0 && most > logSizeRatio*least && s.requests.Len() <= fewDots
	return ifEnough(c, minRequests)
}

func (s traffic) againstLoad() []doc.Chart {
	if !s.shared {
		return nil
	}
	c := doc.Chart{Title: "Decode speed against concurrency", X: doc.Axis{Title: "concurrent requests", Unit: record.Count}, Y: axisOf(record.DecodeTPS)}
	c.Series = s.scatter(field(record.Concurrency), field(record.DecodeTPS))
	if least, most := extent(c.Series); most < least+1 {
		return nil
	}
	return ifEnough(c, minRequests)
}

// extent returns the least and the greatest X.
func extent(series []doc.Series) (least, most float64) {
	first := true
	for _, s := range series {
		for _, p := range s.Points {
			if first {
				least, most, first = p.X, p.X, false
			}
			least, most = min(least, p.X), max(most, p.X)
		}
	}
	return least, most
}
