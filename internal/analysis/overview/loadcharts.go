package overview

import (
	"cmp"
	"math"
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

// loadLines splits the tests into those that differ only in load, each from the least load up.
func loadLines(tests []loadTest, load record.Field) [][]loadTest {
	var lines [][]loadTest
	for _, t := range tests {
		if n := len(lines) - 1; n >= 0 && lines[n][0].line == t.line {
			lines[n] = append(lines[n], t)
		} else {
			lines = append(lines, []loadTest{t})
		}
	}
	for _, line := range lines {
		slices.SortStableFunc(line, func(a, b loadTest) int { return cmp.Compare(a.Or(load, math.Inf(1)), b.Or(load, math.Inf(1))) })
	}
	return lines
}

func manyTestsCharts(tests []loadTest, load record.Field) []doc.Chart {
	lines := loadLines(tests, load)
	if load == 0 || len(lines) == len(tests) || len(lines) > maxSeries {
		return slices.Concat(testBars(tests, record.OutputThroughput), testBars(tests, record.TTFTS), testBars(tests, record.TPOTS), testBars(tests, record.TotalS))
	}
	trade := tradeOffChart()
	var loads []float64
	for colour, line := range lines {
		s := doc.Series{Name: line[0].line, Shape: doc.Line, Colour: colour}
		for _, t := range line {
			loads = append(loads, t.Or(load, math.Inf(1)))
			if each, ok := perUser(t.Row); ok && t.Has(record.OutputThroughput) {
				s.Points = append(s.Points, doc.Point{X: each, Y: t.Or(record.OutputThroughput, 0), Label: loadLabel(t.Row, load), At: testAt(t)})
			}
		}
		trade.Series = append(trade.Series, s)
	}
	charts := ifEnough(trade, 2)
	x, place := sizeAxisFor(axisOf(load), loads)
	for _, f := range []record.Field{record.OutputThroughput, record.TTFTS, record.TPOTS, record.TotalS} {
		c := doc.Chart{Title: f.Title() + " against " + term(load), X: x, Y: axisOf(f)}
		for colour, line := range lines {
			for _, s := range statisticSeries(line, f, doc.Line, func(i int) float64 { return place(line[i].Or(load, math.Inf(1))) }) {
				s.Name, s.Colour = join(", ", line[0].line, s.Name), colour
				c.Series = append(c.Series, s)
			}
		}
		charts = append(charts, ifEnough(c, 2)...)
	}
	return charts
}

// statisticSeries draws a field of each test: a latency's median, or else its mean, and its tail in a paler tint.
func statisticSeries(tests []loadTest, f record.Field, shape doc.Shape, x func(i int) float64) []doc.Series {
	series := func(name string, stat record.Stat) doc.Series {
		s := doc.Series{Name: name, Shape: shape, Pale: stat > record.Median}
		for i, t := range tests {
			if v, ok := t.Num(f.With(stat)); ok {
				s.Points = append(s.Points, doc.Point{X: x(i), Y: v, At: testAt(t)})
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
	c.Series = statisticSeries(tests, f, doc.Bars, func(i int) float64 { return float64(i) })
	return ifEnough(c, 2)
}
