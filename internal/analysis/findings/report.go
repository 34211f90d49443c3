package findings

import (
	"cmp"
	"fmt"
	"strings"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// A report is a finding being written.
type report struct {
	doc.Finding
	target advice.Target // whom the advice is for
}

// report starts a finding at a record, with the rule's advice for that record's engine and setup.
func (s *source) report(id doc.FindingID, severity doc.Severity, at record.Row) *report {
	f := s.reportAt(id, severity, at.Line(), advice.Target{Engine: s.engineOf(at), Setup: at.Setup()})
	f.Request, f.Advice = at.Text(record.RequestID), cmp.Or(toolAdvice[id][at.Format()], f.Advice)
	return f
}

func (s *source) reportLine(id doc.FindingID, severity doc.Severity, line int, engine string) *report {
	return s.reportAt(id, severity, line, advice.Target{Engine: engine})
}

// reportAt starts a finding at a line that has no record.
func (s *source) reportAt(id doc.FindingID, severity doc.Severity, line int, target advice.Target) *report {
	f := &report{target: target}
	f.ID, f.Severity, f.At = id, severity, doc.Ref{Source: s.table.Source, Line: line}
	f.Values = map[doc.ValueName]float64{}
	f.advise(ruleOf(id).advice...)
	f.Advice = cmp.Or(f.Advice, adviceFor(id, target.Engine))
	return f
}

func (f *report) title(format string, args ...any) { f.Title = fmt.Sprintf(format, args...) }

// say adds a sentence to the detail.
func (f *report) say(format string, args ...any) {
	f.Detail = strings.TrimSpace(f.Detail + " " + fmt.Sprintf(format, args...))
}

// advise replaces the advice with those of the tips that apply.
func (f *report) advise(tips ...advice.Tip) { f.Advice, f.Options = f.target.Write(tips...) }

// cite adds lines to the evidence. The engine shows them word for word, so a detail need quote nothing.
func (f *report) cite(lines ...int) { f.Cited = append(f.Cited, lines...) }

func (f *report) done() []doc.Finding { return []doc.Finding{f.Finding} }
