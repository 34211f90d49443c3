package overview

import (
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/record"
)

// A subset is the records of one system, model or device, which get a line of their own.
type subset struct {
	name string // "" where it is the only one
	rows record.Rows
}

// subsets splits rows by system and then by a field. Each is named by whichever of the two differs.
func (in input) subsets(rows record.Rows, by record.Field) []subset {
	var all []subset
	shares := in.data.BySystem(rows)
	for _, share := range shares {
		groups := []record.Group{{Rows: share.Rows}}
		if share.Rows.MayHave(by) {
			// A log that begins after its start-up lines names no model at first.
			if split := share.Rows.GroupBy(by.Name()); len(split) > 2 || len(split) == 2 && split[0].Key[0].Present() && split[1].Key[0].Present() {
				groups = split
			}
		}
		for _, g := range groups {
			var name []string
			if len(shares) > 1 {
				name = append(name, share.System.Name)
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
