package findings

import (
	"math"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// cachedPrefill finds prompts that were read faster than a model can. Some tools count a cached prompt as computed.
func cachedPrefill(s *source) []doc.Finding {
	for _, rows := range []record.Rows{s.completed, s.summaries} {
		tooFast := impossiblePrefills(rows)
		if tooFast.Len() == 0 {
			continue
		}
		r, tps := largest(tooFast, record.PrefillTPS)
		tokens := r.Or(record.PromptTokens, 0)
		f := s.report("cached-prefill", doc.Warning, r)
		f.Values["count"] = float64(tooFast.Len())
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
	const leastPasses, fewPasses, mostInAPass = 0.25, 3, 500
	// Only a prefill this much faster than decode can be either, so most logs need no closer look.
	const leastRatio = fewestTokens / leastPasses
	prefill, decode := dataset.VectorOf(rows, record.PrefillTPS), dataset.VectorOf(rows, record.DecodeTPS)
	var found []int32
	for i, tps := range prefill {
		ratio := tps / decode.Or(i, math.Inf(1))
		if !(ratio > leastRatio) {
			continue
		}
		r := rows.At(i)
		tokens := r.Or(record.PromptTokens, 0)
		if passes := tokens / ratio; tokens >= fewestTokens && (passes < leastPasses || passes < fewPasses && ratio > mostInAPass) &&
			!r.Has(record.CachedTokens) && alone(r) {
			found = append(found, int32(i))
		}
	}
	return rows.Pick(found)
}
