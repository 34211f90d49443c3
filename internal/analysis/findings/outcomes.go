package findings

import (
	"strconv"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

func init() {
	register(rule{
		id: doc.IDCancelled, section: failureRules, symptom: true, check: cancelled, mark: "cancelled",
		advice: tips("This is harmless if someone pressed stop. Otherwise look at the timeouts of the client and of any proxy."),
		manual: manual{
			sentence: "The client left before its reply was complete. A note.",
			example:  "2 requests were cancelled by the client.",
		},
	}, rule{
		id: doc.IDUnfinished, section: failureRules, symptom: true, check: unfinished, mark: "unfinished",
		advice: tips("If the engine stopped by itself, look in the system log for a process killed for memory."),
		manual: manual{
			sentence: "A request never ends: the server was killed, or the log cut. A note.",
			example:  "1 request did not finish in this log.",
		},
	})
}

func cancelled(s *source) []doc.Finding {
	// A server logs a cancel for a request that it refused, too.
	refused := s.requestsWith(record.TopicContextOverflow)
	rows := oncePerRequest(except(s.Topic(record.TopicCancelled), refused))
	if s.Cancelled.Len() >= rows.Len() {
		rows = s.Cancelled
	}
	if rows.Len() == 0 {
		return nil
	}
	f := s.reportAll(doc.IDCancelled, doc.Note, rows)
	f.CostS = stats.Sum(lifetimes(s.Cancelled))
	f.title("%s cancelled by the client", human.Were(rows.Len(), "request"))
	f.say("The client left before the reply was complete.")
	if f.CostS >= 1 {
		f.say("The server had worked for %s by then.", human.Seconds(f.CostS))
	}
	return f.done()
}

func unfinished(s *source) []doc.Finding {
	if s.Unfinished.Len() == 0 {
		return nil
	}
	r := s.Unfinished.At(0)
	f := s.reportAll(doc.IDUnfinished, doc.Note, s.Unfinished)
	f.title("%s did not finish in this log", human.Plural(s.Unfinished.Len(), "request"))
	f.say("The log shows no end for %s.", nameOf(r))
	if line, ok := s.failedAfter(r.Line()); ok {
		f.say("The engine failed at line %s.", strconv.Itoa(line))
		f.advise(advice.Say("Mend the engine's failure first."))
	} else {
		f.say("It was interrupted, or the log was cut there.")
	}
	return f.done()
}
