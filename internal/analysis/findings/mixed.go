package findings

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

func init() {
	register(rule{
		id: doc.IDMixedSettings, section: measurementRules, check: mixedSettings,
		advice: tips("Compare them, or filter to one, before quoting a figure."),
		manual: manual{
			sentence: "One figure mixes starts of the engine that differ.",
			example:  "The requests ran under different setups.",
		},
	})
}

func mixedSettings(s *source) []doc.Finding {
	if len(s.Setups) < 2 {
		return nil
	}
	if s.isTraffic() {
		return s.mixedSetups(s.Completed)
	}
	for _, sr := range s.series {
		if f := s.mixedSetups(sr.runs); f != nil {
			return f
		}
	}
	return nil
}

func (s *source) mixedSetups(pooled record.Rows) []doc.Finding {
	used := dataset.SetupsOf(pooled.Having(record.DecodeTPS))
	var differ []string
	firstOther := len(used)
	for _, aspect := range dataset.Aspects {
		i := slices.IndexFunc(used, func(u *record.Setup) bool {
			a, b := aspect.Text(used[0]), aspect.Text(u)
			return a != b && a != "" && b != ""
		})
		if i >= 0 && !aspect.Follows {
			differ = append(differ, human.InSentence(aspect.Title))
			firstOther = min(firstOther, i)
		}
	}
	if len(differ) == 0 {
		return nil
	}
	f := s.reportSetup(doc.IDMixedSettings, doc.Note, used[firstOther], 0)
	f.title("The requests ran under different setups")
	f.say("They come from %s, which differ in %s. A figure over all of them mixes these.", human.Plural(len(used), "start"), human.List(differ))
	return f.done()
}
