package findings

import (
	"fmt"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const longReplyS = 300

func init() {
	register(rule{
		id: doc.IDLongReply, section: speedRules, check: longReply,
		advice: []advice.Tip{
			advice.Say("If that was not meant, set {} and check the stop tokens.", advice.Set(advice.MaxTokens)),
			advice.Say("A base model, or one with a wrong chat template, may never stop."),
		},
		manual: manual{
			sentence: fmt.Sprintf("For %v s a server only decoded one request. A note.", longReplyS),
			example:  "One reply went on for 10 min.",
			values:   []doc.ValueName{doc.ValueTokens},
		},
	})
}

func longReply(s *source) []doc.Finding {
	var longest record.Rows
	var seconds float64
	for _, g := range s.Intervals.Having(record.KVUsage).Having(record.TimeS).GroupBy(record.Series.Name()) {
		for start, end := 0, 1; end <= g.Rows.Len(); end++ {
			if end < g.Rows.Len() && s.continuesReply(g.Rows.At(end-1), g.Rows.At(end)) {
				continue
			}
			if run := g.Rows.Slice(start, end); s.span(run) > seconds {
				longest, seconds = run, s.span(run)
			}
			start = end
		}
	}
	if seconds < longReplyS {
		return nil
	}
	tokens := stats.Median(longest.Nums(record.OutputThroughput)) * seconds
	f := s.report(doc.IDLongReply, doc.Note, longest.At(0))
	f.endAt(last(longest))
	f.Values[doc.ValueTokens] = tokens
	f.title("One reply went on for %s", human.Seconds(seconds))
	f.say("No prompt arrived in that time, and the one running request made about %s tokens.", roughly(tokens))
	return f.done()
}

func (s *source) continuesReply(before, r record.Row) bool {
	const longestWindowS = 60
	if r.Or(record.Running, 0) != 1 || before.Or(record.Running, 0) != 1 {
		return false
	}
	gap := s.time(r) - s.time(before)
	onlyDecodes := r.Or(record.OutputThroughput, 0) > 0 && r.Or(record.InputThroughput, 0) == 0
	return gap >= 0 && gap <= longestWindowS && onlyDecodes && r.Or(record.KVUsage, 0) >= before.Or(record.KVUsage, 0)
}
