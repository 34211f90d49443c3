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
	// lastingWindows is how many windows in a row make a queue more than a burst of arrivals.
	lastingWindows = 3
	// roomyShare is the use of the slots and of the KV cache below which neither holds a queue up.
	roomyShare = 0.5
	// crawlingTPS is the speed of each request under which the server's slowness is the cause of its queue.
	crawlingTPS = 2
	// A request's wait counts from shortestWaitS, and from waitShare of its time.
	shortestWaitS, waitShare = 1, 0.1
	// A load test is overloaded if it was served at under overloadedShare of the offered rate, or
	// at under strainedShare with strainedWaitRatio times the wait of a lighter test.
	overloadedShare, strainedShare, strainedWaitRatio = 0.5, 0.9, 20
)

func init() {
	register(rule{
		id: doc.IDQueueing, section: setupRules, check: queueing, label: "Overloaded", mark: "queueing",
		advice: tips("Send less at once, or add capacity.",
			advice.Say("While the memory has room, a higher {} lets more requests run together.", advice.Raise(advice.Parallel))),
		manual: manual{
			sentence: "Requests waited for their turn, or were turned away.",
			example:  "Up to 43 requests kept waiting in a queue.",
			thresholds: []string{
				fmt.Sprintf("They wait for %v windows and %v s in a row, or the server says that it deferred or refused one.", lastingWindows, noticeableS),
				fmt.Sprintf("Or one waits %v s and %v of its time. A warning from %v s in all.", shortestWaitS, human.WholePercent(waitShare), noticeableS),
				fmt.Sprintf("Or a load test gets under %v of its offered rate, or under %v with %v times a lighter test's TTFT.",
					human.WholePercent(overloadedShare), human.WholePercent(strainedShare), strainedWaitRatio),
			},
		},
	})
}

// isQueued reports whether requests waited in a window in which the server worked.
func isQueued(r record.Row) bool { return r.Or(record.Waiting, 0) > 0 && !isStalled(r) }

func queueing(s *source) []doc.Finding {
	for _, check := range []func(*source) *report{queuedWindows, queuedRequests, overloadedTest, turnedAway} {
		f := check(s)
		if f == nil {
			continue
		}
		if i := slices.IndexFunc(s.Setups, func(u *record.Setup) bool { return u.SlotsLine > 0 }); i >= 0 {
			f.say("The engine runs this model's architecture one request at a time.")
			f.cite(s.Setups[i].SlotsLine)
			f.advise(advice.Say("No option changes that. Send one request at a time, or run several servers."))
		}
		return f.done()
	}
	return nil
}

// lastingQueues returns the stretches of windows in which requests kept waiting.
func (s *source) lastingQueues() []record.Rows {
	var all []record.Rows
	for _, g := range s.Intervals.Having(record.Waiting).GroupBy(record.Series.Name()) {
		all = append(all, stretches(g.Rows, isQueued)...)
	}
	return slices.DeleteFunc(all, func(q record.Rows) bool {
		return q.Len() < lastingWindows || q.At(0).Has(record.TimeS) && s.span(q) < noticeableS
	})
}

func queuedWindows(s *source) *report {
	queues := s.lastingQueues()
	if len(queues) == 0 {
		return nil
	}
	f := s.report(doc.IDQueueing, doc.Warning, queues[0].At(0))
	var worst record.Row
	var windows, longest float64
	for _, q := range queues {
		windows += float64(q.Len())
		f.CostS += s.span(q)
		f.endAt(last(q))
		if r, waiting := largest(q, record.Waiting); waiting > longest {
			worst, longest = r, waiting
		}
	}
	f.Values[doc.ValueCount] = windows
	f.citeRecord(worst)
	f.title("Up to %s kept waiting in a queue", human.Plural(longest, "request"))
	lasted := ""
	if f.CostS > 0 {
		lasted = ", " + human.Seconds(f.CostS) + " in all"
	}
	f.say("It began%s and lasted through %s of %s%s.", s.at(queues[0].At(0)), human.Count(windows), human.Plural(s.Intervals.Having(record.Waiting).Len(), "window"), lasted)
	s.explainQueue(f, worst)
	return f
}

