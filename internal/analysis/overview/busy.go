package overview

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// working returns the windows of one engine in which it generated tokens, and how long each lasted.
// A window that ends a pause is left out: its rate is mostly the pause.
func working(windows record.Rows) pointSet {
	rates := pointsOf(windows, formula(func(_ int, r record.Row) (float64, bool) { return r.Or(record.TimeS, 0), true }), field(record.OutputThroughput))
	usual := rates.usualStep()
	busy := pointSet{rows: windows}
	for k, tps := range rates.ys {
		lasted := usual
		if k > 0 {
			lasted = rates.xs[k] - rates.xs[k-1]
		}
		slower := k+1 < rates.len() && tps < rates.ys[k+1]/4 || k > 0 && k+1 == rates.len() && tps < rates.ys[k-1]/4
		if tps <= 0 || slower && (lasted > 3*usual+1 || k == 0 && tps < rates.ys[1]/50) {
			continue
		}
		if lasted < 0 || lasted > 3*usual+1 && !slower {
			lasted = usual // an idle engine stops printing
		}
		busy.add(int(rates.at[k]), rates.row(int32(k)).Or(record.WindowS, lasted), tps)
	}
	return busy
}

// A busy server is seen through its windows.
type busy struct {
	windows record.Rows
	subsets []subset
	working []pointSet // for each subset: X is a window's length, and Y its output throughput
}

func newBusy(windows record.Rows) busy {
	b := busy{windows: windows, subsets: subsets(windows, record.Series)}
	for _, st := range b.subsets {
		b.working = append(b.working, working(st.rows))
	}
	return b
}

func (in input) windowsContent(g *dataset.Group) content {
	windows, findings := g.Runs, in.findings
	if !slices.ContainsFunc([]record.Field{record.OutputThroughput, record.InputThroughput, record.Running, record.KVUsage}, windows.Any) {
		return content{}
	}
	b := newBusy(windows)
	p := content{subject: "The server"}
	p.figures = slices.Concat(b.throughputFigure(), b.streamFigure(), loadFigure(windows), peakFigure("KV cache", windows, record.KVUsage, "at its fullest"),
		draftFigure(windows), cacheFigure(windows), lastFigure(windows, record.CacheHitRate))
	axis := newTimeAxis(windows, "windows")
	over := func(title string, y doc.Axis, fields ...record.Field) []doc.Chart {
		return ifEnough(doc.Chart{Title: title, X: axis.Axis, Y: y, Series: timeLines(b.subsetsFor(fields[0], axis), axis, fields...)}, 3)
	}
	marked := func(charts []doc.Chart, ids ...doc.FindingID) []doc.Chart {
		for i := range charts {
			charts[i].Marks = marks(findings, windows, axis.x, ids...)
		}
		return charts
	}
	share := func(title string) doc.Axis { return doc.Axis{Title: title, Unit: record.Fraction, Max: 1} }
	charts := slices.Concat(
		marked(over("Output throughput", axisOf(record.OutputThroughput), record.OutputThroughput)),
		marked(over("Running and waiting requests", doc.Axis{Title: "requests", Unit: record.Count}, record.Running, record.Waiting), doc.IDQueueing),
		marked(over("KV cache usage", share("share in use"), record.KVUsage), doc.IDKVFull),
		over("Input throughput", axisOf(record.InputThroughput), record.InputThroughput),
		explaining(doc.IDDraft, over("Draft acceptance", share("share accepted"), record.DraftRate)))
	charts = stacked(slices.DeleteFunc(charts, allZero))
	const longWait, leadIn = 120, 20 // seconds; a long wait for the first request would squeeze the rest
	for i := range charts {
		if x := &charts[i].X; axis.Elapsed && b.firstWork()-x.Min > max(longWait, (x.Max-x.Min)/2) {
			x.Min = b.firstWork() - leadIn
		}
	}
	p.sections = []doc.Section{{Charts: explaining(doc.IDConcurrency, b.streamChart())}, {Title: "The server over time", Charts: charts, Tables: b.stretchTable()}}
	return p
}

// subsetsFor leaves out the lines about a prefill batch where they would make the load zigzag:
// they count the running requests without the ones being started.
func (b busy) subsetsFor(f record.Field, axis timeAxis) []subset {
	if f != record.Running || !axis.Elapsed {
		return b.subsets
	}
	all := slices.Clone(b.subsets)
	for i, st := range all {
		if decoding := st.rows.Having(record.OutputThroughput); decoding.Any(f) {
			all[i].rows = decoding
		}
	}
	return all
}

// firstWork is when the first window with any tokens ended.
func (b busy) firstWork() float64 {
	var times []float64
	for _, w := range b.working {
		if w.len() > 0 {
			times = append(times, w.row(0).Or(record.TimeS, 0))
		}
	}
	if len(times) == 0 {
		return 0
	}
	return slices.Min(times)
}

func allZero(c doc.Chart) bool {
	return !slices.ContainsFunc(c.Series, func(s doc.Series) bool {
		return slices.ContainsFunc(s.Points, func(p doc.Point) bool { return p.Y != 0 })
	})
}

// timeLines draws some fields of each subset against time.
func timeLines(all []subset, axis timeAxis, fields ...record.Field) []doc.Series {
	var series []doc.Series
	for _, st := range all {
		for _, f := range fields {
			if !st.rows.MayHave(f) || len(series) == 2*maxSeries {
				continue
			}
			name := st.name
			if len(fields) > 1 {
				name = join(", ", st.name, f.Name())
			}
			c := pointsOf(st.rows, axis.x, field(f))
			series = append(series, c.line(name, len(series), max(10*c.usualStep(), 15)))
		}
	}
	return series
}

// stacked stacks charts at full width over the same range of X.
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
