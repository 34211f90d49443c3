package overview

import (
	"slices"
	"sort"
	"strings"

	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// measured returns the requests that count as measurements.
func measured(rows record.Rows) record.Rows { return rows.Where(isMeasured) }

func isMeasured(r record.Row) bool { return r.Kind() == record.Request && r.Role() == record.Measured }

func anyOf(rows record.Rows, holds func(record.Row) bool) bool {
	for r := range rows.All() {
		if holds(r) {
			return true
		}
	}
	return false
}

// bySource splits rows at no cost, since a source's records lie together.
func bySource(rows record.Rows) []record.Rows {
	var sources []record.Rows
	for rows.Len() > 0 {
		t := rows.At(0).Table()
		n := sort.Search(rows.Len(), func(i int) bool { return rows.At(i).Table() != t })
		sources, rows = append(sources, rows.Slice(0, n)), rows.Slice(n, rows.Len())
	}
	return sources
}

// A strand is the records of one source, model or device, which get a line of their own.
type strand struct {
	name string // "" where it is the only one
	rows record.Rows
}

// strands splits rows by source and then by a field. Each is named by whichever of the two differs.
func strands(rows record.Rows, by record.Field) []strand {
	var all []strand
	sources := bySource(rows)
	for _, source := range sources {
		groups := []record.Group{{Rows: source}}
		if source.At(0).Table().Has(by) {
			groups = source.GroupBy(by.Name())
		}
		for _, g := range groups {
			var name []string
			if len(sources) > 1 {
				name = append(name, source.At(0).Source())
			}
			if len(groups) > 1 {
				name = append(name, strandName(by, g.Key[0]))
			}
			all = append(all, strand{strings.Join(name, ", "), g.Rows})
		}
	}
	return all
}

func strandName(by record.Field, v record.Value) string {
	switch s := v.String(); {
	case s == "":
		return "unnamed " + strings.ToLower(by.Title())
	case strings.Trim(s, "0123456789") == "" && by == record.Series:
		return "device " + s
	default:
		return s
	}
}

// centre returns a record's mean of f, or else its median.
func centre(r record.Row, f record.Field) (float64, bool) {
	if v, ok := r.Num(f); ok {
		return v, true
	}
	return r.Num(f.With(record.Median))
}

func mayHaveAny(rows record.Rows, f record.Field) bool {
	return slices.ContainsFunc(centres, func(s record.Stat) bool { return rows.MayHave(f.With(s)) })
}

// leftOut words the runs that count for nothing: "57 warm-up and 6 discarded left out".
func leftOut(rows record.Rows) string {
	var roles [record.Discarded + 1]int
	for r := range rows.All() {
		if r.Kind() == record.Request {
			roles[r.Role()]++
		}
	}
	var parts []string
	if n := roles[record.Warmup]; n > 0 {
		parts = append(parts, human.Count(n)+" warm-up")
	}
	if n := roles[record.Discarded]; n > 0 {
		parts = append(parts, human.Count(n)+" discarded")
	}
	if len(parts) == 0 {
		return ""
	}
	return human.List(parts) + " left out"
}

// phrase joins the parts that are not empty.
func phrase(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(s string) bool { return s == "" }), separator)
}
