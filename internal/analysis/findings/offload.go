package findings

import (
	"cmp"
	"fmt"
	"slices"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/analysis/hardware"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// embeddingShare is the most of a large model's weights that its embeddings, which stay in system memory, make up.
	embeddingShare = 0.2
	// A small model's embeddings can be a large share of it, so weights on the host count from a size as well as a share.
	hostWeightsShare, hostWeightsBytes = 0.4, 8e9
)

func init() {
	register(rule{
		id: doc.IDPartialOffload, section: setupRules, check: partialOffload, label: "Slow",
		manual: manual{
			sentence:   "Some layers run on the CPU, although there is a GPU.",
			example:    "Only 35 of 65 layers are on the GPU.",
			blindSpots: "llama-server prints its layers only with `-lv 4`.",
		},
	}, rule{
		id: doc.IDWeightsOnHost, section: setupRules, check: weightsOnHost,
		advice: tips("This is usual for a mixture of experts that does not fit the GPU. System memory then sets the decode speed.",
			advice.Say("If the GPU has room left, lower {}.", advice.Lower(advice.ExpertsOnCPU))),
		manual: manual{
			sentence:   "All layers count as on the GPU, but many weights are not. A note.",
			example:    "Much of the model is in system memory.",
			thresholds: []string{fmt.Sprintf("At least %v lie in system memory, and over %v of the weights.", human.Bytes(hostWeightsBytes), human.WholePercent(hostWeightsShare))},
		},
	})
}

func partialOffload(s *source) []doc.Finding {
	partial := s.setupsWhere(func(u *record.Setup) bool { return u.GPULayers < u.Layers && !hasOnlyCPU(u) })
	if len(partial) == 0 {
		return onTopic(record.TopicPartialOffload, partlyOnCPU)(s)
	}
	u := partial[0]
	f := s.reportSetups(doc.IDPartialOffload, doc.Warning, partial, u.OffloadLine)
	if u.GPULayers == 0 {
		f.title("None of the model's %d layers is on the GPU", u.Layers)
		f.say("Decode runs on the CPU.")
	} else {
		f.title("Only %d of %d layers are on the GPU", u.GPULayers, u.Layers)
		f.say("Every token waits for the CPU to compute the other %s.", human.Plural(u.Layers-u.GPULayers, "layer"))
	}
	diagnosis := hardware.AssessSetup(s.dataset, s.System, u).Offload()
	f.cite(diagnosis.Lines...)
	if diagnosis.Title != "" {
		f.Title, f.Detail = diagnosis.Title, f.Title+"."
	}
	f.say("%s", diagnosis.Detail)
	if diagnosis.Title == "" && u.Context > 0 && u.GPULayers > 0 {
		f.say("A context of %s competes for the same memory.", contextOf(u))
	}
	overflowed := slices.ContainsFunc(s.Setups, hardware.ExceedsDevice)
	fittedWhole := slices.ContainsFunc(s.Setups, func(o *record.Setup) bool { return u.Model != "" && o.Model == u.Model && allLayersOnGPU(o) })
	if fittedWhole && !overflowed {
		f.say("At other times in this log the same model fitted whole.")
	}
	switch {
	case fittedWhole && !overflowed && choosesLayers(u):
		f.advise(advice.Say("Free the GPU of other models and programs before it loads, and ask for no larger context than then."))
	case diagnosis.Tips != nil && !overflowed:
		f.advise(diagnosis.Tips...)
	case overflowed || choosesLayers(u):
		f.advise(makeRoom(u)...)
	default:
		f.advise(advice.Say("Put as many layers on the GPU as fit."), advice.Say("The option is {}.", advice.Raise(advice.GPULayers)),
			advice.Say("A smaller context or quantisation makes room for more."))
	}
	return f.done()
}

// makeRoom is the advice for a model that does not fit the GPU.
func makeRoom(u *record.Setup) []advice.Tip {
	const smallContext = 4096 // below this the KV cache takes too little to matter
	hasLargeContext := u.Context == 0 || u.Context > smallContext
	return []advice.Tip{
		advice.Say("It does not fit, so use a smaller quantisation or model."),
		advice.Say("A lower {} also makes room for more layers.", advice.Lower(advice.Context)).If(hasLargeContext),
		advice.Say("Each parallel request has a context of its own, so lower {}.", advice.Lower(advice.Parallel)).For(record.EngineOllama).If(u.Slots > 1),
		advice.Say("For a mixture of experts, {} with all layers on the GPU is usually faster.", advice.Set(advice.ExpertsOnCPU)).
			If(u.Shape.Experts > 1 && u.OverrideLine == 0 && u.Fit.Line == 0),
	}
}

// choosesLayers reports whether the engine, and not the user, decided how many layers fit.
func choosesLayers(u *record.Setup) bool {
	if u.Engine == record.EngineOllama {
		return true
	}
	return u.Fit.Succeeded && u.Fit.ProjectedBytes > u.Fit.FreeBytes
}

func hasOnlyCPU(u *record.Setup) bool {
	isGPU := func(d record.Device) bool { return d.Backend != record.BackendCPU }
	return u.GPULayers == 0 && len(u.Devices) > 0 && !slices.ContainsFunc(u.Devices, isGPU)
}

func contextOf(u *record.Setup) string {
	if u.Slots > 1 && u.KVTokens == 0 {
		return fmt.Sprintf("%s tokens for each of %d slots", human.Count(u.Context), u.Slots)
	}
	return human.Count(u.Context) + " tokens"
}

// partlyOnCPU is partialOffload for a log that gives a share of the bytes, and no layers.
func partlyOnCPU(s *source, events record.Rows) *report {
	f := s.reportAll(doc.IDPartialOffload, doc.Warning, events)
	size, onGPU := events.At(0).Or(record.Needed, 0), events.At(0).Or(record.Limit, 0)
	if onGPU <= 0 || size <= 0 {
		f.title("None of the model is on the GPU")
		f.say("Decode runs on the CPU.")
		f.advise(advice.Say("If this machine has a GPU, the server's log says why it is not used."))
		return f
	}
	f.title("Only %s of the model is on the GPU", human.Percent(onGPU/size))
	f.say("It needs %s with its context, and every token waits for the CPU to compute the rest.", human.Bytes(size))
	f.advise(makeRoom(cmp.Or(f.target.Setup, &record.Setup{}))...)
	return f
}

func weightBytes(u *record.Setup) (onHost, all float64) {
	for _, a := range weightsOf(u) {
		all += a.Bytes
		if a.OnHost {
			onHost += a.Bytes
		}
	}
	return onHost, all
}

func hostShare(u *record.Setup) float64 {
	onHost, all := weightBytes(u)
	return onHost / max(all, 1)
}

func allLayersOnGPU(u *record.Setup) bool { return u.Layers > 0 && u.GPULayers == u.Layers }

func weightsOnHost(s *source) []doc.Finding {
	split := s.setupsWhere(func(u *record.Setup) bool {
		onHost, all := weightBytes(u)
		return allLayersOnGPU(u) && onHost >= hostWeightsBytes && onHost < all && hostShare(u) > hostWeightsShare
	})
	if len(split) == 0 {
		return nil
	}
	onHost, _ := weightBytes(split[0])
	f := s.reportSetups(doc.IDWeightsOnHost, doc.Note, split, split[0].OffloadLine)
	f.title("Much of the model is in system memory")
	f.say("All %d layers count as on the GPU, yet up to %s of weights lie in system memory.", split[0].Layers, human.Bytes(onHost))
	return f.done()
}
