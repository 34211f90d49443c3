package findings

import (
	"fmt"
	"slices"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// stallS is the time from which stallWindows windows with no work are a stall.
	stallS, stallWindows = 60, 3
	// Where the log falls silent, a long prompt or reply looks the same for a while. So it takes silentStallS,
	// and silentStallRatio times the longest request that completed.
	silentStallS, silentStallRatio = 300, 5
)

func init() {
	register(rule{
		id: doc.IDStall, section: failureRules, symptom: true, check: stalls, label: "Stalled", mark: "stalled", stretch: true,
		advice: []advice.Tip{
			advice.Say("The log shows no cause, and more capacity will not help. While it hangs, look for GPU errors in `dmesg`; then restart it."),
			advice.Say("`py-spy dump` shows where it waits.").For(record.EngineVLLM, record.EngineSGLang, record.EngineTabby),
		},
		manual: manual{
			sentence: "Requests are open, but no token is read or made.",
			example:  "The server hangs: it made no token for 5 min.",
			thresholds: []string{
				fmt.Sprintf("%v windows and %v s with no throughput and no growth of the KV cache. A log that ends sooner gets a warning.",
					stallWindows, stallS),
				fmt.Sprintf("Or no progress for %v s, and %v times the longest request. While you follow a log that prints progress, %v s of silence is enough.",
					silentStallS, silentStallRatio, stallS),
			},
			values:     []doc.ValueName{doc.ValueLostS},
			blindSpots: "A server that hangs in silence looks like a log that was cut.",
		},
	})
}

// isStalled reports whether a window has requests running and no throughput.
func isStalled(r record.Row) bool {
	return r.Or(record.Running, 0) > 0 && r.Or(record.OutputThroughput, 1) == 0 && r.Or(record.InputThroughput, 1) == 0
}

func stalls(s *source) []doc.Finding {
	if f := s.silentServer(); f != nil {
		return f
	}
	if s.Intervals.Len() == 0 {
		return s.stalledRequest()
	}
	var all []doc.Finding
	for _, g := range s.Intervals.Having(record.TimeS).GroupBy(record.Series.Name()) {
		for _, windows := range stretches(g.Rows, isStalled) {
			all = append(all, s.stalledWindows(windows, s.after(g.Rows, last(windows)))...)
		}
	}
	return all
}

func (s *source) stalledWindows(windows, later record.Rows) []doc.Finding {
	// vLLM counts a prompt's tokens only once it is read, but its cache grows meanwhile.
	for windows.Len() > 1 && windows.At(1).Or(record.KVUsage, 0) > windows.At(0).Or(record.KVUsage, 0) {
		windows = windows.Slice(1, windows.Len())
		if windows.Len() == 1 {
			return nil
		}
	}
	first := windows.At(0)
	resumes := later.Len() > 0 && s.SetupOf(later.At(0)) == s.SetupOf(first)
	seconds := s.span(windows)
	isStall := windows.Len() >= stallWindows && seconds >= stallS
	if !resumes {
		seconds = s.timeOfLastRecord(first) - s.time(first) + s.lastPart().SilentS
		isStall = isStall || seconds >= silentStallS
	}
	_, running := largest(windows, record.Running)
	if !isStall && (later.Len() > 0 || running < 2 || s.lastPart().Growing || s.hasFailure()) {
		return nil
	}
	f := s.report(doc.IDStall, doc.Problem, first)
	f.endAt(last(windows))
	f.citeRecord(last(windows))
	f.cost(seconds)
	switch {
	case !isStall:
		f.Severity = doc.Warning
		f.title("The log ends with %s running and no token being made", human.Plural(running, "request"))
		f.say("If nothing followed, the server hangs.")
	case resumes:
		f.title("The server made no token for %s, with %s running", human.RoughSeconds(seconds), human.Plural(running, "request"))
		f.say("It stopped%s, and went on at line %d.", s.at(first), later.At(0).Line())
	default:
		f.Failure = doc.Hangs
		f.title("The server hangs: it made no token for %s, with %s running", human.RoughSeconds(seconds), human.Plural(running, "request"))
		f.say("It stopped%s, and the log shows no recovery.", s.at(first))
	}
	if _, waiting := largest(windows, record.Waiting); waiting > 0 {
		f.say("Up to %s waited behind them.", human.Plural(waiting, "request"))
	}
	return f.done()
}

