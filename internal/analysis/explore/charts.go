package explore

import (
	"math"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// charts returns one chart for each panel, on shared axes.
func (a *answer) charts() []doc.Chart {
	var dots [][]doc.Point
	if a.Chart == scatterChart {
		dots = a.scatter()
	}
	var charts []doc.Chart
	for p, panel := range a.panel.levels {
		c := doc.Chart{Title: panel.name, X: a.xAxis(), Y: a.yAxis(), Size: doc.Full, Stacked: a.stacks()}
		if a.Panels == "" {
			c.Title = a.title()
		}
		for k, colour := range a.colour.levels {
			s := doc.Series{Name: colour.name, Colour: k, Shape: shapes[a.Chart]}
			if dots != nil {
				s.Points = dots[p*len(a.colour.levels)+k]
			} else {
				a.plot(&s, a.series(p, k))
			}
			if len(s.Points) > 0 {
				c.Series = append(c.Series, s)
			}
		}
		if len(c.Series) > 0 {
			charts = append(charts, c)
		}
	}
	if a.LogY && a.reachesZero() {
		a.note("A log axis cannot show values of zero or less; the table counts them.")
	}
	dataset.ArrangePanels(charts)
	return charts
}

var shapes = map[string]doc.Shape{
	lineChart: doc.Line, barChart: doc.Bars, scatterChart: doc.Dots, boxChart: doc.Boxes, histogramChart: doc.Bars,
}

// stacks reports whether bars add up, and so may be piled.
func (a *answer) stacks() bool {
	return shapes[a.Chart] == doc.Bars && (a.Summary == count || a.Summary == sum) && !a.LogY && a.Colour != ""
}

// continuous reports whether x is a number line. Bars and boxes for single numbers, or for
// ranges of unequal width, stand evenly spaced.
func (a *answer) continuous() bool {
	if shapes[a.Chart] == doc.Bars {
		return a.x.binned && !a.LogX && (a.Colour == "" || a.stacks())
	}
	return a.x.numeric && a.Chart != boxChart
}

func (a *answer) xAxis() doc.Axis {
	axis := dataset.Axis(a.X)
	axis.Log = a.LogX
	if !a.continuous() {
		return doc.Axis{Title: axis.Title, Categories: a.x.labels()}
	}
	return axis
}

func (a *answer) yAxis() doc.Axis {
	axis := doc.Axis{Title: a.figureTitle(), Unit: record.Count, Log: a.LogY}
	if a.Y == "" {
		return axis
	}
	if a.Chart == scatterChart || a.Chart == boxChart {
		axis.Title = dataset.Title(a.Y)
	}
	axis.Unit = dataset.UnitOf(a.Y)
	axis.Title = dataset.WithUnit(axis.Title, axis.Unit)
	return axis
}

func (a *answer) plot(s *doc.Series, groups []group) {
	held := 0
	for i, g := range groups {
		held += g.size
		l := a.x.levels[i]
		// A stretch with nothing in it is a count of zero, which a line must not leap.
		if g.size == 0 && (a.Y != "" || a.Chart != lineChart || a.LogY) {
			continue
		}
		p := doc.Point{X: float64(i), Y: g.figure}
		if a.continuous() {
			p.X = l.from/2 + l.to/2
			if a.LogX && l.from < l.to {
				p.X = math.Sqrt(l.from) * math.Sqrt(l.to)
			}
			if s.Shape == doc.Bars {
				s.Width = l.to - l.from
			}
		}
		if g.size > 0 {
			p.At = doc.RefTo(a.rows.At(g.first))
		}
		if a.Y != "" && g.size > 1 {
			p.Label = human.Plural(g.size, a.noun())
		} else if a.x.binned && a.continuous() && a.Y == "" {
			p.Label = l.label
		}
		if a.Chart == boxChart {
			q := quartiles(g.values)
			p.Min, p.Low, p.High, p.Max = q[0], q[1], q[3], q[4]
		}
		s.Points = append(s.Points, p)
	}
	if held == 0 {
		s.Points = nil
	}
}

func quartiles(xs []float64) []float64 { return stats.Quantiles(xs, 0, 0.25, 0.5, 0.75, 1) }

func (a *answer) reachesZero() bool {
	for _, g := range a.groups {
		if g.size > 0 && (g.figure <= 0 || (a.Chart == scatterChart || a.Chart == boxChart) && stats.Quantile(g.values, 0) <= 0) {
			return true
		}
	}
	return false
}
