package findings

import (
	"slices"
	"strconv"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

func mixedSettings(s *source) []doc.Finding {
	if len(s.setups) < 2 {
		return nil
	}
	if s.design.Traffic {
		return s.mixedSetups(s.completed)
	}
	for _, sr := range s.series {
		if f := s.mixedSetups(sr.runs); f != nil {
			return f
		}
	}
	return nil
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

// mixedSetups reports that runs which are summed up together span starts with different settings.
func (s *source) mixedSetups(pooled record.Rows) []doc.Finding {
	var used []*record.Setup
	for _, runs := range bySetup(pooled.Having(record.DecodeTPS)) {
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
	f.say("They come from %s, which differ in %s. A figure over all of them mixes these.",
		human.Plural(len(used), "start"), human.List(differ))
	return f.done()
}
