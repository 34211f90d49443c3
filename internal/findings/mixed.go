package findings

import (
	"math"
	"slices"
	"strconv"

	"tokscope/internal/analysis"
	"tokscope/internal/doc"
	"tokscope/internal/human"
	"tokscope/internal/record"
	"tokscope/internal/stats"
)

func mixedSettings(s *source) []doc.Finding {
	if s.design.Traffic {
		return s.mixedSetups()
	}
	return s.strayCondition()
}

// setupFacts are the facts of a start that change its speed. Zero stands for unknown.
var setupFacts = []struct {
	name string
	of   func(*record.Setup) string
}{
	{"model", func(u *record.Setup) string { return u.Model }},
	{"quantisation", func(u *record.Setup) string { return u.Quant }},
	{"build", func(u *record.Setup) string { return u.Build }},
	{"layers on the GPU", func(u *record.Setup) string { return strconv.Itoa(u.GPULayers) }},
	{"context", func(u *record.Setup) string { return strconv.Itoa(u.Context) }},
	{"threads", func(u *record.Setup) string { return strconv.Itoa(u.Threads) }},
	{"KV cache type", func(u *record.Setup) string { return u.KeyType + u.ValueType }},
	{"flash attention", func(u *record.Setup) string { return u.FlashAttention }},
	{"draft model", func(u *record.Setup) string { return u.DraftModel }},
}

// mixedSetups warns that a server's overall figures span starts with different settings.
func (s *source) mixedSetups() []doc.Finding {
	if len(s.setups) < 2 {
		return nil
	}
	var used []*record.Setup
	for _, runs := range bySetup(s.completed.Having(record.DecodeTPS)) {
		if u := runs.At(0).Setup(); u != nil {
			used = append(used, u)
		}
	}
	var differ []string
	other := len(used)
	for _, fact := range setupFacts {
		unknown := fact.of(&record.Setup{})
		i := slices.IndexFunc(used, func(u *record.Setup) bool {
			a, b := fact.of(used[0]), fact.of(u)
			return a != b && a != unknown && b != unknown
		})
		if i >= 0 {
			differ, other = append(differ, fact.name), min(other, i)
		}
	}
	if len(differ) == 0 {
		return nil
	}
	f := s.reportLine("mixed-settings", doc.Note, used[other].Line, used[other].Engine)
	f.title("The requests ran under different setups")
	f.say("The log has %s that served requests, and they differ in %s. A figure over the whole log mixes them.",
		human.Plural(len(used), "start"), human.List(differ))
	return f.done()
}

// strayCondition finds a word that is the same for most runs, such as the power source,
// where the few runs with another value have another speed than their repeats.
func (s *source) strayCondition() []doc.Finding {
	const looked, mostValues = 400, 3
	sample := analysis.Sample(s.completed, looked)
	for _, name := range s.table.Names() {
		name = record.NameOf(name)
		if _, isSetting := s.design.Setting(name); isSetting || sample.Len() == 0 || record.Col(name).Of(sample.At(0)).Type() != record.Text {
			continue
		}
		groups := sample.GroupBy(name)
		usual := slices.MaxFunc(groups, func(a, b record.Group) int { return a.Rows.Len() - b.Rows.Len() })
		if len(groups) < 2 || len(groups) > mostValues || 4*usual.Rows.Len() < 3*sample.Len() {
			continue
		}
		if f := s.reportStrays(name, usual.Key[0]); f != nil {
			return f
		}
	}
	return nil
}

func (s *source) reportStrays(name string, usual record.Value) []doc.Finding {
	col := record.Col(name)
	var first record.Row
	var ratios []float64
	for _, sr := range s.series {
		var normal, stray []float64
		for i, tps := range sr.decode.tps {
			switch r := sr.decode.runs.At(i); {
			case col.Of(r) == usual:
				normal = append(normal, tps)
			case col.Of(r).Present() && sr.repeats:
				if stray = append(stray, tps); len(ratios) == 0 && len(stray) == 1 {
					first = r
				}
			}
		}
		if median := stats.Median(normal); len(normal) > 1 {
			for _, tps := range stray {
				ratios = append(ratios, tps/median)
			}
		}
	}
	const leastChange = 0.1
	ratio := stats.Median(ratios)
	if len(ratios) < 2 || math.Abs(ratio-1) < leastChange {
		return nil
	}
	f := s.report("mixed-settings", doc.Warning, first)
	f.Values["count"] = float64(len(ratios))
	f.title("Repeats of one setting differ in %s", analysis.Term(name))
	f.say("Most runs have %s, but %s have another value, such as %s. Those decoded at %s the speed of their repeats.",
		usual, human.Count(len(ratios)), col.Of(first), human.Ratio(ratio))
	return f.done()
}
