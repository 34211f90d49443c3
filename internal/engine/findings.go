package engine

import (
	"tokscope/internal/analysis/findings"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

// Findings returns the findings about the records in view.
func (e *Engine) Findings(v view.View) ([]doc.Finding, error) {
	s, err := e.selected(v)
	if err != nil {
		return nil, err
	}
	if !s.hasFindings {
		s.findings, s.hasFindings = findings.All(s.rows), true
	}
	return s.findings, nil
}
