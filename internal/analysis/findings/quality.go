package findings

import (
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

func init() {
	register(rule{
		id: doc.IDNotMeasured, section: measurementRules, check: notMeasured,
		advice: tips("To measure decode, generate a hundred tokens or more; to measure prefill, use a new prompt each time."),
		manual: manual{
			sentence: "A rate covers one token (`decode_count`), or no time.",
			example:  "9 printed rates were set aside as meaningless.",
			values:   []doc.ValueName{doc.ValueCount, doc.ValueDecodeCount},
		},
	}, rule{
		id: doc.IDExcluded, section: measurementRules, check: excluded,
		advice: tips("Filter on `role=warmup` or `role=discarded` to see them."),
		manual: manual{
			sentence: "Some runs are marked as warm-up or discarded.",
			example:  "Left out: 57 warm-up runs.",
			values:   []doc.ValueName{doc.ValueWarmup, doc.ValueDiscarded},
		},
	})
}

func notMeasured(s *source) []doc.Finding {
	rows := s.Completed.Having(record.SetAside)
	if rows.Len() == 0 {
		rows = s.Summaries.Having(record.SetAside)
	}
	n := rows.Sum(record.SetAside)
	if n == 0 {
		return nil
	}
	f := s.reportAll(doc.IDNotMeasured, doc.Note, rows)
	f.Values[doc.ValueCount] = n
	f.title("%s set aside as meaningless", human.Were(int(n), "printed rate"))
	oneToken := rows.Where(func(r record.Row) bool { return r.Or(record.OutputTokens, 2) < 2 }).Len()
	if oneToken > 0 {
		f.Values[doc.ValueDecodeCount] = float64(oneToken)
		f.say("%s generated at most one token. That comes out of prefill, so no decoding was timed.", human.Plural(oneToken, "run"))
	}
	if oneToken < rows.Len() {
		f.say("%s printed a rate for a phase that did no work, as when a prompt is cached or nothing is generated.", human.Plural(rows.Len()-oneToken, "run"))
	}
	f.say("No figure or chart uses those rates.")
	return f.done()
}

func excluded(s *source) []doc.Finding {
	var parts []string
	first := s.Discarded
	if s.Warmups.Len() > 0 {
		parts = append(parts, human.Plural(s.Warmups.Len(), "warm-up run"))
		first = s.Warmups
	}
	if s.Discarded.Len() > 0 {
		parts = append(parts, human.Plural(s.Discarded.Len(), "discarded run"))
	}
	if len(parts) == 0 {
		return nil
	}
	f := s.report(doc.IDExcluded, doc.Note, first.At(0))
	f.Values[doc.ValueWarmup] = float64(s.Warmups.Len())
	f.Values[doc.ValueDiscarded] = float64(s.Discarded.Len())
	f.title("Left out: %s", human.List(parts))
	f.say("They are marked as such. The figures use the other %s.", human.Plural(s.Completed.Len(), "run"))
	return f.done()
}
