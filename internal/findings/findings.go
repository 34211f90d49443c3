// Package findings says what a log means. Each rule is a pure function of one source's records and
// knows no engine; only the advice is looked up by engine. A false alarm is worse than none, so
// a rule stays silent unless the log itself shows the fault. docs/findings.md lists the rules.
package findings

import (
	"cmp"
	"slices"
	"sort"

	"tokscope/internal/doc"
	"tokscope/internal/record"
)

var rules = []func(rows record.Rows) []doc.Finding{excluded}

// All returns the findings of every source: problems, then warnings, then notes, each the most costly first.
func All(rows record.Rows) []doc.Finding {
	var all []doc.Finding
	for rows.Len() > 0 {
		table := rows.At(0).Table()
		n := sort.Search(rows.Len(), func(i int) bool { return rows.At(i).Table() != table })
		for _, rule := range rules {
			all = append(all, rule(rows.Slice(0, n))...)
		}
		rows = rows.Slice(n, rows.Len())
	}
	rank := map[doc.Severity]int{doc.Problem: 0, doc.Warning: 1, doc.Note: 2}
	slices.SortStableFunc(all, func(a, b doc.Finding) int {
		return cmp.Or(cmp.Compare(rank[a.Severity], rank[b.Severity]), cmp.Compare(b.CostS, a.CostS))
	})
	return all
}

func excluded(rows record.Rows) []doc.Finding {
	left := rows.Where(func(r record.Row) bool { return r.Kind() == record.Request && r.Role() != record.Measured })
	if left.Len() == 0 {
		return nil
	}
	warmup := left.Where(func(r record.Row) bool { return r.Role() == record.Warmup }).Len()
	return []doc.Finding{{
		ID: "excluded", Severity: doc.Note, At: doc.Ref{Source: left.At(0).Source(), Line: left.At(0).Line()},
		Title:  "Warm-up and discarded runs were left out",
		Values: map[string]float64{"warmup": float64(warmup), "discarded": float64(left.Len() - warmup)},
	}}
}
