package findings

import (
	"math"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/record"
)

// freeMemory names what makes a model take less device memory. vLLM and SGLang take a fixed share, whatever these say.
var freeMemory = []advice.Tip{
	advice.Say("To free memory, lower {}.", advice.Lower(advice.Context), advice.Lower(advice.MicroBatch)).
		For(record.EngineLlamaCpp, record.EngineOllama, record.EngineKobold, record.EngineTabby),
	advice.Say("{} halves the KV cache.", advice.Enable(advice.KVCacheType)).For(record.EngineOllama, record.EngineMLX),
	advice.Say("{} shrinks the KV cache.", advice.Enable(advice.KVCacheType)).For(record.EngineLlamaCpp),
}

// tips joins a sentence that holds for any engine with further tips.
func tips(general string, more ...advice.Tip) []advice.Tip {
	return append([]advice.Tip{advice.Say(general)}, more...)
}

// contextStep is the multiple to which an advised context is rounded up.
const contextStep = 4096

// largerContext advises a context that holds so many tokens, or for 0 just a larger one, unless the model has no more.
func largerContext(target advice.Target, tokens float64) []advice.Tip {
	u := target.Setup
	if u == nil {
		u = &record.Setup{}
	}
	trained := float64(u.TrainedContext)
	if trained > 0 && (u.Context >= u.TrainedContext || tokens > trained) {
		return tips("A larger context will not help, since the model was not trained for one.")
	}
	size := math.Ceil(tokens/contextStep) * contextStep
	if trained > 0 {
		size = min(size, trained)
	} else if target.Engine != record.EngineOllama {
		size = 0 // it may be more than the model allows
	}
	if target.Engine == record.EngineLlamaCpp && u.Slots > 1 && u.KVTokens == 0 {
		return []advice.Tip{
			advice.Say("Each slot gets only its share of the context, so raise {}.", advice.Raise(advice.Context)),
			advice.Say("{} lets them share all of it.", advice.Enable(advice.UnifiedKV)),
		}
	}
	return []advice.Tip{
		advice.Say("If the memory allows, raise the context with {}.", advice.Raise(advice.Context).ToNumber(size)),
		advice.Say("For all requests, set {}.", advice.Raise(advice.ServerContext).ToNumber(size)),
	}
}
