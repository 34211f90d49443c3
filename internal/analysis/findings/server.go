package findings

import (
	"slices"

	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// fullKV is the usage from which a KV cache has no room for another request.
const fullKV = 0.95

func kvFull(s *source) []doc.Finding {
	events := s.topics[record.TopicKVFull]
	full := s.intervals.Having(record.KVUsage).Where(func(r record.Row) bool { return r.Or(record.KVUsage, 0) >= fullKV })
	blocked := full.Where(func(r record.Row) bool { return r.Or(record.Waiting, 0) > 0 })
	if events.Len() == 0 && blocked.Len() == 0 {
		return nil
	}
	var f *report
	if events.Len() > 0 {
		f = s.counted("kv-full", doc.Warning, events)
		f.say("The engine reports it in %s.", human.Plural(events.Len(), "line"))
		f.quote(events.At(0))
	} else {
		f = s.counted("kv-full", doc.Warning, full)
		f.EndLine = last(full).Line()
	}
	f.title("The KV cache ran out of room")
	if blocked.Len() > 0 {
		_, peak := largest(full, record.KVUsage)
		_, queue := largest(blocked, record.Waiting)
		f.say("Usage was %s or more in %s, and reached %s. In %s of them requests were waiting, up to %s.", human.Percent(fullKV),
			human.Plural(full.Len(), "window"), human.Percent(peak), human.Count(blocked.Len()), human.Count(queue))
		f.CostS = blocked.Sum(record.WindowS)
	}
	if blocked.Len() >= lastingWindows {
		f.Severity = doc.Problem
	}
	return f.done()
}

// lastingWindows is how many windows in a row make a queue more than a burst of arrivals.
const lastingWindows = 3

func queueing(s *source) []doc.Finding {
	for _, rule := range []func(*source) *report{queuedWindows, queuedRequests, overloadedTest, turnedAway} {
		if f := rule(s); f != nil {
			return f.done()
		}
	}
	return nil
}

func queuedWindows(s *source) *report {
	windows := s.intervals.Having(record.Waiting)
	var queued []record.Rows
	for _, g := range windows.GroupBy(record.Series.Name()) {
		queued = append(queued, lastingQueues(g.Rows)...)
	}
	if len(queued) == 0 {
		return nil
	}
	f := s.report("queueing", doc.Warning, queued[0].At(0))
	var worst record.Row
	var n, longest float64
	for _, q := range queued {
		n, f.CostS, f.EndLine = n+float64(q.Len()), f.CostS+span(q), max(f.EndLine, last(q).Line())
		if r, waiting := largest(q, record.Waiting); waiting > longest {
			worst, longest = r, waiting
		}
	}
	f.Values["count"] = n
	f.title("Requests kept waiting in a queue")
	lasted := ""
	if f.CostS > 0 {
		lasted = ", " + human.Seconds(f.CostS) + " in all,"
	}
	f.say("It lasted through %s of %s%s and held up to %s.", human.Count(n), human.Plural(windows.Len(), "window"), lasted, human.Plural(longest, "request"))
	if running, ok := worst.Num(record.Running); ok && worst.Has(record.KVUsage) {
		f.say("At its longest, %s running and the KV cache was %s full.", were(int(running), "request"), human.Percent(worst.Or(record.KVUsage, 0)))
		const roomy = 0.5
		switch usage, u := worst.Or(record.KVUsage, 0), worst.Setup(); {
		case usage >= fullKV:
			f.Advice = adviceFor("kv-full", s.engineOf(worst))
		case usage < roomy && u != nil && running < roomy*float64(u.Slots):
			f.say("The server allows %s at once, so neither was the limit.", human.Count(u.Slots))
			f.Advice = adviceFor("queue-for-prefill", s.engineOf(worst))
		}
	}
	return f
}

// lastingQueues returns the stretches of one engine's windows in which requests kept waiting.
func lastingQueues(windows record.Rows) []record.Rows {
	var stretches []record.Rows
	for start, end := 0, 0; end <= windows.Len(); end++ {
		if end < windows.Len() && windows.At(end).Or(record.Waiting, 0) > 0 {
			continue
		}
		if q := windows.Slice(start, end); q.Len() >= lastingWindows && (span(q) >= noticeableS || !q.At(0).Has(record.TimeS)) {
			stretches = append(stretches, q)
		}
		start = end + 1
	}
	return stretches
}

// span is the time from the first record to the last.
func span(rows record.Rows) float64 {
	return max(last(rows).Or(record.TimeS, 0)-rows.At(0).Or(record.TimeS, 0), 0)
}

func queuedRequests(s *source) *report {
	queued := s.completed.Having(record.QueueS).Where(func(r record.Row) bool {
		wait := r.Or(record.QueueS, 0)
		return wait >= 1 && wait >= r.Or(record.TotalS, 0)/10
	})
	if queued.Len() == 0 {
		return nil
	}
	f := s.counted("queueing", doc.Note, queued)
	if f.CostS = queued.Sum(record.QueueS); f.CostS >= noticeableS {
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
	paced := s.summaries.Having(record.OfferedRate).Having(record.RequestRate).Having(record.TTFTS)
	if paced.Len() == 0 {
		return nil
	}
	quickest := slices.Min(paced.Nums(record.TTFTS))
	tests := paced.Where(func(r record.Row) bool {
		served, wait := r.Or(record.RequestRate, 0)/r.Or(record.OfferedRate, 0), r.Or(record.TTFTS, 0)
		return wait >= 1 && (served < 0.5 && wait > r.Or(record.WindowS, 0)/10 || served < 0.9 && wait > 20*quickest)
	})
	if tests.Len() == 0 {
		return nil
	}
	r := tests.At(0)
	f := s.counted("queueing", doc.Warning, tests)
	f.title("The load test sent more than the server could take")
	f.say("It offered %s requests a second and %s were served. The mean time to first token, %s, measures the queue more than the model.",
		human.Number(r.Or(record.OfferedRate, 0)), human.Number(r.Or(record.RequestRate, 0)), human.Seconds(r.Or(record.TTFTS, 0)))
	if paced.Len() > 1 {
		f.say("That holds for %s of %s with a set rate.", human.Count(tests.Len()), human.Plural(paced.Len(), "test"))
	}
	return f
}

func turnedAway(s *source) *report {
	events := oncePerRequest(s.topics[record.TopicOverloaded])
	if events.Len() == 0 {
		return nil
	}
	f := s.counted("queueing", doc.Note, events)
	if events.Having(record.Level).Where(func(e record.Row) bool { return e.Text(record.Level) != record.Info }).Len() > 0 {
		f.Severity = doc.Warning
	}
	f.title("The server was too busy to take a request %s", times(events.Len()))
	f.quote(events.At(0))
	return f
}

// longReply finds minutes on end in which a server only decoded one request, and its cache only grew.
func longReply(s *source) []doc.Finding {
	const longS = 300
	var longest record.Rows
	for _, g := range s.intervals.Having(record.KVUsage).Having(record.TimeS).GroupBy(record.Series.Name()) {
		for start, end := 0, 1; end <= g.Rows.Len(); end++ {
			if end < g.Rows.Len() && continuesReply(g.Rows.At(end-1), g.Rows.At(end)) {
				continue
			}
			if run := g.Rows.Slice(start, end); span(run) >= longS && (longest.Len() == 0 || span(run) > span(longest)) {
				longest = run
			}
			start = end
		}
	}
	if longest.Len() == 0 {
		return nil
	}
	f := s.report("long-reply", doc.Note, longest.At(0))
	tokens := stats.Median(longest.Nums(record.OutputThroughput)) * span(longest)
	f.EndLine, f.Values["tokens"] = last(longest).Line(), tokens
	f.title("One reply went on for %s", human.Seconds(span(longest)))
	f.say("No prompt arrived in that time, and the one running request made about %s tokens.", roughly(tokens))
	return f.done()
}

func continuesReply(before, r record.Row) bool {
	const longestWindowS = 60
	gap := r.Or(record.TimeS, 0) - before.Or(record.TimeS, 0)
	return gap >= 0 && gap <= longestWindowS && r.Or(record.Running, 0) == 1 && before.Or(record.Running, 0) == 1 &&
		r.Or(record.OutputThroughput, 0) > 0 && r.Or(record.InputThroughput, 0) == 0 &&
		r.Or(record.KVUsage, 0) >= before.Or(record.KVUsage, 0)
}
