// Package findings says what a log means. Each rule is a pure function of one source's records and
// knows no engine; only the advice is looked up by engine. A false alarm is worse than none, so
// a rule stays silent unless the log itself shows the fault. docs/findings.md lists the rules.
package findings

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"
	"strconv"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// rules are in the order in which findings of equal severity and cost appear.
var checks = []func(*source) []doc.Finding{
	decodeDrops, outOfMemory, crashes, contextOverflow, failed, partialOffload, tooManyThreads, cpuAttention,
	kvFull, queueing, slowPath, throttling, memoryTight, truncated, contextShift, contextReduced,
	cacheMiss, cacheUnused, cacheSwaps, reloads, loadDominates, cancelled, unfinished, noMeasurements,
	cachedPrefill, noSpeeds, weightsOnHost, longReply, concurrency, prefillDepth, decodeDepth, draft,
	notMeasured, energy, coarseMeter, reportedDiffers, chunkedTokens, incomplete, excluded, drift, outliers, noisy, fewRuns, mixedSettings,
}

var severityRank = map[doc.Severity]int{doc.Problem: 0, doc.Warning: 1, doc.Note: 2}

// All returns the findings of every source: problems, then warnings, then notes, each the most costly first.
func All(rows record.Rows) []doc.Finding {
	var all []doc.Finding
	for _, table := range rows.Tables() {
		n := sort.Search(rows.Len(), func(i int) bool { return rows.At(i).Table() != table })
		if n > 0 || table.Len() == 0 {
			all = append(all, newSource(table, rows.Slice(0, n)).findings()...)
		}
		rows = rows.Slice(n, rows.Len())
	}
	slices.SortStableFunc(all, func(a, b doc.Finding) int {
		return cmp.Or(cmp.Compare(severityRank[a.Severity], severityRank[b.Severity]), cmp.Compare(b.CostS, a.CostS))
	})
	return all
}

func (s *source) findings() []doc.Finding {
	var all []doc.Finding
	every := slices.Clone(checks)
	for _, r := range rules {
		if r.check != nil {
			every = append(every, r.check)
		}
	}
	for _, check := range every {
		for _, f := range check(s) {
			f.Mark = markOf(f)
			// Sums of absurd figures can overflow.
			maps.DeleteFunc(f.Values, func(_ doc.ValueName, v float64) bool { return !finite(v) })
			if !finite(f.CostS) {
				f.CostS = 0
			}
			all = append(all, f)
		}
	}
	return all
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// times writes "once" or "3 times".
func times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return human.Count(n) + " times"
}

// were writes "1 request was" or "3 requests were".
func were(n int, noun string) string {
	if n == 1 {
		return human.Plural(n, noun) + " was"
	}
	return human.Plural(n, noun) + " were"
}

// roughly writes an estimated count with three digits.
func roughly(n float64) string {
	unit := math.Pow(10, max(math.Floor(math.Log10(max(n, 1)))-2, 0))
	return human.Count(math.Round(n/unit) * unit)
}

// wholePercent writes a share whose decimals would be false precision.
func wholePercent(share float64) string { return human.Count(share*100) + "%" }

// nameOf writes "request 7", or where the log has no ids, "the request at line 12".
func nameOf(r record.Row) string {
	if id := r.Text(record.RequestID); id != "" {
		return "request " + id
	}
	return "the request at line " + strconv.Itoa(r.Line())
}
