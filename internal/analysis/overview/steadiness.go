package overview

import (
	"math"
	"slices"
	"sort"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/analysis/thin"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// steadiness draws each run's distance from the median of its setting, which shows heat, drift and disturbance.
func (b benchmark) steadiness(m metric, colours palette) doc.Section {
	const minRepeats, minRuns = 3, 9
	axis := b.runAxis(b.Runs)
	c := doc.Chart{
		Title: "Each run's " + term(m.field) + " against the median of its setting", Size: doc.Full,
		X: axis.Axis, Y: doc.Axis{Title: "distance from the median", Unit: record.Fraction},
	}
	repeated := slices.DeleteFunc(slices.Clone(m.results), func(c result) bool { return c.n < minRepeats || c.value <= 0 })
	distances := make([]float64, 0, b.Runs.Len())
	lines := m.grouped(repeated, func(name string) bool { return name == m.design.Series })
	if len(lines) > maxCompeting {
		lines = []panel{{results: repeated}}
	}
	for _, line := range lines {
		s, ys := m.deviations(line.results, axis.x, distances[len(distances):])
		s.Name, s.Colour = line.title, colours.of(line.title)
		c.Series = append(c.Series, s)
		for _, y := range ys {
			distances = append(distances, math.Abs(y))
		}
	}
	if len(distances) < minRuns {
		return doc.Section{}
	}
	c.Marks = slices.Concat(marks(b.findings, b.Runs, axis.x), b.interruptions(axis.x))
	q := stats.Quantiles(distances, 0.5, 0.95, 1)
	return doc.Section{
		Title: "How steady the runs were",
		Text: "Half of the runs lie within " + human.Percent(q[0]) + " of their setting's median " + term(m.field) +
			", and 95% within " + human.Percent(q[1]) + ". The furthest is " + human.Percent(q[2]) + " away.",
		Charts: ifEnough(c, 1),
	}
}

// deviations returns the thinned dots of some results' runs, and appends every run's deviation to ys.
func (m metric) deviations(results []result, x coordinate, ys []float64) (doc.Series, []float64) {
	xs, runs, ends := make([]float64, 0, cap(ys)), make([]int32, 0, cap(ys)), make([]int, len(results))
	for k, c := range results {
		values, places := dataset.VectorOf(c.Rows, m.field), x.all(c.Rows)
		for i, v := range values[:min(len(values), len(places))] {
			if !math.IsNaN(v + places[i]) {
				runs = append(runs, int32(i))
				xs = append(xs, places[i])
				ys = append(ys, v/c.value-1)
			}
		}
		ends[k] = len(runs)
	}
	s := doc.Series{Shape: doc.Dots}
	k, label := -1, ""
	for _, j := range thin.Dots(xs, ys, maxPoints) {
		if k < 0 || int(j) >= ends[k] {
			k = sort.SearchInts(ends, int(j)+1)
			label = dataset.KeyLabel(m.names, results[k].Key)
		}
		s.Points = append(s.Points, doc.Point{X: xs[j], Y: ys[j], Label: label, At: doc.RefTo(results[k].Rows.At(int(runs[j])))})
	}
	return s, ys
}

// interruptions marks the discarded runs and the waits. Those that lie close together share a mark.
func (b benchmark) interruptions(x coordinate) []doc.Mark {
	from, _ := x.of(0, b.Runs.At(0))
	to, _ := x.of(0, b.Runs.At(b.Runs.Len()-1))
	near := math.Abs(to-from) / 200
	cluster := func(rows record.Rows, label, noun string, severity doc.Severity) []doc.Mark {
		places := pointsOf(rows, x, x)
		for within := near; ; within = 2*within + 1 {
			if all, ok := clusters(places, within, label, noun, severity); ok {
				return all
			}
		}
	}
	source := b.Runs.At(0).Table()
	waits := b.data.Shown().OfKind(record.Event).Where(func(r record.Row) bool { return r.Table() == source && r.Text(record.Topic) == record.TopicWait })
	return slices.Concat(cluster(b.Discarded, "discarded", "discarded run", doc.Warning), cluster(waits, "waits", "wait", doc.Note))
}

// clusters reports false where there would be too many.
func clusters(places pointSet, within float64, label, noun string, severity doc.Severity) ([]doc.Mark, bool) {
	const most = 24
	var all []doc.Mark
	var counts []int
	for k, x := range places.xs {
		if n := len(all) - 1; n >= 0 && math.Abs(x-all[n].To) <= within {
			all[n].To = x
			counts[n]++
			continue
		}
		if len(all) == most {
			return nil, false
		}
		all = append(all, doc.Mark{From: x, To: x, Label: label, Severity: severity, At: doc.RefTo(places.row(int32(k)))})
		counts = append(counts, 1)
	}
	for i := range all {
		all[i].Detail = human.Plural(counts[i], noun) + " here, of " + human.Count(places.len()) + " in the whole log"
	}
	return all, true
}
