package hardware

import (
	"fmt"
	"math"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// Offload explains a model that is partly or wholly in system memory. Its Title is "" unless the model fits the GPUs, and it
// has no Tips where the log does not show what would fit.
func (a Assessment) Offload() Diagnosis {
	var d Diagnosis
	if a.offGPU && a.Measured > 0 && a.Measured < a.Low {
		where := "partly on the CPU"
		if a.placed.hostLayers == 1 {
			where = "on the CPU"
		}
		d.Title = fmt.Sprintf("The model runs %s at %s. It fits in your GPU, which should give %s", where, speed(a.Measured), a.Range)
	}
	d.Detail = a.hostTime()
	if !a.memory.known() {
		return d
	}
	d.say("With every layer on %s it needs %s, and %s were free.", a.theDevice(), mib(a.memory.needed()), mib(a.memory.free))
	d.cite(a.gpus[0].found.Line)
	d.Tips = append(a.freeingTip(), a.remedies(a.memory)...)
	return d
}

// freeingTip is for a model that would fit its one GPU, were that not in other use.
func (a Assessment) freeingTip() []advice.Tip {
	// A desktop and the driver may well take this much, and cannot be closed.
	const desktop = 1536 * mebibyte
	total := a.gpus[0].found.TotalBytes
	if len(a.gpus) > 1 || a.gpus[0].shared || a.memory.fits() || a.memory.needed()+headroom > total-desktop {
		return nil
	}
	return []advice.Tip{advice.Say(fmt.Sprintf("Other programs or models hold %s of the GPU; without them it would fit.", mib(total-a.memory.free)))}
}

// hostTime words the share of a token's time that is left when the GPUs' expected part is taken from the measured whole, or returns "".
func (a Assessment) hostTime() string {
	if !a.hasModel || !a.hasGPU() || a.Measured == 0 || a.shared || a.drafted || a.placed.hostLayers == 1 || a.placed.hostExperts == 0 {
		return ""
	}
	loads, _ := a.loads(a.placed, a.Depth)
	share := 1.0
	for _, l := range loads[1:] {
		share -= a.Measured * l.seconds(l.device.most, a.model.latent)
	}
	if share <= 0 {
		return ""
	}
	return "The part in system memory takes about " + human.WholePercent(share) + " of each token's time."
}

// smallestUsefulContext is the least context that advice proposes.
const smallestUsefulContext = 4096

// remedies says what would put the model on the GPUs, and what speed to expect then.
func (a Assessment) remedies(f fit) []advice.Tip {
	gives := func(p placement) string {
		if !a.hasModel || !a.hasGPU() {
			return ""
		}
		return "; expect " + a.estimate(p, min(a.Depth, f.context)).String() + " tok/s"
	}
	allLayers := advice.Enable(advice.GPULayers)
	if f.fits() {
		if a.placed.hostLayers == 0 {
			return []advice.Tip{advice.Say("It fits, so leave no experts or tensors on the CPU" + gives(placement{}) + ".")}
		}
		if !a.Target().Applies(allLayers) {
			return []advice.Tip{advice.Say("It fits, so close what else uses the GPU, and load the model again.")}
		}
		return []advice.Tip{advice.Say("It fits; use {}.", allLayers)}
	}
	var tips []advice.Tip
	slots := 1.0
	if a.engine() == record.EngineOllama {
		slots = float64(max(a.setup.Slots, 1)) // its context is that of one request
	}
	plain, quantised := f.largestContext(), f.with(f.context, elementBytes("q8_0", "q8_0"))
	if plain >= smallestUsefulContext*slots {
		tips = append(tips, advice.Say("It would fit with {}"+gives(placement{})+".", advice.Lower(advice.Context).ToNumber(math.Floor(plain/slots))))
	}
	if quantised.fits() && quantised.cache < f.cache {
		tips = append(tips,
			advice.Say("To keep the context, quantise the KV cache with {}.", advice.Enable(advice.KVCacheType)),
			advice.Say("Add {}, which needs flash attention.", advice.Enable(advice.ValueCacheType)))
	}
	if len(tips) > 0 {
		return append(tips, advice.Say("Use {} with it.", allLayers).If(a.placed.hostLayers > 0 && a.engine() == record.EngineLlamaCpp))
	}
	if layers, ok := a.expertLayersToMove(f); ok && a.Target().Applies(advice.Set(advice.ExpertsOnCPU).ToNumber(layers)) {
		moved := placement{hostExperts: layers / a.model.layers}
		return []advice.Tip{
			advice.Say("Keep only experts in system memory, with {}"+gives(moved)+".", advice.Set(advice.ExpertsOnCPU).ToNumber(layers)),
			advice.Say("Use {} with it.", allLayers).If(a.placed.hostLayers > 0),
		}
	}
	room := f.free - headroom - (f.with(min(f.context, smallestUsefulContext), f.elementBytes).needed() - f.weights)
	if room <= 0 {
		return []advice.Tip{advice.Say("Too little is free for a model; close what else uses the GPU.")}
	}
	return []advice.Tip{advice.Say(fmt.Sprintf("Use a model or a quantisation of at most %s, which would fit with a context of %s tokens.",
		human.Bytes(room), human.Count(min(f.context, smallestUsefulContext))))}
}

// expertLayersToMove returns how many layers must leave their experts in system memory for the rest to fit.
func (a Assessment) expertLayersToMove(f fit) (layers float64, ok bool) {
	if !a.hasModel || a.model.experts == 0 || a.gpus[0].shared {
		return 0, false
	}
	_, experts := a.model.parts()
	layers = math.Ceil((f.needed() + headroom - f.free) / experts * a.model.layers)
	return layers, layers <= a.model.layers
}