// timeOfLastRecord is how far the log of r's start of the engine reaches.
func (s *source) timeOfLastRecord(r record.Row) float64 {
	end := s.time(r)
	for later := range s.after(s.Rows, r).All() {
		if u := s.SetupOf(later); u == s.SetupOf(r) {
			end = max(end, s.time(later))
		} else if u != nil {
			break
		}
	}
	return end
}

// stalledRequest finds a server without windows whose log goes on, with an open request and no sign of work.
func (s *source) stalledRequest() []doc.Finding {
	if s.Unfinished.Len() == 0 || s.Completed.Len() == 0 || s.hasFailure() {
		return nil
	}
	setup := s.SetupOf(last(s.Unfinished))
	work := s.Rows.Having(record.TimeS).Where(func(r record.Row) bool {
		return s.SetupOf(r) == setup && (r.Kind() == record.Progress || r.Kind() == record.Request && r.Status() == record.OK)
	})
	if work.Len() == 0 {
		return nil
	}
	// A request that began long before the last work only lacks its closing line.
	longest := slices.Max(lifetimes(s.Completed))
	open := s.Unfinished.Where(func(r record.Row) bool {
		return s.SetupOf(r) == setup && (s.time(r) >= s.time(last(work))-longest || keyOf(r) == keyOf(last(work)))
	})
	if open.Len() == 0 {
		return nil
	}
	lastSign := last(work)
	if s.time(open.At(0)) > s.time(lastSign) {
		lastSign = open.At(0)
	}
	silence := s.timeOfLastRecord(lastSign) - s.time(lastSign)
	if silence < max(silentStallS, silentStallRatio*longest) {
		return nil
	}
	f := s.report(doc.IDStall, doc.Problem, lastSign)
	f.Failure = doc.Hangs
	f.cost(silence)
	f.title("The server hangs: it shows no progress for %s, with %s open", human.RoughSeconds(silence), human.Plural(open.Len(), "request"))
	f.say("The last sign of work came%s. No request before took more than %s.", s.at(lastSign), human.RoughSeconds(longest))
	return f.done()
}

// silentServer finds a log that is being followed, and that fell silent in the middle of work.
func (s *source) silentServer() []doc.Finding {
	silence := s.lastPart().SilentS
	if silence < stallS || s.hasFailure() {
		return nil
	}
	lastSign, patience, ok := s.workInHand()
	if !ok || silence < patience {
		return nil
	}
	f := s.report(doc.IDStall, doc.Problem, lastSign)
	f.Failure = doc.Hangs
	f.cost(silence)
	f.title("The server seems to hang: it has printed nothing for %s, with a request open", human.RoughSeconds(silence))
	f.say("The last sign of work came%s.", s.at(lastSign))
	return f.done()
}

// workInHand returns the last record, if it shows work that has not ended, and how long the next may take.
func (s *source) workInHand() (lastSign record.Row, patienceS float64, ok bool) {
	if s.Intervals.Len() > 0 {
		// A server that prints by the clock gives both throughputs, and one more window when it falls idle. One that prints by the batch just stops.
		w := last(s.Intervals)
		return w, stallS, w.Or(record.Running, 0) > 0 && w.Has(record.InputThroughput) && w.Has(record.OutputThroughput) && !isStalled(w)
	}
	work := s.Rows.Where(func(r record.Row) bool { return r.Kind() == record.Progress || r.Kind() == record.Request })
	if s.Unfinished.Len() == 0 || keyOf(last(work)) != keyOf(last(s.Unfinished)) {
		return record.Row{}, 0, false
	}
	points := work.OfKind(record.Progress)
	if points.Len() > 0 && keyOf(last(points)) == keyOf(last(work)) && last(points).Text(record.Phase) == record.Decode {
		return last(points), stallS, true
	}
	return last(work), max(silentStallS, silentStallRatio*slices.Max(append(lifetimes(s.Completed), 0))), true
}
