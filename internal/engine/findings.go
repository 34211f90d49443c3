package engine

import (
	"slices"

	"tokscope/internal/analysis/findings"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

// Findings returns those of the whole log's findings that concern the records in view.
func (e *Engine) Findings(v view.View) ([]doc.Finding, error) {
	s, err := e.selected(v)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(s.log.judged()), func(f doc.Finding) bool { return !s.dataset.Shows(f) }), nil
}

func (l *wholeLog) judged() []doc.Finding {
	if !l.hasFindings {
		l.findings, l.hasFindings = findings.Judge(l.dataset), true
	}
	return l.findings
}
