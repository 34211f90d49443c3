package findings

import (
	"fmt"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A pass is the time of one decoded token. No prompt takes under leastPasses, and none
// that takes under fewPasses is read at over mostInAPass tokens a pass.
const leastPasses, fewPasses, mostInAPass = 0.25, 3, 500

func init() {
	register(rule{
		id: doc.IDCachedPrefill, section: measurementRules, check: cachedPrefill,
		advice: tips("Usually the prompt was cached, and counted as if it had been computed; or a client took too much latency off its time. " +
			"To measure prefill, use long prompts that each begin with new text."),
		manual: manual{
			sentence: "A prompt was read impossibly fast, probably from a cache.",
			example:  "A prefill speed of 20,000 tok/s cannot be real.",
			thresholds: []string{
				fmt.Sprintf("%v tokens or more took under %v of one decoded token's time, or under %v tokens' time at %v times the decode speed.",
					dataset.FewestTokens, leastPasses, fewPasses, mostInAPass),
			},
			blindSpots: "A cached prompt of a few hundred tokens goes unseen.",
		},
	})
}

// cachedPrefill finds prompts that were read faster than a model can. Some tools count a cached prompt as computed.
func cachedPrefill(s *source) []doc.Finding {
	for _, rows := range []record.Rows{s.Completed, s.Summaries} {
		tooFast := impossiblePrefills(rows)
		if tooFast.Len() == 0 {
			continue
		}
		r, tps := largest(tooFast, record.PrefillTPS)
		tokens := r.Or(record.PromptTokens, 0)
		f := s.report(doc.IDCachedPrefill, doc.Warning, r)
		f.Values[doc.ValueCount] = float64(tooFast.Len())
		f.title("A prefill speed of %s tok/s cannot be real", human.Number(tps))
		f.say("That is %s in %s, while decoding one token took %s.", human.Plural(tokens, "token"), human.Seconds(tokens/tps), human.Seconds(1/r.Or(record.DecodeTPS, 0)))
		if tooFast.Len() > 1 {
			f.say("In all, %s are too high.", human.Plural(tooFast.Len(), "prefill speed"))
		}
		if rows.Len() > tooFast.Len() {
			f.say("The other prefill speeds may be flattered too.")
		}
		return f.done()
	}
	return nil
}

// impossiblePrefills returns the records whose prompt took much less than the one pass of the model
// that a decoded token takes, or took about one pass for more tokens than any hardware reads in it.
func impossiblePrefills(rows record.Rows) record.Rows {
	// Only a prefill this much faster than decode can be either, so most logs need no closer look.
	const leastRatio = dataset.FewestTokens / leastPasses
	prefill, decode := dataset.VectorOf(rows, record.PrefillTPS), dataset.VectorOf(rows, record.DecodeTPS)
	var found []int32
	for i, tps := range prefill[:min(len(prefill), len(decode))] {
		ratio := tps / decode[i]
		if !(ratio > leastRatio) {
			continue
		}
		r := rows.At(i)
		tokens := r.Or(record.PromptTokens, 0)
		passes := tokens / ratio
		isImpossible := passes < leastPasses || passes < fewPasses && ratio > mostInAPass
		if isImpossible && tokens >= dataset.FewestTokens && !r.Has(record.CachedTokens) && dataset.Alone(r) {
			found = append(found, int32(i))
		}
	}
	return rows.Pick(found)
}
