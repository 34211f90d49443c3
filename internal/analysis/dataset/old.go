package dataset

import "tokscope/internal/model/record"

// Infer is Group.Design for callers that have no dataset yet.
func Infer(runs record.Rows) Design { return infer(runs, false) }

// Measured is Dataset.Measured for callers that have no dataset yet.
func Measured(rows record.Rows, value string, anyKind bool) record.Rows {
	return holding(rows, value, Named{Kind: anyKind})
}
