package findings

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

const (
	// A finding points to mostCited of a failure's other errors, in about mostCitedLines lines.
	mostCited, mostCitedLines = 12, 48
	// pasteParts: a log that ends on an error which takes up one such part of it was pasted for that error.
	pasteParts = 4
)

// A failure is the episodes that have one root cause and one outcome.
type failure struct {
	log     *faultLog
	episode episode // the first
	root    record.Fault
	outcome outcome
	again   []int // the roots of the others
	times   int   // how many episodes it had, those too many to keep included
	printed int   // how often the root's error is printed in all
	latest  int   // the last line that prints it
}

// closingLines is how near a log's end an error must be to have ended the work, where nothing else says so.
const closingLines = 3

// closingError returns an error that an engine's log ends on, where only the logger's level says that it is one.
func (s *source) closingError(t *record.Table) []record.Fault {
	if s.Events.Len() == 0 || s.Completed.Len() > 0 || len(s.Faults(t)) > 0 {
		return nil
	}
	e := last(s.Events)
	isEngines := e.Traits().Engine != "" && e.Text(record.Level) == record.Error && e.Text(record.Topic) == "" && e.Text(record.RequestID) == ""
	if !isEngines || e.Table().ID != t.ID || e.Line() <= t.Lines-closingLines {
		return nil
	}
	return []record.Fault{{Line: e.Line(), Rank: record.Unexplained, Cause: record.Crash, Message: e.Text(record.Message)}}
}

// failures returns the log's failures, the latest first: an earlier one was often mended before the next start.
func (log *faultLog) failures() []*failure {
	var all []*failure
	for _, e := range log.episodes() {
		root, ok := e.root()
		if !ok || !log.concernsEngine(e) {
			continue
		}
		outcome := log.outcomeOf(e, root)
		if outcome == recovered && e.lastOf(record.Retry) < 0 {
			continue // it was only about something optional
		}
		i := slices.IndexFunc(all, func(f *failure) bool { return f.outcome == outcome && sameError(f.root, root) })
		if i < 0 {
			all = append(all, &failure{log: log, episode: e, root: root, outcome: outcome, times: 1, printed: e.timesPrinted(root), latest: e.lastPrinted(root)})
			continue
		}
		all[i].again = append(all[i].again, root.Line)
		all[i].times += 1 + root.Repeats
		all[i].printed += e.timesPrinted(root)
		all[i].latest = e.lastPrinted(root)
	}
	slices.SortStableFunc(all, func(a, b *failure) int { return cmp.Compare(b.lastRoot(), a.lastRoot()) })
	return all
}

func (f *failure) lastRoot() int { return slices.Max(append([]int{f.root.Line}, f.again...)) }

// endsWork reports whether the engine stopped.
func (f *failure) endsWork() bool {
	return f.outcome == ended || f.outcome == didNotStart || f.outcome == died
}

// failedAfter returns the line of the first failure that stopped the engine at or after a line.
func (s *source) failedAfter(line int) (at int, ok bool) {
	for _, f := range s.failures {
		for _, root := range append([]int{f.root.Line}, f.again...) {
			if f.endsWork() && root >= line && (!ok || root < at) {
				at, ok = root, true
			}
		}
	}
	return at, ok
}

// hasFailure reports whether a failure stopped the engine.
func (s *source) hasFailure() bool { return slices.ContainsFunc(s.failures, (*failure).endsWork) }

// requestError returns the line of an error that failed a request and left the server up.
func (s *source) requestError() (line int, ok bool) {
	for _, f := range s.failures {
		if f.outcome == requestFailed || f.outcome == startedLater {
			return f.root.Line, true
		}
	}
	return 0, false
}

// failureFindings reports every id that a record.Cause names.
func failureFindings(s *source) []doc.Finding {
	var all []doc.Finding
	for _, f := range s.failures {
		if !s.reportsElsewhere(f) {
			all = append(all, s.reportFailure(f))
		}
	}
	for _, log := range s.faultLogs {
		all = slices.Concat(all, s.fallback(log), s.ignoredOptions(log))
	}
	return append(all, unusedGPU(s)...)
}

// reportsElsewhere reports whether the engine's reader knows the refusal too, so that the rules for
// context-overflow and kv-full, which know the requests, tell of it.
func (s *source) reportsElsewhere(f *failure) bool {
	if f.root.Cause != record.ContextOverflow || f.episode.isFatal() {
		return false
	}
	return s.Topic(record.TopicContextOverflow).Len() > 0 || len(f.log.work) > 0 && s.Topic(record.TopicKVFull).Len() > 0
}

