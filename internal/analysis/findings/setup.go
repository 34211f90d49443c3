package findings

import (
	"fmt"
	"slices"
	"strings"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

func init() {
	register(rule{
		id: doc.IDTooManyThreads, section: setupRules, check: tooManyThreads, label: "Slow",
		advice: tips("Use no more threads than there are physical cores.", advice.Say("Lower {}.", advice.Lower(advice.Threads))),
		manual: manual{
			sentence: "The engine has more threads than cores.",
			example:  "6,912 threads share 12 cores.",
		},
	}, rule{
		id: doc.IDCPUAttention, section: setupRules, check: cpuAttention, label: "Slow",
		advice: tips("Usually the GPU build has no attention kernel for these KV cache types. Use f16, or q8_0 for both keys and values.",
			advice.Say("Set {}.", advice.Set(advice.KVCacheType), advice.Set(advice.ValueCacheType)),
			advice.Say("Or list your pair of types in {} when you build for CUDA.", advice.Set(advice.FlashAttentionKernels))),
		manual: manual{
			sentence: "The GPU seems to lack a kernel for a quantised KV cache.",
			example:  "Part of every layer seems to run on the CPU.",
			thresholds: []string{
				fmt.Sprintf("The graph splits in every layer, though at most %v of the weights are in system memory.", human.WholePercent(embeddingShare)),
			},
		},
	})
}

func (s *source) setupsWhere(holds func(*record.Setup) bool) []*record.Setup {
	return slices.DeleteFunc(slices.Clone(s.Setups), func(u *record.Setup) bool { return !holds(u) })
}

// reportSetups starts one finding for several setups, at a line of the first.
func (s *source) reportSetups(id doc.FindingID, severity doc.Severity, setups []*record.Setup, line int) *report {
	f := s.reportSetup(id, severity, setups[0], line)
	f.Values[doc.ValueCount] = float64(len(setups))
	return f
}

func tooManyThreads(s *source) []doc.Finding {
	crowded := s.setupsWhere(func(u *record.Setup) bool { return u.Cores > 0 && u.Threads > u.Cores })
	if len(crowded) == 0 {
		return nil
	}
	u := crowded[0]
	threads, _ := u.Option("threads")
	f := s.reportSetups(doc.IDTooManyThreads, doc.Warning, crowded, threads.Line)
	f.title("%s threads share %s", human.Count(u.Threads), human.Plural(u.Cores, "core"))
	f.say("The threads wait for each other at every step, so those without a core hold up the rest.")
	return f.done()
}

func cpuAttention(s *source) []doc.Finding {
	split := s.setupsWhere(func(u *record.Setup) bool {
		quantised := strings.Contains(u.KeyType+u.ValueType, "q")
		return quantised && u.FlashAttention != "off" && allLayersOnGPU(u) && u.GraphSplits >= u.Layers && hostShare(u) <= embeddingShare
	})
	if len(split) == 0 {
		return nil
	}
	u := split[0]
	f := s.reportSetups(doc.IDCPUAttention, doc.Warning, split, u.OffloadLine)
	for _, cache := range u.KVCaches {
		f.cite(cache.Line)
	}
	f.title("Part of every layer seems to run on the CPU")
	f.say("All %d layers are on the GPU, yet the graph is split %s. The KV cache has %s keys and %s values.",
		u.Layers, times(u.GraphSplits), u.KeyType, u.ValueType)
	return f.done()
}
