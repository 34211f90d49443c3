package overview

import (
	"slices"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

func (s servers) timeCharts() []doc.Chart {
	axis, engines := s.timeAxis(s.windows, "windows"), s.subsets(s.windows, record.Series)
	over := func(title string, y doc.Axis, marked []doc.FindingID, engines []subset, fields ...record.Field) []doc.Chart {
		c := doc.Chart{Title: title, X: axis.Axis, Y: y, Series: timeLines(engines, axis, fields...)}
		c.Marks = marks(s.findings, s.windows, axis.x, marked...)
		return ifEnough(c, 3)
	}
	// A line about a prefill batch counts the running requests without those being started, which would make the load zigzag.
	decoding := slices.Clone(engines)
	for i, e := range decoding {
		if rows := e.rows.Having(record.OutputThroughput); rows.Any(record.Running) && axis.Elapsed {
			decoding[i].rows = rows
		}
	}
	share := func(title string) doc.Axis { return doc.Axis{Title: title, Unit: record.Fraction, Max: 1} }
	only := func(id doc.FindingID) []doc.FindingID { return []doc.FindingID{id} }
	charts := slices.Concat(
		over("Output throughput", axisOf(record.OutputThroughput), nil, engines, record.OutputThroughput),
		over("Running and waiting requests", doc.Axis{Title: "requests", Unit: record.Count}, only(doc.IDQueueing), decoding, record.Running, record.Waiting),
		over("KV cache usage", share("share in use"), only(doc.IDKVFull), engines, record.KVUsage),
		over("Input throughput", axisOf(record.InputThroughput), only(doc.IDStall), engines, record.InputThroughput),
		explaining(doc.IDDraft, over("Draft acceptance", share("share accepted"), only(doc.IDDraft), engines, record.DraftRate)))
	return stacked(slices.DeleteFunc(charts, allZero))
}

func allZero(c doc.Chart) bool {
	return !slices.ContainsFunc(c.Series, func(s doc.Series) bool {
		return slices.ContainsFunc(s.Points, func(p doc.Point) bool { return p.Y != 0 })
	})
}

// timeLines draws some fields of each subset against time. A line breaks at a long gap.
func timeLines(all []subset, axis timeAxis, fields ...record.Field) []doc.Series {
	const gapSteps, minGap = 10, 15
	var series []doc.Series
	for _, sub := range all {
		for _, f := range fields {
			if !sub.rows.MayHave(f) || len(series) == 2*maxSeries {
				continue
			}
			name := sub.name
			if len(fields) > 1 {
				name = join(", ", sub.name, f.Name())
			}
			points := pointsOf(sub.rows, axis.x, field(f))
			series = append(series, points.line(name, len(series), max(gapSteps*points.usualStep(), minGap)))
		}
	}
	return series
}

// stacked puts charts at full width over the same range of X.
func stacked(charts []doc.Chart) []doc.Chart {
	var all []doc.Series
	for _, c := range charts {
		all = append(all, c.Series...)
	}
	least, most := extent(all)
	for i := range charts {
		charts[i].Size, charts[i].X.Min, charts[i].X.Max = doc.Full, least, most
	}
	return charts
}
