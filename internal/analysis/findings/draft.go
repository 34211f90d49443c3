package findings

import (
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

func draft(s *source) []doc.Finding {
	// Requests, windows and summaries may cover the same tokens, so one kind speaks for the source.
	for _, kind := range []record.Rows{s.completed, s.intervals, s.summaries} {
		if rows := kind.Having(record.DraftRate); rows.Len() > 0 {
			return s.reportDraft(rows)
		}
	}
	return nil
}

func (s *source) reportDraft(rows record.Rows) []doc.Finding {
	counted := rows.Having(record.DraftTokens).Having(record.DraftAccepted)
	drafted, accepted := counted.Sum(record.DraftTokens), counted.Sum(record.DraftAccepted)
	rate, enough := rows.Sum(record.DraftRate)/float64(rows.Len()), rows.Len() >= 5
	const uselessRate, uselessLength, fewestDrafted, enoughTokens = 0.1, 1.3, 10, 100
	if drafted > 0 {
		rate, enough = accepted/drafted, drafted >= enoughTokens
	}
	if drafted > 0 && drafted < fewestDrafted {
		return nil
	}
	perStep, stepS := draftSteps(counted)
	if lengths := rows.Nums(record.DraftLength); perStep == 0 && len(lengths) > 0 {
		perStep = stats.Median(lengths)
	}

	var f *report
	// Long drafts can pay at a low rate, so the gain for each step must be small too.
	if enough && rate < uselessRate && perStep < uselessLength {
		f = s.report("draft-useless", doc.Warning, rows.At(0))
		f.title("Speculative decoding gains next to nothing: %s of drafted tokens were accepted", human.Percent(rate))
	} else {
		f = s.report("draft", doc.Note, rows.At(0))
		f.title("%s of drafted tokens were accepted", human.Percent(rate))
	}
	f.Values["rate"] = rate
	if drafted > 0 {
		f.say("That is %s of %s.", human.Count(accepted), human.Count(drafted))
	} else {
		f.say("That is the mean of %s.", human.Plural(rows.Len(), "printed rate"))
	}
	switch {
	case stepS > 0:
		f.Values["tokens_per_step"], f.Values["step_s"] = perStep, stepS
		f.say("On average a step gave %s tokens and took %s.", human.Number(perStep), human.Seconds(stepS))
	case perStep > 0:
		f.Values["tokens_per_step"] = perStep
		f.say("A step gave %s tokens.", human.Number(perStep))
	}
	return f.done()
}

// stepsOf counts a request's decode steps: each gives one token of its own, and the accepted ones.
func stepsOf(r record.Row) float64 {
	return r.Or(record.OutputTokens, 0) - r.Or(record.DraftAccepted, 0)
}

// draftSteps returns the tokens and seconds of an average step of some requests, or zeros.
func draftSteps(rows record.Rows) (tokens, seconds float64) {
	var steps float64
	for r := range rows.All() {
		if n, t := stepsOf(r), r.Or(record.DecodeS, 0); n > 0 && t > 0 && r.Kind() == record.Request {
			steps, tokens, seconds = steps+n, tokens+r.Or(record.OutputTokens, 0), seconds+t
		}
	}
	if steps == 0 {
		return 0, 0
	}
	return tokens / steps, seconds / steps
}
