package engine

import (
	"tokscope/internal/analysis/usage"
	"tokscope/internal/model/view"
)

// Usage adds up what the servers in view did, for each group.
func (e *Engine) Usage(v view.View, by []string) (usage.Report, error) {
	data, err := e.Dataset(v)
	if err != nil {
		return usage.Report{}, err
	}
	return usage.NewReport(data, by)
}
