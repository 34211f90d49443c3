package overview

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// wholeMeters leaves out those that are a breakdown of another.
func wholeMeters(meters record.Rows) record.Rows {
	return meters.Where(func(r record.Row) bool { return !r.Has(record.PartOf) })
}

// powerFigure is of one meter, since board and wall power have different scopes: the one that reads most.
func powerFigure(meters record.Rows) []figure {
	top, most, ok := dataset.Peak(wholeMeters(meters), record.PowerW)
	if !ok {
		return nil
	}
	return []figure{fieldFigure(record.PowerW, most, "mean in “"+sectionName(top)+"”, by the “"+top.Text(record.Meter)+"” meter")}
}

func metersSection(meters record.Rows, findings []doc.Finding) doc.Section {
	wholes := wholeMeters(meters)
	if wholes.Len() == 0 {
		return doc.Section{}
	}
	perToken := func(r record.Row) (float64, bool) {
		i := slices.IndexFunc(findings, func(f doc.Finding) bool { return f.ID == doc.IDEnergy && f.At == doc.RefTo(r) })
		// In a document of one line, the line does not tell the meters apart.
		if i < 0 || wholes.Where(func(other record.Row) bool { return other.Line() == r.Line() }).Len() > 1 {
			return 0, false
		}
		v, ok := findings[i].Values[doc.ValueJoulesPerToken]
		return v, ok
	}
	s := doc.Section{Title: "Power and energy"}
	s.Charts = slices.Concat(meterChart(wholes, "Mean power by meter", record.PowerW), meterChart(wholes, "Energy by meter", record.EnergyJ))
	if len(wholes.GroupBy(record.Meter.Name())) > 1 {
		s.Text = "Each meter measures its own scope, so their figures do not add up."
	}
	s.Tables = tableOf("Meters", "reading", firstRows(wholes), wholes.Len(), doc.RefTo,
		textColumn("Section", func(r record.Row) string { return r.Text(record.Section) }),
		textColumn("Meter", func(r record.Row) string { return r.Text(record.Meter) }),
		fieldColumn("Mean", record.PowerW), fieldColumn("Peak", record.PowerW.With(record.Max)), fieldColumn("Energy", record.EnergyJ),
		numberColumn("Per token", record.Joules, perToken), fieldColumn("Window", record.WindowS), fieldColumn("Samples", record.MeterSamples))
	return s
}

func meterChart(meters record.Rows, title string, f record.Field) []doc.Chart {
	c := doc.Chart{Title: title, Sideways: true, Y: doc.Axis{Title: term(f) + " (" + human.Symbol(f.Unit()) + ")", Unit: f.Unit()}}
	for _, r := range firstRows(meters.Having(f)) {
		row := slices.Index(c.X.Categories, sectionName(r))
		if row < 0 {
			row = len(c.X.Categories)
			c.X.Categories = append(c.X.Categories, sectionName(r))
		}
		k := slices.IndexFunc(c.Series, func(s doc.Series) bool { return s.Name == r.Text(record.Meter) })
		if k < 0 {
			// The first colours are those of a request's stages.
			k = len(c.Series)
			c.Series = append(c.Series, doc.Series{Name: r.Text(record.Meter), Shape: doc.Bars, Colour: k + 2})
		}
		c.Series[k].Points = append(c.Series[k].Points, doc.Point{X: float64(row), Y: r.Or(f, 0), At: doc.RefTo(r)})
	}
	return ifEnough(c, 2)
}
