package findings

import (
	"fmt"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	fewestDrafted = 10
	// Drafts are useless under uselessRate and uselessLength tokens a step, judged on enoughDrafted tokens or enoughRates printed rates.
	uselessRate, uselessLength = 0.1, 1.3
	enoughDrafted, enoughRates = 100, 5
)

func init() {
	register(rule{
		id: doc.IDDraft, section: speedRules, check: draft, normal: true,
		advice: tips("Compare with a run without drafts to see the gain. Shorter drafts suit a low rate, longer ones a high rate.",
			advice.Say("Their length is {}.", advice.Set(advice.DraftLength))),
		manual: manual{
			sentence: fmt.Sprintf("How speculative decoding went, from %v drafted tokens.", fewestDrafted),
			example:  "43.3% of drafted tokens were accepted.",
			values:   []doc.ValueName{doc.ValueRate, doc.ValueTokensPerStep, doc.ValueStepS},
		},
	}, rule{
		id: doc.IDDraftUseless, section: speedRules, label: "Slow",
		advice: tips("Rejected drafts cost time, so try without them. Usually the draft model does not fit this model or this kind of text."),
		manual: manual{
			sentence: "The draft model hardly helps.",
			example:  "Speculative decoding gains next to nothing.",
			thresholds: []string{
				fmt.Sprintf("Under %v of %v or more tokens were accepted, and a step gives under %v tokens.",
					human.WholePercent(uselessRate), enoughDrafted, uselessLength),
			},
			values: []doc.ValueName{doc.ValueRate, doc.ValueTokensPerStep, doc.ValueStepS},
		},
	})
}

func draft(s *source) []doc.Finding {
	// Requests, windows and summaries may cover the same tokens, so one kind speaks for the source.
	for _, kind := range []record.Rows{s.Completed, s.Intervals, s.Summaries} {
		if rows := kind.Having(record.DraftRate); rows.Len() > 0 {
			return s.reportDraft(rows)
		}
	}
	return nil
}

func (s *source) reportDraft(rows record.Rows) []doc.Finding {
	counted, drafted, accepted := dataset.Drafts(rows)
	rate, enough := rows.Sum(record.DraftRate)/float64(rows.Len()), rows.Len() >= enoughRates
	if drafted > 0 {
		rate, enough = accepted/drafted, drafted >= enoughDrafted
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
		f = s.report(doc.IDDraftUseless, doc.Warning, rows.At(0))
		f.title("Speculative decoding gains next to nothing: %s of drafted tokens were accepted", human.Percent(rate))
	} else {
		f = s.report(doc.IDDraft, doc.Note, rows.At(0))
		f.title("%s of drafted tokens were accepted", human.Percent(rate))
	}
	f.endAt(last(rows))
	f.Values[doc.ValueRate] = rate
	if drafted > 0 {
		f.say("That is %s of %s.", human.Count(accepted), human.Count(drafted))
	} else {
		f.say("That is the mean of %s.", human.Plural(rows.Len(), "printed rate"))
	}
	switch {
	case stepS > 0:
		f.Values[doc.ValueTokensPerStep] = perStep
		f.Values[doc.ValueStepS] = stepS
		f.say("On average a step gave %s tokens and took %s.", human.Number(perStep), human.Seconds(stepS))
	case perStep > 0:
		f.Values[doc.ValueTokensPerStep] = perStep
		f.say("A step gave %s tokens.", human.Number(perStep))
	}
	return f.done()
}

// draftSteps returns the tokens and seconds of an average step of some requests, or zeros.
func draftSteps(rows record.Rows) (tokens, seconds float64) {
	var steps float64
	for r := range rows.All() {
		if n, t := dataset.DecodeSteps(r), r.Or(record.DecodeS, 0); n > 0 && t > 0 && r.Kind() == record.Request {
			steps += n
			tokens += r.Or(record.OutputTokens, 0)
			seconds += t
		}
	}
	if steps == 0 {
		return 0, 0
	}
	return tokens / steps, seconds / steps
}
