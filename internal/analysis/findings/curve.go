package findings

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/record"
)

// A curve is one stream's speed against depth or load, all else being equal.
type curve struct {
	label  string
	points []point
	// chosen says that a benchmark set each x, so that the speed there is a figure in itself.
	chosen bool
}

type point struct {
	at     record.Row
	x, tps float64
}

// An end sums up the points at one end of a curve.
type end struct {
	x, tps float64
	points []point
}

// typical returns the record whose speed is nearest to the end's.
func (e end) typical() record.Row {
	return slices.MinFunc(e.points, func(a, b point) int { return cmp.Compare(math.Abs(a.tps-e.tps), math.Abs(b.tps-e.tps)) }).at
}

// ends returns the points within a share of the curve's width from each end.
func (c curve) ends(share float64) (low, high end) {
	least, most := math.Inf(1), math.Inf(-1)
	for _, p := range c.points {
		least, most = min(least, p.x), max(most, p.x)
	}
	margin := share * (most - least)
	return c.between(least, least+margin), c.between(most-margin, most)
}

func (c curve) between(from, to float64) end {
	var e end
	var xs, speeds []float64
	for _, p := range c.points {
		if p.x >= from && p.x <= to {
			e.points = append(e.points, p)
			xs = append(xs, p.x)
			speeds = append(speeds, p.tps)
		}
	}
	e.x, e.tps = stats.Median(xs), stats.Median(speeds)
	return e
}

// A correlation adds up pairs. They should lie near zero, or the sums lose their digits.
type correlation struct{ n, x, y, xx, xy, yy float64 }

func (c *correlation) add(x, y float64) {
	c.n++
	c.x += x
	c.y += y
	c.xx += x * x
	c.xy += x * y
	c.yy += y * y
}

// r is Pearson's, or 0 where either side is constant.
func (c *correlation) r() float64 {
	if r := (c.n*c.xy - c.x*c.y) / math.Sqrt((c.n*c.xx-c.x*c.x)*(c.n*c.yy-c.y*c.y)); finite(r) {
		return r
	}
	return 0
}

// curvesOf groups a benchmark's runs by every setting but the swept ones, and by the held fields.
// It keeps the curves with two points or more.
func curvesOf(runs record.Rows, design dataset.Design, swept, held []record.Field, at func(record.Row) (x, tps float64)) []curve {
	var names []string
	for _, setting := range design.Settings {
		if !stands(runs, setting, swept) {
			names = append(names, setting.Name)
		}
	}
	labelled := len(names)
	for _, f := range held {
		if runs.MayHave(f) {
			names = append(names, f.Name())
		}
	}
	var curves []curve
	for _, g := range runs.GroupBy(names...) {
		points := make([]point, 0, g.Rows.Len())
		for r := range g.Rows.All() {
			if x, tps := at(r); tps > 0 && x >= 0 {
				points = append(points, point{r, x, tps})
			}
		}
		if len(points) > 1 {
			curves = append(curves, curve{label: dataset.KeyLabel(names[:labelled], g.Key), points: points})
		}
	}
	return curves
}

// stands reports whether a setting stands for one of the fields.
func stands(runs record.Rows, setting dataset.Setting, fields []record.Field) bool {
	return slices.ContainsFunc(fields, func(f record.Field) bool { return setting.Is(f.Name()) || spellsOut(runs, setting, f) })
}

// spellsOut reports whether a setting is the name of a test that includes f, as "tg128 @ d4096" does.
func spellsOut(runs record.Rows, setting dataset.Setting, f record.Field) bool {
	if setting.Numeric || !runs.MayHave(f) {
		return false
	}
	const looked = 200
	col, named := record.Col(setting.Name), false
	for r := range dataset.Sample(runs, looked).All() {
		if r.Or(f, 0) <= 1 {
			continue
		}
		if !strings.Contains(col.Of(r).String(), r.Text(f)) {
			return false
		}
		named = true
	}
	return named
}
