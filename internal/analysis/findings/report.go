package findings

import (
	"cmp"
	"fmt"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A report is a finding being written.
type report struct {
	doc.Finding
	target advice.Target // whom the advice is for
}

func newReport(id doc.FindingID, severity doc.Severity, at doc.Ref, target advice.Target) *report {
	f := &report{doc.Finding{ID: id, Severity: severity, At: at, Values: map[doc.ValueName]float64{}}, target}
	if r := ruleOf(id); r.cpuAdvice != nil && runsOnCPU(target.Setup) {
		f.advise(r.cpuAdvice...)
	} else {
		f.advise(r.advice...)
	}
	return f
}

// report starts a finding at a record, with the rule's advice for that record's engine and setup.
func (s *source) report(id doc.FindingID, severity doc.Severity, at record.Row) *report {
	target := advice.Target{Engine: at.Traits().Engine, Setup: s.SetupOf(at)}
	if target.Setup != nil {
		target.Engine = cmp.Or(target.Setup.Engine, target.Engine)
	}
	f := newReport(id, severity, doc.RefTo(at), target)
	f.Request = at.Text(record.RequestID)
	return f
}

// reportAll starts one finding for repeated records, at the first of them.
func (s *source) reportAll(id doc.FindingID, severity doc.Severity, rows record.Rows) *report {
	f := s.report(id, severity, rows.At(0))
	f.Values[doc.ValueCount] = float64(rows.Len())
	f.endAt(last(rows))
	return f
}

// reportSetup starts a finding at one of a setup's lines, or for line 0, where the setup begins.
func (s *source) reportSetup(id doc.FindingID, severity doc.Severity, setup *record.Setup, line int) *report {
	at := s.SetupRef(setup)
	if line > 0 {
		at.Line = line
	}
	return newReport(id, severity, at, advice.Target{Engine: setup.Engine, Setup: setup})
}

// reportAt starts a finding at a line of the system's first source.
func (s *source) reportAt(id doc.FindingID, severity doc.Severity, line int, target advice.Target) *report {
	return newReport(id, severity, doc.Ref{Source: s.Tables[0].Source, Line: line}, target)
}

func (f *report) title(format string, args ...any) { f.Title = fmt.Sprintf(format, args...) }

// say adds a sentence to the detail.
func (f *report) say(format string, args ...any) {
	f.Detail = human.Join(" ", f.Detail, fmt.Sprintf(format, args...))
}

// advise replaces the advice with those of the tips that apply.
func (f *report) advise(tips ...advice.Tip) { f.Advice, f.Options = f.target.Write(tips...) }

// cite adds lines to the evidence. The engine shows them word for word, so a detail need quote nothing.
func (f *report) cite(lines ...int) {
	for _, line := range lines {
		if line > 0 && line != f.At.Line {
			f.Cited = append(f.Cited, line)
		}
	}
}

// citeRecord cites a record's line, unless that lies in another source.
func (f *report) citeRecord(r record.Row) {
	if r.Source() == f.At.Source {
		f.cite(r.Line())
	}
}

// endAt extends the evidence to a later record of the same source.
func (f *report) endAt(r record.Row) {
	if r.Source() == f.At.Source && r.Line() > f.At.Line {
		f.EndLine = max(f.EndLine, r.Line())
	}
}

// cost records the seconds that were lost.
func (f *report) cost(seconds float64) {
	f.CostS = seconds
	f.Values[doc.ValueLostS] = seconds
}

func (f *report) done() []doc.Finding { return []doc.Finding{f.Finding} }
