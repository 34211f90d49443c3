package overview

import (
	"cmp"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/analysis/usage"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A servers is the engines that print statistics at intervals, with their shown windows.
type servers struct {
	input
	windows record.Rows
	engines []dataset.Share
}

func (in input) windowsContent(g *dataset.Group) content {
	if !slices.ContainsFunc([]record.Field{record.OutputThroughput, record.InputThroughput, record.Running, record.KVUsage}, g.Runs.Any) {
		return content{}
	}
	s := servers{in, g.Runs, in.data.BySystem(g.Runs)}
	return content{
		subject: "The server",
		figures: s.figures(),
		sections: []doc.Section{
			{Charts: explaining(doc.IDConcurrency, s.perRequestChart())},
			{Tables: s.busyTable()},
		},
	}
}

// figures are a fleet's totals. Of two separate runs each has its own, and of more the busiest stands for them.
func (s servers) figures() []figure {
	type run struct {
		deployment []*dataset.System
		usage.Totals
		servers
	}
	var runs []run
	for _, deployment := range s.data.Deployments() {
		own := s
		own.engines = slices.DeleteFunc(slices.Clone(s.engines), func(e dataset.Share) bool { return !slices.Contains(deployment, e.System) })
		if len(own.engines) > 0 {
			runs = append(runs, run{deployment, usage.Of(s.data, deployment), own})
		}
	}
	if len(runs) == 1 {
		return s.figuresOf(runs[0].Totals, "")
	}
	remark := ""
	if len(runs) > 2 {
		busiest := slices.MaxFunc(runs, func(a, b run) int { return cmp.Compare(number(a.OutputTokens), number(b.OutputTokens)) })
		remark = dataset.Clip(busiest.deployment[0].Name) + ", the busiest of " + human.Plural(len(runs), "log")
		runs = []run{busiest}
	}
	var figures []figure
	for _, r := range runs {
		r.windows = r.engines[0].Rows
		for _, f := range r.figuresOf(r.Totals, remark) {
			f.Subject = r.deployment[0].Name
			figures = append(figures, f)
		}
	}
	return differingFirst(figures)
}

// differingFirst puts the figures of two runs side by side, and last those in which the runs agree.
func differingFirst(figures []figure) []figure {
	var differing, agreeing []figure
	for i, f := range figures {
		first := slices.IndexFunc(figures, func(g figure) bool { return g.Label == f.Label })
		k := slices.IndexFunc(figures[i+1:], func(g figure) bool { return g.Label == f.Label })
		switch {
		case first < i:
		case k < 0:
			differing = append(differing, f)
		case figures[i+1+k].Value != f.Value || i == 0:
			differing = append(differing, f, figures[i+1+k])
		default:
			f.Subject, f.Note = "", "in both logs"
			agreeing = append(agreeing, f)
		}
	}
	return append(differing, agreeing...)
}

func (s servers) figuresOf(t usage.Totals, remark string) []figure {
	together := ""
	if len(s.engines) > 1 {
		together = human.Plural(len(s.engines), "instance") + " together"
	}
	return slices.Concat(throughputFigure(t, cmp.Or(remark, human.Join(", ", "mean while busy", together))), s.perRequestFigure(), loadFigures(t, together),
		draftFigure(s.windows), cacheFigure(s.windows), s.hitRateFigure())
}

func number(v record.Value) float64 {
	x, _ := v.Num()
	return x
}

// throughputFigure is of the output, or of the input for a server that only embeds.
func throughputFigure(t usage.Totals, note string) []figure {
	if tps := number(t.OutputThroughput()); tps > 0 {
		return []figure{fieldFigure(record.OutputThroughput, tps, note)}
	}
	if tps := number(t.InputThroughput()); tps > 0 {
		return []figure{fieldFigure(record.InputThroughput, tps, note)}
	}
	return nil
}

func loadFigures(t usage.Totals, together string) []figure {
	var figures []figure
	if running := number(t.Running); running > 0 {
		note := human.Join(", ", "at the peak", together)
		if waiting := number(t.Waiting); waiting > 0 {
			note += "; up to " + human.Count(waiting) + " waiting"
		} else if t.Waiting.Present() {
			note += "; none waiting"
		}
		figures = append(figures, fieldFigure(record.Running, running, note))
	}
	if full := number(t.KVUsage); full > 0 {
		figures = append(figures, newFigure("KV cache", record.Fraction, full, "at its fullest"))
	}
	return figures
}

// hitRateFigure is the last that was printed, since the engine itself accumulates it.
func (s servers) hitRateFigure() []figure {
	having := s.windows.Having(record.CacheHitRate)
	if having.Len() == 0 || len(s.engines) > 1 {
		return nil
	}
	return []figure{fieldFigure(record.CacheHitRate, having.At(having.Len()-1).Or(record.CacheHitRate, 0), "as last printed")}
}

// perRequest is each request's share of the throughput, against the requests that were running.
func perRequest(e dataset.Share) pointSet {
	points := pointsOf(e.Rows, field(record.Running), field(record.OutputThroughput))
	steady := map[record.Row]bool{}
	for r := range e.System.SteadyWindows().All() {
		steady[r] = true
	}
	shares := pointSet{rows: e.Rows}
	for k, running := range points.xs {
		if steady[points.row(int32(k))] {
			shares.add(int(points.at[k]), running, points.ys[k]/running)
		}
	}
	return shares
}

const minSteadyWindows = 3

// perRequestFigure weights each window by its tokens, or a window spent mostly on a long prompt would count like any other.
func (s servers) perRequestFigure() []figure {
	var rates, tokens []float64
	for _, e := range s.engines {
		points := perRequest(e)
		for k, tps := range points.ys {
			rates = append(rates, tps)
			tokens = append(tokens, tps*points.xs[k])
		}
	}
	if len(rates) < minSteadyWindows || slices.ContainsFunc(s.engines, func(e dataset.Share) bool { return !dataset.ServeOneModel(e.System, s.engines[0].System) }) {
		return nil
	}
	left := stats.Sum(tokens) / 2
	for _, k := range stats.Order(rates) {
		left -= tokens[k]
		if left <= 0 {
			return []figure{newFigure("Per-request speed", record.TokensPerSecond, rates[k], "median while busy")}
		}
	}
	return nil
}

func (s servers) perRequestChart() []doc.Chart {
	const minLoadRatio, minPoints = 1.5, 5
	c := doc.Chart{
		Title: "Per-request speed against concurrency", X: doc.Axis{Title: "running requests", Unit: record.Count}, Y: axisOf(record.DecodeTPS),
	}
	for i, e := range s.engines[:min(len(s.engines), maxSeries)] {
		name := ""
		if len(s.engines) > 1 {
			name = e.System.Name
		}
		c.Series = append(c.Series, perRequest(e).scatter(name, i)...)
	}
	if least, most := extent(c.Series); most < minLoadRatio*least {
		return nil
	}
	return ifEnough(c, minPoints)
}

// maxLull is the most seconds of idleness inside one busy period.
const maxLull = 45

// A busyPeriod is a stretch of one engine's work with no long pause in it.
type busyPeriod struct {
	dataset.Period
	work []dataset.Work
}

func (s servers) busyTable() []doc.Table {
	if len(s.engines) != 1 {
		return nil // the usage has a row for each
	}
	work := slices.DeleteFunc(slices.Clone(s.engines[0].System.Work()), func(w dataset.Work) bool { return !s.data.IsShown(w.At) })
	var periods []busyPeriod
	for _, p := range dataset.BusyPeriods(work, maxLull) {
		n := slices.IndexFunc(work, func(w dataset.Work) bool { return w.To > p.To })
		if n < 0 {
			n = len(work)
		}
		if n > 0 {
			periods = append(periods, busyPeriod{p, work[:n]})
		}
		work = work[n:]
	}
	peak := func(title string, f record.Field) column[busyPeriod] {
		return numberColumn(title, f.Unit(), func(p busyPeriod) (float64, bool) {
			top := slices.MaxFunc(p.work, func(a, b dataset.Work) int { return cmp.Compare(a.At.Or(f, -1), b.At.Or(f, -1)) })
			return top.At.Num(f)
		})
	}
	return tableOf("Busy periods", "period", periods, len(periods), func(p busyPeriod) doc.Ref { return doc.RefTo(p.work[0].At) },
		timeColumn(s.data, "Start", func(p busyPeriod) (record.Row, float64, bool) {
			return p.work[0].At, p.From, s.engines[0].System.HasClock()
		}),
		numberColumn("Length", record.Seconds, func(p busyPeriod) (float64, bool) { return p.Length(), true }),
		numberColumn("Mean output", record.TokensPerSecond, busyPeriod.meanOutput), peak("Peak output", record.OutputThroughput),
		peak("Peak running", record.Running), peak("Peak waiting", record.Waiting), peak("Peak KV cache", record.KVUsage))
}

func (p busyPeriod) meanOutput() (float64, bool) {
	var tokens, seconds float64
	for _, w := range p.work {
		tokens += w.Output
	}
	for _, busy := range dataset.BusyPeriods(p.work, 0) {
		seconds += busy.Length()
	}
	return tokens / seconds, seconds > 0
}
