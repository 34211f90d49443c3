package overview

import (
	"slices"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

func oneTestCharts(r record.Row, done record.Rows) []doc.Chart {
	var charts []doc.Chart
	for _, f := range latencies {
		c := doc.Chart{Title: f.Title(), Sideways: true, Y: doc.Axis{Title: "time", Unit: record.Seconds}}
		bars := doc.Series{Shape: doc.Bars}
		for _, s := range statistics {
			if v, ok := r.Num(f.With(s.stat)); ok {
				bars.Points = append(bars.Points, doc.Point{X: float64(len(c.X.Categories)), Y: v, At: doc.RefTo(r)})
				c.X.Categories = append(c.X.Categories, s.name)
			}
		}
		c.Series = []doc.Series{bars}
		charts = append(charts, ifEnough(c, 2)...)
	}
	axis := inOrder("requests")
	if done.Any(record.StartS) {
		axis = timeAxis{doc.Axis{Title: "when it was sent", Unit: record.Seconds}, field(record.StartS)}
	}
	for _, f := range []record.Field{record.TTFTS, record.DecodeTPS} {
		c := doc.Chart{Title: f.Title() + " of each request", X: axis.Axis, Y: axisOf(f), Series: pointsOf(done, axis.x, field(f)).scatter("", 0)}
		charts = append(charts, ifEnough(c, 3)...)
	}
	return charts
}

// manyTestsCharts is for tests that sweep no load. A sweep is drawn by the decision on its capacity.
func manyTestsCharts(tests []loadTest) []doc.Chart {
	return slices.Concat(testBars(tests, record.OutputThroughput), testBars(tests, record.TTFTS), testBars(tests, record.TPOTS), testBars(tests, record.TotalS))
}

// statisticSeries draws a field of each test: a latency's median, or else its mean, and its tail in a paler tint.
func statisticSeries(tests []loadTest, f record.Field) []doc.Series {
	series := func(name string, stat record.Stat) doc.Series {
		s := doc.Series{Name: name, Shape: doc.Bars, Pale: stat > record.Median}
		for i, t := range tests {
			if v, ok := t.Num(f.With(stat)); ok {
				s.Points = append(s.Points, doc.Point{X: float64(i), Y: v, At: testAt(t)})
			}
		}
		return s
	}
	fuller := func(a, b doc.Series) doc.Series {
		if len(b.Points) > len(a.Points) {
			return b
		}
		return a
	}
	if f.Unit() != record.Seconds {
		return []doc.Series{series("", record.Mean)}
	}
	return []doc.Series{fuller(series("median", record.Median), series("mean", record.Mean)), fuller(series("p99", record.P99), series("p95", record.P95))}
}

func testBars(tests []loadTest, f record.Field) []doc.Chart {
	c := doc.Chart{Title: f.Title(), Sideways: true, Y: axisOf(f)}
	if len(tests) > maxBars {
		tests, c.Note = tests[:maxBars], "Only the first tests are drawn."
	}
	for _, t := range tests {
		c.X.Categories = append(c.X.Categories, t.name)
	}
	c.Series = statisticSeries(tests, f)
	return ifEnough(c, 2)
}
