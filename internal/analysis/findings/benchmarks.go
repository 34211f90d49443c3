package findings

import (
	"fmt"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/analysis/decision/builds"
	"tokscope/internal/analysis/decision/rank"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
)

func init() {
	register(rule{
		id: doc.IDRegression, section: speedRules, check: buildChanges, label: "Regression",
		advice: []advice.Tip{advice.Say("Run both builds again to confirm it, then bisect the commits between them.")},
		manual: manual{
			sentence: "A benchmark gets slower between two [builds](compare.md#which-build-made-it-slower).",
			example:  "Build b6898 lowered decode speed by 12%.",
			thresholds: []string{
				fmt.Sprintf("It falls %v, and beyond the noise. A note if a later build undid it, or another setting changed too.",
					human.WholePercent(builds.SmallestStep)),
			},
			values:     []doc.ValueName{doc.ValueRatio},
			blindSpots: "Builds with only a hash have no order.",
		},
	}, rule{
		id: doc.IDImprovement, section: speedRules,
		manual: manual{
			sentence: "The reverse of `regression`.",
			example:  "Build b6856 raised prefill speed by 8%.",
			values:   []doc.ValueName{doc.ValueRatio},
		},
	}, rule{
		id: doc.IDCliff, section: speedRules, check: cliffs,
		advice: []advice.Tip{advice.Say("The usual cause is memory that spills out of the GPU, or more threads than cores. Keep a step away from it.")},
		manual: manual{
			sentence: "One setting of a sweep is far slower than its neighbours.",
			example:  "Speed falls off a cliff at n_cpu_moe 8.",
			thresholds: []string{
				fmt.Sprintf("It has under %v of their speed, in two options at once or in one that had held up.", human.WholePercent(rank.CliffRatio)),
			},
			values: []doc.ValueName{doc.ValueRatio},
		},
	})
}

// isFirst reports whether s is the first system. A benchmark may span files, so its rules run once, on them all.
func (s *source) isFirst() bool { return s.System == s.dataset.Systems()[0] }

func buildChanges(s *source) []doc.Finding {
	if !s.isFirst() {
		return nil
	}
	var found []doc.Finding
	for _, c := range builds.Of(s.dataset).Changes {
		id, severity := doc.IDImprovement, doc.Note
		if c.Ratio < 1 {
			id = doc.IDRegression
		}
		if c.Ratio < 1 && c.Lasts && len(c.AlsoDiffer) == 0 {
			severity = doc.Problem
		}
		f := newReport(id, severity, c.At, advice.Target{})
		f.Title, f.Detail = c.Title(), c.Detail()
		f.Values[doc.ValueRatio] = c.Ratio
		if c.BeforeAt.Source == c.At.Source {
			f.cite(c.BeforeAt.Line)
		}
		if !c.Lasts {
			f.advise()
		}
		found = append(found, f.Finding)
	}
	return found
}

func cliffs(s *source) []doc.Finding {
	if !s.isFirst() {
		return nil
	}
	ranking, leads := rank.Leading(s.dataset)
	if !leads {
		return nil
	}
	var found []doc.Finding
	for _, c := range ranking.Cliffs() {
		f := newReport(doc.IDCliff, doc.Warning, c.At, advice.Target{})
		f.Title, f.Detail, f.Caveat = c.Title, c.Detail, true
		f.Values[doc.ValueRatio] = c.Ratio
		found = append(found, f.Finding)
	}
	return found
}
