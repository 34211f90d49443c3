package overview

import (
	"math"
	"slices"
	"strconv"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// shortID cuts an id that is a hash or a UUID.
func shortID(id string) string {
	const longest, kept = 14, 8
	if r := []rune(id); len(r) > longest {
		return "…" + string(r[len(r)-kept:])
	}
	return id
}

func requestName(id string) string { return "request " + shortID(id) }

// idOf is the log's id for a request, or else its place among the rows.
func idOf(r record.Row, i int) string {
	if id := r.Text(record.RequestID); id != "" {
		return shortID(id)
	}
	return "#" + strconv.Itoa(i+1)
}

// inWholeSeconds reports whether the log's clock shows no fractions, so that a start is known only to a second.
func inWholeSeconds(rows []record.Row) bool {
	return !slices.ContainsFunc(rows, func(r record.Row) bool { return r.Has(record.StartS) || math.Mod(r.Or(record.TimeS, 0), 1) != 0 })
}

func perStep(title string, unit record.Unit, f record.Field) column[record.Row] {
	return column[record.Row]{numberHeading(title, unit), func(r record.Row) doc.Cell {
		steps := dataset.DecodeSteps(r)
		if steps < 1 || r.Or(record.DraftTokens, 0) <= 0 || !r.Has(record.DraftAccepted) || !r.Has(record.DecodeTPS) || !r.Has(record.DecodeS) {
			return doc.Cell{}
		}
		v := r.Or(f, 0) / steps
		if unit == record.Seconds {
			return doc.NumberCell(human.Seconds(v), v)
		}
		return doc.NumberCell(human.Number(v), v)
	}}
}

func (s traffic) requestTable() []doc.Table {
	rows := firstRows(s.all)
	varying := func(title string, f record.Field) column[record.Row] {
		varies := slices.ContainsFunc(rows, func(r record.Row) bool { return r.Text(f) != rows[0].Text(f) })
		return textColumn(title, func(r record.Row) string {
			if !varies {
				return ""
			}
			return r.Text(f)
		})
	}
	outcome := column[record.Row]{doc.Column{Title: "Outcome"}, outcomeCell}
	if !slices.ContainsFunc(rows, func(r record.Row) bool { return r.Status() != record.OK || r.Role() != record.Measured }) {
		outcome = textColumn("", func(record.Row) string { return "" })
	}
	return tableOf(human.Capital(s.noun)+"s", s.noun, rows, s.all.Len(), doc.RefTo,
		textColumn(human.Capital(s.noun), func(r record.Row) string { return idOf(r, slices.Index(rows, r)) }),
		varying("Source", record.SourceField), varying("Instance", record.Instance), varying("Model", record.Model),
		varying("Heading", record.Heading), s.startColumn(rows),
		numberColumn("Concurrency", record.Count, func(r record.Row) (float64, bool) {
			return r.Or(record.Concurrency, 0), s.shared && r.Has(record.Concurrency)
		}),
		fieldColumn("Cached", record.CachedTokens), fieldColumn("Prompt", record.PromptTokens), fieldColumn("Prefill", record.PrefillTPS),
		fieldColumn("Output", record.OutputTokens), fieldColumn("Decode", record.DecodeTPS), fieldColumn("Overall", record.OverallTPS),
		fieldColumn("Output throughput", record.OutputThroughput), fieldColumn("Input throughput", record.InputThroughput),
		fieldColumn("Draft acceptance", record.DraftRate),
		perStep("Tokens per step", record.Plain, record.OutputTokens), perStep("Step time", record.Seconds, record.DecodeS),
		fieldColumn("Queued", record.QueueS), fieldColumn("Load", record.LoadS), fieldColumn("TTFT", record.TTFTS),
		fieldColumn("Total", record.TotalS), fieldColumn("Memory", record.MemoryBytes), outcome)
}

// startColumn reads as a clock, or in seconds where a clock's would all be alike.
func (s traffic) startColumn(rows []record.Row) column[record.Row] {
	const minClockRange = 20 // seconds
	latest := 0.0
	for _, r := range rows {
		start, _ := s.data.Start(r)
		latest = max(latest, start)
	}
	start := func(r record.Row) (record.Row, float64, bool) {
		start, ok := s.data.Start(r)
		return r, start, ok && (start > -1 || r.Has(record.Time)) && len(rows) > 1
	}
	if latest >= minClockRange || inWholeSeconds(rows) {
		return timeColumn(s.data, "Start", start)
	}
	return numberColumn("Start", record.Seconds, func(r record.Row) (float64, bool) {
		_, seconds, ok := start(r)
		return max(seconds, 0), ok && latest > 0
	})
}

func outcomeCell(r record.Row) doc.Cell {
	switch {
	case r.Role() == record.Warmup:
		return doc.Cell{Text: "warm-up", Tone: doc.Muted}
	case r.Role() == record.Discarded:
		return doc.Cell{Text: "discarded", Tone: doc.Muted}
	case r.Status() != record.OK:
		return doc.Cell{Text: r.Status().String(), Tone: doc.Bad}
	}
	return doc.TextCell("completed")
}

// subsetTable keeps models and sources apart, since their speeds do not average.
func (s traffic) subsetTable() []doc.Table {
	if len(s.series) < 2 || len(s.series) == s.requests.Len() {
		return nil
	}
	speed := func(ph phase) column[subset] {
		return numberColumn(shortTitle(ph.speed), record.TokensPerSecond, func(st subset) (float64, bool) {
			return totalsOf(st.rows, ph).tps()
		})
	}
	sum := func(title string, f record.Field) column[subset] {
		return numberColumn(title, f.Unit(), func(st subset) (float64, bool) { return st.rows.Sum(f), st.rows.Any(f) })
	}
	noun := s.subsetNoun()
	return tableOf("By "+noun, noun, s.series, len(s.series), func(st subset) doc.Ref { return doc.RefTo(st.rows.At(0)) },
		textColumn(human.Capital(noun), func(st subset) string { return st.name }),
		numberColumn(human.Capital(s.noun)+"s", record.Count, func(st subset) (float64, bool) { return float64(st.rows.Len()), true }),
		sum("Prompt", record.PromptTokens), speed(prefill), sum("Output", record.OutputTokens), speed(decode),
		numberColumn("Median total", record.Seconds, func(st subset) (float64, bool) { return estimate(st.rows, record.TotalS) }))
}
