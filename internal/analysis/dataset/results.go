package dataset

import (
	"math"
	"slices"

	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// speeds are the fields in tokens a second.
var speeds = []record.Field{record.DecodeTPS, record.PrefillTPS, record.OutputThroughput, record.InputThroughput, record.OverallTPS}

// Centre returns a record's mean of f, or else its median.
func Centre(r record.Row, f record.Field) (float64, bool) {
	if v, ok := r.Num(f); ok {
		return v, true
	}
	return r.Num(f.With(record.Median))
}

// HasCentre reports whether a record has the mean or the median of one of the fields.
func HasCentre(r record.Row, fields ...record.Field) bool {
	return slices.ContainsFunc(fields, func(f record.Field) bool { return r.Has(f) || r.Has(f.With(record.Median)) })
}

func mayHaveCentre(rows record.Rows, fields []record.Field) bool {
	return slices.ContainsFunc(fields, func(f record.Field) bool { return rows.MayHave(f) || rows.MayHave(f.With(record.Median)) })
}

// IsResult reports whether a row or a summary holds a figure that only inference has.
func IsResult(r record.Row) bool {
	return HasCentre(r, inferenceResults...)
}

var inferenceResults = append([]record.Field{record.TTFTS, record.TPOTS, record.ITLS}, speeds...)

// isLoadTest reports whether r is a summary with both a whole server's rate and its users' latency.
func isLoadTest(r record.Row) bool {
	hasThroughput := r.Has(record.OutputThroughput)
	return r.Kind() == record.Summary &&
		(r.Has(record.RequestRate) && (hasThroughput || HasCentre(r, record.TTFTS)) || hasThroughput && HasCentre(r, record.TPOTS, record.ITLS))
}

// distinctLoadTests drops a result that another source has already given, as a test's text and its JSON do.
func distinctLoadTests(summaries record.Rows) record.Rows {
	type identity struct{ throughput, runs, seconds float64 }
	seen := map[identity]*record.Table{}
	return summaries.Where(isLoadTest).Where(func(r record.Row) bool {
		hundredths := func(f record.Field) float64 { return math.Round(100 * r.Or(f, 0)) }
		id := identity{hundredths(record.OutputThroughput), hundredths(record.Runs), hundredths(record.WindowS)}
		if seen[id] == nil {
			seen[id] = r.Table()
		}
		return seen[id] == r.Table() || !r.Has(record.WindowS)
	})
}

// inferenceFields are those without which a request, a window or a sample cannot be of an engine or its hardware.
var inferenceFields = slices.Concat(speeds, []record.Field{
	record.TTFTS, record.TPOTS, record.ITLS, record.TotalS, record.PrefillS, record.DecodeS, record.LoadS, record.QueueS,
	record.RequestID, record.Running, record.HTTPStatus,
	record.PowerW, record.TempC, record.ClockMHz, record.MemoryBytes, record.GPUUtil,
})

// IsInference reports whether the records hold inference, benchmark or sensor data, or at least an engine's start.
// Any other log is an ordinary one.
func IsInference(rows record.Rows) bool {
	if slices.ContainsFunc(rows.Tables(), func(t *record.Table) bool { return len(t.Setups) > 0 }) || rows.Any(record.Topic) {
		return true
	}
	if !mayHaveCentre(rows, inferenceFields) {
		return false
	}
	mentions := 0 // requests with no speed, such as an application logs among its other lines
	for r := range rows.All() {
		switch r.Kind() {
		case record.Progress, record.Interval, record.Sample:
			return true
		case record.Request:
			if IsResult(r) || r.Traits().Class != record.General {
				return true
			}
			mentions++
		case record.Summary, record.Other:
			if IsResult(r) || r.Has(record.Meter) {
				return true
			}
		default:
		}
	}
	return mentions > 0 && 2*mentions >= rows.Having(record.Level).Len()
}

// headlines are the results that people ask about, the likeliest first.
var headlines = []record.Field{
	record.DecodeTPS, record.OutputThroughput, record.PrefillTPS, record.OverallTPS, record.InputThroughput,
	record.TotalS, record.TTFTS, record.TPOTS, record.ITLS, record.RequestRate, record.DecodeS, record.PrefillS,
	record.LoadS, record.OtherS, record.QueueS, record.PowerW, record.EnergyJ, record.MemoryBytes, record.TempC,
	record.DraftRate, record.CacheHitRate, record.GPUUtil, record.ClockMHz, record.KVUsage,
}

// Results names the numeric fields of rows that are worth summarising, the likeliest first:
// speeds and times that are understood, then the sources' other numbers.
func Results(rows record.Rows) []string {
	var names []string
	for _, stat := range []record.Stat{record.Mean, record.Median, record.P95, record.P99} {
		for _, f := range headlines {
			if rows.Any(f.With(stat)) {
				names = append(names, f.With(stat).Name())
			}
		}
	}
	sample := Sample(rows, 512)
	var unsure []string
	for _, name := range unmapped(rows) {
		xs := Numbers(sample, name)
		switch hint := hintOf(name); {
		case len(xs) == 0 || hint == bookkeeping || hint == setting || human.IsIdentifier(name) || slices.Min(xs) == slices.Max(xs):
		case hint == result || !every(xs, isWhole):
			names = append(names, name)
		default:
			unsure = append(unsure, name)
		}
	}
	return append(names, unsure...)
}
