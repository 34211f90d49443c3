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
	samples := g.Runs
	if samples.Len() == 0 {
		return content{}
	}
	devices := in.subsets(samples, record.Series)
	p := content{subject: "Sensors"}
	p.figures = slices.Concat(in.powerFigures(samples), peakFigure("Temperature", samples, record.TempC, "at its hottest"), clockFigure(samples),
		peakFigure("Memory", samples, record.MemoryBytes, "at the most"), meanFigure(samples, record.GPUUtil))
	for i := range p.figures {
		p.figures[i].onlyAlone = len(in.data.Meters()) > 1 // they would be of only one of the runs
	}
	if samples.Len() == 1 {
		for i := range p.figures {
			p.figures[i].Note = "one reading"
		}
		return p
	}
	p.sections = []doc.Section{{Tables: readingsTable(devices)}}
	return p
}

// powerFigures add up the devices of one sensor. Two sensors may measure the same watts, so only the first counts.
func (in input) powerFigures(samples record.Rows) []figure {
	sensors := in.data.BySystem(samples.Having(record.PowerW))
	if len(sensors) == 0 {
		return nil
	}
	rows := sensors[0].Rows
	devices := rows.GroupBy(record.Series.Name())
	note := "mean; peak " + withUnit(record.Watts, slices.Max(rows.Nums(record.PowerW)))
	if len(devices) > 1 {
		note = "mean, " + human.Count(len(devices)) + " devices together"
	}
	if len(sensors) > 1 {
		note += ", in " + sensors[0].System.Name
	}
	joules, seconds := in.data.PowerOf(rows).Energy(dataset.Always)
	if seconds == 0 {
		var watts float64
		for _, device := range devices {
			watts += stats.Mean(device.Rows.Nums(record.PowerW))
		}
		return []figure{fieldFigure(record.PowerW, watts, note)}
	}
	const joulesInWattHour = 3600
	wattHours := ""
	if joules >= joulesInWattHour {
		wattHours = human.Number(joules/joulesInWattHour) + " Wh"
	}
	return []figure{fieldFigure(record.PowerW, joules/seconds, note), fieldFigure(record.EnergyJ, joules, human.Join(" ", wattHours, "in "+human.Seconds(seconds)))}
}

func peakFigure(label string, rows record.Rows, f record.Field, note string) []figure {
	if _, most, _ := dataset.Peak(rows, f); most > 0 {
		return []figure{newFigure(label, f.Unit(), most, note)}
	}
	return nil
}

// loadedUtilisation is the GPU utilisation from which a sample is under load.
const loadedUtilisation = 0.5

// clockFigure is of the samples under load, since an idle GPU lowers its clock.
func clockFigure(samples record.Rows) []figure {
	note := "median under load"
	clocks := samples.Where(func(r record.Row) bool { return r.Or(record.GPUUtil, 0) >= loadedUtilisation }).Nums(record.ClockMHz)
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
