package answer

import (
	"fmt"
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/findings"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// Two speeds in one paste are likely what its author asks about if they differ contrastRatio times, and that cost contrastLostS.
	contrastRatio, contrastLostS = 2, 1
	// likeWorkRatio is the most by which the prompts and the depths of like work differ.
	likeWorkRatio = 1.25
)

// unevenRequests names two requests that did like work at very different speeds, where they are too few for the rules.
func unevenRequests(requests record.Rows) string {
	if requests.Len() >= findings.FewestSpeeds {
		return ""
	}
	for _, phase := range []struct {
		speed, tokens record.Field
		fewest        float64
	}{{record.DecodeTPS, record.OutputTokens, dataset.FewestTokens}, {record.PrefillTPS, record.PromptTokens, dataset.ShortestPrompt}} {
		timed := slices.Collect(requests.Where(func(r record.Row) bool {
			return r.Or(phase.speed, 0) > 0 && r.Or(phase.tokens, 0) >= phase.fewest && dataset.Alone(r) && !r.Has(record.DraftRate)
		}).All())
		for i, a := range timed {
			for _, b := range timed[i+1:] {
				x, y := a.Or(phase.speed, 0), b.Or(phase.speed, 0)
				lostS := a.Or(phase.tokens, 0) * math.Abs(1/x-1/y)
				if max(x/y, y/x) >= contrastRatio && lostS >= contrastLostS && isLikeWork(a, b) {
					return fmt.Sprintf("With prompts of like length, the %s was %s tok/s at line %d and %s at line %d.",
						dataset.Term(phase.speed.Name()), human.Number(x), a.Line(), human.Number(y), b.Line())
				}
			}
		}
	}
	return ""
}

func isLikeWork(a, b record.Row) bool {
	differs := func(f record.Field) bool {
		x, y := a.Or(f, 1), b.Or(f, 1)
		return max(x, y) > likeWorkRatio*min(x, y)
	}
	return a.Has(record.PromptTokens) && a.Text(record.Model) == b.Text(record.Model) && !differs(record.PromptTokens) && !differs(record.ContextTokens)
}

// otherWork names work in the log that decoded at a very different speed from the group that the answer describes.
func otherWork(described *dataset.Group, all []*dataset.Group) string {
	speed := func(g *dataset.Group) float64 {
		return dataset.EstimateOf(dataset.DecodeRuns(g.Runs), record.DecodeTPS.Name()).Median
	}
	if len(all) < 2 || !described.Runs.Any(record.DecodeTPS) {
		return ""
	}
	if least, most := dataset.Vector(described.Runs.Nums(record.DecodeTPS)).Range(); most >= contrastRatio*least {
		return "" // its own speeds differ as much
	}
	own := speed(described)
	for _, g := range all {
		if !g.Runs.Any(record.DecodeTPS) {
			continue
		}
		if other := speed(g); max(own/other, other/own) >= contrastRatio {
			return fmt.Sprintf("Other runs, from line %d on, decoded at a median of %s tok/s.", g.Runs.At(0).Line(), human.Number(other))
		}
	}
	return ""
}
