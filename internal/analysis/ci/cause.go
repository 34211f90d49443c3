package ci

import (
	"cmp"
	"strings"

	"tokscope/internal/analysis/errorgroup"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

const (
	// errorReach is how many lines before the report of a failure are searched for its error.
	errorReach = 400
	// annotation begins a line that a tool has marked as an error, for GitHub Actions and Azure Pipelines to show.
	annotation = "##[error]"
)

// errorLine returns the failed step's line that best says what went wrong: the last that a tool marked as its
// error, else the last that sounds like one, else the step's last words, else the first that says only that something failed.
func (j *Job) errorLine(rows record.Rows) int {
	lineText := rows.Tables()[0].LineText
	first, last := j.output(lineText)
	afterTraces := first
	var errors record.LineSet
	for r := range rows.OfKind(record.Event).All() {
		cause := errorgroup.CauseLine(r)
		if r.Line() >= afterTraces && cause <= last && cause > r.Line() {
			afterTraces = cause // nothing before the end of a stack trace tells more
		}
		errors.Add(cause)
	}
	sounding, lastWords, summary := 0, 0, 0
	for n := last; n >= first; n-- {
		message := messageOf(lineText(n))
		switch {
		case message == "" || scan.HasAnyPrefix([]byte(message), "+ ", "$ ", "section_", "[Pipeline]") || strings.Contains(message, "skipped due to"):
		case isFailedTest(message), isMavenDiagnostic(message), strings.HasPrefix(message, annotation) && !errorgroup.IsSummary(message):
			return n
		case errorgroup.IsSummary(message):
			if n != j.ReportLine {
				summary = n
			}
		case sounding == 0 && n >= afterTraces && errorgroup.SoundsLikeError(message):
			sounding = n
		case lastWords+sounding+summary == 0 && n != j.ReportLine:
			lastWords = n
		}
	}
	if strings.Contains(lineText(j.ReportLine), " => {") {
		return cmp.Or(sounding, j.ReportLine) // Ansible's report holds the task's output, and the lines above it are other hosts'
	}
	if lastWords-sounding > lastLines && !errors.Has(sounding) {
		sounding = 0 // the step went on long after it
	}
	return cmp.Or(sounding, lastWords, summary, j.ReportLine)
}

// output returns the failed step's lines up to the report, without the script and settings that GitHub Actions prints first.
func (j *Job) output(lineText func(int) string) (first, last int) {
	step := j.Steps[j.Failed]
	first, last = step.First+1, min(step.Last, j.ReportLine)
	for n := first; n < last && strings.Contains(lineText(step.First), "##[group]"); n++ {
		if strings.HasSuffix(lineText(n), "##[endgroup]") {
			first = n + 1
			break
		}
	}
	return max(first, last-errorReach), last
}

// isFailedTest knows pytest's "FAILED tests/a.py::test_b - KeyError: 'c'".
func isFailedTest(message string) bool {
	return scan.HasAnyPrefix([]byte(message), "FAILED ", "ERROR ") && strings.Contains(message, ".py::") && strings.Contains(message, " - ")
}

// isMavenDiagnostic knows "[ERROR] /a/B.java:[12,44] cannot find symbol", under which further lines only add to it.
func isMavenDiagnostic(message string) bool {
	return strings.HasPrefix(message, "[ERROR] ") && strings.Contains(message, ".java:[")
}
