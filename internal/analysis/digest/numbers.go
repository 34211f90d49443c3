package digest

import (
	"fmt"
	"math"
	"slices"

	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	mostFields  = 12
	mostCharted = 6
	mostProbed  = 500  // fields
	probes      = 2000 // records
	// largestFigure keeps sums finite, and is past any figure that is not an id.
	largestFigure = 1e100
)

// numbers returns a table of the sources' numeric fields, and charts of those that vary.
func numbers(rows record.Rows, logs []*survey) doc.Section {
	names := slices.DeleteFunc(numericFields(rows), human.IsIdentifier)
	table := doc.Table{Title: "Numeric fields", Columns: []doc.Column{
		{Title: "Field"}, numeric("Values"), numeric("Least"), numeric("Median"), numeric("95th percentile"), numeric("Most"),
	}}
	if len(names) > mostFields {
		table.Note = fmt.Sprintf("The Explore tab has the other %s.", human.Count(len(names)-mostFields))
		names = names[:mostFields]
	}
	s := doc.Section{Title: "Numbers"}
	var values []float64
	for _, name := range names {
		chart := doc.Chart{Title: name, Size: doc.Third, X: logs[0].axis(), Y: doc.Axis{Title: name}}
		values = values[:0]
		for i, log := range logs {
			var line doc.Series
			values, line = log.gather(name, values)
			if len(line.Points) > 1 && i < mostTimelines && log.timed == logs[0].timed {
				line.Colour = i
				chart.Series = append(chart.Series, line)
			}
		}
		if len(values) == 0 {
			continue
		}
		q := stats.Quantiles(values, 0, 0.5, 0.95, 1)
		cells := []doc.Cell{doc.TextCell(name), doc.CountCell(len(values))}
		for _, v := range q {
			cells = append(cells, doc.NumberCell(human.Bare(record.Plain, v), v))
		}
		table.Rows = append(table.Rows, doc.Row{Cells: cells})
		if q[0] < q[len(q)-1] && len(chart.Series) > 0 && len(s.Charts) < mostCharted && !onlyCounts(chart.Series[0].Points, len(names)) {
			s.Charts = append(s.Charts, chart)
		}
	}
	if len(s.Charts) > 0 {
		s.Text = "Each point is the mean of a stretch of the log, with its least and greatest values."
	}
	if len(table.Rows) > 0 {
		s.Tables = []doc.Table{table}
	}
	return s
}

// onlyCounts reports whether a field does nothing but rise, as a step does, in a log that has others to chart.
func onlyCounts(points []doc.Point, fields int) bool {
	for i := 1; i < len(points); i++ {
		if p := points[i]; p.Low < points[i-1].High || p.High != math.Trunc(p.High) {
			return false
		}
	}
	const fewestPoints = 10
	return fields > 1 && len(points) >= fewestPoints
}

// numericFields returns the sources' fields that mostly hold numbers, the commonest first.
func numericFields(rows record.Rows) []string {
	var names []string
	found, seen := map[string]int{}, map[string]bool{"trace_lines": true}
	for _, t := range rows.Tables() {
		for _, m := range t.Meanings {
			seen[m.Name] = seen[m.Name] || m.Field == record.Time.Name() || m.Field == record.TimeS.Name() || m.Field == record.Level.Name()
		}
		for _, own := range t.Names() {
			if seen[own] || len(seen) > mostProbed+len(t.Meanings) {
				continue
			}
			seen[own] = true
			name := record.NameOf(own)
			found[name] = probe(rows, name)
			if found[name] > 0 {
				names = append(names, name)
			}
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return found[b] - found[a] })
	return names
}

// probe returns how many of a sample of rows have a number in a field, or 0 if more have a text.
func probe(rows record.Rows, name string) int {
	col := record.Col(name)
	numbers, texts := 0, 0
	step := max(1, rows.Len()/probes)
	for k := 0; k*step < rows.Len(); k++ {
		// The offset keeps the sample from falling into step with lines that take turns.
		switch col.Of(rows.At(min(k*step+k*k%step, rows.Len()-1))).Type() {
		case record.Number:
			numbers++
		case record.Text, record.Bool:
			texts++
		}
	}
	if texts > numbers {
		return 0
	}
	return numbers
}

// gather appends a field's numbers to values, and returns them with their mean and range in each bin.
func (s *survey) gather(name string, values []float64) ([]float64, doc.Series) {
	line := doc.Series{Name: s.table.Source, Shape: doc.Line}
	col := record.Col(name)
	if !col.In(s.table) {
		return values, line
	}
	points, counts := make([]doc.Point, len(s.bins)), make([]float64, len(s.bins))
	for k, x := range s.places {
		r := s.rows.At(k)
		v, ok := col.Num(r)
		if !ok || max(v, -v) > largestFigure {
			continue
		}
		values = append(values, v)
		i := s.binOf(x)
		p := &points[i]
		counts[i]++
		if counts[i] == 1 {
			*p = doc.Point{Low: v, High: v, At: doc.RefTo(r)}
		}
		p.X, p.Y = p.X+x, p.Y+v
		if v < p.Low {
			p.Low = v
		} else if v > p.High {
			p.High, p.At.Line = v, r.Line()
		}
	}
	for i, p := range points {
		if counts[i] > 0 {
			p.X, p.Y = p.X/counts[i], p.Y/counts[i]
			line.Points = append(line.Points, p)
		}
	}
	return values, line
}
