package findings

import (
	"math"
	"slices"
	"strconv"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

func failed(s *source) []doc.Finding {
	requests := except(s.failed, s.requestsWith(record.TopicContextOverflow, record.TopicOutOfMemory))
	// A load test's count and its list of requests are the same failures.
	worst, _ := largest(s.summaries, record.FailedRuns)
	inSummaries := int(s.summaries.Sum(record.FailedRuns))
	var f *report
	switch {
	case inSummaries > 0 && inSummaries >= requests.Len():
		f = s.report("failed", doc.Warning, worst)
		f.Values["count"] = float64(inSummaries)
		f.say("The speeds and latencies cover only the requests that succeeded, so they flatter the server.")
	case s.summaries.Sum(record.Runs) >= float64(s.completed.Len()+s.failed.Len()):
		return nil // the source counts them all as successful, as it does an empty reply
	case requests.Len() > 0:
		f = s.counted("failed", doc.Warning, requests)
		f.say("%s completed. Only those count towards the speeds.", human.Plural(s.completed.Len(), "request"))
	default:
		return nil
	}
	f.title("%s failed", human.Plural(f.Values["count"], "request"))
	return f.done()
}

func cancelled(s *source) []doc.Finding {
	// A server logs a cancel for a request that it refused, too.
	refused := s.requestsWith(record.TopicContextOverflow)
	rows := oncePerRequest(except(s.topics[record.TopicCancelled], refused))
	if s.cancelled.Len() >= rows.Len() {
		rows = s.cancelled
	}
	if rows.Len() == 0 {
		return nil
	}
	f := s.counted("cancelled", doc.Note, rows)
	f.title("%s cancelled by the client", were(rows.Len(), "request"))
	f.say("The client left before the reply was complete.")
	var lives []float64
	for r := range s.cancelled.All() {
		if life := lifetime(r); life > 0 {
			lives, f.CostS = append(lives, life), f.CostS+life
		}
	}
	if f.CostS >= 1 {
		f.say("The server had worked for %s by then.", human.Seconds(f.CostS))
	}
	if delay, n := commonDelay(lives); n >= 3 && 2*n >= len(lives) {
		f.Severity, f.Advice = doc.Warning, adviceFor("timeout", s.engineOf(rows.At(0)))
		f.say("%s of them ended %s after they began, as a timeout would end them.", human.Count(n), human.Seconds(delay))
	}
	return f.done()
}

// lifetime is how long a request ran, or 0.
func lifetime(r record.Row) float64 {
	if total, ok := r.Num(record.TotalS); ok {
		return total
	}
	end, hasEnd := r.Num(record.TimeS)
	if start, ok := r.Num(record.StartS); ok && hasEnd {
		return max(end-start, 0)
	}
	return 0
}

// commonDelay returns the duration that most of the given ones nearly share, and how many do.
func commonDelay(lives []float64) (delay float64, n int) {
	const shortest, tolerance = 10, 0.03
	slices.Sort(lives)
	lo := 0
	for hi, life := range lives {
		for lives[lo] < life*(1-tolerance) {
			lo++
		}
		if life >= shortest && hi-lo+1 > n {
			delay, n = math.Round(lives[(lo+hi)/2]), hi-lo+1
		}
	}
	return delay, n
}

func unfinished(s *source) []doc.Finding {
	if s.unfinished.Len() == 0 {
		return nil
	}
	f := s.counted("unfinished", doc.Note, s.unfinished)
	f.title("%s did not finish in this log", human.Plural(s.unfinished.Len(), "request"))
	r := s.unfinished.At(0)
	f.say("The log shows no end for %s.", nameOf(r))
	for _, topic := range []string{record.TopicOutOfMemory, record.TopicCrash} {
		for e := range s.topics[topic].All() {
			if e.Setup() == r.Setup() && e.Line() >= r.Line() {
				f.say("The engine failed at line %s.", strconv.Itoa(e.Line()))
				f.Advice = adviceFor("crash", s.engineOf(r))
				return f.done()
			}
		}
	}
	f.say("It was interrupted, or the log was cut there.")
	return f.done()
}
