package dataset

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// holding returns the records that count and hold a number under the name value, all of the chief kind.
func holding(rows record.Rows, value string, named Named) record.Rows {
	if !slices.ContainsFunc(rows.Tables(), record.Col(value).In) {
		return rows.Slice(0, 0)
	}
	if !named.Role && !named.Status {
		rows = rows.Counted()
	} else {
		rows = rows.Where(named.counts)
	}
	if xs := Vector(Column(rows, value)); xs.lacking() > 0 {
		rows, _ = xs.held(rows)
	}
	if named.Kind {
		return rows
	}
	return rows.OfKind(ChiefKind(rows.CountKinds()))
}

// ChiefKind returns the kind that Measured prefers, given how many records there are of each.
func ChiefKind(counts [record.Event + 1]int) record.Kind {
	switch {
	case counts[record.Request] > 0:
		return record.Request
	case counts[record.Summary] > 0:
		return record.Summary
	}
	return record.Kind(slices.Index(counts[:], slices.Max(counts[:])))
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

// maxUnmapped bounds the work on a log with a new key on every line.
const maxUnmapped = 300

// unmapped returns the sources' names, less those that a reader took for one of our results.
func unmapped(rows record.Rows) []string {
	mapped := map[string]bool{}
	for _, t := range rows.Tables() {
		for _, m := range t.Meanings {
			if f, ok := record.FieldNamed(m.Field); ok && f.Unit() != record.Words && !slices.Contains(sizes, f) {
				mapped[record.NameOf(m.Name)] = true
			}
		}
	}
	names := slices.DeleteFunc(rows.Names(), func(name string) bool {
		_, own := record.FieldNamed(name)
		return own || mapped[name]
	})
	return names[:min(len(names), maxUnmapped)]
}

// Sample returns all of rows if they are few, else about n from all over, with some of every
// source. It serves proposals; no figure is ever computed from one.
func Sample(rows record.Rows, n int) record.Rows {
	if rows.Len() <= n {
		return rows
	}
	return rows.Pick(samplePositions(rows, n))
}

func samplePositions(rows record.Rows, n int) []int32 {
	const minPerSource = 64
	var positions []int32
	stride := rows.Len() / n
	for from := 0; from < rows.Len(); {
		t := rows.At(from).Table()
		to := from + sort.Search(rows.Len()-from, func(i int) bool { return rows.At(from+i).Table() != t })
		step := max(1, min(stride, (to-from)/minPerSource))
		for i := from; i+step <= to; i += step {
			// A scattered place within each step keeps the sample from beating with a sweep's cycle.
			positions = append(positions, int32(i+int(uint64(i)*0x9E3779B97F4A7C15>>33)%step))
		}
		from = to
	}
	return positions
}

// CheckNames returns an error that lists the fields there are, unless the tables know every name.
func CheckNames(rows record.Rows, names ...string) error {
	for _, name := range names {
		if !slices.ContainsFunc(rows.Tables(), record.Col(name).In) {
			return fmt.Errorf("there is no field %q; the fields are %s", name, Some(rows.Names(), 80))
		}
	}
	return nil
}

// Some lists at most limit words, and counts the rest.
func Some(words []string, limit int) string {
	if len(words) <= limit {
		return human.List(words)
	}
	return strings.Join(words[:limit], ", ") + " and " + human.Count(len(words)-limit) + " more"
}

func every[T any](xs []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(xs, func(x T) bool { return !holds(x) })
}
