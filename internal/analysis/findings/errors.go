package findings

import (
	"fmt"
	"slices"
	"strings"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/analysis/ci"
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/errorgroup"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// mostErrors is how many distinct errors of one log get a finding.
	mostErrors = 100
	// lateOnset is the share of a log's records that must precede an error for it to have begun during the log.
	lateOnset = 0.2
	// fewestBeforeOnset is how many records that must be at least.
	fewestBeforeOnset = 20
	// mostTraceLines is how much of a stack trace a finding cites.
	mostTraceLines = 60
)

func init() {
	register(
		rule{
			id: doc.IDFailedStep, section: failureRules, check: failedStep, label: "Job failed", mark: "step failed",
			manual: manual{
				sentence:   "A step of a CI job failed. The finding quotes its last error, or else its last line.",
				example:    "The step “go test” failed: “got 3, want 4”.",
				thresholds: []string{"It reads GitHub Actions, GitLab, Azure Pipelines, Jenkins, Buildkite, Travis CI, Ansible and Zuul."},
			},
		},
		rule{
			id: doc.IDNewError, section: failureRules, label: "New in this run",
			manual: manual{
				sentence: "One of two runs has an error that the other lacks. Only the Overview reports it.",
				example:  "“disk full” is new in bad.log.",
			},
		},
		rule{
			id: doc.IDErrors, section: failureRules, symptom: true, check: distinctErrors, label: "Errors",
			manual: manual{
				sentence: "An ordinary log has an error, or an engine outlived one.",
				example:  "“payment failed” was logged 12 times.",
				thresholds: []string{
					fmt.Sprintf("The %v commonest errors each get a finding. A line that only sounds like an error is usually a warning.", mostErrors),
				},
			},
		},
	)
}

func distinctErrors(s *source) []doc.Finding {
	if s.Events.Len() == 0 || dataset.IsInference(s.Rows) {
		return nil
	}
	groups := errorgroup.Find(s.Events, record.Error)
	total := 0
	for _, g := range groups {
		total += g.Len()
	}
	var failures []doc.Ref // the lines that other rules tell of
	for _, f := range slices.Concat(failureFindings(s), failedStep(s)) {
		for _, line := range append(f.Cited, f.At.Line) {
			failures = append(failures, doc.Ref{Source: f.At.Source, Line: line})
		}
	}
	job, _ := ci.Read(s.Tables[0])
	passed := job.Passed && len(s.Tables) == 1
	var all []doc.Finding
	groups, kinds := groups[:min(len(groups), mostErrors)], len(groups)
	for i, g := range groups {
		// A stated error is a problem, and so is any commoner one, which must not rank below it.
		severity := doc.Warning
		if slices.ContainsFunc(groups[i:], func(g errorgroup.Group) bool { return !g.IsInferred() }) {
			severity = doc.Problem
		}
		if !slices.ContainsFunc(failures, liesIn(g.At(0))) {
			f := s.reportErrors(g, severity, total, kinds)
			if passed {
				f.Detail = "The job passed all the same. " + f.Detail
			}
			all = append(all, f)
		}
	}
	return all
}

// liesIn tests whether a line is a record's, or one of its stack trace.
func liesIn(r record.Row) func(doc.Ref) bool {
	return func(at doc.Ref) bool {
		return at.Source == r.Source() && at.Line >= r.Line() && at.Line <= errorgroup.LastLine(r)
	}
}

func (s *source) reportErrors(g errorgroup.Group, severity doc.Severity, total, kinds int) doc.Finding {
	example := g.At(0)
	first, latest := g.Span()
	f := s.report(doc.IDErrors, severity, example)
	f.Values[doc.ValueCount] = float64(g.Len())
	if g.IsStatus {
		f.title("%s was returned %s", g.Message, times(g.Len()))
	} else {
		f.title("“%s” was logged %s", shortened(g.Message), times(g.Len()))
	}
	if g.Cause != "" {
		if kind, _, _ := strings.Cut(g.Cause, ":"); !strings.Contains(kind, " ") {
			f.Title += ", caused by " + shortened(kind[strings.LastIndexByte(kind, '.')+1:])
		}
		f.say("Its innermost cause is “%s”.", shortened(g.Cause))
	}
	if from, to := errorgroup.When(first), errorgroup.When(latest); from != to {
		f.say("It came first at %s, and last at %s.", from, to)
	} else if g.Len() > 1 {
		f.say("All came at %s.", from)
	}
	if kinds > 1 {
		f.say("The log has %s of %s.", human.Plural(total, "error"), human.Plural(kinds, "kind"))
	}
	if g.IsInferred() {
		f.say("The line states no level; it was taken for an error by its words.")
	}
	for line := example.Line(); line <= min(errorgroup.LastLine(example), example.Line()+mostTraceLines); line++ {
		f.cite(line)
	}
	f.At.Line = errorgroup.CauseLine(example)
	f.citeRecord(latest)
	began := g.Len() > 1 && s.comesLate(first)
	f.advise(
		advice.Say("Start at the innermost cause in its stack trace.").If(g.Cause != ""),
		advice.Say("Look in the log of the service behind that route, at the same time.").If(g.IsStatus),
		advice.Say("The log ran without it at first, so look at what changed when it began.").If(began),
		advice.Say("Read the lines just before it first appears. A log of a good run, added beside this one, shows what is new.").If(!began && !g.IsStatus && g.Cause == ""),
	)
	return f.Finding
}

// comesLate reports whether a good part of the log precedes a record, both in records and in time.
func (s *source) comesLate(r record.Row) bool {
	_, end := largest(s.Rows, record.TimeS)
	before := s.Rows.Len() - s.after(s.Rows, r).Len() - 1
	return before >= fewestBeforeOnset && float64(before) >= lateOnset*float64(s.Rows.Len()) && r.Or(record.TimeS, end) >= lateOnset*end
}

func failedStep(s *source) []doc.Finding {
	if len(s.Setups) > 0 {
		return nil
	}
	var all []doc.Finding
	for _, t := range s.Tables {
		job, ok := ci.Read(t)
		if !ok || job.Failed < 0 {
			continue
		}
		step := job.Steps[job.Failed]
		f := newReport(doc.IDFailedStep, doc.Problem, doc.Ref{Source: t.Source, Line: job.ErrorLine}, advice.Target{})
		f.title("The step “%s” failed: “%s”", shortened(step.Name), shortened(ci.Message(t, job.ErrorLine)))
		f.say("It is step %d of %d.", job.Failed+1, len(job.Steps))
		if step.Timed {
			f.say("It ran for %s.", human.Seconds(step.Seconds))
		}
		f.cite(job.ReportLine)
		for _, other := range job.Steps {
			f.cite(other.First, other.Last)
		}
		f.advise(
			advice.Say("Start with this line, and those just before it."),
			advice.Say("Add the log of a run that passed to see all that is new.").If(len(s.dataset.All.Tables()) == 1),
		)
		all = append(all, f.Finding)
	}
	return all
}
