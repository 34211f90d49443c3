package overview

import (
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/record"
)

// A subset is the records of one source, model or device, which get a line of their own.
type subset struct {
	name string // "" where it is the only one
	rows record.Rows
}

// subsets splits rows by source and then by a field. Each is named by whichever of the two differs.
func subsets(rows record.Rows, by record.Field) []subset {
	var all []subset
	sources := dataset.BySource(rows)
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
				name = append(name, subsetName(by, g.Key[0]))
			}
			all = append(all, subset{strings.Join(name, ", "), g.Rows})
		}
	}
	return all
}

func subsetName(by record.Field, v record.Value) string {
	switch s := v.String(); {
	case s == "":
		return "unnamed " + strings.ToLower(by.Title())
	case strings.Trim(s, "0123456789") == "" && by == record.Series:
		return "device " + s
	default:
		return s
	}
}

func mayHaveCentre(rows record.Rows, f record.Field) bool {
	return rows.MayHave(f) || rows.MayHave(f.With(record.Median))
}

// estimate returns the dataset's estimate of f, if any run has it.
func estimate(runs record.Rows, f record.Field) (float64, bool) {
	e := dataset.EstimateOf(runs, f.Name())
	return e.Median, e.N > 0
}

// join joins the parts that are not empty.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(s string) bool { return s == "" }), separator)
}
