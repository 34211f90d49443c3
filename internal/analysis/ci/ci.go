// Package ci finds the steps of a CI job's log, how long each took, and the one that failed.
package ci

import (
	"slices"
	"strings"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// A system is how one CI service marks its log.
type system struct {
	// steps begin the line that begins a step, and its name follows. nameEnd, if set, ends the name.
	steps   []string
	nameEnd string
	// closers are steps with no name of their own.
	closers []string
	// failures are in the line that says that a step failed, unless an exit status of 0 follows.
	failures []string
	// success is in one of the last lines of a job that ran to its end.
	success string
	// opening, if set, begins the log. Its steps' marks may then follow any text.
	opening string
}

const (
	// jenkinsVerdict ends every failed job, so it is the report only where there is no other.
	jenkinsVerdict = "Finished: FAILURE"
	// publisherFailed follows the name of a step that runs after the build, and whose start has no mark.
	publisherFailed = "' changed build result to FAILURE"
)

var systems = []system{
	{ // GitHub Actions
		steps: []string{"##[group]Run "}, closers: []string{"Post job cleanup", "Cleaning up orphan processes"},
		failures: []string{annotation}, success: "Cleaning up orphan processes",
	},
	{steps: []string{"##[section]Starting: "}, failures: []string{annotation}},                                                                                      // Azure Pipelines
	{steps: []string{"section_start:"}, nameEnd: " ", failures: []string{"ERROR: Job failed"}, success: "Job succeeded"},                                            // GitLab
	{steps: []string{"[Pipeline] { ("}, nameEnd: ")", failures: []string{"script returned exit code ", "skipped due to earlier failure"}},                           // Jenkins
	{opening: "Started by ", steps: []string{"] $ "}, failures: []string{"marked build as failure", publisherFailed, jenkinsVerdict}, success: "Finished: SUCCESS"}, // Jenkins, freestyle
	{steps: []string{"~~~ "}, failures: []string{"The command exited with status "}},                                                                                // Buildkite
	{steps: []string{"travis_fold:start:"}, nameEnd: " ", failures: []string{`" exited with `, `" failed and exited with `}},                                        // Travis CI
	{steps: []string{"TASK ["}, nameEnd: "]", failures: []string{"]: FAILED!", "]: UNREACHABLE!", "| ERROR"}},                                                       // Ansible, and Zuul 3
	{steps: []string{"[Zuul] Launched by", "[Zuul] Task exit code: 0"}, failures: []string{"[Zuul] Task exit code: "}},                                              // Zuul 2
}

const (
	// headLines is how soon a log must show a step to be taken for a CI job's.
	headLines = 400
	// longestPrefix is how far into a line a step's mark may stand, behind a job's name and a timestamp.
	longestPrefix = 200
	// lastLines is how near the end of a job its outcome stands, and how near the end of a step a line must be for its words alone to count.
	lastLines = 8
)

// A Job is the steps of one log.
type Job struct {
	Steps []Step
	// Failed is the index of the first step that failed, or -1. ReportLine says that it did, and ErrorLine why.
	Failed                int
	ReportLine, ErrorLine int
	// Passed says that the job ran to its end, and no step failed.
	Passed bool
}

// A Step is a stretch of a job's lines.
type Step struct {
	Name        string
	First, Last int
	Seconds     float64
	Timed       bool
}

// Read returns the job in a source, if it is a CI log.
func Read(t *record.Table) (Job, bool) {
	sys := systemOf(t)
	if sys == nil {
		return Job{}, false
	}
	job := Job{Failed: -1}
	for n := 1; n <= t.Lines; n++ {
		line := t.LineText(n)
		if name, ok := sys.stepAt(line); ok {
			job.Steps = append(job.Steps, Step{Name: name, First: n})
		}
		if len(job.Steps) == 0 {
			continue
		}
		if before, _, found := strings.Cut(line, publisherFailed); found {
			build := &job.Steps[len(job.Steps)-1]
			build.Last = max(build.First, n-lastLines)
			job.Steps = append(job.Steps, Step{Name: strings.TrimPrefix(messageOf(before), "Build step '"), First: min(build.Last+1, n)})
		}
		current := len(job.Steps) - 1
		step := &job.Steps[current]
		step.Last = n
		if step.Name == "" && n > step.First && !isPreparation(messageOf(line)) {
			step.Name = strings.TrimPrefix(messageOf(line), "+ ")
		}
		job.Passed = job.Passed || sys.success != "" && n > t.Lines-lastLines && strings.Contains(line, sys.success)
		switch {
		case strings.Contains(line, "...ignoring") && job.Failed == current:
			job.Failed = -1
		case job.Failed >= 0 && strings.Contains(line, jenkinsVerdict):
		case (job.Failed < 0 || job.Failed == current) && sys.reportsFailure(line):
			job.Failed, job.ReportLine = current, n
		}
	}
	rows := record.All(t)
	job.time(rows.Having(record.TimeS))
	if job.Failed >= 0 {
		job.Passed = false
		job.blameEarlierStep(t)
		job.ErrorLine = job.errorLine(rows)
	}
	return job, true
}

func systemOf(t *record.Table) *system {
	for n := 1; n <= min(t.Lines, headLines) && t.LineText != nil; n++ {
		line := t.LineText(n)
		for i := range systems {
			if _, ok := systems[i].stepAt(line); ok && strings.HasPrefix(messageOf(t.LineText(1)), systems[i].opening) &&
				!slices.Contains(systems[i].closers, messageOf(line)) {
				return &systems[i]
			}
		}
	}
	return nil
}

// stepAt returns the name of the step that a line begins. It is empty where the next line must name it.
func (s *system) stepAt(line string) (name string, ok bool) {
	for _, mark := range s.steps {
		before, name, found := strings.Cut(line, mark)
		if !found || len(before) > longestPrefix || s.opening == "" && !isPrefix(before) {
			continue
		}
		if strings.HasPrefix(mark, "[Zuul]") || strings.HasPrefix(name, "set -") || strings.HasPrefix(name, "# ") || strings.Contains(name, "sh -xe ") {
			return "", true
		}
		if stamp, rest, hasStamp := strings.Cut(name, ":"); hasStamp && strings.Trim(stamp, "0123456789") == "" {
			name = rest // GitLab puts the time before the name
		}
		if s.nameEnd != "" {
			name, _, _ = strings.Cut(name, s.nameEnd)
		}
		return name, true
	}
	for _, closer := range s.closers {
		if strings.HasPrefix(messageOf(line), closer) {
			return closer, true
		}
	}
	return "", false
}

// isPreparation reports whether a line of a shell's trace is one that scripts begin with, and so is no name for a step.
func isPreparation(message string) bool {
	return slices.ContainsFunc([]string{"set -", "# ", "+ set ", "+ cd ", "+ export ", "+ echo ", "["}, func(p string) bool { return strings.HasPrefix(message, p) })
}

// isPrefix reports whether some text can be what a CI system puts before a line: nothing, a timestamp, or the end of the last section.
func isPrefix(text string) bool {
	text = strings.TrimRight(text, " |]OE+")
	return text == "" || strings.HasSuffix(text, "Z") || scan.IsDigit(text[len(text)-1]) || strings.Contains(text, "section_end:")
}

// messageOf drops a leading timestamp, and the job's and step's names before it.
func messageOf(line string) string {
	for _, end := range []string{"Z ", " | "} {
		if before, after, found := strings.Cut(line+" ", end); found && len(before) <= longestPrefix && before != "" && scan.IsDigit(before[len(before)-1]) {
			return strings.TrimSpace(after)
		}
	}
	return strings.TrimSpace(line)
}

func (s *system) reportsFailure(line string) bool {
	return slices.ContainsFunc(s.failures, func(mark string) bool {
		_, rest, found := strings.Cut(line, mark)
		return found && !strings.HasPrefix(rest, "0")
	})
}

// cleanUps begin the names of steps that run after a failure, and in which some systems first report it.
var cleanUps = []string{"cleanup_file_variables", "upload_artifacts", "after_script", "archive_cache", "Declarative: Post"}

// blameEarlierStep moves the failure from a step that was skipped, or that only tidies up, to the last one that did work.
func (j *Job) blameEarlierStep(t *record.Table) {
	skipped := strings.Contains(t.LineText(j.ReportLine), "skipped due to")
	for j.Failed > 0 && (skipped || slices.ContainsFunc(cleanUps, func(s string) bool { return strings.HasPrefix(j.Steps[j.Failed].Name, s) })) {
		j.Failed--
		skipped = false
	}
}

// time gives each step the time from its first line to the next step's.
func (j *Job) time(timed record.Rows) {
	next := 0
	for i := range j.Steps {
		step := &j.Steps[i]
		for next < timed.Len() && timed.At(next).Line() < step.First {
			next++
		}
		first := next
		for next < timed.Len() && timed.At(next).Line() <= step.Last {
			next++
		}
		if next > first {
			end := timed.At(min(next, timed.Len()-1))
			step.Seconds, step.Timed = max(end.Or(record.TimeS, 0)-timed.At(first).Or(record.TimeS, 0), 0), true
		}
	}
}

// Message returns a line of a CI log without its timestamp and marks, and without the folders of long paths, which would crowd out its words.
func Message(t *record.Table, line int) string {
	const longestPath = 60
	words := strings.Fields(strings.TrimPrefix(messageOf(t.LineText(line)), annotation))
	for i, word := range words {
		if word[0] == '/' && len(word) > longestPath {
			words[i] = "…" + word[strings.LastIndexByte(word, '/'):]
		}
	}
	return strings.Join(words, " ")
}