// reportFault starts a finding at a fault, with its summary for a title.
func (s *source) reportFault(log *faultLog, id doc.FindingID, severity doc.Severity, e episode, root record.Fault) *report {
	target := advice.Target{Engine: cmp.Or(log.engine(), e.engine()), Setup: log.setupAt(root.Line)}
	if target.Setup != nil {
		target.Engine = cmp.Or(target.Setup.Engine, target.Engine)
	}
	target.Engine = record.OuterEngine(target.Engine, e.engine())
	r := newReport(id, severity, doc.Ref{Source: log.table.Source, Line: root.Line}, target)
	r.Title = strings.TrimSuffix(withEngine(root.Summary, target.Engine), ".")
	r.Values[doc.ValueCount] = 1
	r.cite(root.Evidence...)
	r.advise(append([]advice.Tip{advice.Say(withEngine(root.Fix, target.Engine)).If(root.Fix != "")}, remedyTips(root, e.clues(), target)...)...)
	return r
}

func (s *source) reportFailure(f *failure) doc.Finding {
	id := doc.FindingID(f.root.Cause)
	if f.root.Cause == record.Crash && f.outcome == wentOn {
		id = doc.IDErrors
	}
	r := s.reportFault(f.log, id, doc.Problem, f.episode, f.root)
	r.Values[doc.ValueCount] = float64(f.times)
	if r.Title == "" {
		r.title("%s “%s”", withEngine(quotingTitles[f.outcome], r.target.Engine), shortened(f.root.Message))
	}
	if r.Advice == "" && f.root.Cause == record.Crash {
		r.advise(unknownErrorTips(r.target.Engine, f.episode.engine() != "" || f.log.engine() != "")...)
	}
	r.sayFigures(f.root)
	r.sayClues(f.root, f.episode.clues())
	r.sayOutcome(f)
	r.sayConsequences(f)
	return r.Finding
}

// quotingTitles begin the title of an error that no signature knows.
var quotingTitles = map[outcome]string{
	ended:          "{engine} failed with",
	didNotStart:    "{engine} failed to start with",
	startedLater:   "{engine} failed to start with",
	died:           "{engine} crashed with",
	requestFailed:  "A request failed with",
	wentOn:         "{engine} logged the error",
	recovered:      "{engine} logged",
	afterInterrupt: "{engine} printed",
}

// sayOutcome sets how much the failure matters, and tells what came after it.
func (r *report) sayOutcome(f *failure) {
	later := f.log.workAfter(f.episode.lastLine())
	switch f.outcome {
	case ended:
		r.Failure = doc.Errored
	case didNotStart:
		r.Failure = doc.DidNotStart
	case died:
		r.Failure = doc.Died
		r.cite(lastOf(f.log.workBetween(0, f.root.Line))...)
	case requestFailed:
		r.Values[doc.ValueCount] = float64(f.printed)
		r.Severity = doc.Warning
		requests := f.log.rows.OfKind(record.Request)
		completed := requests.Where(showsWork).Len()
		failed := requests.Where(func(r record.Row) bool { return r.Status() == record.Failed }).Len()
		switch {
		case max(f.printed, failed) > completed && (len(later) == 0 || failed > completed):
			r.Severity, r.Failure = doc.Problem, doc.RequestsFailed
		case len(later) == 0 && f.episode.extent()*pasteParts >= f.log.table.Lines:
			r.Severity, r.Failure = doc.Problem, doc.Errored
		}
	case wentOn:
		r.Values[doc.ValueCount] = float64(f.printed)
		r.Severity = doc.Warning
	case recovered:
		r.Severity = doc.Note
		r.Title += ", but the work went on"
		retry := f.episode[f.episode.lastOf(record.Retry)]
		r.say("%s", retry.Summary)
		r.cite(retry.Line)
	case afterInterrupt:
		r.Severity = doc.Note
		r.title("%s", withEngine("{engine} printed an error while it was being stopped", r.target.Engine))
		r.say("It came after Ctrl-C, so no work was lost.")
		r.advise(advice.Say("Nothing needs to be done."))
		r.cite(f.episode[f.episode.lastOf(record.Interrupt)].Line)
	case startedLater:
	}
	if len(later) > 0 {
		r.say("Work resumed at line %s.", strconv.Itoa(later[0]))
		r.cite(later[0])
	}
	if len(f.again) > 0 {
		latest := f.lastRoot()
		if f.outcome == requestFailed || f.outcome == wentOn { // each printing counts, and not each episode
			latest = f.latest
		}
		r.say("It happened %s, last at line %s.", times(int(r.Values[doc.ValueCount])), strconv.Itoa(latest))
		r.cite(f.again...)
		r.cite(latest)
	}
}

// lastOf returns the last of some lines, if there is one.
func lastOf(lines []int) []int { return lines[max(len(lines)-1, 0):] }

// sayConsequences folds the episode's other errors under its root.
func (r *report) sayConsequences(f *failure) {
	n := 0
	for _, other := range f.episode {
		if other.Line == f.root.Line || other.Rank < record.Consequence {
			continue
		}
		if other.Line > f.root.Line && !sameError(other, f.root) {
			n++
		}
		if n <= mostCited && len(r.Cited) < mostCitedLines {
			r.cite(other.Line)
			r.cite(other.Evidence...)
		}
	}
	switch {
	case n == 0 || !f.endsWork() || f.root.Rank < record.Unexplained:
	case n == 1:
		r.say("The error after it is a consequence.")
	default:
		r.say("The errors after it are consequences.")
	}
}
