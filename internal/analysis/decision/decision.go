// Package decision turns a benchmark into the decision that it was run for: how much a server can take,
// which build changed the speed, or which settings to use.
package decision

import (
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/decision/builds"
	"tokscope/internal/analysis/decision/capacity"
	"tokscope/internal/analysis/decision/rank"
	"tokscope/internal/model/doc"
)

// Of returns the answer and the sections of the decision that the data has the shape of. The Answer is nil if there is none.
func Of(ds *dataset.Dataset) doc.Document {
	if history := builds.Of(ds); history.Leads() {
		return history.Document()
	}
	if sweep := capacity.Of(ds); sweep.Leads() {
		return sweep.Document()
	}
	if ranking, leads := rank.Leading(ds); leads {
		return ranking.Document()
	}
	return doc.Document{}
}
