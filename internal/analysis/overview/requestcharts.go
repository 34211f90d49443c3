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
)

func (s traffic) charts() []doc.Chart {
	chosen := s.chooseTraces()
	within, across := s.decodeWithin(chosen), s.overTime(record.DecodeTPS)
	for _, f := range []record.Field{record.OverallTPS, record.OutputThroughput} {
		if len(across) == 0 && len(within) == 0 {
			across = s.overTime(f)
		}
	}
	first := slices.Concat(within, across)
	if len(within) > 0 && len(within[0].Marks) == 0 && (s.requests.Len() > 2*maxTraces || len(across) > 0 && len(across[0].Marks) > 0) {
		first = slices.Concat(across, within)
	}
	prefills := s.prefillCurves(chosen)
	if len(prefills) == 0 {
		prefills = s.against("Prefill speed against prompt length", "prompt tokens computed", record.PromptTokens, record.PrefillTPS)
	}
	if len(prefills) == 0 && !s.IsServed() {
		prefills = s.overTime(record.PrefillTPS)
	}
	charts := slices.Concat(first, explaining(doc.IDPrefillDepth, prefills),
		explaining(doc.IDDecodeDepth, s.withUsualRange(
			s.against("Decode speed against context depth", "tokens in context", record.ContextTokens, record.DecodeTPS))),
		explaining(doc.IDConcurrency, s.againstLoad()), s.overTime(record.TTFTS))
	if !s.requests.Any(record.DecodeS) {
		charts = append(charts, s.overTime(record.TotalS)...)
	}
	return append(charts, s.timeSpent()...)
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

// overTime gives each request a dot.
func (s traffic) overTime(f record.Field) []doc.Chart {
	if !s.requests.MayHave(f) {
		return nil
	}
	axis := s.timeAxis(s.requests, s.noun+"s")
	c := doc.Chart{Title: f.Title() + " of each " + s.noun, Note: s.subsetsNote(), X: axis.Axis, Y: axisOf(f)}
	x := axis.x
	if !axis.Elapsed {
		x = s.placeInSystem()
	}
	c.Series = s.scatter(x, field(f))
	c.Marks = marks(s.findings, s.requests, x)
	return ifEnough(c, minRequests)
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
	c.X.Log = size == record.PromptTokens && least > 0 && most > 100*least && s.requests.Len() <= fewDots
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
