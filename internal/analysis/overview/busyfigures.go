package overview

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// meanRate weights each window by its length, where all the lengths are known.
func meanRate(lengths, rates []float64) float64 {
	var tokens, seconds float64
	for k, s := range lengths {
		if s <= 0 {
			return stats.Mean(rates)
		}
		tokens, seconds = tokens+s*rates[k], seconds+s
	}
	return tokens / seconds
}

func (b busy) throughputFigure() []figure {
	var means []float64
	var most float64
	for _, w := range b.working {
		if w.len() > 0 {
			means, most = append(means, meanRate(w.xs, w.ys)), max(most, slices.Max(w.ys))
		}
	}
	if len(means) == 0 {
		return nil
	}
	note := "mean while busy; peak " + human.Number(most)
	if len(means) > 1 {
		note = "sum of " + human.Plural(len(means), "engine") + " while busy"
	}
	return []figure{fieldFigure(record.OutputThroughput, stats.Sum(means), note)}
}

// perStream is each request's share of a window's throughput. The count of requests is a snapshot at
// the window's end, so only windows that began with about as many are used.
func (b busy) perStream(subset int) pointSet {
	w, c := b.working[subset], pointSet{rows: b.subsets[subset].rows}
	for k := 1; k < w.len(); k++ {
		before, running := w.row(int32(k-1)).Or(record.Running, 0), w.row(int32(k)).Or(record.Running, 0)
		if running > 0 && before >= 0.8*running && before <= 1.25*running {
			c.add(int(w.at[k]), running, w.ys[k]/running)
		}
	}
	return c
}

// streamFigure weights each window by its tokens, or a window spent mostly on a long prompt would count like any other.
func (b busy) streamFigure() []figure {
	var rates, tokens []float64
	for i := range b.subsets {
		c := b.perStream(i)
		for k, tps := range c.ys {
			rates, tokens = append(rates, tps), append(tokens, tps*c.xs[k])
		}
	}
	if len(rates) < 3 || len(dataset.BySource(b.windows)) > 1 {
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

func (b busy) streamChart() []doc.Chart {
	c := doc.Chart{
		Title: "Per-request speed against concurrency", Note: "A window's throughput divided by its running requests, where their number was steady.",
		X: doc.Axis{Title: "running requests", Unit: record.Count}, Y: axisOf(record.DecodeTPS),
	}
	for i, st := range b.subsets[:min(len(b.subsets), maxSeries)] {
		c.Series = append(c.Series, b.perStream(i).scatter(st.name, i)...)
	}
	if least, most := extent(c.Series); most < 1.5*least {
		return nil
	}
	return ifEnough(c, 5)
}

func loadFigure(windows record.Rows) []figure {
	note := "at the peak"
	if _, waiting, ok := dataset.Peak(windows, record.Waiting); waiting > 0 {
		note += "; up to " + human.Count(waiting) + " waiting"
	} else if ok {
		note += "; none waiting"
	}
	return peakFigure("Running requests", windows, record.Running, note)
}

func peakFigure(label string, rows record.Rows, f record.Field, note string) []figure {
	if _, most, _ := dataset.Peak(rows, f); most > 0 {
		return []figure{newFigure(label, f.Unit(), most, note)}
	}
	return nil
}

// lastFigure is for a figure that the engine itself accumulates.
func lastFigure(rows record.Rows, f record.Field) []figure {
	having := rows.Having(f)
	if having.Len() == 0 {
		return nil
	}
	return []figure{newFigure(f.Title(), f.Unit(), having.At(having.Len()-1).Or(f, 0), "as last printed")}
}
