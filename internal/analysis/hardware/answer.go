package hardware

import (
	"cmp"
	"fmt"
	"math"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/view"
)

// Answer returns a Normal answer, or an Unjudged one whose Detail says why and whose Controls ask for what is missing.
// It is nil where the log has no decode speed.
func (r Report) Answer() *doc.Answer {
	a, ok := r.Main()
	if !ok {
		return nil
	}
	answer := &doc.Answer{Verdict: doc.Unjudged, Label: "Speed not judged", Text: r.measurement(a) + "."}
	switch {
	case a.Verdict == Normal:
		answer.Verdict, answer.Label = doc.Normal, "Normal"
		answer.Text = fmt.Sprintf("%s, which is normal for %s on %s.", r.measurement(a), cmp.Or(a.model.name, "this model"), a.theDevice())
		answer.Detail = fmt.Sprintf("The usual range%s is %s tok/s. %s", a.atDepth(), a.Range, a.reading())
		if a.drafted && a.Measured > a.High {
			answer.Detail += " Speculative decoding takes it past that range."
		}
	case a.Ceiling > 0:
		answer.Detail = cmp.Or(a.doubt(), fmt.Sprintf("That is under the usual %s tok/s for %s, but not far enough to call slow.", a.Range, a.theDevice()))
		if a.judged().usesHost() && !a.hostKnown {
			answer.Controls = []doc.Control{r.control(a, MemoryInput)}
		}
	default:
		var missing []view.Input
		answer.Detail, missing = a.whatIsMissing()
		for _, input := range missing {
			answer.Controls = append(answer.Controls, r.control(a, input))
		}
	}
	return answer
}

// measurement words the measured speed. Where that is of fewer requests than the Overview's figure, it says of which.
func (r Report) measurement(a Assessment) string {
	text := "Decode runs at " + speed(a.Measured)
	switch {
	case a.onlyLone:
		text = "A request that runs alone decodes at " + speed(a.Measured)
	case a.runs.Len() > 1 && !a.planned:
		text = "A typical request decodes at " + speed(a.Measured)
	}
	for _, other := range r.Assessments {
		switch {
		case a.planned || other.At == a.At || other.model.name != a.model.name:
		case other.At.Source != a.At.Source:
			return text + " in " + a.At.Source
		default:
			return fmt.Sprintf("%s from line %d on", text, a.runs.At(0).Line())
		}
	}
	return text
}

func (a Assessment) atDepth() string {
	const shallow = 1000
	if a.Depth < shallow {
		return ""
	}
	return " at a depth of " + human.Plural(math.Round(a.Depth), "token")
}

// whatIsMissing says why there is no estimate, and which inputs would give one.
func (a Assessment) whatIsMissing() (why string, missing []view.Input) {
	const opening = "Whether the speed is normal depends on "
	switch {
	case a.hasGPU() || a.cpuOnly && a.hostKnown:
		return opening + "the model's size and quantisation, which the log does not give.", []view.Input{ModelInput}
	case a.cpuOnly || a.placed.hostLayers == 1 && len(a.gpus) == 0:
		why, missing = opening+"the speed of the system's memory, which the log does not give.", []view.Input{MemoryInput}
	case a.unknownGPU != "":
		why, missing = fmt.Sprintf("%sthe memory bandwidth of %q, which is not in the table of devices.", opening, a.unknownGPU), []view.Input{DeviceInput}
	default:
		why, missing = opening+"the hardware, which the log does not name.", []view.Input{DeviceInput}
	}
	if !a.hasModel {
		return why + " Nor does it give the model's size and quantisation.", append(missing, ModelInput)
	}
	return why, missing
}

func (r Report) control(a Assessment, input view.Input) doc.Control {
	c := doc.Control{Input: input, Typed: true, Mistake: r.inputs.mistakes[input]}
	switch input {
	case DeviceInput:
		c.Label, c.Hint, c.Value = "GPU or chip", "RTX 4090, or 900 GB/s", a.deviceName()
		c.Choices = deviceChoices(false)
	case MemoryInput:
		c.Label, c.Hint, c.Choices = "System memory", "DDR5-6000, 2 channels", deviceChoices(true)
	case ModelInput:
		c.Label, c.Hint = "Model", "Llama-3.1-8B-Q4_K_M"
		if a.hasModel {
			c.Value = a.model.name
		}
	case ContextInput:
		c.Label, c.Value = "Try a context of", fmt.Sprintf("%.0f", a.memory.context)
	case KVTypeInput:
		c.Label, c.Value = "KV cache type", cmp.Or(a.setup.KeyType, cacheTypes[0])
		for _, name := range cacheTypes {
			c.Choices = append(c.Choices, doc.Choice{Name: name, Title: name})
		}
	}
	c.Value = cmp.Or(r.inputs.typed[input], c.Value)
	return c
}

func deviceChoices(memory bool) []doc.Choice {
	var choices []doc.Choice
	for _, d := range devices() {
		if (d.vendor == systemMemory) == memory {
			choices = append(choices, doc.Choice{Name: d.name, Title: d.name + ", " + d.bandwidth()})
		}
	}
	return choices
}
