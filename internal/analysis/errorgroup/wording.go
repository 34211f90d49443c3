package errorgroup

import (
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// summaries are what build tools, test runners and CI systems print because something else failed. They are in lower case.
var summaries = []string{
	"exit code", "exit status", "exited with", "exitcode", "non-zero", "nonzero", "make: ***", "]: *** [", "build stopped", "ld returned",
	"npm err!", "npm error", "elifecycle", "invocationerror", "commands failed", "command failed", "job failed", "build failed", "build failure", "failed to build", "marked build as",
	"result: failure", "finished: failure", "could not compile", "aborting due to", "short test summary", "= failures =", "= errors =",
	"test result: failed", "failed (failures", "failed (errors", " passed in ", " failed in ", "error generated", "errors generated",
	"for more information", "subprocess-exited-with-error", "some tests failed", "evaluation failed", "failed to solve", "error: test failed",
	"errors during collection", "error during collection", "compilation terminated", "[setup failed]",
	"re-run maven", "[help 1] http", "build result to", "resume the build", "[error] mvn ", "! stopping after",
}

// IsSummary reports whether a message only says that something failed, and not what.
func IsSummary(message string) bool {
	lower := strings.ToLower(strings.TrimSpace(message))
	return lower == "fail" || strings.HasPrefix(lower, "fail\t") || strings.HasPrefix(lower, "failures:") ||
		strings.HasPrefix(lower, "==") && strings.Contains(lower, " in ") && strings.HasSuffix(lower, "==") || // pytest's tally
		slices.ContainsFunc(summaries, func(s string) bool { return strings.Contains(lower, s) })
}

// errorWords are in lines that tell of a failure. They are in lower case.
var errorWords = []string{
	"error", "fail", "fatal", "panic", "exception", "cannot", "can't", "could not", "couldn't", "unable to", "denied", "refused", "not found",
	"no such", "timeout", "timed out", "killed", "abort", "undefined", "invalid", "missing", "unexpected", "assert", "expected", "mismatch",
	"segmentation", "conflict", "unknown", "no matching", "not allowed", "unauthorized", "out of memory", "no space", "crash", "corrupt", ", want",
	"unhealthy", " fault ", "trap: ", "out of bounds",
}

// SoundsLikeError reports whether a message has the words of an error, or begins as a compiler's or a linter's complaint does.
// It is looser than a level, and serves only to rank lines.
func SoundsLikeError(message string) bool {
	lower := strings.ToLower(message)
	if isFrame(strings.TrimSpace(lower)) {
		return false
	}
	return isDiagnostic(lower) && !strings.Contains(lower, " note: ") && !strings.Contains(lower, " warning") ||
		slices.ContainsFunc(errorWords, func(w string) bool { return strings.Contains(lower, w) })
}

// isFrame knows "at a.B.onError(B.java:3)" and "12: 0x1f - onError", whose words are only a function's name.
func isFrame(message string) bool {
	if strings.HasPrefix(message, "at ") {
		return strings.HasSuffix(message, ")")
	}
	number, rest, _ := strings.Cut(message, ": ")
	return strings.Trim(number, "0123456789") == "" && strings.HasPrefix(strings.TrimSpace(rest), "0x")
}

// isDiagnostic knows "src/a.py:12:3: ..." and "a_test.go:12: ...".
func isDiagnostic(message string) bool {
	place, _, found := strings.Cut(strings.TrimLeft(message, " \t|"), ": ")
	file, line, hasLine := strings.Cut(place, ":")
	return found && hasLine && strings.Contains(file, ".") && !strings.Contains(file, " ") && line != "" && strings.Trim(line, "0123456789:") == ""
}

// When writes a record's time as the log prints it, to the second; else the time elapsed; else its line.
func When(r record.Row) string {
	if moment := human.DatedMoment(r); moment != "" {
		return moment
	}
	return "line " + strconv.Itoa(r.Line())
}

// Span returns the group's earliest and latest records. A log need not be in order.
func (g Group) Span() (first, last record.Row) {
	first, last = g.At(0), g.At(g.Len()-1)
	for r := range g.All() {
		if t, ok := r.Num(record.TimeS); ok && r.Table() == first.Table() && t < first.Or(record.TimeS, t) {
			first = r
		}
		if t, ok := r.Num(record.TimeS); ok && r.Table() == last.Table() && t > last.Or(record.TimeS, t) {
			last = r
		}
	}
	return first, last
}
