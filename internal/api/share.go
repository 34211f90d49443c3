package api

import (
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

// A Redaction says what to hide in a share. The zero Redaction keeps only the lines that the results come from.
type Redaction struct {
	Off   bool
	Whole bool     // keep every line
	Words []string // to hide as well
}

// An Exhibit is one chart or one table, to be saved alone.
type Exhibit struct {
	Table   *doc.Table `json:",omitempty"`
	Chart   *doc.Chart `json:",omitempty"`
	State   view.ChartState
	Caption string
}
