package dataset

import (
	"math"
	"slices"

	"tokscope/internal/model/record"
)

// Speeds are the fields in tokens a second.
var Speeds = []record.Field{record.DecodeTPS, record.PrefillTPS, record.OutputThroughput, record.InputThroughput, record.OverallTPS}

// Centre returns a record's mean of f, or else its median.
func Centre(r record.Row, f record.Field) (float64, bool) {
	if v, ok := r.Num(f); ok {
		return v, true
	}
	return r.Num(f.With(record.Median))
}

func hasCentre(r record.Row, fields ...record.Field) bool {
	return slices.ContainsFunc(fields, func(f record.Field) bool { return r.Has(f) || r.Has(f.With(record.Median)) })
}

// IsResult reports whether a row or a summary holds a figure that only inference has.
func IsResult(r record.Row) bool {
	return hasCentre(r, Speeds...) || hasCentre(r, record.TTFTS, record.TPOTS, record.ITLS)
}

// isLoadTest reports whether r is a summary with both a whole server's rate and its users' latency.
func isLoadTest(r record.Row) bool {
	hasThroughput := r.Has(record.OutputThroughput)
	return r.Kind() == record.Summary &&
		(r.Has(record.RequestRate) && (hasThroughput || hasCentre(r, record.TTFTS)) || hasThroughput && hasCentre(r, record.TPOTS, record.ITLS))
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
