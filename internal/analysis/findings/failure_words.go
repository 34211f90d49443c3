package findings

import (
	"cmp"
	"strings"

	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

func (r *report) sayFigures(root record.Fault) {
	needed, limit := amount(root.Needed), amount(root.Limit)
	switch {
	case needed == "":
	case limit == "" && root.Cause == record.OutOfMemory:
		r.say("It asked for %s.", needed)
	case limit == "":
		r.say("It needs %s.", needed)
	case root.Cause == record.OutOfMemory:
		r.say("It asked for %s, and %s was available.", needed, limit)
	case root.Cause == record.KVTooSmall:
		r.say("One such request needs %s, and the cache has room for %s.", needed, limit)
	default:
		r.say("It asks for %s, and the limit is %s.", needed, limit)
	}
	if root.Offered.Value > 0 && root.Offered != root.Limit {
		r.say("By the engine's estimate, %s would fit.", amount(root.Offered))
	}
}

func amount(q record.Quantity) string {
	switch {
	case q.Value <= 0:
		return ""
	case q.Unit == record.Bytes:
		return binarySize(q.Value)
	}
	return human.Plural(q.Value, "token")
}

// binarySize writes a size in the units that engines print, so that it can be found in the message.
func binarySize(bytes float64) string {
	switch {
	case bytes >= scan.GiB:
		return human.Number(bytes/scan.GiB) + " GiB"
	case bytes >= scan.MiB:
		return human.Number(bytes/scan.MiB) + " MiB"
	}
	return human.Plural(bytes, "byte")
}

// memoryUses say what an allocation was for. The first that applies counts.
var memoryUses = []struct {
	clue record.Clues
	text string
}{
	{record.InSamplerWarmUp, "while it warmed up the sampler"},
	{record.InGraphCapture, "while it captured CUDA graphs"},
	{record.InKVCache, "for the KV cache"},
	{record.InWeights, "for the model's weights"},
	{record.InComputeBuffer, "for a compute buffer"},
}

// sayClues tells what the lines around the error add to it.
func (r *report) sayClues(root record.Fault, clues record.Clues) {
	switch root.Cause {
	case record.OutOfMemory:
		for _, use := range memoryUses {
			if clues.Has(use.clue) {
				r.say("The allocation failed %s.", use.text)
				break
			}
		}
		if u := r.target.Setup; stoppedFit(u) {
			r.say("An option that was set by hand stopped the automatic fit to free memory.")
			r.cite(u.Fit.Line)
		}
		if u := r.target.Setup; hasPipelineCopies(u, clues) {
			r.say("Pipeline parallelism keeps %s copies of that buffer.", human.Count(u.PipelineCopies))
			r.cite(u.CopiesLine)
		}
	case record.Crash:
		if clues.Has(record.InFlashAttention) {
			r.say("It happened in a flash-attention kernel.")
		}
		if root.Place != "" {
			r.say("It was raised in %s.", root.Place)
		}
	default:
	}
}

// withEngine fills in {engine}.
func withEngine(sentence, engine string) string {
	if rest, leads := strings.CutPrefix(sentence, "{engine}"); leads && engine == "" {
		sentence = "The program" + rest
	}
	return strings.ReplaceAll(sentence, "{engine}", engineName(engine))
}

func engineName(engine string) string {
	names := map[string]string{
		"": "the program", record.EngineOllama: "Ollama", record.EngineVLLM: "vLLM", record.EngineSGLang: "SGLang", record.EngineMLX: "MLX",
		record.EngineKobold: "KoboldCpp", record.EngineTabby: "TabbyAPI", record.EngineLMStudio: "LM Studio", record.EngineTGI: "TGI",
	}
	return cmp.Or(names[engine], engine)
}

// shortened cuts a message to fit a title.
func shortened(message string) string {
	const longest = 140
	return human.Clip(strings.TrimSuffix(message, "."), longest)
}