// explainQueue says which limit held up the requests of a window.
func (s *source) explainQueue(f *report, window record.Row) {
	if !window.Has(record.Running) || !window.Has(record.KVUsage) {
		return
	}
	running, usage, u := window.Or(record.Running, 0), window.Or(record.KVUsage, 0), s.SetupOf(window)
	f.say("At its longest, %s running and the KV cache was %s full.", human.Were(int(running), "request"), human.Percent(usage))
	_, throughput := largest(s.Intervals, record.OutputThroughput)
	speed := throughput / max(running, 1)
	switch {
	case s.Topic(record.TopicStatePoolFull).Len() > 0:
		f.advise(largerStatePool...)
	case usage >= fullKV:
		f.advise(largerKVCache...)
	case speed > 0 && speed < crawlingTPS && window.Or(record.InputThroughput, 0) == 0:
		f.say("The server makes at most %s tok/s for each, so the queue follows from its speed.", human.Number(speed))
		f.advise(advice.Say("Admitting more requests will not help. Check that the model runs on the GPUs, and that nothing else uses them."))
	case usage < roomyShare && u != nil && running < roomyShare*float64(u.Slots):
		f.say("The server allows %s at once, so neither was the limit.", human.Count(u.Slots))
		f.advise(advice.Say("Usually long prompts are read one after another, and the rest wait their turn. Send shorter prompts, or reuse their beginnings."),
			advice.Say("A higher {} may help.", advice.Raise(advice.MicroBatch)))
	}
}

func queuedRequests(s *source) *report {
	queued := s.Completed.Having(record.QueueS).Where(func(r record.Row) bool {
		wait := r.Or(record.QueueS, 0)
		return wait >= shortestWaitS && wait >= waitShare*r.Or(record.TotalS, 0)
	})
	if queued.Len() == 0 {
		return nil
	}
	f := s.reportAll(doc.IDQueueing, doc.Note, queued)
	f.CostS = queued.Sum(record.QueueS)
	if f.CostS >= noticeableS {
		f.Severity = doc.Warning
	}
	_, longest := largest(queued, record.QueueS)
	f.title("%s waited in the queue", human.Plural(queued.Len(), "request"))
	f.say("The wait was %s in all, and %s at most.", human.Seconds(f.CostS), human.Seconds(longest))
	return f
}

// overloadedTest finds load tests that sent requests faster than they were served. The last
// request's own time lowers the achieved rate too, so the wait for a first token must be long as well:
// for the length of the test, or beside that of a lighter test.
func overloadedTest(s *source) *report {
	paced := s.Summaries.Having(record.OfferedRate).Having(record.RequestRate).Having(record.TTFTS)
	if paced.Len() == 0 {
		return nil
	}
	quickest := slices.Min(paced.Nums(record.TTFTS))
	tests := paced.Where(func(r record.Row) bool {
		served, wait := r.Or(record.RequestRate, 0)/r.Or(record.OfferedRate, 0), r.Or(record.TTFTS, 0)
		overloaded := served < overloadedShare && wait > waitShare*r.Or(record.WindowS, 0)
		strained := served < strainedShare && wait > strainedWaitRatio*quickest
		return wait >= shortestWaitS && (overloaded || strained)
	})
	if tests.Len() == 0 {
		return nil
	}
	r := tests.At(0)
	f := s.reportAll(doc.IDQueueing, doc.Warning, tests)
	f.title("The load test sent more than the server could take")
	f.say("It offered %s requests a second and %s were served. The mean TTFT, %s, measures the queue more than the model.",
		human.Number(r.Or(record.OfferedRate, 0)), human.Number(r.Or(record.RequestRate, 0)), human.Seconds(r.Or(record.TTFTS, 0)))
	f.advise(advice.Say("To measure latency, offer less than the rate that was served. To serve more, add capacity."))
	if tests.Len() < paced.Len() {
		f.Caveat = true // a sweep is meant to find the limit
		f.say("That holds for %s of %s with a set rate.", human.Count(tests.Len()), human.Plural(paced.Len(), "test"))
	}
	return f
}

func turnedAway(s *source) *report {
	events := oncePerRequest(s.Topic(record.TopicOverloaded))
	if events.Len() == 0 {
		return nil
	}
	f := s.reportAll(doc.IDQueueing, doc.Note, events)
	if events.Having(record.Level).Where(func(e record.Row) bool { return e.Text(record.Level) != record.Info }).Len() > 0 {
		f.Severity = doc.Warning
	}
	f.title("The server was too busy to take a request %s", times(events.Len()))
	return f
}
