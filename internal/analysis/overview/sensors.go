package overview

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

func (in input) sensorsContent(g *dataset.Group) content {
	samples, findings := g.Runs, in.findings
	if samples.Len() == 0 {
		return content{}
	}
	devices := subsets(samples, record.Series)
	p := content{subject: "Sensors"}
	p.figures = slices.Concat(drawFigures(devices), peakFigure("Temperature", samples, record.TempC, "at its hottest"), clockFigure(samples),
		peakFigure("Memory", samples, record.MemoryBytes, "at the most"), meanFigure(samples, record.GPUUtil))
	if samples.Len() == 1 {
		for i := range p.figures {
			p.figures[i].Note = "one reading"
		}
		return p
	}
	charts := readingCharts(devices, newTimeAxis(samples, "samples"), findings)
	p.sections = []doc.Section{{Charts: charts, Tables: readingsTable(devices)}}
	if j, ok := joinSensors(in.data); ok {
		together := j.content(findings)
		if len(together.sections[0].Charts) > 0 && len(dataset.BySource(samples)) == 1 {
			p.sections[0].Charts = nil // they are drawn on the engine's clock
		}
		p.figures, p.sections = append(together.figures, p.figures...), append(together.sections, p.sections...)
	}
	return p
}

func readingCharts(devices []subset, axis timeAxis, findings []doc.Finding) []doc.Chart {
	var charts []doc.Chart
	for _, f := range readings {
		c := doc.Chart{Title: f.Title(), X: axis.Axis, Y: axisOf(f), Series: timeLines(devices, axis, f)}
		for _, d := range devices {
			// A finding's line belongs to one device.
			own := slices.DeleteFunc(slices.Clone(findings), func(finding doc.Finding) bool {
				i := firstFrom(d.rows, finding.At.Line)
				return f == record.MemoryBytes || i == d.rows.Len() || doc.RefTo(d.rows.At(i)) != finding.At
			})
			c.Marks = append(c.Marks, marks(own, d.rows, axis.x, doc.IDThrottling)...)
		}
		if !allZero(c) {
			charts = append(charts, ifEnough(c, 2)...)
		}
	}
	return charts
}

// drawFigures adds up the devices of one source. Two sources may measure the same watts, so only the first counts.
func drawFigures(devices []subset) []figure {
	var watts, joules, seconds, most float64
	var first *record.Table
	var countBetween int
	for _, d := range devices {
		values := d.rows.Nums(record.PowerW)
		if len(values) == 0 || first != nil && d.rows.At(0).Table() != first {
			continue
		}
		first, countBetween, most = d.rows.At(0).Table(), countBetween+1, max(most, slices.Max(values))
		m := newPowerCurve(d.rows)
		if j, s := m.total(); s > 0 {
			watts, joules, seconds = watts+j/s, joules+j, max(seconds, s)
		} else {
			watts += stats.Mean(values)
		}
	}
	if countBetween == 0 {
		return nil
	}
	note := "mean; peak " + withUnit(record.Watts, most)
	if countBetween > 1 {
		note = "mean, " + human.Count(countBetween) + " devices together"
	}
	if first != devices[0].rows.At(0).Table() || first != devices[len(devices)-1].rows.At(0).Table() {
		note += ", in " + first.Source
	}
	figures := []figure{newFigure("Power", record.Watts, watts, note)}
	if seconds > 0 {
		wattHours := ""
		if joules >= 3600 {
			wattHours = human.Number(joules/3600) + " Wh"
		}
		figures = append(figures, newFigure("Energy", record.Joules, joules, join(" ", wattHours, "in "+human.Seconds(seconds))))
	}
	return figures
}

// clockFigure is of the samples under load, since an idle GPU lowers its clock.
func clockFigure(samples record.Rows) []figure {
	note := "median under load"
	clocks := samples.Where(func(r record.Row) bool { return r.Or(record.GPUUtil, 0) >= 0.5 }).Nums(record.ClockMHz)
	if len(clocks) == 0 {
		clocks, note = samples.Nums(record.ClockMHz), "median"
	}
	if len(clocks) == 0 {
		return nil
	}
	return []figure{newFigure("Clock speed", record.Megahertz, stats.Median(clocks), note+"; lowest "+human.Count(slices.Min(clocks)))}
}

func meanFigure(rows record.Rows, f record.Field) []figure {
	if values := rows.Nums(f); len(values) > 0 {
		return []figure{newFigure(f.Title(), f.Unit(), stats.Mean(values), "mean; peak "+withUnit(f.Unit(), slices.Max(values)))}
	}
	return nil
}

func readingsTable(devices []subset) []doc.Table {
	type entry struct {
		device string
		field  record.Field
		peak   record.Row
		stats.Summary
	}
	var entries []entry
	for _, d := range devices[:min(len(devices), maxRows)] {
		for _, f := range readings {
			if at, _, ok := dataset.Peak(d.rows, f); ok {
				entries = append(entries, entry{d.name, f, at, stats.Summarise(d.rows.Nums(f))})
			}
		}
	}
	of := func(title string, value func(entry) float64) column[entry] {
		return column[entry]{numberHeading(title, record.Plain), func(e entry) doc.Cell { return doc.NumberCell(withUnit(e.field.Unit(), value(e)), value(e)) }}
	}
	return withNote(tableOf("Readings", "row", entries, len(entries), func(e entry) doc.Ref { return doc.RefTo(e.peak) },
		textColumn("Device", func(e entry) string { return e.device }), textColumn("Reading", func(e entry) string { return e.field.Title() }),
		of("Least", func(e entry) float64 { return e.Min }), of("Median", func(e entry) float64 { return e.Median }),
		of("Most", func(e entry) float64 { return e.Max }),
		numberColumn("Samples", record.Count, func(e entry) (float64, bool) { return float64(e.N), true }),
	), "A row leads to the line of its highest reading.")
}
